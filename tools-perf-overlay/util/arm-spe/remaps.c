// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the Arm SPE records that may be resolved against code that came after them
 */

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <linux/kernel.h>

#include "arm-spe/remaps.h"
#include "debug.h"
#include "dso.h"
#include "event.h"
#include "intlist.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "thread.h"

/* Maps can only be searched for an address, and walking all for each new one is quadratic */
#define NR_PROBES	32

/* mprotect() is told as a new mapping too, but leaves the code as it is */
static bool covers_other_code(struct maps *maps, const struct perf_record_mmap2 *mmap, u64 addr)
{
	struct map *map = maps__find(maps, addr);
	bool other = map && (map__prot(map) & PROT_EXEC) &&
		     (map__pgoff(map) - map__start(map) != mmap->pgoff - mmap->start ||
		      strcmp(dso__long_name(map__dso(map)), mmap->filename)) &&
		     !is_anon_memory(mmap->filename);

	map__put(map);
	return other;
}

static bool replaces_code(struct maps *maps, const union perf_event *event)
{
	const struct perf_record_mmap2 *mmap = &event->mmap2;

	/* The exec that starts the workload finds no code in its process */
	if (event->header.type != PERF_RECORD_MMAP2)
		return !maps__empty(maps);

	for (u64 i = 0; i < NR_PROBES; i++) {
		if (covers_other_code(maps, mmap, mmap->start + mmap->len / NR_PROBES * i))
			return true;
	}

	return covers_other_code(maps, mmap, mmap->start + mmap->len - 1);
}

/* The process whose code the event may replace, or -1 */
static pid_t affected_pid(const union perf_event *event)
{
	switch (event->header.type) {
	case PERF_RECORD_MMAP2:
		return event->mmap2.pid;
	case PERF_RECORD_COMM:
		return event->header.misc & PERF_RECORD_MISC_COMM_EXEC ? (int)event->comm.pid : -1;
	case PERF_RECORD_FORK:
		/* A pid that is used again */
		return event->fork.pid == event->fork.tid ? (pid_t)event->fork.pid : -1;
	default:
		return -1;
	}
}

int arm_spe_remaps__event(struct arm_spe_remaps *remaps, struct machine *machine,
			  const union perf_event *event, u64 time)
{
	pid_t pid = affected_pid(event);
	struct thread *thread = pid == -1 ? NULL : machine__find_thread(machine, -1, pid);
	struct maps *maps = thread ? thread__maps(thread) : NULL;
	bool replaces = maps && replaces_code(maps, event);
	struct int_node *node;

	thread__put(thread);
	if (!replaces)
		return 0;

	if (!remaps->times)
		remaps->times = intlist__new(NULL);
	node = remaps->times ? intlist__findnew(remaps->times, (u32)pid) : NULL;
	if (node && !node->priv)
		node->priv = malloc(sizeof(time));
	if (!node || !node->priv)
		return -ENOMEM;

	*(u64 *)node->priv = time;
	remaps->latest = max(remaps->latest, time);
	return 0;
}

void __arm_spe_remaps__record(struct arm_spe_remaps *remaps, pid_t pid, u64 earliest)
{
	struct int_node *node = intlist__find(remaps->times, (u32)pid);

	if (node && earliest < *(u64 *)node->priv)
		remaps->nr_doubtful++;
}

void arm_spe_remaps__warn(const struct arm_spe_remaps *remaps)
{
	if (remaps->nr_doubtful)
		ui__warning("Arm SPE: up to %" PRIu64 " records may have the name and code of a later exec or mapping.\n"
			    "They have no time to compare (--per-thread, -k, ts_enable=0), or came late in a pipe.\n",
			    remaps->nr_doubtful);
}

void arm_spe_remaps__exit(struct arm_spe_remaps *remaps)
{
	struct int_node *node;

	if (!remaps->times)
		return;

	intlist__for_each_entry(node, remaps->times)
		free(node->priv);
	intlist__delete(remaps->times);
}
