/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_LOSSES_H
#define __PERF_PROFILE_LOSSES_H

#include <stdbool.h>
#include <linux/types.h>

union perf_event;

/**
 * struct profile_losses - what a recording lacks.
 * @is_empty: it has no branches
 * @is_cut: it ends early
 * @nr_trace_losses: how often trace data was lost
 * @nr_collisions: buffers in which a sample was lost to the one before it
 * @nr_damaged: records of the trace that could not be read
 * @nr_lost_events: by the kernel's count
 * @nr_lost_samples: likewise
 * @nr_untimed: branches that --time may have selected, had they an exact time
 * @nr_unmapped: branches in no mapping
 * @nr_samples: of how many
 */
struct profile_losses {
	bool	is_empty;
	bool	is_cut;
	u64	nr_trace_losses;
	u64	nr_collisions;
	u64	nr_damaged;
	u64	nr_lost_events;
	u64	nr_lost_samples;
	u64	nr_untimed;
	u64	nr_unmapped;
	u64	nr_samples;
};

void profile_losses__event(struct profile_losses *losses, const union perf_event *event);

/* Returns whether the recording of that name lacks anything. */
bool profile_losses__warn(const struct profile_losses *losses, const char *name);

#endif /* __PERF_PROFILE_LOSSES_H */
