/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_SINK_H
#define __PERF_CODE_SINK_H

#include "code/branch.h"

/**
 * struct branch_sink - takes sampled branches from a decoder, at less cost than samples.
 * @take: gets branches that ran, in no order across CPUs. A branch comes after
 *        the events that are older than it, and may come after newer ones too
 * @now: if events have no time, what stands for that of the event at hand; else 0
 * @horizon: no branch that is still to come ran before this time
 * @nr_damaged: at the end, how many records could not be read
 * @nr_missing: at the end, how often trace data was announced and never came
 */
struct branch_sink {
	int	(*take)(struct branch_sink *sink, const struct code_branch *branches, size_t nr);
	u64	now;
	u64	horizon;
	u64	nr_damaged;
	u64	nr_missing;
};

#endif /* __PERF_CODE_SINK_H */
