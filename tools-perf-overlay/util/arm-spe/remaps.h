/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_REMAPS_H__
#define INCLUDE__ARM_SPE_REMAPS_H__

#include <sys/types.h>
#include <linux/types.h>

struct intlist;
struct machine;
union perf_event;

/**
 * struct arm_spe_remaps - when each process last replaced code. Zeroed, it is empty.
 * @times: from a pid to its time
 * @latest: the latest of those times
 * @nr_doubtful: records that may be older than their process's code
 */
struct arm_spe_remaps {
	struct intlist	*times;
	u64		latest;
	u64		nr_doubtful;
};

/* An event at @time, before it takes effect */
int arm_spe_remaps__event(struct arm_spe_remaps *remaps, struct machine *machine,
			  const union perf_event *event, u64 time);

void __arm_spe_remaps__record(struct arm_spe_remaps *remaps, pid_t pid, u64 earliest);

/* A record that was made no sooner than @earliest, as it is delivered */
static inline void arm_spe_remaps__record(struct arm_spe_remaps *remaps, pid_t pid, u64 earliest)
{
	if (earliest < remaps->latest)
		__arm_spe_remaps__record(remaps, pid, earliest);
}

void arm_spe_remaps__warn(const struct arm_spe_remaps *remaps);
void arm_spe_remaps__exit(struct arm_spe_remaps *remaps);

#endif
