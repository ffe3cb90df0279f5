/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_BRANCH_H__
#define INCLUDE__ARM_SPE_BRANCH_H__

#include <stdbool.h>
#include <linux/types.h>

#include "arm-spe-decoder/arm-spe-decoder.h"

struct branch_entry;
struct branch_stack;

/* Whether the record is of a branch, and says where it led */
static inline bool arm_spe_branch__known(const struct arm_spe_record *record)
{
	return (record->op & ARM_SPE_OP_BRANCH_ERET) && record->to_ip;
}

/* PERF_IP_FLAG_*, or 0 for a record that is not of a branch */
u32 arm_spe_branch__flags(const struct arm_spe_record *record);

/* Returns false, and leaves @entry alone, unless the branch is known */
bool arm_spe_branch__entry(const struct arm_spe_record *record, struct branch_entry *entry);

/* The sampled branch, then the previous target. @stack has room for min(@depth, 2). */
void arm_spe_branch__stack(const struct arm_spe_record *record, unsigned int depth,
			   struct branch_stack *stack);

#endif
