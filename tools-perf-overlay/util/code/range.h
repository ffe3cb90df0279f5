/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_RANGE_H
#define __PERF_CODE_RANGE_H

#include <stdbool.h>
#include <linux/types.h>

#include "code/place.h"

enum code_verdict {
	CODE_UNREAD,
	CODE_CONFIRMS,
	CODE_DIFFERS,
};

/**
 * struct code_branch - a recorded branch, looked up in the code.
 * @code: where it was looked up
 * @thread: which ran it
 * @from: the branch instruction
 * @to: where it led, also if it was not taken
 * @verdict: whether the instruction at @from is a branch that can lead to @to
 */
struct code_branch {
	struct task_code	*code;
	struct thread		*thread;
	struct code_place	from;
	struct code_place	to;
	enum code_verdict	verdict;
};

/* All return 0 or -ENOMEM. */
int code_branch__find(struct code_branch *branch, struct task_code *code,
		      struct thread *thread, u64 from, u64 to);

/* Sets @last to the last instruction that was sure to run after the branch, or to 0. */
int code_branch__range_after(const struct code_branch *branch, u64 *last);

/* Sets @first to 0 unless code can have run straight from there to the branch. */
int code_branch__check_first(const struct code_branch *branch, u64 *first);

/* Sets @last to 0 unless code can have run straight from the branch's target to there. */
int code_branch__check_last(const struct code_branch *branch, u64 *last);

#endif /* __PERF_CODE_RANGE_H */
