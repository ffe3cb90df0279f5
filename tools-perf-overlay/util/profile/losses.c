// SPDX-License-Identifier: GPL-2.0
/* Notes what was lost from a recording, and tells the user. */
#include <inttypes.h>

#include "debug.h"
#include "event.h"
#include "profile/losses.h"

/* A few stray addresses are usual. More mean that mappings were lost. */
#define MAX_UNMAPPED	0.05

void profile_losses__event(struct profile_losses *losses, const union perf_event *event)
{
	switch (event->header.type) {
	case PERF_RECORD_LOST:
		losses->nr_lost_events += event->lost.lost;
		break;
	case PERF_RECORD_LOST_SAMPLES:
		/* What a BPF filter dropped was not wanted. */
		if (!(event->header.misc & PERF_RECORD_MISC_LOST_SAMPLES_BPF))
			losses->nr_lost_samples += event->lost_samples.lost;
		break;
	case PERF_RECORD_AUX:
		if (event->aux.flags & (PERF_AUX_FLAG_TRUNCATED | PERF_AUX_FLAG_PARTIAL))
			losses->nr_trace_losses++;
		if (event->aux.flags & PERF_AUX_FLAG_COLLISION)
			losses->nr_collisions++;
		break;
	default:
		break;
	}
}

/* Prints "NAME: BEFORE NR NOUN(s)AFTER", unless @nr is 0. */
static bool warn(const char *name, const char *before, u64 nr, const char *noun, const char *after)
{
	if (nr)
		pr_warning("%s: %s%" PRIu64 " %s%s%s\n", name, before, nr, noun,
			   nr == 1 ? "" : "s", after);
	return nr;
}

bool profile_losses__warn(const struct profile_losses *losses, const char *name)
{
	bool any = losses->is_cut;

	any |= warn(name, "trace data was lost ", losses->nr_trace_losses, "time", "");
	any |= warn(name, "samples collided and were lost in ", losses->nr_collisions, "buffer",
		    ": record with a larger -c");
	any |= warn(name, "", losses->nr_damaged, "damaged record", "");
	any |= warn(name, "", losses->nr_lost_events, "lost event", "");
	any |= warn(name, "", losses->nr_lost_samples, "lost sample", "");
	any |= warn(name, "--time drops ", losses->nr_untimed, "sample",
		    " for want of an exact time");

	if (losses->nr_unmapped > MAX_UNMAPPED * losses->nr_samples) {
		pr_warning("%s: %" PRIu64 " of %" PRIu64 " sampled branches have no mapping\n",
			   name, losses->nr_unmapped, losses->nr_samples);
		any = true;
	}

	if (losses->is_empty)
		pr_warning("%s has no sampled branches: record with -b, or with -j any\n", name);
	return any || losses->is_empty;
}
