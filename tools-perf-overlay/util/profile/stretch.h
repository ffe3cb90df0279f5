/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_STRETCH_H
#define __PERF_PROFILE_STRETCH_H

#include <stddef.h>
#include <linux/types.h>

struct profile;

/**
 * struct stretch - instructions that all ran equally often.
 * @start: the address of the first
 * @end: the address past the last
 * @weight: how often they ran
 * @nr_stops: how many of those runs are not known to have gone on past the last
 */
struct stretch {
	u64	start;
	u64	end;
	u64	weight;
	u64	nr_stops;
};

/* By address, and without overlaps */
struct stretches {
	struct stretch	*entries;
	size_t		nr;
};

/* Adds up the ranges of the profile's traces. Returns 0 or -ENOMEM. */
int stretches__init(struct stretches *stretches, const struct profile *profile);
void stretches__exit(struct stretches *stretches);

/* The weight of the instruction that ran most often from @start to before @end */
u64 stretches__max(const struct stretches *stretches, u64 start, u64 end);

#endif /* __PERF_PROFILE_STRETCH_H */
