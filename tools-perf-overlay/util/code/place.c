// SPDX-License-Identifier: GPL-2.0
/*
 * The binary that a task had at an address, at the time at which it ran there.
 *
 * Where the recording leaves that open, the answer is a binary of its own that
 * stands for the guess. The branches that come for it then prove it or not.
 */
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "code/place.h"
#include "dso.h"
#include "event.h"
#include "machine.h"
#include "map.h"
#include "maps.h"

static int place_unknown(struct code_places *places, const char *name, enum code_problem problem,
			 u64 addr, struct code_place *place)
{
	*place = (struct code_place) {
		.binary	= code_binaries__unknown(&places->binaries, name, problem),
		.start	= addr,
		.size	= 1,
	};
	return place->binary ? 0 : -ENOMEM;
}

static void remember(struct code_places *places, pid_t pid, u64 addr, u64 since,
		     const struct code_place *place)
{
	*code_places__window(places, pid, addr) = (struct code_window) {
		.place		= *place,
		.since		= since,
		.generation	= places->generation,
		.pid		= pid,
	};
}

static struct map *find_kernel_map(struct machine *machine, u64 addr)
{
	struct map *map = maps__find(machine__kernel_maps(machine), addr);

	if (!map)
		return NULL;

	/* Loading may move, split or replace the map. */
	map__load(map);
	map__put(map);
	return maps__find(machine__kernel_maps(machine), addr);
}

static int search_kernel(struct code_places *places, pid_t pid, u64 addr, struct code_place *place)
{
	struct map *map = find_kernel_map(places->binaries.machine, addr);
	struct code_identity identity = {};
	int err;

	if (!map)
		return place_unknown(places, "[kernel]", CODE_MODULE, addr, place);

	identity.dso = map__dso(map);
	identity.name = dso__long_name(identity.dso);
	*place = (struct code_place) {
		.binary	= code_binaries__findnew(&places->binaries, &identity),
		.start	= map__start(map),
		.size	= map__size(map),
		.bias	= map__map_ip(map, addr) - addr,
	};
	map__put(map);

	err = place->binary ? code_binary__use(place->binary, -1, 0, 0) : -ENOMEM;
	code_binary__put(place->binary);
	if (!err)
		remember(places, pid, addr, 0, place);
	return err;
}

static int use_mapping(const struct code_process *process, struct code_mapping *mapping)
{
	if (mapping->is_used)
		return 0;

	mapping->is_used = true;
	return code_binary__use(mapping->binary, process->pid, mapping->start, mapping->end);
}

/*
 * If a part of a program's text was moved before the recording began, only the
 * rest tells of it. Turns @anon into moved text if the file that adjoins it at
 * @edge has code for @addr, and else keeps it clear of that code.
 */
static int find_moved_text(const struct code_process *process, struct code_mapping *anon,
			   u64 edge, u64 addr)
{
	struct code_mapping *text = code_mappings__present(&process->mappings, edge);
	u64 start, end;
	int err;

	if (!text || anon->is_moved)
		return 0;

	err = use_mapping(process, text);
	if (err || !text->binary->file)
		return err;

	start = text->binary->file->start - text->bias;
	end = text->binary->file->end - text->bias;
	if (addr < start) {
		anon->end = min(anon->end, start);
	} else if (addr >= end) {
		anon->start = max(anon->start, end);
	} else {
		anon->start = max(anon->start, start);
		anon->end = min(anon->end, end);
		anon->binary = text->binary;
		anon->bias = text->bias;
		anon->is_moved = true;
	}
	return 0;
}

static int place_mapping(struct code_process *process, struct code_mapping mapping, u64 addr,
			 bool is_sure, struct code_place *place)
{
	u64 before = mapping.start - 1, after = mapping.end;
	int err = 0;

	if (mapping.binary->problem == CODE_ANONYMOUS)
		err = find_moved_text(process, &mapping, after, addr) ?:
		      find_moved_text(process, &mapping, before, addr);
	if (err)
		return err;

	*place = (struct code_place) {
		.binary	= mapping.binary,
		.start	= mapping.start,
		.size	= mapping.end - mapping.start,
		.bias	= mapping.bias,
	};

	if (mapping.is_moved || (!is_sure && mapping.binary->file))
		place->binary = code_binary__guess(mapping.binary, mapping.is_moved);
	return place->binary ? 0 : -ENOMEM;
}

int code_places__search(struct code_places *places, const struct code_moment *moment, u64 addr,
			struct code_place *place)
{
	struct code_process *process = code_tasks__process(&places->tasks, moment->pid);
	struct code_mapping *mapping = NULL, *present;
	bool is_ambiguous, is_plain;
	u64 known_since;
	int err;

	if (code__is_kernel(addr))
		return search_kernel(places, moment->pid, addr, place);

	if (process)
		mapping = code_mappings__find(&process->mappings, addr, moment, &is_ambiguous);
	if (!mapping)
		return place_unknown(places, "[unknown]", CODE_UNMAPPED, addr, place);
	if (is_ambiguous)
		return place_unknown(places, "[unknown]", CODE_CHANGED, addr, place);

	known_since = max(places->tasks.forgotten, process->mappings.forgotten);
	is_plain = !moment->is_guess && moment->earliest >= known_since;

	/* Among lost events may be the one that replaced a mapping. */
	err = use_mapping(process, mapping) ?:
	      place_mapping(process, *mapping, addr,
			    is_plain && mapping->nr_losses == places->tasks.nr_losses, place);
	if (err)
		return err;

	present = code_mappings__present(&process->mappings, addr);
	place->is_replaced = present && !code_mapping__is_like(present, mapping);
	if (is_plain && mapping == present)
		remember(places, moment->pid, addr, max(known_since, mapping->since), place);
	return 0;
}

int code_places__event(struct code_places *places, const union perf_event *event, u64 time,
		       u64 horizon)
{
	int ret;

	places->tasks.horizon = horizon;
	ret = code_tasks__event(&places->tasks, event, time);
	if (ret || event->header.type == PERF_RECORD_KSYMBOL)
		places->generation++;
	return min(ret, 0);
}

int code_places__init(struct code_places *places, struct machine *machine)
{
	code_binaries__init(&places->binaries, machine);
	code_tasks__init(&places->tasks, &places->binaries);
	places->windows = calloc(1 << CODE_WINDOW_BITS, sizeof(*places->windows));
	return places->windows ? 0 : -ENOMEM;
}

void code_places__exit(struct code_places *places)
{
	code_tasks__exit(&places->tasks);
	code_binaries__exit(&places->binaries);
	zfree(&places->windows);
}
