// SPDX-License-Identifier: GPL-2.0
/* When the count-down ends: what the chosen instruction did, and whether to record it. */
#include "spe.h"
#include "exec/helper-proto.h"
#include "qemu/timer.h"

#define LINE_SHIFT		6
#define PAGE_SHIFT		12
#define MISPREDICT_ONE_IN	16

#define BRANCH(MASK, VALUE, NAME, ...)	{ MASK, VALUE, NAME, TYPE_BRANCH, __VA_ARGS__ }

/* The first that matches counts. */
static const struct spe_class classes[] = {
	BRANCH(0xfc000000, 0x14000000, "jump"),
	BRANCH(0xfc000000, 0x94000000, "call", .link = true),
	BRANCH(0xff000000, 0x54000000, "conditional", .conditional = true),
	BRANCH(0x7c000000, 0x34000000, "conditional", .conditional = true),
	BRANCH(0xfee00000, 0xd6000000, "indirect-jump", .indirect = true),
	BRANCH(0xfee00000, 0xd6200000, "indirect-call", .indirect = true, .link = true),
	BRANCH(0xffe00000, 0xd6400000, "return", .indirect = true, .returns = true),
	BRANCH(0xffe00000, 0xd6800000, "exception-return", .indirect = true),
	/* A literal's address is not made as the others are, and a prefetch has none. */
	{ 0x3b000000, 0x18000000, "other" },
	{ 0xfec00000, 0xf8800000, "other" },
	{ 0x3f200c00, 0x38200000, "atomic", TYPE_LOAD | TYPE_STORE },
	{ 0x3fa00000, 0x08a00000, "atomic", TYPE_LOAD | TYPE_STORE },
	/* Those that extend the sign lack the bit that marks other loads. */
	{ 0x3e800000, 0x38800000, "load", TYPE_LOAD },
	{ 0x0a400000, 0x08400000, "load", TYPE_LOAD },
	{ 0x0a400000, 0x08000000, "store", TYPE_STORE },
	{ 0, 0, "other" },
};

const struct spe_class *spe_classify(uint32_t instruction)
{
	const struct spe_class *class = classes;

	while ((instruction & class->mask) != class->value)
		class++;
	return class;
}

static uint32_t fetch(struct spe *spe, uint64_t pc)
{
	hwaddr physical;

	if (!spe_translate(spe, pc, MMU_DATA_LOAD, &physical))
		return 0;
	return ldl_le_phys(env_cpu(spe->env)->as, physical);
}

static bool misses(uint64_t *tags, uint64_t tag)
{
	bool miss = tags[tag % SPE_TAGS] != tag;

	tags[tag % SPE_TAGS] = tag;
	return miss;
}

/* The cache and the TLB see only sampled accesses: they give variety, not realism. */
static void access_memory(struct spe *spe, struct spe_operation *op)
{
	op->events |= EVENT_L1D_ACCESS | EVENT_TLB_ACCESS;
	op->latency += 3;
	if (misses(spe->lines, op->data >> LINE_SHIFT)) {
		op->events |= EVENT_L1D_REFILL | EVENT_LLC_ACCESS;
		op->latency += 30;
	}
	if (misses(spe->pages, op->data >> PAGE_SHIFT)) {
		op->events |= EVENT_TLB_WALK | EVENT_LLC_ACCESS | EVENT_LLC_MISS;
		op->latency += 200;
	}
}

static void branch(struct spe *spe, struct spe_operation *op, bool taken, uint64_t target)
{
	/* An exception return does not give away where a level that is not profiled runs. */
	op->target_el = arm_current_el(spe->env);
	if (spe->env->spe.counting[op->target_el])
		op->target = target;
	if (!taken)
		op->events |= EVENT_NOT_TAKEN;
	if ((op->class->conditional || op->class->indirect) &&
	    !g_rand_int_range(spe->random, 0, MISPREDICT_ONE_IN)) {
		op->events |= EVENT_MISPREDICTED;
		op->latency += 11;
	}
}

static bool passes_filters(const struct spe *spe, const struct spe_operation *op)
{
	if ((spe->pmsfcr & PMSFCR_FT) &&
	    !(op->class->type & (spe->pmsfcr >> PMSFCR_TYPE_SHIFT)))
		return false;
	if ((spe->pmsfcr & PMSFCR_FE) && (op->events & spe->pmsevfr) != spe->pmsevfr)
		return false;
	return !(spe->pmsfcr & PMSFCR_FL) || op->latency >= spe->pmslatfr;
}

static void sample(struct spe *spe, unsigned int index, uint32_t ending, uint64_t target)
{
	const struct spe_counter *counter = &spe->env->spe;
	struct spe_operation op = {
		.pc = counter->block + 4 * index,
		.el = ending & ~SPE_TAKEN,
		.events = EVENT_RETIRED,
		.latency = g_rand_int_range(spe->random, 2, 10),
	};

	op.class = spe_classify(fetch(spe, op.pc));
	if (op.class->type == TYPE_BRANCH) {
		branch(spe, &op, ending & SPE_TAKEN, target);
	} else if (op.class->type) {
		op.data = counter->data[index];
		access_memory(spe, &op);
	}
	if (counter->counting[counter->last_target & 1])
		op.previous_target = counter->last_target & ~1ULL;
	if (!passes_filters(spe, &op))
		return;

	op.time = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) /
		  gt_cntfrq_period_ns(env_archcpu(spe->env));
	spe_write_record(spe, &op);
}

void HELPER(spe_sample)(CPUARMState *env, uint32_t length, uint32_t ending, uint64_t target)
{
	struct spe_counter *counter = &env->spe;
	CPUState *cpu = env_cpu(env);
	uint32_t could_do_io = cpu->can_do_io;

	/* QEMU allows the clock and interrupts only where its count is exact, as it is here. */
	cpu->can_do_io = 1;
	for (; counter->left <= 0; counter->left += spe_interval(counter->spe)) {
		if (counter->counting[ending & ~SPE_TAKEN])
			sample(counter->spe, length - 1 + counter->left, ending, target);
	}
	cpu->can_do_io = could_do_io;
}
