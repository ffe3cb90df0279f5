/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_STATS_H__
#define INCLUDE__ARM_SPE_STATS_H__

#include <linux/types.h>

#include "arm-spe-decoder/arm-spe-decoder.h"

struct arm_spe_stats {
	u64	whole;
	u64	damaged[ARM_SPE_DAMAGE_MAX];
	/* Whole records of branches that gave no sample */
	u64	no_target;
	/* How often the AUX area was full, and records went unwritten */
	u64	losses;
};

const char *arm_spe_damage__name(enum arm_spe_damage damage);
u64 arm_spe_stats__records(const struct arm_spe_stats *stats);
void arm_spe_stats__warn(const struct arm_spe_stats *stats);

#endif
