// SPDX-License-Identifier: GPL-2.0
/* The branches in the stacks of LBR, BRBE and their like, and of a decoded trace. */
#include <inttypes.h>
#include <linux/kernel.h>

#include "branch.h"
#include "evsel.h"
#include "profile/recording.h"
#include "sample.h"

/* Code runs straight between entries only if all branches have one. */
static bool has_all_branches(const struct evsel *evsel)
{
	u64 filter = evsel->core.attr.branch_sample_type;

	return evsel__has_br_stack(evsel) && !(filter & PERF_SAMPLE_BRANCH_CALL_STACK) &&
	       ((filter & PERF_SAMPLE_BRANCH_ANY) || !(filter & ~PERF_SAMPLE_BRANCH_HW_INDEX));
}

/* Such an entry only bounds the ranges beside it. Few recordings have the types. */
static bool is_exception(const struct branch_entry *entry)
{
	u8 type = entry->flags.type;

	return type == PERF_BR_SYSCALL || type == PERF_BR_IRQ || type == PERF_BR_SERROR ||
	       type == PERF_BR_EXTEND_ABI || entry->flags.abort ||
	       (code__is_kernel(entry->to) && !code__is_kernel(entry->from));
}

static void describe(struct recording *rec, struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	rec->counts.has_stacks = true;
	scnprintf(rec->method, sizeof(rec->method), "branch stacks of %s, %s %" PRIu64,
		  evsel__name(evsel), attr->freq ? "frequency" : "period",
		  (u64)attr->sample_period);
}

int recording__count_stack(struct recording *rec, struct evsel *evsel, struct perf_sample *sample,
			   const struct code_moment *moment)
{
	const struct branch_entry *entries = perf_sample__branch_entries(sample);
	u64 nr = entries && has_all_branches(evsel) ? sample->branch_stack->nr : 0;
	u64 end = RANGE_END_UNKNOWN, weight, i = 0;
	int err = 0;

	if (!nr)
		return 0;

	if (!rec->counts.has_stacks)
		describe(rec, evsel);
	recording__advance(rec, nr);

	/* The entries share the period, so that recordings weigh by what ran. */
	weight = max_t(u64, sample->period / nr, PROFILE_UNIT);

	/* Skylake may repeat the newest entry. In a tight loop, this loses one round of many. */
	if (nr > 1 && entries[0].from == entries[1].from && entries[0].to == entries[1].to)
		i++;

	for (; !err && i < nr; i++) {
		const struct branch_entry *entry = &entries[i];
		struct code_branch branch = {
			.moment		 = *moment,
			.from		 = is_exception(entry) ? 0 : entry->from,
			.to		 = entry->to,
			.outcome	 = BRANCH_TAKEN,
			.is_mispredicted = entry->flags.mispred,
		};

		if (entry->flags.spec == PERF_BR_SPEC_WRONG_PATH)
			continue;

		if (entry->to)
			err = recording__count(rec, &branch, end, weight);
		end = entry->from;
	}

	return err;
}
