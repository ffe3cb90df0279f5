/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_RECORDING_H
#define __PERF_PROFILE_RECORDING_H

#include <stdbool.h>
#include <linux/types.h>

#include "code/sink.h"
#include "profile/counts.h"
#include "profile/losses.h"
#include "tool.h"

struct evsel;
struct perf_sample;
struct perf_time_interval;
struct profile_opts;

/**
 * struct recording - an input, while its branches are counted.
 * @tool: gets its events
 * @sink: and the branches of its trace
 * @session: reads it
 * @name: for the user
 * @method: how it was recorded
 * @counts: of its binaries
 * @losses: what it lacks
 * @now: the time of the latest event that had one
 * @spe_interval: how many operations an Arm SPE record stands for, once that is known
 * @times: what --time selects
 * @nr_times: how many spans those are
 * @has_filters: by time or by task
 * @shows_progress: to a terminal
 * @nr_branches: so far, before any filter
 */
struct recording {
	struct perf_tool		tool;
	struct branch_sink		sink;
	struct perf_session		*session;
	const char			*name;
	char				method[128];
	struct profile_counts		counts;
	struct profile_losses		losses;
	u64				now;
	u64				spe_interval;
	struct perf_time_interval	*times;
	int				nr_times;
	bool				has_filters;
	bool				shows_progress;
	u64				nr_branches;
};

/**
 * struct profile_inputs - what the recordings so far had.
 * @nr_branches: before any filter
 * @nr_faults: how many lack something
 * @was_interrupted: Ctrl-C has ended one
 */
struct profile_inputs {
	u64		nr_branches;
	unsigned int	nr_faults;
	bool		was_interrupted;
};

/* Adds the recording at @path, or the default one, to @set. Says why if it fails. */
int profile_set__add_recording(struct profile_set *set, const char *path,
			       const struct profile_opts *opts, struct profile_inputs *inputs);

/* Notes that @nr more branches have been read. */
void recording__advance(struct recording *rec, u64 nr);

bool recording__is_filtered(struct recording *rec, const struct code_moment *moment);

/* As profile_counts__add(), if the filters pass the branch */
static __always_inline int recording__count(struct recording *rec, const struct code_branch *branch,
					    u64 end, u64 weight)
{
	if (unlikely(rec->has_filters) && recording__is_filtered(rec, &branch->moment))
		return 0;

	return profile_counts__add(&rec->counts, branch, end, weight);
}

/* In stacks.c: the branches of a sample, if its event has the hardware's stacks */
int recording__count_stack(struct recording *rec, struct evsel *evsel, struct perf_sample *sample,
			   const struct code_moment *moment);

/* In spe.c: the branches of Arm SPE, from its trace or from what perf inject made of that */
int recording__check_spe(struct recording *rec);
int recording__take_spe(struct branch_sink *sink, const struct code_branch *branches, size_t nr);
bool evsel__is_from_spe(struct evsel *evsel);
int recording__count_spe(struct recording *rec, struct evsel *evsel, struct perf_sample *sample,
			 const struct code_moment *moment);

#endif /* __PERF_PROFILE_RECORDING_H */
