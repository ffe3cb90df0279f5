// SPDX-License-Identifier: GPL-2.0
/*
 * A hash table of traces. Unlike a struct hashmap it needs no call to find a key,
 * and its entries lie side by side, so that the hot ones stay in the cache.
 */
#include <errno.h>
#include <stdlib.h>
#include <linux/zalloc.h>

#include "code/insn.h"
#include "profile/trace.h"

#define MIN_BITS	6
#define MAX_BITS	31

/* Most slots stay empty, as each collision costs a mispredicted branch. */
static u32 capacity(u32 bits)
{
	return (1U << bits) / 4;
}

static u32 *slot_of(const struct traces *traces, const struct trace *trace)
{
	return traces__slot(traces, trace->from, trace->to, trace->end, trace->kind);
}

static int grow(struct traces *traces)
{
	u32 bits = traces->bits ? traces->bits + 1 : MIN_BITS;
	struct trace *entries;
	u32 *slots;

	entries = bits > MAX_BITS ? NULL :
		  reallocarray(traces->entries, capacity(bits), sizeof(*entries));
	if (!entries)
		return -ENOMEM;
	traces->entries = entries;

	slots = calloc(1U << bits, sizeof(*slots));
	if (!slots)
		return -ENOMEM;

	free(traces->slots);
	traces->slots = slots;
	traces->bits = bits;
	for (u32 i = 0; i < traces->nr; i++)
		*slot_of(traces, &entries[i]) = i + 1;
	return 0;
}

int traces__add(struct traces *traces, const struct trace *trace)
{
	struct trace *seen = traces__find(traces, trace->from, trace->to, trace->end, trace->kind);

	if (seen) {
		/* Branches from outside can differ in these. The order must not decide. */
		if (seen->flow != trace->flow)
			seen->flow = INSN_UNKNOWN;
		seen->past = max(seen->past, trace->past);
		seen->weight += trace->weight;
		seen->misses += trace->misses;
		seen->nr_samples += trace->nr_samples;
		return 0;
	}

	if ((!traces->entries || traces->nr == capacity(traces->bits)) && grow(traces))
		return -ENOMEM;

	traces->entries[traces->nr] = *trace;
	*slot_of(traces, trace) = ++traces->nr;
	return 0;
}

static int compare_u64(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

static int compare_traces(const void *left, const void *right)
{
	const struct trace *a = left, *b = right;

	return compare_u64(a->from, b->from) ?: compare_u64(a->to, b->to) ?:
	       compare_u64(a->end, b->end) ?: a->kind - b->kind;
}

void traces__sort(struct traces *traces)
{
	zfree(&traces->slots);
	if (traces->nr)
		qsort(traces->entries, traces->nr, sizeof(*traces->entries), compare_traces);
}

void traces__exit(struct traces *traces)
{
	zfree(&traces->entries);
	zfree(&traces->slots);
}
