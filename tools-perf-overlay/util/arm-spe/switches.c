// SPDX-License-Identifier: GPL-2.0
/*
 * A bounded queue of context switches
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "arm-spe/switches.h"
#include "util.h"

/* For the time of the older half, the task becomes unknown */
static void forget_older_half(struct arm_spe_switches *switches)
{
	u64 time = switches->array[switches->head].time;

	switches->head += ARM_SPE_MAX_SWITCHES / 2;
	switches->array[switches->head] =
		(struct arm_spe_switch){ .time = time, .pid = -1, .tid = -1 };
}

int arm_spe_switches__add(struct arm_spe_switches *switches, const struct arm_spe_switch *sw)
{
	/* A CPU-wide switch is told twice, by the task that leaves and by the next */
	if (switches->head < switches->tail && switches->array[switches->tail - 1].tid == sw->tid &&
	    switches->array[switches->tail - 1].pid == sw->pid)
		return 0;

	if (switches->tail - switches->head == ARM_SPE_MAX_SWITCHES)
		forget_older_half(switches);

	/* Waiting until half is spent keeps the cost of moving constant per switch */
	if (switches->head && switches->head >= switches->tail / 2) {
		switches->tail -= switches->head;
		memmove(switches->array, switches->array + switches->head,
			switches->tail * sizeof(*sw));
		switches->head = 0;
	}

	if (realloc_array_as_needed(switches->array, switches->size, switches->tail, NULL))
		return -ENOMEM;

	switches->array[switches->tail++] = *sw;
	return 0;
}

void arm_spe_switches__exit(struct arm_spe_switches *switches)
{
	free(switches->array);
}
