/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_SOURCE_RANGES_H
#define __PERF_CODE_SOURCE_RANGES_H

#include <stddef.h>
#include <linux/types.h>

/**
 * struct source_range - addresses that belong to something.
 * @start: the first
 * @end: the one after the last
 * @id: where the file has that thing. Of equal ranges, the one with the lowest counts
 * @data: what has been read of it
 */
struct source_range {
	u64	start;
	u64	end;
	u64	id;
	void	*data;
};

/* All zeroes is an empty one. */
struct source_ranges {
	struct source_range	*entries;
	size_t			nr;
	size_t			room;
};

#define source_ranges__for_each(ranges, range) \
	for (size_t i_ = 0; i_ < (ranges)->nr && ((range) = &(ranges)->entries[i_]); i_++)

int source_ranges__add(struct source_ranges *ranges, u64 start, u64 end, u64 id, void *data);

/* Must come between adding and finding */
void source_ranges__sort(struct source_ranges *ranges);

struct source_range *source_ranges__find(const struct source_ranges *ranges, u64 address);
void source_ranges__exit(struct source_ranges *ranges);

#endif /* __PERF_CODE_SOURCE_RANGES_H */
