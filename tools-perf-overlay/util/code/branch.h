/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_BRANCH_H
#define __PERF_CODE_BRANCH_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <linux/types.h>

/**
 * struct code_moment - who ran some code, and when.
 * @earliest: it was not before this time
 * @latest: nor after this one
 * @pid: the process, or -1
 * @tid: the thread, or -1
 * @is_guess: it may have been another task, or events of that time were lost
 */
struct code_moment {
	u64	earliest;
	u64	latest;
	pid_t	pid;
	pid_t	tid;
	bool	is_guess;
};

enum branch_outcome {
	BRANCH_TAKEN,
	BRANCH_NOT_TAKEN,
};

/**
 * struct code_branch - a branch that ran, with the facts that were recorded of it.
 * @moment: who ran it, and when
 * @from: its address, or 0 if only the way on from @to is known
 * @to: the next instruction that ran, also if it was not taken
 * @outcome: an enum branch_outcome
 * @is_mispredicted: the core had guessed wrong
 */
struct code_branch {
	struct code_moment	moment;
	u64			from;
	u64			to;
	u8			outcome;
	bool			is_mispredicted;
};

#endif /* __PERF_CODE_BRANCH_H */
