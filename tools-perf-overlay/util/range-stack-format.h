/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BRANCH_RANGE_H
#define __PERF_BRANCH_RANGE_H

#include <stdbool.h>
#include <linux/perf_event.h>

#include "branch.h"

/*
 * Code ran straight from an entry's 'to' to the 'from' of the next newer one.
 * To bound such a range where no branch was recorded, --itrace=R adds an entry
 * whose other address is this one, at which no instruction can be.
 *
 * BOLT would skip an entry with an address as high as the kernel's. AutoFDO
 * needs a mapping for it, and llvm-profgen cannot parse one that starts at 0.
 */
#define BRANCH_PLACEHOLDER	1ULL

/* Any taken branch, and conditional ones besides */
#define BRANCH_RANGE_SAMPLE_TYPE	(PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_COND | \
					 PERF_SAMPLE_BRANCH_TYPE_SAVE | \
					 PERF_SAMPLE_BRANCH_NO_CYCLES)

/* "RANGES", in config1, which means nothing else for a generic hardware event */
#define BRANCH_RANGE_MARK		0x52414e474553ULL

/* The first files had no mark. Their event is all this, and unlike any that was opened. */
static inline bool attr_has_unmarked_ranges(const struct perf_event_attr *attr)
{
	u64 fields = PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_WEIGHT;

	return attr->branch_sample_type == BRANCH_RANGE_SAMPLE_TYPE && !attr->config &&
	       (attr->sample_type & fields) == fields &&
	       !attr->disabled && !attr->inherit && !attr->freq && !attr->mmap;
}

static inline bool attr_has_branch_ranges(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE &&
	       (attr->config1 == BRANCH_RANGE_MARK || attr_has_unmarked_ranges(attr));
}

static inline bool branch_range__has_placeholder(const struct branch_entry *entry)
{
	return entry->from == BRANCH_PLACEHOLDER || entry->to == BRANCH_PLACEHOLDER;
}

/* Such an entry lacks the not_taken flag, which profile converters reject. */
static inline bool branch_range__fell_through(const struct branch_entry *entry)
{
	return entry->flags.type == PERF_BR_COND && entry->to == entry->from + 4;
}

/* Whether the entry is no taken branch, and only there to bound a range. */
static inline bool branch_range__is_bound(const struct perf_event_attr *attr,
					  const struct branch_entry *entry)
{
	return attr_has_branch_ranges(attr) &&
	       (branch_range__has_placeholder(entry) || branch_range__fell_through(entry));
}

/* Keep the taken branches, in their order. Returns how many there are. */
static inline int branch_range__remove_bounds(const struct perf_event_attr *attr,
					      struct branch_entry *entries, int nr)
{
	int kept = 0;

	for (int i = 0; i < nr; i++) {
		if (!branch_range__is_bound(attr, &entries[i]))
			entries[kept++] = entries[i];
	}

	return kept;
}

#endif /* __PERF_BRANCH_RANGE_H */
