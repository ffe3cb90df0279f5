// SPDX-License-Identifier: GPL-2.0
/*
 * The stretch of code that ran with a sampled branch.
 *
 * A core that samples every executed branch, taken or not, with the same
 * probability allows two ways to cut a run into ranges so that each belongs to
 * just one sample. Either counts every instruction with that same probability:
 *
 *   forward:  from where a branch led to the next branch, which takes the code;
 *   backward: from the previous branch target to a taken branch.
 *
 * An answer depends on the branch and the code alone, never on other branches.
 */
#include <linux/kernel.h>
#include <linux/sizes.h>

#include "code/range.h"
#include "dso.h"

/* No program runs this far without a branch, and AutoFDO calls a longer range bogus. */
#define MAX_RANGE_SIZE	SZ_1M

static bool code_confirms(const struct code_place *from, u64 to)
{
	const struct a64_slot *slot = from->slot;

	switch (slot->flow) {
	case A64_FLOW_COND:
	case A64_FLOW_JUMP:
	case A64_FLOW_CALL:
		if (to == from->addr + slot->offset ||
		    (to == from->addr + A64_INSN_SIZE && slot->flow == A64_FLOW_COND))
			return true;

		/* A module's calls get their offsets only as it is loaded. */
		return !slot->offset && dso__kernel(from->binary->dso);
	case A64_FLOW_IND_CALL:
	case A64_FLOW_RET:
		/* That is rather a branch not taken, in another build. */
		return to != from->addr + A64_INSN_SIZE;
	case A64_FLOW_IND_JUMP:
	case A64_FLOW_ERET:
		return true;
	case A64_FLOW_NEXT:
	case A64_FLOW_TRAP:
	case A64_FLOW_UNDEFINED:
	default:
		return false;
	}
}

int code_branch__find(struct code_branch *branch, struct task_code *code,
		      struct thread *thread, u64 from, u64 to)
{
	int err = task_code__find(code, thread, from, &branch->from) ?:
		  task_code__find(code, thread, to, &branch->to);

	branch->code = code;
	branch->thread = thread;
	if (err || !branch->from.slot)
		branch->verdict = CODE_UNREAD;
	else
		branch->verdict = code_confirms(&branch->from, to) ? CODE_CONFIRMS : CODE_DIFFERS;
	return err;
}

int code_branch__range_after(const struct code_branch *branch, u64 *last)
{
	struct code_place place = branch->to;
	u64 first = place.addr, addr = first;

	*last = 0;

	/* Code that was wrong about the branch may be as wrong about what follows. */
	if (branch->verdict == CODE_DIFFERS && branch->from.binary == place.binary)
		return 0;

	while (place.slot && place.binary == branch->to.binary) {
		u32 run = min_t(u32, place.slot->run, place.nr_slots);
		int err;

		addr += run * A64_INSN_SIZE;
		if (addr - first >= MAX_RANGE_SIZE)
			return 0;

		if (run < place.nr_slots) {
			if (place.slot[run].flow == A64_FLOW_UNDEFINED)
				break;
			*last = addr;
			return 0;
		}

		err = task_code__find(branch->code, branch->thread, addr, &place);
		if (err)
			return err;
	}

	if (addr != first)
		*last = addr - A64_INSN_SIZE;
	return 0;
}

/* @far is @size bytes from @near. A range that runs backwards has a huge size. */
static int check_end(const struct code_branch *branch, const struct code_place *near,
		     u64 *far, u64 size)
{
	struct code_place place;
	int err = task_code__find(branch->code, branch->thread, *far, &place);

	if (size >= MAX_RANGE_SIZE || place.binary != near->binary)
		*far = 0;
	return err;
}

int code_branch__check_first(const struct code_branch *branch, u64 *first)
{
	return check_end(branch, &branch->from, first, branch->from.addr - *first);
}

int code_branch__check_last(const struct code_branch *branch, u64 *last)
{
	return check_end(branch, &branch->to, last, *last - branch->to.addr);
}
