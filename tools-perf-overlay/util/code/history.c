// SPDX-License-Identifier: GPL-2.0
/*
 * The files whose code each process has mapped since its last exec.
 *
 * A thread's maps cannot tell: they forget a file that anonymous memory has
 * replaced, and keep those from before an exec.
 */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <linux/string.h>

#include "dso.h"
#include "event.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "code/history.h"
#include "thread.h"

static size_t pid_hash(long pid, void *ctx __maybe_unused)
{
	return pid;
}

static bool pid_equal(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

bool dso__is_anonymous(struct dso *dso)
{
	const char *name = dso__long_name(dso);

	if (is_anon_memory(name) || is_no_dso_memory(name) || is_perf_pid_map_name(name))
		return true;

	return !dso__has_build_id(dso) && (strstarts(name, "[anon") || strstarts(name, "/memfd:") ||
					   strstr(name, "/libhugetlbfs.tmp."));
}

static struct maps *find_maps(struct text_history *history, pid_t pid)
{
	struct maps *maps = NULL;

	hashmap__find(&history->maps_by_pid, (long)pid, &maps);
	return maps;
}

static struct maps *findnew_maps(struct text_history *history, pid_t pid)
{
	struct maps *maps = find_maps(history, pid);

	if (maps)
		return maps;

	maps = maps__new(history->machine);
	if (maps && hashmap__add(&history->maps_by_pid, (long)pid, maps))
		maps__zput(maps);
	return maps;
}

static void forget(struct text_history *history, pid_t pid)
{
	struct maps *maps;

	if (hashmap__delete(&history->maps_by_pid, (long)pid, NULL, &maps))
		maps__put(maps);
}

static int add_map(struct text_history *history, pid_t pid, struct map *map)
{
	struct maps *maps = findnew_maps(history, pid);

	return maps ? maps__fixup_overlap_and_insert(maps, map) : -ENOMEM;
}

static int copy_map(struct map *map, void *maps)
{
	return maps__insert(maps, map);
}

static int inherit(struct text_history *history, pid_t pid, pid_t ppid)
{
	struct maps *maps, *parent = find_maps(history, ppid);

	if (!parent)
		return 0;

	maps = findnew_maps(history, pid);
	return maps ? maps__for_each_map(parent, copy_map, maps) : -ENOMEM;
}

static int add_pending(struct text_history *history)
{
	struct thread *thread;
	struct map *map;
	int err = 0;

	if (!history->pending.valid)
		return 0;

	history->pending.valid = false;
	thread = machine__find_thread(history->machine, history->pending.pid, history->pending.tid);
	map = thread ? maps__find(thread__maps(thread), history->pending.start) : NULL;
	if (map && map__mapping_type(map) == MAPPING_TYPE__DSO && (map__prot(map) & PROT_EXEC) &&
	    !dso__is_anonymous(map__dso(map)))
		err = add_map(history, history->pending.pid, map);

	map__put(map);
	thread__put(thread);
	return err;
}

int text_history__side_band(struct text_history *history, const union perf_event *event)
{
	u16 misc = event->header.misc;
	int err = add_pending(history);

	if (err)
		return err;

	switch (event->header.type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		/* The two events begin alike. */
		history->pending.valid = !(misc & PERF_RECORD_MISC_MMAP_DATA);
		history->pending.pid = event->mmap.pid;
		history->pending.tid = event->mmap.tid;
		history->pending.start = event->mmap.start;
		return 0;
	case PERF_RECORD_COMM:
		if (misc & PERF_RECORD_MISC_COMM_EXEC)
			forget(history, event->comm.pid);
		return 0;
	case PERF_RECORD_FORK:
		if (event->fork.pid == event->fork.ppid)
			return 0;
		forget(history, event->fork.pid);
		return misc & PERF_RECORD_MISC_FORK_EXEC ?
		       0 : inherit(history, event->fork.pid, event->fork.ppid);
	default:
		return 0;
	}
}

int text_history__maps(struct text_history *history, pid_t pid, struct maps **maps)
{
	int err = add_pending(history);

	*maps = find_maps(history, pid);
	return err;
}

void text_history__init(struct text_history *history, struct machine *machine)
{
	*history = (struct text_history) { .machine = machine };
	hashmap__init(&history->maps_by_pid, pid_hash, pid_equal, NULL);
}

void text_history__exit(struct text_history *history)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry((&history->maps_by_pid), entry, bucket)
		maps__put(entry->pvalue);
	hashmap__clear(&history->maps_by_pid);
}
