/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_MAPPINGS_H
#define __PERF_CODE_MAPPINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

#include "code/branch.h"

struct code_binary;

#define CODE_FOREVER	(~0ULL)

/**
 * struct code_mapping - addresses that led to a binary for a time.
 * @start: the first of them
 * @end: the one after the last
 * @bias: an address plus this is an offset in the file
 * @since: the time at which it was made
 * @until: and replaced, or CODE_FOREVER
 * @binary: which it holds a reference to
 * @nr_losses: how often events had been lost before it was made
 * @is_moved: it is anonymous memory in the place of the binary's text
 * @is_used: code has run in it
 */
struct code_mapping {
	u64			start;
	u64			end;
	u64			bias;
	u64			since;
	u64			until;
	struct code_binary	*binary;
	u32			nr_losses;
	bool			is_moved;
	bool			is_used;
};

struct mapping_list {
	struct code_mapping	*entries;
	size_t			nr;
	size_t			room;
};

/**
 * struct code_mappings - the code of a process over time. All zeroes is none.
 * @present: by address, and without overlaps
 * @past: by the time at which they were replaced
 * @forgotten: up to this time, @past lacks some that may still be asked for
 */
struct code_mappings {
	struct mapping_list	present;
	struct mapping_list	past;
	u64			forgotten;
};

/* These return 0 or -ENOMEM. The second replaces all, by those of @parent if that is given. */
int code_mappings__add(struct code_mappings *mappings, const struct code_mapping *mapping);
int code_mappings__restart(struct code_mappings *mappings, const struct code_mappings *parent,
			   u64 time);

/* No time before @horizon will be asked for. */
void code_mappings__prune(struct code_mappings *mappings, u64 horizon);
void code_mappings__exit(struct code_mappings *mappings);

/* The mapping that has @addr now, or NULL */
struct code_mapping *code_mappings__present(const struct code_mappings *mappings, u64 addr);

/* The one that had it at @moment, or NULL. Sets @is_ambiguous if several may have. */
struct code_mapping *code_mappings__find(const struct code_mappings *mappings, u64 addr,
					 const struct code_moment *moment, bool *is_ambiguous);

static inline bool code_mapping__is_like(const struct code_mapping *a, const struct code_mapping *b)
{
	return a->binary == b->binary && a->bias == b->bias;
}

#endif /* __PERF_CODE_MAPPINGS_H */
