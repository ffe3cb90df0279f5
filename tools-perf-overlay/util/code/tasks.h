/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_TASKS_H
#define __PERF_CODE_TASKS_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/list.h>
#include <linux/types.h>

#include "code/mappings.h"
#include "util/hashmap.h"

struct code_binaries;
union perf_event;

/**
 * struct code_process - all that had a pid, one after the other.
 * @pid: that pid
 * @tasks: its threads that are not forgotten yet
 * @mappings: its code
 */
struct code_process {
	pid_t			pid;
	struct list_head	tasks;
	struct code_mappings	mappings;
};

/**
 * struct code_tasks - the tasks that branches may still come for.
 * @forget: if set, is told of each thread that is no longer among them
 * @keeps_names: code_tasks__name() will be called
 * @binaries: those of the mappings
 * @by_tid: the threads
 * @by_pid: the processes
 * @exited: the threads that have, oldest first
 * @nr_exited: how many those are
 * @nr_losses: how often events were lost
 * @horizon: no branch that is still to come ran before this time
 * @forgotten: up to this time, tasks had to be forgotten ahead of the horizon
 */
struct code_tasks {
	void (*forget)(struct code_tasks *tasks, pid_t tid);
	bool			keeps_names;
	struct code_binaries	*binaries;
	struct hashmap		by_tid;
	struct hashmap		by_pid;
	struct list_head	exited;
	size_t			nr_exited;
	u32			nr_losses;
	u64			horizon;
	u64			forgotten;
};

void code_tasks__init(struct code_tasks *tasks, struct code_binaries *binaries);
void code_tasks__exit(struct code_tasks *tasks);

/* Takes any event. Returns 1 if it may have changed what an address means, 0 or -ENOMEM. */
int code_tasks__event(struct code_tasks *tasks, const union perf_event *event, u64 time);

struct code_process *code_tasks__process(const struct code_tasks *tasks, pid_t pid);

/* What the thread was called at that time, or "" */
const char *code_tasks__name(const struct code_tasks *tasks, pid_t tid, u64 time);

#endif /* __PERF_CODE_TASKS_H */
