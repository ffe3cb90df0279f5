// SPDX-License-Identifier: GPL-2.0
/*
 * Counts of the Arm SPE records that were read and dropped
 */

#include <inttypes.h>
#include <linux/kernel.h>

#include "arm-spe/stats.h"
#include "debug.h"

const char *arm_spe_damage__name(enum arm_spe_damage damage)
{
	static const char * const names[ARM_SPE_DAMAGE_MAX] = {
		[ARM_SPE_DAMAGE_CUT]		= "cut short",
		[ARM_SPE_DAMAGE_NO_PC]		= "without a PC",
		[ARM_SPE_DAMAGE_REPEATED]	= "with a repeated packet",
	};

	return names[damage];
}

u64 arm_spe_stats__records(const struct arm_spe_stats *stats)
{
	u64 records = stats->whole;

	for (int i = 0; i < ARM_SPE_DAMAGE_MAX; i++)
		records += stats->damaged[i];

	return records;
}

static int add_cause(char *buf, size_t size, int len, u64 count, const char *cause)
{
	if (!count)
		return len;

	return len + scnprintf(buf + len, size - len, "%s%" PRIu64 " %s",
			       len ? ", " : "", count, cause);
}

void arm_spe_stats__warn(const struct arm_spe_stats *stats)
{
	u64 records = arm_spe_stats__records(stats);
	char causes[256];
	int len = 0;

	for (int i = 0; i < ARM_SPE_DAMAGE_MAX; i++)
		len = add_cause(causes, sizeof(causes), len, stats->damaged[i],
				arm_spe_damage__name(i));
	len = add_cause(causes, sizeof(causes), len, stats->no_target, "without a branch target");

	if (len)
		pr_warning("Arm SPE: dropped %" PRIu64 " of %" PRIu64 " records: %s\n",
			   records - stats->whole + stats->no_target, records, causes);
}
