// SPDX-License-Identifier: GPL-2.0
/*
 * The stretch of code that ran after a branch.
 *
 * In a stack of taken branches it ends at the next entry, if the code allows that.
 * After a branch that was sampled alone, taken or not, it ends at the next branch
 * in the code. If all branches are sampled alike, so then is every instruction.
 */
#include <linux/kernel.h>
#include <linux/sizes.h>

#include "code/range.h"

/* No program runs this far without a branch, and AutoFDO calls a longer range bogus. */
#define MAX_RANGE_SIZE	SZ_1M
#define MAX_CALL_SIZE	7

static bool confirms(const struct code_file *file, struct code_insn insn,
		     const struct code_branch *branch)
{
	u64 distance = branch->to - branch->from;

	if (branch->outcome == BRANCH_NOT_TAKEN)
		return insn.flow == INSN_COND && distance == insn.size;

	switch (insn.flow) {
	case INSN_COND:
	case INSN_JUMP:
	case INSN_CALL:
		/* A module's branches get their offsets only as it is loaded. */
		return distance == (u64)insn.offset || (file->is_module && !insn.offset);
	case INSN_IND_CALL:
	case INSN_RET:
	case INSN_IND_JUMP:
	case INSN_ERET:
		return true;
	default:
		return false;
	}
}

static enum code_verdict find_verdict(const struct code_place *from,
				      const struct code_branch *branch, struct code_insn *insn)
{
	struct code_file *file = from->binary->file;

	if (!file || !code_file__can_decode(file))
		return VERDICT_UNREAD;

	*insn = code_file__insn(file, branch->from + from->bias);
	if (insn->flow == INSN_UNKNOWN && file->is_stale)
		return VERDICT_UNREAD;
	return confirms(file, *insn, branch) ? VERDICT_CONFIRMED : VERDICT_DIFFERS;
}

int code_branch__differs(struct code_places *places, const struct code_branch *branch)
{
	struct code_place from;
	struct code_insn insn;

	return code_places__find(places, &branch->moment, branch->from, &from) ?:
	       find_verdict(&from, branch, &insn) == VERDICT_DIFFERS;
}

static void check_branch(struct code_range *range, const struct code_branch *branch)
{
	struct code_binary *binary = range->from.binary;
	struct code_insn insn = {};

	range->verdict = find_verdict(&range->from, branch, &insn);
	if (range->verdict == VERDICT_DIFFERS) {
		binary->nr_differing++;
	} else if (range->verdict == VERDICT_CONFIRMED) {
		range->flow = insn.flow;
		binary->nr_confirmed++;
		binary->has_proof |= branch->outcome == BRANCH_TAKEN && insn.offset;
	} else {
		binary->nr_unread++;
	}
}

/* Returns the offset of the next instruction that branches or traps, or of the last one. */
static u64 find_next_branch(struct code_file *file, u64 first, enum insn_flow *flow)
{
	u64 offset = first, last = 0;

	while (offset - first < MAX_RANGE_SIZE) {
		u64 next = code_file__skip(file, offset);
		struct code_insn insn = code_file__insn(file, next);

		if (next != offset)
			last = next - A64_INSN_SIZE;
		if (insn.flow == INSN_UNKNOWN || insn.flow == INSN_UNDEFINED) {
			*flow = INSN_NEXT;
			return last;
		}

		*flow = insn.flow;
		if (insn.flow != INSN_NEXT)
			return next;

		last = next;
		offset = next + insn.size;
	}

	return 0;
}

/* A stack has gaps: at a signal, or where a filter took entries out. */
static bool runs_straight(struct code_file *file, u64 offset, u64 last, enum insn_flow *flow)
{
	if (last - offset >= min_t(u64, code_file__room(file, offset), MAX_RANGE_SIZE))
		return false;

	while (code_file__can_decode(file)) {
		struct code_insn insn;

		offset = min(code_file__skip(file, offset), last);
		insn = code_file__insn(file, offset);
		*flow = insn.flow;
		if (offset == last)
			return insn.flow != INSN_UNKNOWN;

		offset += insn.size;
		if (offset > last ||
		    (insn.flow != INSN_NEXT && insn.flow != INSN_COND && insn.flow != INSN_TRAP))
			return false;
	}

	return true;
}

/* The size of the call that ends at @offset, or 0 */
static u8 call_before(struct code_file *file, u64 offset)
{
	/* Other x86 bytes can look like one, but the shortest match is within the true call. */
	for (u8 size = 2; size <= MAX_CALL_SIZE; size++) {
		struct code_insn insn = code_file__insn(file, offset - size);

		if (insn_flow__is_call(insn.flow) && insn.size == size)
			return size;
	}

	return 0;
}

static u8 find_past(const struct code_range *range, const struct code_branch *branch)
{
	if (branch->outcome == BRANCH_NOT_TAKEN)
		return branch->to - branch->from;

	/* Any other branch may lead to a function that follows a call that never returns. */
	if (range->flow != INSN_RET)
		return 0;
	return call_before(range->to.binary->file, branch->to + range->to.bias);
}

int code_range__fits(struct code_places *places, const struct code_moment *moment,
		     u64 first, u64 last, bool *is_straight)
{
	struct code_place start, end;
	int err = code_places__find(places, moment, first, &start) ?:
		  code_places__find(places, moment, last, &end);

	*is_straight = !err && last - first < MAX_RANGE_SIZE && start.bias == end.bias &&
		       code_binary__real(start.binary) == code_binary__real(end.binary);
	return err;
}

static int find_last(struct code_range *range, struct code_places *places,
		     const struct code_branch *branch, u64 end)
{
	struct code_file *file = range->to.binary->file;
	u64 bias = range->to.bias, last = 0;
	bool fits = true;
	int err = 0;

	if (end == RANGE_END_NEXT_BRANCH)
		last = find_next_branch(file, branch->to + bias, &range->last_flow);
	else if (runs_straight(file, branch->to + bias, end + bias, &range->last_flow))
		last = end + bias;
	if (!last)
		return 0;

	if (!code_place__has(&range->to, last - bias))
		err = code_range__fits(places, &branch->moment, branch->to, last - bias, &fits);
	if (fits) {
		range->last = last - bias;
		range->past = find_past(range, branch);
	}
	return err;
}

int code_range__find(struct code_range *range, struct code_places *places,
		     const struct code_branch *branch, u64 end)
{
	int err;

	*range = (struct code_range) { .verdict = VERDICT_UNREAD };
	err = code_places__find(places, &branch->moment, branch->to, &range->to);
	if (!err && branch->from)
		err = code_places__find(places, &branch->moment, branch->from, &range->from);
	if (err)
		return err;

	if (branch->from)
		check_branch(range, branch);

	/* Code that was wrong about the branch may be as wrong about what follows. */
	if (!range->to.binary->file || end == RANGE_END_UNKNOWN ||
	    (range->verdict == VERDICT_DIFFERS && range->from.binary == range->to.binary))
		return 0;

	return find_last(range, places, branch, end);
}
