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

static struct code_branch branch_of(const struct branch_entry *entry,
				    const struct code_moment *moment)
{
	return (struct code_branch) {
		.moment		 = *moment,
		.from		 = is_exception(entry) ? 0 : entry->from,
		.to		 = entry->to,
		.outcome	 = BRANCH_TAKEN,
		.is_mispredicted = entry->flags.mispred,
	};
}

static bool has_run(const struct branch_entry *entry)
{
	return entry->to && entry->flags.spec != PERF_BR_SPEC_WRONG_PATH;
}

/*
 * The event of a new mapping may be lost, which is told only later. If a program's
 * file lacks one entry, the others may fit by chance. Returns its index, or @nr.
 */
static s64 find_differing(struct profile_counts *counts, const struct branch_entry *entries, u64 nr,
			  const struct code_moment *moment)
{
	for (u64 i = 0; i < nr; i++) {
		struct code_branch branch = branch_of(&entries[i], moment);
		int ret;

		if (!has_run(&entries[i]) || !branch.from || code__is_kernel(branch.from) ||
		    (i && profile_counts__recall(counts, &branch, entries[i - 1].from)))
			continue;

		ret = code_branch__differs(&counts->places, &branch);
		if (ret)
			return ret < 0 ? ret : (s64)i;
	}

	return nr;
}

static int count_entries(struct profile_counts *counts, const struct branch_entry *entry, u64 nr,
			 const struct code_moment *moment, u64 weight)
{
	u64 end = RANGE_END_UNKNOWN;
	int err = 0;

	for (; !err && nr--; entry++) {
		struct code_branch branch = branch_of(entry, moment);

		if (has_run(entry))
			err = profile_counts__add(counts, &branch, end, weight);
		if (entry->flags.spec != PERF_BR_SPEC_WRONG_PATH)
			end = entry->from;
	}

	return err;
}

int recording__count_stack(struct recording *rec, struct evsel *evsel, struct perf_sample *sample,
			   const struct code_moment *moment)
{
	const struct branch_entry *entries = perf_sample__branch_entries(sample);
	u64 nr = entries && has_all_branches(evsel) ? sample->branch_stack->nr : 0;
	s64 differing;
	u64 weight;

	if (!nr)
		return 0;

	if (!rec->counts.has_stacks)
		describe(rec, evsel);
	recording__advance(rec, nr);
	if (rec->has_filters && recording__is_filtered(rec, moment))
		return 0;

	/* The entries share the period, if there is one, so that recordings weigh by what ran. */
	weight = sample->period / nr ?: PROFILE_UNIT;

	/* Skylake may repeat the newest entry. In a tight loop, this loses one round of many. */
	if (nr > 1 && entries[0].from == entries[1].from && entries[0].to == entries[1].to) {
		entries++;
		nr--;
	}

	differing = find_differing(&rec->counts, entries, nr, moment);
	if (differing < 0)
		return differing;

	/* That entry alone is then handed on, to be held against its file. */
	if ((u64)differing < nr)
		return count_entries(&rec->counts, entries + differing, 1, moment, weight);
	return count_entries(&rec->counts, entries, nr, moment, weight);
}
