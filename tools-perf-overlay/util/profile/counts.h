/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_COUNTS_H
#define __PERF_PROFILE_COUNTS_H

#include <linux/types.h>

#include "code/range.h"
#include "profile/trace.h"

struct profile_set;

/**
 * struct profile_counts - the branches of one recording.
 * @places: its binaries. The priv of each is a struct traces, with offsets in its file
 * @set: gets the counts of each binary, once it has had its last branch
 * @has_stacks: some branches are from the hardware's stacks
 * @nr_samples: the branches of the binaries that are done, whatever --dsos leaves out
 * @nr_unmapped: those of them in no mapping
 * @err: the first failure to add to @set
 */
struct profile_counts {
	struct code_places	places;
	struct profile_set	*set;
	bool			has_stacks;
	u64			nr_samples;
	u64			nr_unmapped;
	int			err;
};

/* @counts is zeroed. Those that return an int return 0 or -ENOMEM. */
int profile_counts__init(struct profile_counts *counts, struct machine *machine,
			 struct profile_set *set);

/* Adds what is left to the set. To be called even if the above fails. */
int profile_counts__finish(struct profile_counts *counts);

/* In merge.c: turns the traces of a binary that is done into counts of the set. */
int profile_counts__merge(struct profile_counts *counts, struct code_binary *binary);

static inline enum trace_kind trace_kind_of(const struct code_branch *branch)
{
	return branch->outcome == BRANCH_TAKEN ? TRACE_TAKEN : TRACE_NOT_TAKEN;
}

static inline void trace__count(struct trace *trace, const struct code_branch *branch, u64 weight)
{
	trace->weight += weight;
	trace->misses += branch->is_mispredicted * weight;
	trace->nr_samples++;
}

int __profile_counts__add(struct profile_counts *counts, const struct code_branch *branch, u64 end,
			  u64 weight);

/* The same branch within the same binary need not be looked up again, in any process. */
static __always_inline struct trace *profile_counts__recall(const struct profile_counts *counts,
							    const struct code_branch *branch,
							    u64 end)
{
	const struct code_place *place;

	place = code_places__recall(&counts->places, &branch->moment, branch->from);
	if (unlikely(!place || !place->binary->priv || !code_place__has(place, branch->to)))
		return NULL;

	if (end != RANGE_END_NEXT_BRANCH) {
		if (!code_place__has(place, end))
			return NULL;
		end += place->bias;
	}

	return traces__find(place->binary->priv, branch->from + place->bias,
			    branch->to + place->bias, end, trace_kind_of(branch));
}

/* Counts a branch that stands for @weight executions. @end is as for code_range__find(). */
static __always_inline int profile_counts__add(struct profile_counts *counts,
					       const struct code_branch *branch, u64 end,
					       u64 weight)
{
	struct trace *trace = profile_counts__recall(counts, branch, end);

	if (unlikely(!trace))
		return __profile_counts__add(counts, branch, end, weight);

	trace__count(trace, branch, weight);
	return 0;
}

/* The same for each of @branches, with RANGE_END_NEXT_BRANCH, in less time */
int profile_counts__add_all(struct profile_counts *counts, const struct code_branch *branches,
			    size_t nr, u64 weight);

#endif /* __PERF_PROFILE_COUNTS_H */
