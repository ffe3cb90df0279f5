// SPDX-License-Identifier: GPL-2.0
/* Writes a record to the profiling buffer, and a line for it to the log. */
#include "spe.h"
#include "qemu/main-loop.h"

/* Bits 5:4 of a header give the size of the payload. */
enum header {
	HEADER_END		= 0x01,
	HEADER_OTHER		= 0x48,
	HEADER_LOAD_STORE	= 0x49,
	HEADER_BRANCH		= 0x4a,
	HEADER_EVENTS		= 0x52,
	HEADER_CONTEXT		= 0x64,
	HEADER_TIMESTAMP	= 0x71,
	HEADER_TOTAL_LATENCY	= 0x98,
	HEADER_ISSUE_LATENCY	= 0x99,
	HEADER_PC		= 0xb0,
	HEADER_TARGET		= 0xb1,
	HEADER_DATA		= 0xb2,
	HEADER_PHYSICAL		= 0xb3,
	HEADER_PREVIOUS_TARGET	= 0xb4,
};

#define NON_SECURE	BIT_ULL(63)

/* What is left at zero is padding. */
struct record {
	uint8_t bytes[SPE_RECORD_SIZE];
	unsigned int size;
};

bool spe_translate(struct spe *spe, uint64_t address, MMUAccessType access, hwaddr *physical)
{
	GetPhysAddrResult result = {};
	ARMMMUFaultInfo fault = {};

	if (get_phys_addr(spe->env, address, access, ARMMMUIdx_E10_1, &result, &fault))
		return false;
	*physical = result.f.phys_addr;
	return true;
}

static void put(struct record *record, enum header header, uint64_t payload)
{
	unsigned int size = header == HEADER_END ? 0 : 1 << extract32(header, 4, 2);

	assert(record->size + 1 + size <= SPE_RECORD_SIZE);
	record->bytes[record->size++] = header;
	for (; size; size--, payload >>= 8)
		record->bytes[record->size++] = payload;
}

static void put_code(struct record *record, enum header header, uint64_t address, uint64_t el)
{
	put(record, header, NON_SECURE | el << 61 | extract64(address, 0, 56));
}

static void put_class(struct record *record, const struct spe_class *class)
{
	unsigned int call_return = class->link ? 1 : class->returns ? 2 : 3;

	if (class->type == TYPE_BRANCH)
		put(record, HEADER_BRANCH, class->conditional | class->indirect << 1 |
		    (spe_options.call_return ? call_return << 3 : 0));
	else if (class->type == (TYPE_LOAD | TYPE_STORE))
		put(record, HEADER_LOAD_STORE, 0x06);
	else if (class->type)
		put(record, HEADER_LOAD_STORE, class->type == TYPE_STORE);
	else
		put(record, HEADER_OTHER, 0);
}

static void encode(struct spe *spe, const struct spe_operation *op, struct record *record)
{
	hwaddr physical;

	put_code(record, HEADER_PC, op->pc, op->el);
	if (spe->pmscr & PMSCR_CX)
		put(record, HEADER_CONTEXT, spe->env->cp15.contextidr_el[1]);
	put_class(record, op->class);
	put(record, HEADER_EVENTS, op->events);
	put(record, HEADER_ISSUE_LATENCY, 1);
	put(record, HEADER_TOTAL_LATENCY, op->latency);
	if (op->target)
		put_code(record, HEADER_TARGET, op->target, op->target_el);
	if (op->data)
		put(record, HEADER_DATA, op->data);
	if (op->data && (spe->pmscr & PMSCR_PA) &&
	    spe_translate(spe, op->data, MMU_DATA_LOAD, &physical))
		put(record, HEADER_PHYSICAL, NON_SECURE | physical);
	if (op->previous_target)
		put_code(record, HEADER_PREVIOUS_TARGET, op->previous_target,
			 op->previous_target >> 63);
	put(record, spe->pmscr & PMSCR_TS ? HEADER_TIMESTAMP : HEADER_END, op->time);
}

static void log_record(struct spe *spe, const struct spe_operation *op)
{
	fprintf(spe_options.log,
		"%d %" PRIu64 " %" PRIu64 " %u %s %" PRIx64 " %" PRIx64 " %" PRIx64 " %c%c %u %x\n",
		env_cpu(spe->env)->cpu_index, op->time, spe->env->cp15.contextidr_el[1], op->el,
		op->class->name, op->pc, op->target ?: op->data, op->previous_target,
		op->events & EVENT_MISPREDICTED ? 'M' : 'P',
		op->events & EVENT_NOT_TAKEN ? 'N' : '-', op->latency, op->events);
}

static void stop(struct spe *spe, uint64_t syndrome)
{
	spe->pmbsr = PMBSR_S | syndrome;
	qemu_mutex_lock_iothread();
	spe_update(spe);
	qemu_mutex_unlock_iothread();
}

static bool has_room(const struct spe *spe)
{
	return spe->pmbptr + SPE_RECORD_SIZE <= (spe->pmblimitr & PMBLIMITR_LIMIT);
}

void spe_write_record(struct spe *spe, const struct spe_operation *op)
{
	struct record record = {};
	hwaddr physical;

	if (spe->pmblimitr & PMBLIMITR_DISCARD)
		return;
	if (has_room(spe)) {
		if (!spe_translate(spe, spe->pmbptr, MMU_DATA_STORE, &physical)) {
			stop(spe, PMBSR_STAGE1_FAULT);
			return;
		}
		encode(spe, op, &record);
		cpu_physical_memory_write(physical, record.bytes, SPE_RECORD_SIZE);
		spe->pmbptr += SPE_RECORD_SIZE;
		if (spe_options.log)
			log_record(spe, op);
	}
	if (!has_room(spe))
		stop(spe, PMBSR_FULL);
}
