/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_RECORD_BRANCHES_H
#define __PERF_ARM64_RECORD_BRANCHES_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct evlist;
struct record_opts;

/* What the machine allows this user */
struct arm_spe_limits {
	u64	min_period;
	bool	may_profile_kernel;
};

/* Writes to @buf the SPE event that stands in for all of @evlist, or says why there is none. */
int arm_spe_branch_event(struct evlist *evlist, const struct record_opts *opts,
			 const struct arm_spe_limits *limits, char *buf, size_t size);

#endif /* __PERF_ARM64_RECORD_BRANCHES_H */
