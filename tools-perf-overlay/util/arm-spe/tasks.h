/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_TASKS_H__
#define INCLUDE__ARM_SPE_TASKS_H__

#include <stdbool.h>
#include <sys/types.h>
#include <linux/types.h>

#include "arm-spe/switches.h"

struct machine;
struct thread;

#define ARM_SPE_NO_CONTEXT	((u64)-1)

/* Why a record may have the wrong task */
enum arm_spe_doubt {
	ARM_SPE_DOUBT_NO_CLUE		= 1 << 0,
	ARM_SPE_DOUBT_NO_TIME		= 1 << 1,
	ARM_SPE_DOUBT_UNKNOWN_TASK	= 1 << 2,
	ARM_SPE_DOUBT_LOST_SWITCHES	= 1 << 3,
};

/* Context packets hold the pids of the host; events, those that perf record saw */
enum arm_spe_pids {
	ARM_SPE_PIDS_UNDECIDED,
	ARM_SPE_PIDS_SAME,
	ARM_SPE_PIDS_FOREIGN,
};

/**
 * struct arm_spe_tasks - what the AUX areas of a recording share.
 * @machine: has the threads
 * @has_switches: context switches were recorded, not only the start of tracing
 * @adds_no_threads: leave @machine as it is, as nothing would remove a thread again
 * @generation: to be incremented whenever an event may change those
 * @pids: whether context packets are of any use
 * @only_tid: the one task that events have told of; 0 if none yet, or -1 if more
 * @doubts: each enum arm_spe_doubt that has arisen
 */
struct arm_spe_tasks {
	struct machine		*machine;
	bool			has_switches;
	bool			adds_no_threads;
	u64			generation;
	enum arm_spe_pids	pids;
	pid_t			only_tid;
	unsigned int		doubts;
};

/**
 * struct arm_spe_task - the task of the latest record of an AUX area.
 * @pid: its process, or -1
 * @tid: its thread, or -1
 * @thread: that thread, or NULL
 * @is_sure: the recording proves that this task made the record; else it is a guess
 * @per_thread: the area is that of a thread, not of a CPU
 * @recorded: the thread that its buffers name, or -1
 * @switched: the latest switch of its CPU
 * @lost_switches: others may have followed it
 * @old_tid: what that task was called before an exec, as its context packets still say
 * @named: the latest task that a switch or a context packet has named
 * @switches: those that are still to come
 * @timed_from: a record that may be older than this may be another task's
 * @is_guess: any record may be
 * @context: the context packet for which @thread was found
 * @generation: and when; 0 if it must be found again
 */
struct arm_spe_task {
	pid_t			pid;
	pid_t			tid;
	struct thread		*thread;
	bool			is_sure;
	bool			per_thread;
	pid_t			recorded;
	struct arm_spe_switch	switched;
	bool			lost_switches;
	pid_t			old_tid;
	struct arm_spe_switch	named;
	struct arm_spe_switches	switches;
	u64			timed_from;
	bool			is_guess;
	u64			context;
	u64			generation;
};

void arm_spe_tasks__init(struct arm_spe_tasks *tasks, struct machine *machine, bool has_switches);
void arm_spe_tasks__warn(const struct arm_spe_tasks *tasks);

/* An event tells of the task @tid, or of unknown ones if that is -1 */
void arm_spe_tasks__meet(struct arm_spe_tasks *tasks, pid_t tid);

void arm_spe_task__init(struct arm_spe_task *task, bool per_thread);
void arm_spe_task__exit(struct arm_spe_task *task);

/* This task ran until the first switch */
void arm_spe_task__begin(struct arm_spe_task *task, pid_t pid, pid_t tid);

/* The slow parts of the two below */
void arm_spe_task__switch(struct arm_spe_task *task, const struct arm_spe_switch *sw);
int arm_spe_task__decide(struct arm_spe_task *task, struct arm_spe_tasks *tasks, u64 context);

/* Only one task was recorded, and it has started no other */
static inline bool arm_spe_task__is_alone(const struct arm_spe_task *task,
					  const struct arm_spe_tasks *tasks)
{
	return task->tid > 0 && task->tid == task->recorded && task->tid == tasks->only_tid;
}

/* No record that is still to come is due before @time */
static inline void arm_spe_task__advance(struct arm_spe_task *task, u64 time)
{
	const struct arm_spe_switch *sw;

	while ((sw = arm_spe_switches__take(&task->switches, time)))
		arm_spe_task__switch(task, sw);
}

/* Sets @pid, @tid, @thread and @is_sure for a record made between @earliest and @due */
static inline int arm_spe_task__find(struct arm_spe_task *task, struct arm_spe_tasks *tasks,
				     u64 context, u64 earliest, u64 due)
{
	int err = 0;

	arm_spe_task__advance(task, due);

	if (task->context != context || task->generation != tasks->generation)
		err = arm_spe_task__decide(task, tasks, context);

	task->is_sure = !task->is_guess;
	if (earliest < task->timed_from) {
		tasks->doubts |= ARM_SPE_DOUBT_NO_TIME;
		task->is_sure = arm_spe_task__is_alone(task, tasks);
	}

	return err;
}

#endif
