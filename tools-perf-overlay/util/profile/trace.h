/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_TRACE_H
#define __PERF_PROFILE_TRACE_H

#include <stdbool.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/types.h>

/* The executions that a count of 1 stands for in a file: the shortest period of Arm SPE */
#define PROFILE_UNIT	256

/* How control came from one address to the other */
enum trace_kind {
	TRACE_RANGE_ONLY,	/* by an exception, or by a branch that was not recorded */
	TRACE_NOT_TAKEN,
	TRACE_TAKEN,
};

/**
 * struct trace - a branch and the straight run of code after it. The first four are its key.
 * @from: the branch, or 0 if it is outside the binary
 * @to: the next instruction that ran, or 0 if it is outside
 * @end: the last instruction that is sure to have run from there, or 0 if none is
 * @kind: an enum trace_kind
 * @flow: the enum insn_flow of the branch, also of one that is outside
 * @end_flow: that of the instruction at @end
 * @past: if @to was reached past a call or a branch not taken, the size of that; else 0
 * @run: for the Counts stage, while @end is not final
 * @weight: how often it ran
 * @misses: how often the branch was mispredicted
 * @nr_samples: how many samples those estimates come from
 */
struct trace {
	u64	from;
	u64	to;
	u64	end;
	u8	kind;
	u8	flow;
	u8	end_flow;
	u8	past;
	u32	run;
	u64	weight;
	u64	misses;
	u64	nr_samples;
};

/**
 * struct traces - a hash table of traces. All zeroes is an empty one.
 * @entries: in the order in which they were first seen, until they are sorted
 * @nr: how many those are
 * @bits: there are 1 << @bits slots
 * @slots: the index of an entry plus 1, or 0
 */
struct traces {
	struct trace	*entries;
	u32		nr;
	u32		bits;
	u32		*slots;
};

#define traces__for_each(traces, trace) \
	for (u32 i_ = 0; i_ < (traces)->nr && ((trace) = &(traces)->entries[i_]); i_++)

static inline bool trace__is(const struct trace *trace, u64 from, u64 to, u64 end, u8 kind)
{
	return !((trace->from ^ from) | (trace->to ^ to) | (trace->end ^ end) |
		 (trace->kind ^ kind));
}

/* The slot at which the search for a key starts */
static inline u32 traces__hash(const struct traces *traces, u64 from, u64 to, u64 end)
{
	u64 mixed = from + (to << 21) + (end << 37);

	return hash_64(mixed ^ (mixed >> 29), traces->bits);
}

static inline u32 *traces__slot(const struct traces *traces, u64 from, u64 to, u64 end, u8 kind)
{
	u32 i = traces__hash(traces, from, to, end);

	while (traces->slots[i] &&
	       !trace__is(&traces->entries[traces->slots[i] - 1], from, to, end, kind))
		i = (i + 1) & ((1U << traces->bits) - 1);

	return &traces->slots[i];
}

/* Returns the trace with that key, or NULL. Inline, as this runs for every sample. */
static inline struct trace *traces__find(const struct traces *traces, u64 from, u64 to, u64 end,
					 u8 kind)
{
	u32 slot = traces->nr ? *traces__slot(traces, from, to, end, kind) : 0;

	return slot ? &traces->entries[slot - 1] : NULL;
}

/* Adds the counts of @trace to those of its key. Returns 0 or -ENOMEM. */
int traces__add(struct traces *traces, const struct trace *trace);

/* By their keys. Nothing can be looked up or added afterwards. */
void traces__sort(struct traces *traces);

void traces__exit(struct traces *traces);

/* A weight as a count for a file. What was seen at all counts at least 1. */
static inline u64 profile_count(u64 weight, u64 unit)
{
	return weight ? max_t(u64, (weight + unit / 2) / unit, 1) : 0;
}

#endif /* __PERF_PROFILE_TRACE_H */
