// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "buffer.h"
#include "record.h"
#include "settings.h"
#include "sideband.h"

#define HEADER_END		0x01
#define HEADER_OP		0x48
#define HEADER_SOURCE		0x53
#define HEADER_EVENTS_32	0x62
#define HEADER_CONTEXT_EL2	0x65
#define HEADER_TIMESTAMP	0x71
#define HEADER_EVENTS_64	0x72
#define HEADER_TOTAL_LATENCY	0x98
#define HEADER_ISSUE_LATENCY	0x99
#define HEADER_ADDRESS		0xb0
#define FIRST_PAYLOAD_HEADER	0x40

#define ADDRESS_MASK		(BIT(56) - 1)
#define ADDRESS_EL_SHIFT	61
#define ADDRESS_NON_SECURE	BIT(63)

static void put_packet(struct blob *blob, u8 header, u64 payload)
{
	size_t size = header < FIRST_PAYLOAD_HEADER ? 0 : 1U << (header >> 4 & 3);

	if (size < sizeof(payload) && payload >> (8 * size))
		die("%#llx does not fit in packet %#x", payload, header);
	*blob_grow(blob, 1) = header;
	put_little_endian(blob, payload, size);
}

static void put_address(struct blob *blob, const struct record *record, enum address index)
{
	u64 address = record->address[index];
	u64 payload = address;

	if (!(record->has & BIT(index)))
		return;
	if (index != ADDR_VIRTUAL) {
		payload = (address & ADDRESS_MASK) | (record->secure ? 0 : ADDRESS_NON_SECURE);
		if (address >> 63)
			payload |= (u64)record->kernel_el << ADDRESS_EL_SHIFT;
	}
	put_packet(blob, HEADER_ADDRESS + index, payload);
}

/* In the order that Neoverse cores use. Returns the length. */
static size_t put_record(struct blob *blob, const struct record *record)
{
	size_t closing = record->has & HAS_TIMESTAMP ? 9 : 1;
	size_t start = blob->len;

	put_address(blob, record, ADDR_PC);
	if (record->extra)
		put_hex(blob, record->extra);
	if (record->has & HAS_CONTEXT)
		put_packet(blob, HEADER_CONTEXT_EL2, record->context);
	if (record->has & HAS_OP)
		put_packet(blob, HEADER_OP + record->class, record->op);
	if (record->has & HAS_EVENTS)
		put_packet(blob, record->events >> 32 ? HEADER_EVENTS_64 : HEADER_EVENTS_32,
			   record->events);
	if (record->has & HAS_LATENCY) {
		put_packet(blob, HEADER_ISSUE_LATENCY, record->latency / 2);
		put_packet(blob, HEADER_TOTAL_LATENCY, record->latency);
	}
	for (enum address index = ADDR_TARGET; index < NR_ADDRESSES; index++)
		put_address(blob, record, index);
	if (record->has & HAS_SOURCE)
		put_packet(blob, HEADER_SOURCE, record->source);

	if (blob->len - start + closing < record->size)
		put_zeros(blob, record->size - closing - (blob->len - start));
	if (record->has & HAS_TIMESTAMP)
		put_packet(blob, HEADER_TIMESTAMP, record->time);
	else
		put_packet(blob, HEADER_END, 0);
	return blob->len - start;
}

void record_write(const struct record *record)
{
	buffer_note_record(put_record(buffer_data(), record), record->address[ADDR_PC]);
}

void record_set_address(struct record *record, enum address index, u64 address)
{
	record->address[index] = address;
	record->has |= BIT(index);
}

void record_init(struct record *record, enum op_class class, u64 pc)
{
	*record = (struct record){
		.has = HAS_OP | HAS_EVENTS | HAS_LATENCY,
		.class = class,
		.events = EV_RETIRED,
		.latency = 1,
		.context = current.tid,
		.time = current.time,
		.kernel_el = 1,
	};
	record_set_address(record, ADDR_PC, pc);
	if (settings.context)
		record->has |= HAS_CONTEXT;
	if (settings.ts_enable)
		record->has |= HAS_TIMESTAMP;
}

/* A number adds @packet to the record, "none" takes it out, NULL changes nothing. */
static u64 parse_packet(struct record *record, unsigned int packet, const char *text,
			u64 otherwise)
{
	if (!text)
		return otherwise;
	if (!strcmp(text, "none")) {
		record->has &= ~packet;
		return 0;
	}
	record->has |= packet;
	return parse_number(text);
}

static void parse_address(struct record *record, enum address index, const char *text)
{
	record->address[index] = parse_packet(record, BIT(index), text, 0);
}

static void start_record(struct record *record, enum op_class class, struct line *line)
{
	next_time(line);
	record_init(record, class, 0);
	parse_address(record, ADDR_PC, line_need_word(line, "the address"));
}

static u64 parse_events(struct line *line)
{
	return (line_flag(line, "exception") ? EV_EXCEPTION : 0) |
	       (line_flag(line, "not-retired") ? 0 : EV_RETIRED) |
	       (line_flag(line, "not-taken") ? EV_NOT_TAKEN : 0) |
	       (line_flag(line, "miss") ? EV_MISPREDICTED : 0) |
	       (line_flag(line, "transaction") ? EV_TRANSACTION : 0);
}

static void write_cut_record(const struct record *record, s64 cut)
{
	struct blob *data = buffer_data();
	s64 len = put_record(data, record);

	if (cut >= len || cut < -len)
		die("cannot cut a record of %lld bytes at %lld", len, cut);
	data->len -= cut < 0 ? -cut : len - cut;
}

static void parse_packets(struct record *r, struct line *line)
{
	r->events = parse_packet(r, HAS_EVENTS, line_string(line, "events"), parse_events(line));
	r->op = parse_packet(r, HAS_OP, line_string(line, "op"), r->op);
	r->latency = parse_packet(r, HAS_LATENCY, line_string(line, "latency"), r->latency);
	r->context = parse_packet(r, HAS_CONTEXT, line_string(line, "context"), r->context);
	r->source = parse_packet(r, HAS_SOURCE, line_string(line, "source"), 0);
	r->time = parse_packet(r, HAS_TIMESTAMP, line_string(line, "timestamp"), r->time);
	parse_address(r, ADDR_PBT, line_string(line, "pbt"));
	parse_address(r, ADDR_PHYSICAL, line_string(line, "physical"));
	r->class = line_value(line, "class", r->class) & 3;
	r->kernel_el = line_value(line, "el", r->kernel_el) & 3;
	r->secure = line_flag(line, "secure");
	r->extra = line_string(line, "extra");
	r->size = line_value(line, "size", 0);
}

static void finish_record(struct record *r, struct line *line)
{
	u64 cut;

	parse_packets(r, line);
	if (line_has_value(line, "cut", &cut))
		write_cut_record(r, cut);
	else
		record_write(r);
}

static void start_branch(struct record *record, struct line *line)
{
	start_record(record, CLASS_BRANCH, line);
	parse_address(record, ADDR_TARGET, line_need_word(line, "the target"));
	record->op = (line_flag(line, "cond") ? OP_COND : 0) |
		     (line_flag(line, "indirect") ? OP_INDIRECT : 0) |
		     (line_flag(line, "gcs") ? OP_GCS : 0);
	if (line_flag(line, "call"))
		record->op |= OP_CALL;
	else if (line_flag(line, "return"))
		record->op |= OP_RETURN;
	else if (line_flag(line, "jump"))
		record->op |= OP_JUMP;
}

void record_parse_branch(struct record *record, struct line *line)
{
	start_branch(record, line);
	parse_packets(record, line);
	if (record->extra)
		die("extra= is only for a record that is written at once");
}

void branch_directive(struct line *line)
{
	struct record record;

	start_branch(&record, line);
	finish_record(&record, line);
}

static void memory_directive(struct line *line, u8 op)
{
	struct record record;

	start_record(&record, CLASS_LOAD_STORE, line);
	parse_address(&record, ADDR_VIRTUAL, line_need_word(line, "the data's address"));
	record.op = op;
	finish_record(&record, line);
}

void load_directive(struct line *line)
{
	memory_directive(line, 0);
}

void store_directive(struct line *line)
{
	memory_directive(line, OP_STORE);
}

void other_directive(struct line *line)
{
	struct record record;

	start_record(&record, CLASS_OTHER, line);
	finish_record(&record, line);
}

void packet_directive(struct line *line)
{
	u64 header = parse_number(line_need_word(line, "the header"));

	if (header > UINT16_MAX)
		die("a header has one byte or two");
	if (header > UINT8_MAX)
		*blob_grow(buffer_data(), 1) = header >> 8;
	put_packet(buffer_data(), header, parse_number(line_word(line) ?: "0"));
}
