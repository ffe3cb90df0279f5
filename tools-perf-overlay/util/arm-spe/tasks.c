// SPDX-License-Identifier: GPL-2.0
/*
 * The Task stage of Arm SPE: decides which thread made a record
 */

#include <errno.h>
#include <linux/kernel.h>

#include "arm-spe/tasks.h"
#include "debug.h"
#include "machine.h"
#include "thread.h"

static const struct arm_spe_switch nobody = { .pid = -1, .tid = -1 };

void arm_spe_tasks__init(struct arm_spe_tasks *tasks, struct machine *machine, bool has_switches)
{
	*tasks = (struct arm_spe_tasks){
		.machine	= machine,
		.has_switches	= has_switches,
		.generation	= 1,
	};
}

void arm_spe_tasks__meet(struct arm_spe_tasks *tasks, pid_t tid)
{
	tasks->only_tid = !tasks->only_tid || tasks->only_tid == tid ? tid : -1;
}

void arm_spe_task__init(struct arm_spe_task *task, bool per_thread)
{
	*task = (struct arm_spe_task){
		.pid		= -1,
		.tid		= -1,
		.per_thread	= per_thread,
		.recorded	= -1,
		.switched	= nobody,
		.old_tid	= -1,
		.named		= nobody,
	};
}

void arm_spe_task__exit(struct arm_spe_task *task)
{
	thread__zput(task->thread);
	arm_spe_switches__exit(&task->switches);
}

void arm_spe_task__switch(struct arm_spe_task *task, const struct arm_spe_switch *sw)
{
	task->generation = 0;

	/* The task from before the loss is still the best guess */
	if (sw->lost) {
		task->lost_switches = true;
		return;
	}

	if (sw->tid != task->switched.tid || sw->pid != task->switched.pid) {
		task->old_tid = sw->exec && sw->pid == task->switched.pid ? task->switched.tid : -1;
		task->switched = *sw;
	}

	if (task->lost_switches)
		task->switched.time = sw->time;
	task->lost_switches = false;
	task->named = task->switched;
}

void arm_spe_task__begin(struct arm_spe_task *task, pid_t pid, pid_t tid)
{
	if (task->named.tid == -1)
		arm_spe_task__switch(task, &(struct arm_spe_switch){ .pid = pid, .tid = tid });
}

static void doubt(struct arm_spe_task *task, struct arm_spe_tasks *tasks, unsigned int doubts)
{
	tasks->doubts |= doubts;
	task->is_guess |= doubts;
}

/* One context packet that agrees with a switch settles it; one that is unknown does not */
static void compare_pids(struct arm_spe_task *task, struct arm_spe_tasks *tasks, pid_t context)
{
	pid_t switched = task->switched.tid;
	struct thread *thread;

	/* The idle task is 0 in any namespace */
	if (tasks->pids == ARM_SPE_PIDS_SAME || !tasks->has_switches || switched == -1 || !context)
		return;

	if (context == switched) {
		tasks->pids = ARM_SPE_PIDS_SAME;
		return;
	}

	/* The events that would have told of this task may be among those lost */
	if (task->lost_switches)
		return;

	/* While a switch is under way, the two name different tasks, but known ones */
	thread = machine__find_thread(tasks->machine, -1, context);
	if (!thread || thread__pid(thread) == -1)
		tasks->pids = ARM_SPE_PIDS_FOREIGN;
	else if (tasks->pids == ARM_SPE_PIDS_FOREIGN)
		/* It is known by chance, or this is no container after all */
		doubt(task, tasks, ARM_SPE_DOUBT_UNKNOWN_TASK);
	thread__put(thread);
}

/* The first rule that applies names the task */
static void choose(struct arm_spe_task *task, struct arm_spe_tasks *tasks, bool has_context)
{
	const struct arm_spe_switch recorded = { .pid = -1, .tid = task->recorded };
	bool named = task->named.tid != -1;
	bool switched = named && tasks->has_switches;
	bool lost = task->lost_switches;
	const struct rule {
		bool				applies;
		unsigned int			doubt;
		const struct arm_spe_switch	*task;
		u64				timed_from;
	} rules[] = {
		{ task->per_thread,	0,				&recorded, 0 },
		{ has_context,		0,				&task->named, 0 },
		{ switched && lost,	ARM_SPE_DOUBT_LOST_SWITCHES,	&task->named, 0 },
		{ switched,		0,				&task->named,
		  task->switched.time },
		{ named,		ARM_SPE_DOUBT_NO_CLUE,		&task->named, 0 },
		{ true,			ARM_SPE_DOUBT_NO_CLUE,		&recorded, 0 },
	}, *rule = rules;

	while (!rule->applies)
		rule++;

	task->pid = rule->task->pid;
	task->tid = rule->task->tid;
	task->timed_from = rule->timed_from;
	doubt(task, tasks, rule->doubt);
}

int arm_spe_task__decide(struct arm_spe_task *task, struct arm_spe_tasks *tasks, u64 context)
{
	bool has_context = context != ARM_SPE_NO_CONTEXT && !task->per_thread;
	pid_t tid = (pid_t)context == task->old_tid ? task->switched.tid : (pid_t)context;

	task->is_guess = false;
	if (has_context)
		compare_pids(task, tasks, tid);

	if (tasks->pids == ARM_SPE_PIDS_FOREIGN) {
		has_context = false;
		task->named = task->switched;
	} else if (has_context) {
		task->named.pid = tid == task->switched.tid ? task->switched.pid : -1;
		task->named.tid = tid;
	}

	choose(task, tasks, has_context);

	thread__zput(task->thread);
	if (task->tid != -1 && tasks->adds_no_threads) {
		task->thread = machine__find_thread(tasks->machine, task->pid, task->tid);
	} else if (task->tid != -1) {
		task->thread = machine__findnew_thread(tasks->machine, task->pid, task->tid);
		if (!task->thread)
			return -ENOMEM;
	}

	/* Such a tool may keep a thread whose tid has gone to another process */
	if (task->thread && (task->pid == -1 || !tasks->adds_no_threads))
		task->pid = thread__pid(task->thread);

	if (has_context && task->pid == -1 && task->tid != task->recorded)
		doubt(task, tasks, ARM_SPE_DOUBT_UNKNOWN_TASK);

	if (arm_spe_task__is_alone(task, tasks))
		task->is_guess = false;

	task->context = context;
	task->generation = tasks->generation;
	return 0;
}

void arm_spe_tasks__warn(const struct arm_spe_tasks *tasks)
{
	static const struct {
		unsigned int	doubt;
		const char	*cause;
	} causes[] = {
		{ ARM_SPE_DOUBT_NO_CLUE,
		  "Arm SPE CONTEXT packets not found in the traces." },
		{ ARM_SPE_DOUBT_NO_TIME,
		  "Arm SPE: some records have no time that places them among the switches." },
		{ ARM_SPE_DOUBT_UNKNOWN_TASK,
		  "Arm SPE: context packets name unknown tasks, as in a container." },
		{ ARM_SPE_DOUBT_LOST_SWITCHES,
		  "Arm SPE: context switches may have been lost." },
	};

	for (size_t i = 0; i < ARRAY_SIZE(causes); i++) {
		if (tasks->doubts & causes[i].doubt)
			ui__warning("%s\nMatching of TIDs to SPE events could be inaccurate.\n",
				    causes[i].cause);
	}
}
