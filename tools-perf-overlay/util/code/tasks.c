// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the tasks of a recording through their events. A task that has exited
 * is kept for as long as its branches may still come, and no longer.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "code/binary.h"
#include "code/tasks.h"
#include "event.h"

/* An idle CPU can hold the horizon back for ever. */
#define MAX_EXITED	16384

struct task_name {
	struct task_name	*older;
	u64			since;
	char			comm[16];
};

struct task {
	pid_t			tid;
	struct code_process	*process;
	struct list_head	sibling;
	struct task_name	*name;
	struct list_head	exited;
	u64			exit_time;
};

static size_t id_hash(long id, void *ctx __maybe_unused)
{
	return id;
}

static bool id_equal(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

struct code_process *code_tasks__process(const struct code_tasks *tasks, pid_t pid)
{
	struct code_process *process = NULL;

	hashmap__find(&tasks->by_pid, (long)pid, &process);
	return process;
}

static struct code_process *findnew_process(struct code_tasks *tasks, pid_t pid)
{
	struct code_process *process = code_tasks__process(tasks, pid);

	if (process)
		return process;

	process = zalloc(sizeof(*process));
	if (!process || hashmap__add(&tasks->by_pid, (long)pid, process)) {
		free(process);
		return NULL;
	}

	process->pid = pid;
	INIT_LIST_HEAD(&process->tasks);
	return process;
}

static void leave_process(struct code_tasks *tasks, struct task *task)
{
	struct code_process *process = task->process;

	if (!process)
		return;

	list_del(&task->sibling);
	if (!list_empty(&process->tasks))
		return;

	hashmap__delete(&tasks->by_pid, (long)process->pid, NULL, NULL);
	code_mappings__exit(&process->mappings);
	free(process);
}

static void free_names(struct task_name *name)
{
	while (name) {
		struct task_name *older = name->older;

		free(name);
		name = older;
	}
}

static void mark_alive(struct code_tasks *tasks, struct task *task)
{
	tasks->nr_exited -= !list_empty(&task->exited);
	list_del_init(&task->exited);
}

static void mark_exited(struct code_tasks *tasks, struct task *task, u64 time)
{
	if (!list_empty(&task->exited))
		return;

	task->exit_time = time;
	list_add_tail(&task->exited, &tasks->exited);
	tasks->nr_exited++;
}

static void delete_task(struct code_tasks *tasks, struct task *task)
{
	mark_alive(tasks, task);
	leave_process(tasks, task);
	free_names(task->name);
	free(task);
}

static struct task *findnew_task(struct code_tasks *tasks, pid_t pid, pid_t tid)
{
	struct task *task;

	if (!hashmap__find(&tasks->by_tid, (long)tid, &task)) {
		task = zalloc(sizeof(*task));
		if (!task || hashmap__add(&tasks->by_tid, (long)tid, task)) {
			free(task);
			return NULL;
		}

		task->tid = tid;
		INIT_LIST_HEAD(&task->exited);
	}

	/* Its number is in use again. */
	mark_alive(tasks, task);
	if (!task->process || task->process->pid != pid) {
		leave_process(tasks, task);
		task->process = findnew_process(tasks, pid);
		if (!task->process)
			return NULL;
		list_add(&task->sibling, &task->process->tasks);
	}

	return task;
}

static int rename_task(struct code_tasks *tasks, struct task *task, const char *comm, u64 time)
{
	struct task_name *name;

	if (!tasks->keeps_names)
		return 0;

	name = zalloc(sizeof(*name));
	if (!name)
		return -ENOMEM;

	memcpy(name->comm, comm, strnlen(comm, sizeof(name->comm) - 1));
	name->since = time;
	name->older = task->name;
	task->name = name;

	if (name->older && name->older->since <= tasks->horizon) {
		free_names(name->older->older);
		name->older->older = NULL;
	}
	return 0;
}

const char *code_tasks__name(const struct code_tasks *tasks, pid_t tid, u64 time)
{
	const struct task_name *name = NULL;
	struct task *task;

	if (hashmap__find(&tasks->by_tid, (long)tid, &task))
		name = task->name;
	while (name && name->since > time)
		name = name->older;
	return name ? name->comm : "";
}

/* Other threads are gone, even without an event: one that calls exec takes the pid. */
static int restart(struct code_tasks *tasks, struct task *task, const struct code_mappings *parent,
		   u64 time)
{
	struct task *other;

	list_for_each_entry(other, &task->process->tasks, sibling) {
		if (other != task)
			mark_exited(tasks, other, time);
	}

	code_mappings__prune(&task->process->mappings, tasks->horizon);
	return code_mappings__restart(&task->process->mappings, parent, time);
}

static int on_fork(struct code_tasks *tasks, const struct perf_record_fork *event, u64 time)
{
	struct task *task = findnew_task(tasks, event->pid, event->tid);
	const struct code_process *parent = code_tasks__process(tasks, event->ppid);
	int err;

	if (!task)
		return -ENOMEM;

	err = rename_task(tasks, task, code_tasks__name(tasks, event->ptid, time), time);
	if (err || event->pid != event->tid || event->pid == event->ppid)
		return err;

	/* A fork that perf has made up is followed by all the mappings. */
	if (event->header.misc & PERF_RECORD_MISC_FORK_EXEC)
		parent = NULL;
	return restart(tasks, task, parent ? &parent->mappings : NULL, time);
}

static int on_comm(struct code_tasks *tasks, const struct perf_record_comm *event, u64 time)
{
	struct task *task = findnew_task(tasks, event->pid, event->tid);
	int err = task ? rename_task(tasks, task, event->comm, time) : -ENOMEM;

	if (err || !(event->header.misc & PERF_RECORD_MISC_COMM_EXEC))
		return err;
	return restart(tasks, task, NULL, time);
}

static struct code_identity identity_of(const union perf_event *event)
{
	const struct perf_record_mmap2 *mmap2 = &event->mmap2;
	struct code_identity identity = { .name = event->mmap.filename };

	if (event->header.type == PERF_RECORD_MMAP)
		return identity;

	identity.name = mmap2->filename;
	if (event->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		identity.build_id.size = min_t(u8, mmap2->build_id_size, BUILD_ID_SIZE);
		memcpy(identity.build_id.data, mmap2->build_id, identity.build_id.size);
	} else {
		identity.inode = mmap2->ino;
	}
	return identity;
}

/* The two kinds of event begin alike. */
static int on_mmap(struct code_tasks *tasks, const union perf_event *event, u64 time)
{
	const struct perf_record_mmap *mmap = &event->mmap;
	struct code_identity identity = identity_of(event);
	struct code_mapping mapping = {
		.start		= mmap->start,
		.end		= mmap->start + mmap->len,
		.since		= time,
		.until		= CODE_FOREVER,
		.nr_losses	= tasks->nr_losses,
	};
	struct task *task;
	int err;

	if ((event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER ||
	    (event->header.misc & PERF_RECORD_MISC_MMAP_DATA))
		return 0;

	/* All tasks outside the namespace of the recording have this pid. */
	if (!mmap->pid)
		return 0;

	task = findnew_task(tasks, mmap->pid, mmap->tid);
	mapping.binary = task ? code_binaries__findnew(tasks->binaries, &identity) : NULL;
	if (!mapping.binary)
		return -ENOMEM;

	/* The offset that comes with the vDSO or with anonymous memory means nothing. */
	if (mapping.binary->problem != CODE_ANONYMOUS)
		mapping.bias = (identity.name[0] == '/' ? mmap->pgoff : 0) - mmap->start;

	err = code_mappings__add(&task->process->mappings, &mapping);
	/* Only now, so that a program meets the one that it replaced in an exec */
	code_mappings__prune(&task->process->mappings, tasks->horizon);
	code_binary__put(mapping.binary);
	return err;
}

static int on_task_exit(struct code_tasks *tasks, const struct perf_record_fork *event, u64 time)
{
	struct task *task = findnew_task(tasks, event->pid, event->tid), *next;

	if (!task)
		return -ENOMEM;

	mark_exited(tasks, task, time);
	list_for_each_entry_safe(task, next, &tasks->exited, exited) {
		if (task->exit_time >= tasks->horizon) {
			if (tasks->nr_exited <= MAX_EXITED)
				break;
			tasks->forgotten = task->exit_time;
		}

		if (tasks->forget)
			tasks->forget(tasks, task->tid);
		hashmap__delete(&tasks->by_tid, (long)task->tid, NULL, NULL);
		delete_task(tasks, task);
	}

	return 0;
}

int code_tasks__event(struct code_tasks *tasks, const union perf_event *event, u64 time)
{
	switch (event->header.type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return on_mmap(tasks, event, time) ?: 1;
	case PERF_RECORD_COMM:
		return on_comm(tasks, &event->comm, time) ?: 1;
	case PERF_RECORD_FORK:
		return on_fork(tasks, &event->fork, time) ?: 1;
	case PERF_RECORD_EXIT:
		return on_task_exit(tasks, &event->fork, time) ?: 1;
	case PERF_RECORD_LOST:
		tasks->nr_losses++;
		return 1;
	default:
		return 0;
	}
}

void code_tasks__init(struct code_tasks *tasks, struct code_binaries *binaries)
{
	tasks->binaries = binaries;
	hashmap__init(&tasks->by_tid, id_hash, id_equal, NULL);
	hashmap__init(&tasks->by_pid, id_hash, id_equal, NULL);
	INIT_LIST_HEAD(&tasks->exited);
}

void code_tasks__exit(struct code_tasks *tasks)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry((&tasks->by_tid), entry, bucket)
		delete_task(tasks, entry->pvalue);
	hashmap__clear(&tasks->by_tid);
	hashmap__clear(&tasks->by_pid);
}
