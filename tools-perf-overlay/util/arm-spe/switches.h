/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_SWITCHES_H__
#define INCLUDE__ARM_SPE_SWITCHES_H__

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <linux/types.h>

/* Bounds the memory for a CPU whose trace data never comes */
#define ARM_SPE_MAX_SWITCHES	65536

/* From @time on the CPU runs this task, or an unknown one if @tid is -1 */
struct arm_spe_switch {
	u64	time;
	pid_t	pid;
	pid_t	tid;
	/* No switch, but an exec, which gives a thread the tid of its leader */
	bool	exec;
	/* No switch, but the start of a time whose events were lost */
	bool	lost;
};

/* The context switches of a CPU that wait for its trace data. Zeroed, it is empty. */
struct arm_spe_switches {
	struct arm_spe_switch	*array;
	size_t			size;
	size_t			head;
	size_t			tail;
};

int arm_spe_switches__add(struct arm_spe_switches *switches, const struct arm_spe_switch *sw);
void arm_spe_switches__exit(struct arm_spe_switches *switches);

/* The time of the oldest switch, or the end of time */
static inline u64 arm_spe_switches__next_time(const struct arm_spe_switches *switches)
{
	return switches->head == switches->tail ? ~0ULL : switches->array[switches->head].time;
}

/* Takes the oldest switch, unless it is later than @time. It lasts until one is added. */
static inline const struct arm_spe_switch *
arm_spe_switches__take(struct arm_spe_switches *switches, u64 time)
{
	if (switches->head == switches->tail || switches->array[switches->head].time > time)
		return NULL;

	return &switches->array[switches->head++];
}

#endif
