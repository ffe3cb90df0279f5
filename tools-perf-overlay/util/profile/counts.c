// SPDX-License-Identifier: GPL-2.0
/*
 * Counts the branches and ranges of one recording, by binary and offset. Whether
 * a file is the one that ran is known only when its binary has had its last branch.
 */
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "profile/counts.h"

/* The branches whose traces are fetched from memory at the same time */
#define GROUP_SIZE	64

/* Where the trace of a branch most likely is. @slot is NULL if that is not known. */
struct lookup {
	const u32	*slot;
	struct trace	*trace;
	u64		bias;
};

static int add_trace(struct code_binary *binary, const struct trace *trace)
{
	if (!binary->priv)
		binary->priv = zalloc(sizeof(struct traces));
	return binary->priv ? traces__add(binary->priv, trace) : -ENOMEM;
}

/* The offset of @addr, or 0 if the file has no code there */
static u64 code_offset(const struct code_place *place, u64 addr)
{
	const struct code_file *file = place->binary ? place->binary->file : NULL;

	return file && code_file__room(file, addr + place->bias) ? addr + place->bias : 0;
}

static bool can_check(const struct code_place *place)
{
	return place->binary && place->binary->file && code_file__can_decode(place->binary->file);
}

int __profile_counts__add(struct profile_counts *counts, const struct code_branch *branch, u64 end,
			  u64 weight)
{
	struct code_binary *owner;
	struct code_range range;
	struct trace trace = {
		.weight		= weight,
		.misses		= branch->is_mispredicted ? weight : 0,
		.nr_samples	= 1,
	};
	int err = code_range__find(&range, &counts->places, branch, end);
	bool is_within;

	if (err)
		return err;

	/* A branch to or from the moved part of a text is as sure as that part. */
	is_within = branch->from &&
		    code_binary__real(range.from.binary) == code_binary__real(range.to.binary);
	owner = is_within && range.from.binary->guessed ? range.from.binary : range.to.binary;

	if (range.verdict == VERDICT_CONFIRMED || !can_check(&range.from))
		trace.from = code_offset(&range.from, branch->from);
	else if (is_within)
		return 0;

	trace.flow = range.flow;
	trace.kind = branch->from ? trace_kind_of(branch) : TRACE_RANGE_ONLY;

	/* A branch between two binaries is a trace in each, with one end outside. */
	if (!is_within && trace.from) {
		err = add_trace(range.from.binary, &trace);
		trace.from = 0;
	}

	trace.to = code_offset(&range.to, branch->to);
	if (err || !(trace.from || trace.to))
		return err;

	if (range.last) {
		trace.end = range.last + range.to.bias;
		trace.end_flow = range.last_flow;
		trace.past = range.past;
	}

	/* The next such branch must find this trace without knowing the end. */
	if (end == RANGE_END_NEXT_BRANCH) {
		trace.run = range.last ? trace.end - trace.to + 1 : 0;
		trace.end = end;
	}

	return add_trace(owner, &trace);
}

/* Leaves @trace at the first entry of the table, as the slot has yet to arrive. */
static void fetch_slot(struct lookup *lookup, const struct code_places *places,
		       const struct code_branch *branch)
{
	const struct code_place *place = code_places__recall(places, &branch->moment, branch->from);
	const struct traces *traces = place ? place->binary->priv : NULL;

	lookup->slot = NULL;
	if (unlikely(!traces || !traces->nr || !code_place__has(place, branch->to)))
		return;

	lookup->bias = place->bias;
	lookup->trace = traces->entries;
	lookup->slot = &traces->slots[traces__hash(traces, branch->from + place->bias,
						   branch->to + place->bias,
						   RANGE_END_NEXT_BRANCH)];
	__builtin_prefetch(lookup->slot);
}

static void fetch_trace(struct lookup *lookup)
{
	if (unlikely(!lookup->slot || !*lookup->slot)) {
		lookup->trace = NULL;
		return;
	}

	lookup->trace += *lookup->slot - 1;
	__builtin_prefetch(&lookup->trace->from);
	__builtin_prefetch(&lookup->trace->nr_samples);
}

/* A table outgrows the cache, so each step is taken for all branches before the next. */
static int add_group(struct profile_counts *counts, const struct code_branch *branches, size_t nr,
		     u64 weight)
{
	const struct code_branch *others[GROUP_SIZE];
	struct lookup lookups[GROUP_SIZE];
	size_t nr_others = 0;
	int err = 0;

	for (size_t i = 0; i < nr; i++)
		fetch_slot(&lookups[i], &counts->places, &branches[i]);

	for (size_t i = 0; i < nr; i++)
		fetch_trace(&lookups[i]);

	for (size_t i = 0; i < nr; i++) {
		const struct code_branch *branch = &branches[i];
		const struct lookup *lookup = &lookups[i];

		if (likely(lookup->trace &&
			   trace__is(lookup->trace, branch->from + lookup->bias,
				     branch->to + lookup->bias, RANGE_END_NEXT_BRANCH,
				     trace_kind_of(branch))))
			trace__count(lookup->trace, branch, weight);
		else
			others[nr_others++] = branch;
	}

	/* These come last, as a new trace can move the table. */
	for (size_t i = 0; !err && i < nr_others; i++)
		err = profile_counts__add(counts, others[i], RANGE_END_NEXT_BRANCH, weight);
	return err;
}

int profile_counts__add_all(struct profile_counts *counts, const struct code_branch *branches,
			    size_t nr, u64 weight)
{
	int err = 0;

	for (size_t i = 0; !err && i < nr; i += GROUP_SIZE)
		err = add_group(counts, branches + i, min_t(size_t, nr - i, GROUP_SIZE), weight);
	return err;
}

static void retire(struct code_binaries *binaries, struct code_binary *binary)
{
	struct profile_counts *counts = container_of(binaries, struct profile_counts,
						     places.binaries);

	counts->err = counts->err ?: profile_counts__merge(counts, binary);
	if (binary->priv)
		traces__exit(binary->priv);
	zfree(&binary->priv);
}

int profile_counts__init(struct profile_counts *counts, struct machine *machine,
			 struct profile_set *set)
{
	counts->set = set;
	counts->places.binaries.retire = retire;
	return code_places__init(&counts->places, machine);
}

int profile_counts__finish(struct profile_counts *counts)
{
	code_places__exit(&counts->places);
	return counts->err;
}
