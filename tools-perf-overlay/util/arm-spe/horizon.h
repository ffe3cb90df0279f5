/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_HORIZON_H__
#define INCLUDE__ARM_SPE_HORIZON_H__

#include <linux/types.h>

struct arm_spe_reader;
struct perf_sample;
union perf_event;

/* An event that @reader has just had */
void arm_spe_horizon__event(struct arm_spe_reader *reader, const union perf_event *event,
			    const struct perf_sample *sample);

/* No record that is still to come was made before this. Drops the switches up to it. */
u64 arm_spe_horizon__find(struct arm_spe_reader *reader);

#endif
