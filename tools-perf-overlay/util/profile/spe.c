// SPDX-License-Identifier: GPL-2.0
/* The branches that Arm SPE has sampled: from its trace, or from what perf inject made of it. */
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>

#include "arm-spe-decoder/arm-spe-attr.h"
#include "branch.h"
#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "profile/recording.h"
#include "range-stack-format.h"
#include "sample.h"
#include "session.h"

/* The output of perf inject still has the event that was recorded. */
int recording__check_spe(struct recording *rec)
{
	struct evsel *evsel = arm_spe__find_evsel(rec->session);
	const char *filter = evsel ? arm_spe_attr__bias(&evsel->core.attr) : NULL;

	if (filter) {
		pr_err("The filter %s has kept branches out of the recording, so its profile would be wrong\n",
		       filter);
		return -EINVAL;
	}

	rec->spe_interval = evsel ? arm_spe_attr__interval(&evsel->core.attr) : PROFILE_UNIT;
	scnprintf(rec->method, sizeof(rec->method), "Arm SPE, one operation in %" PRIu64,
		  rec->spe_interval);
	return 0;
}

int recording__take_spe(struct branch_sink *sink, const struct code_branch *branches, size_t nr)
{
	struct recording *rec = container_of(sink, struct recording, sink);
	int err = 0;

	recording__advance(rec, nr);
	if (!rec->has_filters)
		return profile_counts__add_all(&rec->counts, branches, nr, rec->spe_interval);

	for (size_t i = 0; !err && i < nr; i++)
		err = recording__count(rec, &branches[i], RANGE_END_NEXT_BRANCH, rec->spe_interval);
	return err;
}

/* Of the decoders, only Arm SPE's gives its events a weight. */
bool evsel__is_from_spe(struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	if (attr_has_branch_ranges(attr))
		return true;

	return attr->type == PERF_TYPE_HARDWARE && (attr->sample_type & PERF_SAMPLE_WEIGHT) &&
	       !(attr->branch_sample_type & ~PERF_SAMPLE_BRANCH_HW_INDEX) &&
	       (evsel__name_is(evsel, "branch") || evsel__name_is(evsel, "instructions"));
}

/* With both --itrace=b and i, each branch is a sample of two events. */
static bool is_repeated(struct evlist *evlist, struct evsel *evsel)
{
	struct evsel *other;

	if (!evsel__name_is(evsel, "instructions"))
		return false;

	evlist__for_each_entry(evlist, other) {
		if (evsel__is_from_spe(other) && evsel__name_is(other, "branch"))
			return true;
	}
	return false;
}

static int count_ranges(struct recording *rec, struct perf_sample *sample,
			const struct code_moment *moment, u64 weight)
{
	const struct branch_entry *entry = perf_sample__branch_entries(sample);
	u64 nr = entry ? sample->branch_stack->nr : 0;
	/* R leaves a branch alone in its stack if it could not read the code, which we may. */
	u64 end = nr == 1 ? RANGE_END_NEXT_BRANCH : RANGE_END_UNKNOWN;
	int err = 0;

	for (; !err && nr--; end = entry++->from) {
		struct code_branch branch = {
			.moment		 = *moment,
			.from		 = entry->from == BRANCH_PLACEHOLDER ? 0 : entry->from,
			.to		 = entry->to,
			.is_mispredicted = entry->flags.mispred,
		};

		if (branch_range__fell_through(entry))
			branch.outcome = BRANCH_NOT_TAKEN;
		if (entry->to != BRANCH_PLACEHOLDER)
			err = recording__count(rec, &branch, end, weight);
	}

	return err;
}

static int count_branch(struct recording *rec, struct perf_sample *sample,
			const struct code_moment *moment, u64 weight)
{
	const struct branch_entry *entry = perf_sample__branch_entries(sample);
	struct code_branch branch = { .moment = *moment, .from = sample->ip };

	if (!sample->branch_stack->nr || entry->from != sample->ip || !entry->to ||
	    entry->flags.spec == PERF_BR_SPEC_WRONG_PATH)
		return 0;

	branch.to = entry->to;
	branch.outcome = entry->flags.not_taken ? BRANCH_NOT_TAKEN : BRANCH_TAKEN;
	branch.is_mispredicted = entry->flags.mispred;
	return recording__count(rec, &branch, RANGE_END_NEXT_BRANCH, weight);
}

int recording__count_spe(struct recording *rec, struct evsel *evsel, struct perf_sample *sample,
			 const struct code_moment *moment)
{
	u64 weight;

	if (is_repeated(rec->session->evlist, evsel))
		return 0;

	if (!sample->branch_stack) {
		pr_err("These samples do not say which branches ran: inject with --itrace=bl\n");
		return -EINVAL;
	}

	if (!rec->spe_interval && recording__check_spe(rec))
		return -EINVAL;

	recording__advance(rec, 1);
	weight = rec->spe_interval * (sample->period ?: 1);
	if (attr_has_branch_ranges(&evsel->core.attr))
		return count_ranges(rec, sample, moment, weight);
	return count_branch(rec, sample, moment, weight);
}
