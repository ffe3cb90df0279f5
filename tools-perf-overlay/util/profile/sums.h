/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_SUMS_H
#define __PERF_PROFILE_SUMS_H

#include <stddef.h>
#include <linux/types.h>

struct traces;

/* What the two addresses of a sum are. One that is outside the binary is 0. */
enum sum_kind {
	SUM_BRANCHES,	/* a taken branch and its target */
	SUM_RANGES,	/* the first and the last instruction of a range */
	SUM_PATHS,	/* the same, but from the call or branch that it was entered past */
	SUM_SAMPLES,	/* a branch, taken or not; and 0 */
};

struct sum {
	u64	first;
	u64	second;
	u64	weight;
	u64	misses;
};

/* By their addresses. @entries is for the caller to free. */
struct sums {
	struct sum	*entries;
	size_t		nr;
};

#define sums__for_each(sums, sum) \
	for ((sum) = (sums)->entries; (sum) < (sums)->entries + (sums)->nr; (sum)++)

/* Adds up sorted @traces in that way. Returns 0 or -ENOMEM. */
int sums__make(struct sums *sums, const struct traces *traces, enum sum_kind kind);

#endif /* __PERF_PROFILE_SUMS_H */
