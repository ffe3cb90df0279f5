// SPDX-License-Identifier: GPL-2.0
/*
 * A hash table of counts. Unlike a struct hashmap it needs no call to find a key,
 * and its entries lie side by side, so that the hot ones stay in the cache.
 */
#include <stdbool.h>
#include <stdlib.h>
#include <linux/zalloc.h>

#include "profile/tally.h"

#define MIN_BITS	6
#define MAX_BITS	31

/* Most slots stay empty, as each collision costs a mispredicted branch. */
static u32 capacity(u32 bits)
{
	return (1U << bits) / 8;
}

static bool grow(struct branch_tally *tally)
{
	u32 bits = tally->bits ? tally->bits + 1 : MIN_BITS;
	struct tally_entry *entries;
	u32 *slots;

	if (bits > MAX_BITS)
		return false;

	entries = reallocarray(tally->entries, capacity(bits), sizeof(*entries));
	if (!entries)
		return false;
	tally->entries = entries;

	slots = calloc(1U << bits, sizeof(*slots));
	if (!slots)
		return false;

	free(tally->slots);
	tally->slots = slots;
	tally->bits = bits;
	for (u32 i = 0; i < tally->nr; i++)
		*branch_tally__slot(tally, entries[i].key) = i + 1;
	return true;
}

struct tally_entry *branch_tally__add(struct branch_tally *tally, struct tally_key key,
				      u64 count, u64 misses)
{
	struct tally_entry *entry = branch_tally__find(tally, key);

	if (!entry) {
		if ((!tally->entries || tally->nr == capacity(tally->bits)) && !grow(tally))
			return NULL;

		entry = &tally->entries[tally->nr];
		*entry = (struct tally_entry) { .key = key };
		*branch_tally__slot(tally, key) = ++tally->nr;
	}

	entry->count += count;
	entry->misses += misses;
	return entry;
}

void branch_tally__clear(struct branch_tally *tally)
{
	/* Newest first, so that the way to each remaining entry stays unbroken. */
	while (tally->nr)
		*branch_tally__slot(tally, tally->entries[--tally->nr].key) = 0;
}

static int compare_u64(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

static int compare_entries(const void *left, const void *right)
{
	const struct tally_entry *a = left, *b = right;

	return compare_u64(a->key.tag, b->key.tag) ?: compare_u64(a->key.from, b->key.from) ?:
	       compare_u64(a->key.to, b->key.to);
}

void branch_tally__sort(struct branch_tally *tally)
{
	zfree(&tally->slots);
	if (tally->nr)
		qsort(tally->entries, tally->nr, sizeof(*tally->entries), compare_entries);
}

void branch_tally__exit(struct branch_tally *tally)
{
	zfree(&tally->entries);
	zfree(&tally->slots);
}
