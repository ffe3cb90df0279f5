/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_COUNTS_H
#define __PERF_PROFILE_COUNTS_H

#include <stdbool.h>
#include <stdint.h>
#include <linux/types.h>

#include "profile/tally.h"
#include "thread.h"

struct machine;
struct profile_set;
struct task_code;
union perf_event;

/* For the end of the range after a branch */
#define PROFILE_END_UNKNOWN	0ULL
#define PROFILE_END_FROM_CODE	(~0ULL)

/* @thread went from @from, which is 0 if unknown, to @to, and ran on up to @end. */
struct profile_branch {
	struct thread	*thread;
	u64		from;
	u64		to;
	u64		end;
	bool		mispredicted;
};

/**
 * struct profile_counts - the branches of one recording.
 * @machine: that of the recording
 * @code: its binaries, each with its counts
 * @recent: branches by process and address, not yet looked up in @code
 * @nr_samples: once merged, the sampled branches, whatever --dsos leaves out
 * @nr_unmapped: those of them in no mapping
 */
struct profile_counts {
	struct machine		*machine;
	struct task_code	*code;
	struct branch_tally	recent;
	u64			nr_samples;
	u64			nr_unmapped;
};

/* Those that return an int return 0 or -ENOMEM. */
int profile_counts__init(struct profile_counts *counts, struct machine *machine);
void profile_counts__exit(struct profile_counts *counts);

/* To be given each event that may change a task's mappings, before the machine is. */
int profile_counts__side_band(struct profile_counts *counts, const union perf_event *event);

/* After the last branch: add the counts to @set, but for the binaries that --dsos leaves out. */
int profile_counts__merge(struct profile_counts *counts, struct profile_set *set);

int __profile_counts__add(struct profile_counts *counts, struct profile_branch branch);

static inline struct tally_key profile_branch__key(struct profile_branch branch)
{
	const void *maps = thread__maps(branch.thread);

	return (struct tally_key) { branch.from, branch.to, branch.end, (uintptr_t)maps };
}

static __always_inline int profile_counts__add(struct profile_counts *counts,
					       struct profile_branch branch)
{
	struct tally_entry *entry;

	entry = branch_tally__find(&counts->recent, profile_branch__key(branch));
	if (unlikely(!entry))
		return __profile_counts__add(counts, branch);

	entry->count++;
	entry->misses += branch.mispredicted;
	return 0;
}

#endif /* __PERF_PROFILE_COUNTS_H */
