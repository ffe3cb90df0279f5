// SPDX-License-Identifier: GPL-2.0
/* Tables from addresses to symbols, compilation units or functions */
#include <errno.h>
#include <stdlib.h>

#include "code/source-ranges.h"

int source_ranges__add(struct source_ranges *ranges, u64 start, u64 end, u64 id, void *data)
{
	if (start >= end)
		return 0;

	if (ranges->nr == ranges->room) {
		size_t room = 2 * ranges->room ?: 8;
		struct source_range *entries = realloc(ranges->entries, room * sizeof(*entries));

		if (!entries)
			return -ENOMEM;
		ranges->entries = entries;
		ranges->room = room;
	}

	ranges->entries[ranges->nr++] = (struct source_range){ start, end, id, data };
	return 0;
}

/* A search takes the last of those with one start. */
static int compare_ranges(const void *left, const void *right)
{
	const struct source_range *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	if (a->end != b->end)
		return a->end < b->end ? -1 : 1;
	return (a->id < b->id) - (a->id > b->id);
}

void source_ranges__sort(struct source_ranges *ranges)
{
	if (ranges->nr)
		qsort(ranges->entries, ranges->nr, sizeof(*ranges->entries), compare_ranges);
}

struct source_range *source_ranges__find(const struct source_ranges *ranges, u64 address)
{
	size_t low = 0, high = ranges->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (ranges->entries[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}

	return low && address < ranges->entries[low - 1].end ? &ranges->entries[low - 1] : NULL;
}

void source_ranges__exit(struct source_ranges *ranges)
{
	free(ranges->entries);
	*ranges = (struct source_ranges){};
}
