// SPDX-License-Identifier: GPL-2.0
/*
 * The Branch stage of Arm SPE: from a record to the type and outcome of a branch
 */

#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>

#include "arm-spe/branch.h"
#include "util/branch.h"
#include "event.h"

/* The table's index: these four flags are adjacent, and INDIRECT is the lowest */
#define KIND(op)							\
	(((op) & (ARM_SPE_OP_BR_INDIRECT | ARM_SPE_OP_BR_CR_BL |	\
		  ARM_SPE_OP_BR_CR_RET | ARM_SPE_OP_BR_CR_NON_BL_RET)) / ARM_SPE_OP_BR_INDIRECT)

/* Sample flags have a name for a conditional jump, but not for such a call or return */
#define CALL		{ { PERF_BR_CALL, PERF_IP_FLAG_CALL },		\
			  { PERF_BR_COND_CALL, PERF_IP_FLAG_CALL } }
#define RETURN		{ { PERF_BR_RET, PERF_IP_FLAG_RETURN },		\
			  { PERF_BR_COND_RET, PERF_IP_FLAG_RETURN } }
#define JUMP(type)	{ { type, 0 }, { PERF_BR_COND, PERF_IP_FLAG_CONDITIONAL } }

/* For each kind: unconditional, then conditional */
static const struct branch_class {
	u8	type;
	u32	flags;
} classes[KIND(~0U) + 1][2] = {
	[KIND(ARM_SPE_OP_BR_CR_BL)]					= CALL,
	[KIND(ARM_SPE_OP_BR_CR_BL | ARM_SPE_OP_BR_INDIRECT)]		= CALL,
	[KIND(ARM_SPE_OP_BR_CR_RET)]					= RETURN,
	[KIND(ARM_SPE_OP_BR_CR_RET | ARM_SPE_OP_BR_INDIRECT)]		= RETURN,
	[KIND(ARM_SPE_OP_BR_CR_NON_BL_RET)]				= JUMP(PERF_BR_UNCOND),
	[KIND(ARM_SPE_OP_BR_CR_NON_BL_RET | ARM_SPE_OP_BR_INDIRECT)]	= JUMP(PERF_BR_IND),
	/* Without call/return bits, an indirect branch is most likely a return */
	[KIND(ARM_SPE_OP_BR_INDIRECT)]					= RETURN,
	[KIND(0)]							= JUMP(PERF_BR_UNKNOWN),
};

static const struct branch_class *classify(const struct arm_spe_record *record)
{
	return &classes[KIND(record->op)][!!(record->op & ARM_SPE_OP_BR_COND)];
}

u32 arm_spe_branch__flags(const struct arm_spe_record *record)
{
	if (!(record->op & ARM_SPE_OP_BRANCH_ERET))
		return 0;

	/* What a branch did is random, so compute rather than branch */
	return PERF_IP_FLAG_BRANCH | classify(record)->flags |
	       !!(record->type & ARM_SPE_BRANCH_MISS) * PERF_IP_FLAG_BRANCH_MISS |
	       !!(record->type & ARM_SPE_BRANCH_NOT_TAKEN) * PERF_IP_FLAG_NOT_TAKEN |
	       !!(record->type & ARM_SPE_IN_TXN) * PERF_IP_FLAG_IN_TX;
}

bool arm_spe_branch__entry(const struct arm_spe_record *record, struct branch_entry *entry)
{
	if (!arm_spe_branch__known(record))
		return false;

	*entry = (struct branch_entry){
		.from			= record->from_ip,
		.to			= record->to_ip,
		.flags.type		= classify(record)->type,
		.flags.mispred		= !!(record->type & ARM_SPE_BRANCH_MISS),
		.flags.predicted	= !(record->type & ARM_SPE_BRANCH_MISS),
		.flags.not_taken	= !!(record->type & ARM_SPE_BRANCH_NOT_TAKEN),
		.flags.in_tx		= !!(record->type & ARM_SPE_IN_TXN),
		.flags.cycles		= min(record->latency, 0xffffU),
		.flags.spec		= record->wrong_path ? PERF_BR_SPEC_WRONG_PATH : 0,
	};
	return true;
}

void arm_spe_branch__stack(const struct arm_spe_record *record, unsigned int depth,
			   struct branch_stack *stack)
{
	stack->hw_idx = -1ULL;
	stack->nr = arm_spe_branch__entry(record, stack->entries);

	/* Nothing is known of the previous branch but its target */
	if (record->prev_br_tgt && stack->nr < depth)
		stack->entries[stack->nr++] = (struct branch_entry){ .to = record->prev_br_tgt };
}
