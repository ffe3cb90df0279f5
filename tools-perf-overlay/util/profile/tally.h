/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BRANCH_TALLY_H
#define __PERF_BRANCH_TALLY_H

#include <linux/hash.h>
#include <linux/types.h>

/* What the members mean is up to the user. */
struct tally_key {
	u64	from;
	u64	to;
	u64	end;
	u64	tag;
};

struct tally_entry {
	struct tally_key	key;
	u64			count;
	u64			misses;
	void			*priv;
};

/**
 * struct branch_tally - counts by key. All zeroes is an empty one.
 * @entries: in the order in which they were first seen
 * @nr: how many those are
 * @bits: there are 1 << @bits slots
 * @slots: the index of an entry plus 1, or 0
 */
struct branch_tally {
	struct tally_entry	*entries;
	u32			nr;
	u32			bits;
	u32			*slots;
};

#define branch_tally__for_each(tally, entry) \
	for (u32 i_ = 0; i_ < (tally)->nr && ((entry) = &(tally)->entries[i_]); i_++)

static inline u32 *branch_tally__slot(const struct branch_tally *tally, struct tally_key key)
{
	u64 mixed = key.from + (key.to << 21) + (key.end << 37) + key.tag;
	u32 i = hash_64(mixed ^ (mixed >> 29), tally->bits);

	for (; tally->slots[i]; i = (i + 1) & ((1U << tally->bits) - 1)) {
		const struct tally_key *seen = &tally->entries[tally->slots[i] - 1].key;

		if (!((seen->from ^ key.from) | (seen->to ^ key.to) |
		      (seen->end ^ key.end) | (seen->tag ^ key.tag)))
			break;
	}

	return &tally->slots[i];
}

/* Returns the entry of @key, or NULL. Inline, as this runs for every sample. */
static inline struct tally_entry *branch_tally__find(const struct branch_tally *tally,
						     struct tally_key key)
{
	u32 slot = tally->nr ? *branch_tally__slot(tally, key) : 0;

	return slot ? &tally->entries[slot - 1] : NULL;
}

/* Returns the entry, which is valid until the next call, or NULL for lack of memory. */
struct tally_entry *branch_tally__add(struct branch_tally *tally, struct tally_key key,
				      u64 count, u64 misses);

/* Takes a time in proportion to the entries, and keeps the memory. */
void branch_tally__clear(struct branch_tally *tally);

/* By tag, then from, then to. No key can be looked up or added afterwards. */
void branch_tally__sort(struct branch_tally *tally);

void branch_tally__exit(struct branch_tally *tally);

#endif /* __PERF_BRANCH_TALLY_H */
