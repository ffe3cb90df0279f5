// SPDX-License-Identifier: GPL-2.0
/*
 * --itrace=R: samples from Arm SPE whose branch stacks count all code equally.
 *
 * A branch whose code can be read gets the range after it, and any other the
 * range from the previous branch target (PBT): see code/range.c. No range
 * leaves its binary, so a branch from a binary of the second kind into one of
 * the first has both ranges, and the reverse has none.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/list_sort.h>
#include <linux/zalloc.h>

#include "arm-spe/branch.h"
#include "arm-spe/range-stacks.h"
#include "arm-spe/stats.h"
#include "range-stack-format.h"
#include "code/range.h"
#include "debug.h"
#include "event.h"
#include "evsel.h"
#include "sample.h"
#include "session.h"
#include "synthetic-events.h"

/* The end of the forward range, the sampled branch, the start of the backward range */
#define MAX_ENTRIES		3
#define MAX_BINARIES_NAMED	10

#define KIND_FLAGS	(PERF_IP_FLAG_CALL | PERF_IP_FLAG_RETURN | PERF_IP_FLAG_CONDITIONAL)
#define LINK_OPS	(ARM_SPE_OP_BR_CR_BL | ARM_SPE_OP_BR_CR_RET | ARM_SPE_OP_BR_CR_NON_BL_RET)

enum outcome {
	USED_FORWARD,
	USED_BACKWARD,
	USED_BOTH,
	USED_ALONE,
	DROPPED_NO_BRANCH,
	DROPPED_WRONG_PATH,
	DROPPED_EXCEPTION,
	DROPPED_NO_TARGET,
	DROPPED_REPLACED,
	DROPPED_IN_DOUBT,
	DROPPED_NOT_TAKEN,
	NR_OUTCOMES,
	FIRST_DROPPED = DROPPED_NO_BRANCH,
};

static const char * const outcome_names[NR_OUTCOMES] = {
	[USED_FORWARD]		= "used with a range from the code",
	[USED_BACKWARD]		= "used with a range from PBT",
	[USED_BOTH]		= "used with both ranges",
	[USED_ALONE]		= "used without a range",
	[DROPPED_NO_BRANCH]	= "dropped: not a branch",
	[DROPPED_WRONG_PATH]	= "dropped: wrong path",
	[DROPPED_EXCEPTION]	= "dropped: raised an exception",
	[DROPPED_NO_TARGET]	= "dropped: no target",
	[DROPPED_REPLACED]	= "dropped: other code has been mapped at its addresses",
	[DROPPED_IN_DOUBT]	= "dropped: the task or its mappings are in doubt",
	[DROPPED_NOT_TAKEN]	= "dropped: not taken, and counted by the ranges from PBT",
};

static const struct {
	u8	type;
	u32	flags;
} kinds[] = {
	[INSN_COND]		= { PERF_BR_COND, PERF_IP_FLAG_CONDITIONAL },
	[INSN_JUMP]		= { PERF_BR_UNCOND, 0 },
	[INSN_CALL]		= { PERF_BR_CALL, PERF_IP_FLAG_CALL },
	[INSN_IND_JUMP]	= { PERF_BR_IND, 0 },
	[INSN_IND_CALL]	= { PERF_BR_IND_CALL, PERF_IP_FLAG_CALL },
	[INSN_RET]		= { PERF_BR_RET, PERF_IP_FLAG_RETURN },
	[INSN_ERET]		= { PERF_BR_ERET, PERF_IP_FLAG_RETURN | PERF_IP_FLAG_INTERRUPT },
};

/* A struct branch_stack without hw_idx, which AutoFDO cannot read */
struct range_stack {
	u64			nr;
	struct branch_entry	entries[MAX_ENTRIES];
};

struct arm_spe_ranges {
	struct code_places	places;
	struct range_stack	stack;
	u64			outcomes[NR_OUTCOMES];
	bool			has_pbt;
};

static u8 type_from_code(enum insn_flow flow, u32 *flags)
{
	*flags = (*flags & ~KIND_FLAGS) | kinds[flow].flags;
	return kinds[flow].type;
}

/* Unlike the Branch stage, this does not guess that an indirect branch is a return. */
static u8 type_from_record(u32 op, u32 *flags)
{
	bool indirect = op & ARM_SPE_OP_BR_INDIRECT;

	if (!(op & LINK_OPS))
		*flags &= ~(PERF_IP_FLAG_CALL | PERF_IP_FLAG_RETURN);

	if (*flags & PERF_IP_FLAG_CALL)
		return indirect ? PERF_BR_IND_CALL : PERF_BR_CALL;
	if (*flags & PERF_IP_FLAG_RETURN)
		return PERF_BR_RET;
	if (*flags & PERF_IP_FLAG_CONDITIONAL)
		return PERF_BR_COND;
	if (!(op & LINK_OPS))
		return PERF_BR_UNKNOWN;
	return indirect ? PERF_BR_IND : PERF_BR_UNCOND;
}

static void fill_stack(struct range_stack *stack, const struct arm_spe_record *record,
		       u8 type, u64 first, u64 last)
{
	bool mispredicted = record->type & ARM_SPE_BRANCH_MISS;
	struct branch_entry *entry = stack->entries;

	if (last)
		*entry++ = (struct branch_entry) { .from = last, .to = BRANCH_PLACEHOLDER };

	/* No cycles: readers would take the branch's latency for the time of the range. */
	*entry++ = (struct branch_entry) {
		.from		 = record->from_ip,
		.to		 = record->to_ip,
		.flags.mispred	 = mispredicted,
		.flags.predicted = !mispredicted,
		.flags.in_tx	 = !!(record->type & ARM_SPE_IN_TXN),
		.flags.type	 = type,
	};

	if (first)
		*entry++ = (struct branch_entry) { .from = BRANCH_PLACEHOLDER, .to = first };

	stack->nr = entry - stack->entries;
}

/* Whoever reads the sample looks its addresses up in the mappings of the present. */
static bool is_replaced(const struct code_place *place)
{
	return place->is_replaced || place->binary->problem == CODE_CHANGED;
}

/* Corrects @flags from the opcode. Returns an enum outcome, or -ENOMEM. */
static int make_stack(struct arm_spe_ranges *ranges, const struct arm_spe_record *record,
		      const struct code_moment *moment, u32 *flags)
{
	struct code_branch branch = {
		.moment	 = *moment,
		.from	 = record->from_ip,
		.to	 = record->to_ip,
		.outcome = *flags & PERF_IP_FLAG_NOT_TAKEN ? BRANCH_NOT_TAKEN : BRANCH_TAKEN,
	};
	struct code_range range;
	u64 first = 0, last;
	bool fits;
	int err;
	u8 type;

	if (!(*flags & PERF_IP_FLAG_BRANCH))
		return DROPPED_NO_BRANCH;
	if (record->unretired)
		return record->wrong_path ? DROPPED_WRONG_PATH : DROPPED_EXCEPTION;
	if (!arm_spe_branch__known(record))
		return DROPPED_NO_TARGET;

	err = code_range__find(&range, &ranges->places, &branch, RANGE_END_NEXT_BRANCH);
	if (err)
		return err;
	if (is_replaced(&range.from) || is_replaced(&range.to))
		return DROPPED_REPLACED;
	if (code_binary__judge(range.from.binary) == CODE_IN_DOUBT)
		return DROPPED_IN_DOUBT;

	last = code_binary__judge(range.to.binary) ? 0 : range.last;
	if (range.verdict == VERDICT_CONFIRMED && !code_binary__judge(range.from.binary)) {
		type = type_from_code(range.flow, flags);
	} else {
		type = type_from_record(record->op, flags);
		first = record->prev_br_tgt;
	}

	if (first) {
		if (*flags & PERF_IP_FLAG_NOT_TAKEN)
			return DROPPED_NOT_TAKEN;

		err = code_range__fits(&ranges->places, moment, first, branch.from, &fits);
		if (err)
			return err;
		first = fits ? first : 0;
	}

	fill_stack(&ranges->stack, record, type, first, last);
	if (first)
		return last ? USED_BOTH : USED_BACKWARD;
	return last ? USED_FORWARD : USED_ALONE;
}

int arm_spe_ranges__sample(struct arm_spe_ranges *ranges, const struct arm_spe_record *record,
			   const struct code_moment *moment, struct perf_sample *sample)
{
	u32 flags = arm_spe_branch__flags(record);
	int outcome = make_stack(ranges, record, moment, &flags);

	if (outcome < 0)
		return outcome;

	ranges->outcomes[outcome]++;
	ranges->has_pbt |= record->prev_br_tgt != 0;

	sample->addr = record->to_ip;
	sample->weight = record->latency;
	sample->flags = flags;
	sample->branch_stack = (struct branch_stack *)&ranges->stack;
	sample->no_hw_idx = true;
	return outcome < FIRST_DROPPED;
}

void arm_spe_ranges__describe(struct perf_event_attr *attr)
{
	attr->sample_type |= PERF_SAMPLE_BRANCH_STACK;
	attr->branch_sample_type = BRANCH_RANGE_SAMPLE_TYPE;
	attr->config1 = BRANCH_RANGE_MARK;
}

int arm_spe_ranges__side_band(struct arm_spe_ranges *ranges, const union perf_event *event,
			      u64 time)
{
	return code_places__event(&ranges->places, event, time, /*horizon=*/0);
}

/*
 * AutoFDO discards a stack with an address outside all mappings. It gives each
 * process those of pid -1, the kernel's, that came before its first event.
 */
int arm_spe_ranges__map_placeholder(struct perf_session *session, struct evsel *evsel)
{
	static const char name[16] = "[placeholder]";
	size_t size = offsetof(struct perf_record_mmap, filename) + sizeof(name);
	union perf_event *event = zalloc(sizeof(*event));
	struct perf_sample sample = {
		.pid		= -1,
		.tid		= -1,
		.cpumode	= PERF_RECORD_MISC_USER,
		.id		= evsel->core.ids ? evsel->core.id[0] : 0,
	};
	int err;

	if (!event)
		return -ENOMEM;

	if (evsel->core.attr.sample_id_all)
		size += perf_event__synthesize_id_sample((void *)event + size,
							 evsel->core.attr.sample_type, &sample);

	event->header.type = PERF_RECORD_MMAP;
	event->header.misc = sample.cpumode;
	event->header.size = size;
	event->mmap.pid = sample.pid;
	event->mmap.tid = sample.tid;
	event->mmap.start = BRANCH_PLACEHOLDER;
	event->mmap.len = 1;
	memcpy(event->mmap.filename, name, sizeof(name));

	err = perf_session__deliver_synth_event(session, event, &sample);
	perf_sample__exit(&sample);
	free(event);
	return err;
}

static u64 nr_unconfirmed(const struct list_head *node)
{
	const struct code_binary *binary = list_entry(node, struct code_binary, node);

	return binary->nr_unread + binary->nr_differing;
}

static int most_unconfirmed_first(void *priv __maybe_unused, const struct list_head *a,
				  const struct list_head *b)
{
	return nr_unconfirmed(a) < nr_unconfirmed(b);
}

static void print_unread_binaries(struct list_head *binaries)
{
	char name[ESCAPED_PATH_SIZE];
	struct code_binary *binary;
	unsigned int nr = 0;

	list_sort(NULL, binaries, most_unconfirmed_first);
	list_for_each_entry(binary, binaries, node) {
		if (!nr_unconfirmed(&binary->node))
			break;

		if (!nr++)
			pr_warning("Branches whose code could not be read:\n");
		if (nr <= MAX_BINARIES_NAMED || verbose > 0)
			pr_warning("%12" PRIu64 " in %s: %s\n", nr_unconfirmed(&binary->node),
				   escape_path(name, binary->path),
				   code_problem__cause(binary->problem ?: CODE_DIFFERS));
	}

	if (nr > MAX_BINARIES_NAMED && verbose <= 0)
		pr_warning("%12s in %u more binaries, which -v names\n", "and",
			   nr - MAX_BINARIES_NAMED);
}

void arm_spe_ranges__print_summary(struct arm_spe_ranges *ranges,
				   const struct arm_spe_stats *stats)
{
	u64 nr_read = arm_spe_stats__records(stats);
	u64 nr_skipped = stats->whole;
	u64 nr_used = 0;

	for (int i = 0; i < NR_OUTCOMES; i++) {
		nr_skipped -= ranges->outcomes[i];
		if (i < FIRST_DROPPED)
			nr_used += ranges->outcomes[i];
	}

	pr_warning("Arm SPE ranges: %" PRIu64 " records read, %" PRIu64 " used, %" PRIu64
		   " dropped; the core %s PBT\n", nr_read, nr_used, nr_read - nr_used,
		   ranges->has_pbt ? "has" : "gave no");

	for (int i = 0; i < NR_OUTCOMES; i++) {
		if (ranges->outcomes[i])
			pr_warning("%12" PRIu64 " %s\n", ranges->outcomes[i], outcome_names[i]);
	}

	if (nr_skipped)
		pr_warning("%12" PRIu64 " dropped: skipped for the --itrace period\n", nr_skipped);

	for (int i = 0; i < ARM_SPE_DAMAGE_MAX; i++) {
		if (stats->damaged[i])
			pr_warning("%12" PRIu64 " dropped: %s\n", stats->damaged[i],
				   arm_spe_damage__name(i));
	}

	print_unread_binaries(&ranges->places.binaries.used);
}

struct arm_spe_ranges *arm_spe_ranges__new(struct machine *machine)
{
	struct arm_spe_ranges *ranges = zalloc(sizeof(*ranges));

	if (ranges && code_places__init(&ranges->places, machine)) {
		arm_spe_ranges__delete(ranges);
		return NULL;
	}

	return ranges;
}

void arm_spe_ranges__delete(struct arm_spe_ranges *ranges)
{
	if (!ranges)
		return;

	code_places__exit(&ranges->places);
	free(ranges);
}
