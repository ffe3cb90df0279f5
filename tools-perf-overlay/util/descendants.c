// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <unistd.h>
#include <perf/threadmap.h>

#include "descendants.h"
#include "intlist.h"
#include "thread_map.h"

static int add_below(struct intlist *pids, pid_t pid);

static int add_children(struct intlist *pids, pid_t pid, pid_t tid)
{
	char path[64];
	int child, err = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/task/%d/children", pid, tid);
	file = fopen(path, "r");
	if (!file)
		return 0;

	while (!err && fscanf(file, "%d", &child) == 1) {
		if (child != getpid() && !intlist__has_entry(pids, child))
			err = intlist__add(pids, child) ?: add_below(pids, child);
	}

	fclose(file);
	return err;
}

static int add_below(struct intlist *pids, pid_t pid)
{
	struct perf_thread_map *threads = thread_map__new_by_pid(pid);
	int err = 0;

	for (int i = 0; threads && !err && i < perf_thread_map__nr(threads); i++)
		err = add_children(pids, pid, perf_thread_map__pid(threads, i));

	perf_thread_map__put(threads);
	return err;
}

struct intlist *pids_with_descendants(const char *list)
{
	struct intlist *roots = intlist__new(list), *pids = intlist__new(list);
	int err = roots && pids ? 0 : -ENOMEM;

	for (unsigned int i = 0; !err && i < intlist__nr_entries(roots); i++)
		err = add_below(pids, intlist__entry(roots, i)->i);

	intlist__delete(roots);
	if (!err)
		return pids;

	intlist__delete(pids);
	return NULL;
}
