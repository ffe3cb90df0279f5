/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_PLACE_H
#define __PERF_CODE_PLACE_H

#include <stdbool.h>
#include <linux/hash.h>
#include <linux/types.h>

#include "code/binary.h"
#include "code/branch.h"
#include "code/tasks.h"

#define CODE_WINDOW_BITS	12
#define CODE_WINDOW_SHIFT	18

/**
 * struct code_place - addresses that lead to one binary in a row.
 * @binary: never NULL
 * @start: the first of them
 * @size: how many they are
 * @bias: an address plus this is an offset in the binary's file
 * @is_replaced: other code has been mapped there since
 */
struct code_place {
	struct code_binary	*binary;
	u64			start;
	u64			size;
	u64			bias;
	bool			is_replaced;
};

/* A place that holds for all moments of @pid from @since on, while @generation does */
struct code_window {
	struct code_place	place;
	u64			since;
	u64			generation;
	pid_t			pid;
};

/**
 * struct code_places - leads from the addresses in a recording to binaries.
 * @binaries: those
 * @tasks: and who has mapped them
 * @generation: counts the events that may have changed a place
 * @windows: recent answers. To search costs more than all else that is done for a branch
 */
struct code_places {
	struct code_binaries	binaries;
	struct code_tasks	tasks;
	u64			generation;
	struct code_window	*windows;
};

/* @places is zeroed, and needs to be exited even if this fails. All return 0 or -ENOMEM. */
int code_places__init(struct code_places *places, struct machine *machine);
void code_places__exit(struct code_places *places);

/* To be given the events, in order. No branch that is still to come ran before @horizon. */
int code_places__event(struct code_places *places, const union perf_event *event, u64 time,
		       u64 horizon);

int code_places__search(struct code_places *places, const struct code_moment *moment, u64 addr,
			struct code_place *place);

static inline bool code__is_kernel(u64 addr)
{
	/* Not machine__kernel_ip(): on arm64, modules lie below the kernel's start. */
	return addr >> 63;
}

static inline bool code_place__has(const struct code_place *place, u64 addr)
{
	return addr - place->start < place->size;
}

static inline struct code_window *code_places__window(const struct code_places *places, pid_t pid,
						      u64 addr)
{
	return &places->windows[hash_64((addr >> CODE_WINDOW_SHIFT) + ((u64)pid << 32),
					CODE_WINDOW_BITS)];
}

/* The place of @addr at that moment if it is known without a search, else NULL */
static inline const struct code_place *code_places__recall(const struct code_places *places,
							   const struct code_moment *moment,
							   u64 addr)
{
	const struct code_window *window = code_places__window(places, moment->pid, addr);

	return code_place__has(&window->place, addr) && window->pid == moment->pid &&
	       window->generation == places->generation && moment->earliest >= window->since &&
	       !moment->is_guess ? &window->place : NULL;
}

static inline int code_places__find(struct code_places *places, const struct code_moment *moment,
				    u64 addr, struct code_place *place)
{
	const struct code_place *known = code_places__recall(places, moment, addr);

	if (!known)
		return code_places__search(places, moment, addr, place);

	*place = *known;
	return 0;
}

#endif /* __PERF_CODE_PLACE_H */
