// SPDX-License-Identifier: GPL-2.0
/*
 * The code that a process has mapped, and had mapped before. A struct maps knows
 * only the present, but trace data can come long after the events of its time.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>

#include "code/binary.h"
#include "code/mappings.h"

/* An idle CPU can hold the horizon back for ever. */
#define MAX_PAST	4096

/* Puts a copy of @mapping, cut down to @start and @end, at @index. */
static int insert(struct mapping_list *list, size_t index, struct code_mapping mapping,
		  u64 start, u64 end)
{
	if (list->nr == list->room) {
		size_t room = list->room ? 2 * list->room : 4;
		void *entries = reallocarray(list->entries, room, sizeof(mapping));

		if (!entries)
			return -ENOMEM;
		list->entries = entries;
		list->room = room;
	}

	mapping.start = start;
	mapping.end = end;
	code_binary__get(mapping.binary);
	memmove(&list->entries[index + 1], &list->entries[index],
		(list->nr++ - index) * sizeof(mapping));
	list->entries[index] = mapping;
	return 0;
}

static void erase(struct mapping_list *list, size_t index, size_t nr)
{
	if (!nr)
		return;

	for (size_t i = index; i < index + nr; i++)
		code_binary__put(list->entries[i].binary);

	list->nr -= nr;
	memmove(&list->entries[index], &list->entries[index + nr],
		(list->nr - index) * sizeof(*list->entries));
}

/* The index of the first mapping that ends after @addr */
static size_t first_after(const struct mapping_list *list, u64 addr)
{
	size_t low = 0, high = list->nr;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (list->entries[middle].end <= addr)
			low = middle + 1;
		else
			high = middle;
	}

	return low;
}

/* Sees to it that no mapping has both @addr and the address before. */
static int split(struct mapping_list *list, u64 addr)
{
	size_t i = first_after(list, addr);
	int err;

	if (i == list->nr || list->entries[i].start >= addr)
		return 0;

	err = insert(list, i + 1, list->entries[i], addr, list->entries[i].end);
	if (!err)
		list->entries[i].end = addr;
	return err;
}

static int retire(struct code_mappings *mappings, struct code_mapping mapping, u64 time)
{
	struct mapping_list *past = &mappings->past;

	if (time <= mapping.since)
		return 0;

	if (past->nr == MAX_PAST) {
		mappings->forgotten = past->entries[MAX_PAST / 2 - 1].until;
		erase(past, 0, MAX_PAST / 2);
	}

	mapping.until = time;
	return insert(past, past->nr, mapping, mapping.start, mapping.end);
}

/*
 * Puts @new in the place of @old. To get huge pages, programs move their text to
 * anonymous memory at the same address, so such memory remembers the file.
 */
static int replace(struct code_mappings *mappings, struct code_mapping *old,
		   const struct code_mapping *new)
{
	bool is_moved = new->binary->problem == CODE_ANONYMOUS &&
			old->binary->problem != CODE_ANONYMOUS;
	int err;

	/* Programs that generate code change its protection all the time. */
	if (is_moved ? old->is_moved : !old->is_moved && code_mapping__is_like(old, new))
		return 0;

	err = retire(mappings, *old, new->since);
	if (!is_moved) {
		code_binary__put(old->binary);
		old->binary = code_binary__get(new->binary);
		old->bias = new->bias;
		old->is_used = false;
		old->nr_losses = new->nr_losses;
	}

	old->since = new->since;
	old->is_moved = is_moved;
	return err;
}

static bool can_join(const struct code_mapping *a, const struct code_mapping *b)
{
	if (a->end != b->start || !code_mapping__is_like(a, b))
		return false;

	/* Generated code grows bit by bit, and none of it is counted at any time. */
	return a->binary->problem == CODE_ANONYMOUS ||
	       (a->since == b->since && a->is_moved == b->is_moved && a->nr_losses == b->nr_losses);
}

static void mark_rivals(const struct code_mapping *old, const struct code_mapping *new)
{
	if (old && old->start == new->start && old->binary != new->binary &&
	    old->binary->problem != CODE_ANONYMOUS) {
		old->binary->has_rival = true;
		new->binary->has_rival = true;
	}
}

/* Two builds of a program, or two plugins, are often loaded at the very same address. */
static void find_rivals(const struct code_mappings *mappings, const struct code_mapping *new)
{
	if (new->binary->problem == CODE_ANONYMOUS)
		return;

	mark_rivals(code_mappings__present(mappings, new->start), new);
	for (size_t i = 0; i < mappings->past.nr; i++)
		mark_rivals(&mappings->past.entries[i], new);
}

int code_mappings__add(struct code_mappings *mappings, const struct code_mapping *new)
{
	struct mapping_list *list = &mappings->present;
	int err = split(list, new->start) ?: split(list, new->end);
	size_t i = first_after(list, new->start);

	find_rivals(mappings, new);
	for (u64 addr = new->start; !err && addr < new->end; addr = list->entries[i++].end) {
		u64 next = i < list->nr ? min(list->entries[i].start, new->end) : new->end;

		err = next > addr ? insert(list, i, *new, addr, next) :
				    replace(mappings, &list->entries[i], new);
		if (err)
			break;

		if (i && can_join(&list->entries[i - 1], &list->entries[i])) {
			struct code_mapping *joined = &list->entries[i - 1];

			joined->end = list->entries[i].end;
			joined->since = min(joined->since, list->entries[i].since);
			erase(list, i--, 1);
		}
	}

	return err;
}

int code_mappings__restart(struct code_mappings *mappings, const struct code_mappings *parent,
			   u64 time)
{
	struct mapping_list *list = &mappings->present;
	int err = 0;

	for (size_t i = 0; !err && i < list->nr; i++)
		err = retire(mappings, list->entries[i], time);
	erase(list, 0, list->nr);

	for (size_t i = 0; !err && parent && i < parent->present.nr; i++) {
		struct code_mapping copy = parent->present.entries[i];

		copy.since = time;
		copy.is_used = false;
		err = insert(list, i, copy, copy.start, copy.end);
	}

	return err;
}

void code_mappings__prune(struct code_mappings *mappings, u64 horizon)
{
	size_t nr = 0;

	while (nr < mappings->past.nr && mappings->past.entries[nr].until <= horizon)
		nr++;
	erase(&mappings->past, 0, nr);
}

void code_mappings__exit(struct code_mappings *mappings)
{
	erase(&mappings->present, 0, mappings->present.nr);
	erase(&mappings->past, 0, mappings->past.nr);
	free(mappings->present.entries);
	free(mappings->past.entries);
}

struct code_mapping *code_mappings__present(const struct code_mappings *mappings, u64 addr)
{
	const struct mapping_list *list = &mappings->present;
	size_t i = first_after(list, addr);

	return i < list->nr && list->entries[i].start <= addr ? &list->entries[i] : NULL;
}

struct code_mapping *code_mappings__find(const struct code_mappings *mappings, u64 addr,
					 const struct code_moment *moment, bool *is_ambiguous)
{
	struct code_mapping *found = code_mappings__present(mappings, addr);

	*is_ambiguous = false;
	if (found && found->since > moment->latest)
		found = NULL;

	for (size_t i = mappings->past.nr; i--; ) {
		struct code_mapping *past = &mappings->past.entries[i];

		if (past->until <= moment->earliest)
			break;
		if (addr < past->start || addr >= past->end || past->since > moment->latest)
			continue;

		/* Moved text is checked against its file, which covers the time before too. */
		if (!found)
			found = past;
		else if (!code_mapping__is_like(found, past) || past->is_moved > found->is_moved)
			*is_ambiguous = true;
	}

	return found;
}
