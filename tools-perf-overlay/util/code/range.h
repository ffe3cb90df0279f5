/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_RANGE_H
#define __PERF_CODE_RANGE_H

#include <stdbool.h>
#include <linux/types.h>

#include "code/place.h"

/* Where a range ends, if the recording has no address for that */
#define RANGE_END_UNKNOWN	0ULL
#define RANGE_END_NEXT_BRANCH	(~0ULL)

enum code_verdict {
	VERDICT_UNREAD,
	VERDICT_CONFIRMED,
	VERDICT_DIFFERS,
};

/**
 * struct code_range - a recorded branch and what ran after it, according to the code.
 * @from: the place of the branch; its binary is NULL if there is no branch
 * @to: the place of its target
 * @verdict: whether the file has that branch, and it can have had that outcome
 * @flow: the kind of the branch, if that is confirmed
 * @last: the address of the last instruction that ran straight on from the target, or 0
 * @last_flow: its kind
 * @past: if the target was reached past a call or a branch not taken, the size of that
 */
struct code_range {
	struct code_place	from;
	struct code_place	to;
	enum code_verdict	verdict;
	enum insn_flow		flow;
	u64			last;
	enum insn_flow		last_flow;
	u8			past;
};

/*
 * Looks up @branch, and notes in its binary whether that has it. @end is the
 * next branch that was taken, or a RANGE_END_*. Returns 0 or -ENOMEM.
 */
int code_range__find(struct code_range *range, struct code_places *places,
		     const struct code_branch *branch, u64 end);

/* Returns 1 if the file lacks @branch, 0 if not, or -ENOMEM. It notes nothing. */
int code_branch__differs(struct code_places *places, const struct code_branch *branch);

/* Sets @is_straight if, by the mappings alone, code can have run from @first to @last. */
int code_range__fits(struct code_places *places, const struct code_moment *moment,
		     u64 first, u64 last, bool *is_straight);

#endif /* __PERF_CODE_RANGE_H */
