// SPDX-License-Identifier: GPL-2.0
/*
 * From counts by address to GCC's counts by line.
 *
 * A line ran as often as that of its instructions which ran most. Where the compiler
 * is known to have made copies of it, a run went through just one, so those add up:
 * the clones of a function, and the copies that GCC 16 marks in an unrolled loop.
 */
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <linux/kernel.h>

#include "code/source.h"
#include "profile/call.h"
#include "profile/gcov-counts.h"
#include "profile/gcov-tree.h"
#include "profile/set.h"
#include "profile/stretch.h"

/* Any later GCC counts as this one. */
#define MAX_GCC_VERSION		99

/**
 * struct counter - the state of gcov_tree__count().
 * @tree: the result
 * @source: of the binary
 * @stretches: its code that ran
 * @functions: the set of those that ran and have lines
 * @gcc_version: of the compiler that will read the profile
 */
struct counter {
	struct gcov_tree	*tree;
	struct code_source	*source;
	struct stretches	stretches;
	struct hashmap		functions;
	int			gcc_version;
};

/**
 * struct discriminator - what one says.
 * @base: which block of the line it is. Only this is known when the profile is read
 * @factor: for how many runs of the source one run of the code stands, as in a vector loop
 * @copy: which copy of the block it is
 */
struct discriminator {
	u32	base;
	u32	factor;
	u32	copy;
};

/* How often some code of one copy of a line ran */
struct reading {
	struct gcov_node	*line;
	u32			copy;
	u64			weight;
};

static struct discriminator decode(const struct source_function *function, u32 bits)
{
	if (function->gcc_version < 16)
		return (struct discriminator){ bits & 0xffff, 1, 0 };

	return (struct discriminator){ bits & 0xff, (bits >> 8 & 0x7f) ?: 1, bits >> 15 & 0x7ff };
}

static struct gcov_node *find_child(struct counter *counter, struct gcov_node *parent, u32 place,
				    const struct source_scope *callee)
{
	return gcov_tree__child(counter->tree, parent, place, callee ? callee->name : NULL,
				callee ? callee->file : NULL);
}

/* Without a @callee, the node of @line in @scope; with one, that of a function inlined there */
static struct gcov_node *find_node(struct counter *counter, const struct source_function *function,
				   const struct source_scope *scope,
				   const struct source_line *line,
				   const struct source_scope *callee)
{
	s64 offset = (s64)line->number - scope->first_line;
	u32 base = decode(function, line->discriminator).base;
	struct gcov_node *parent;

	if (!line->number || offset < INT16_MIN || offset > INT16_MAX || !scope->name[0])
		return NULL;

	if (scope->caller)
		parent = find_node(counter, function, scope->caller, &scope->call, scope);
	else
		parent = find_child(counter, &counter->tree->root, 0, scope);

	return find_child(counter, parent, (u32)offset << 16 | base, callee);
}

static struct gcov_node *find_line(struct counter *counter, const struct source_span *span)
{
	return find_node(counter, span->function, span->scope, &span->line, NULL);
}

static int compare_readings(const void *left, const void *right)
{
	const struct reading *a = left, *b = right;

	if (a->line != b->line)
		return (uintptr_t)a->line < (uintptr_t)b->line ? -1 : 1;
	if (a->copy != b->copy)
		return a->copy < b->copy ? -1 : 1;
	return (a->weight < b->weight) - (a->weight > b->weight);
}

/* Lines that never ran get 0, which tells GCC more than no count does. */
static int count_lines(struct counter *counter, const struct source_function *function)
{
	struct reading *readings = calloc(function->nr_spans, sizeof(*readings));

	if (!readings)
		return -ENOMEM;

	for (size_t i = 0; i < function->nr_spans; i++) {
		const struct source_span *span = &function->spans[i];
		struct discriminator parts = decode(function, span->line.discriminator);
		u64 weight = stretches__max(&counter->stretches, span->start, span->end);

		readings[i].line = find_line(counter, span);
		readings[i].copy = parts.copy;
		readings[i].weight = weight * parts.factor;
	}

	qsort(readings, function->nr_spans, sizeof(*readings), compare_readings);
	for (const struct reading *at = readings; at < readings + function->nr_spans; at++) {
		if (at == readings || at->line != at[-1].line || at->copy != at[-1].copy)
			gcov_node__add(at->line, profile_count(at->weight, PROFILE_UNIT));
	}

	free(readings);
	return 0;
}

static void count_call(struct counter *counter, const struct trace *trace)
{
	const struct source_span *callee = trace__callee(trace, counter->source), *caller;
	u64 count = profile_count(trace->weight, PROFILE_UNIT);
	const struct source_scope *body;

	if (!callee || !callee->function->body.name[0])
		return;

	body = &callee->function->body;
	if (callee->function->has_lines)
		gcov_node__add(find_child(counter, &counter->tree->root, 0, body), count);

	caller = trace->from ? code_source__find(counter->source, trace->from) : NULL;
	if (caller)
		gcov_node__add(find_child(counter, find_line(counter, caller), 0, body), count);
}

/* Adds those with code from @start to before @end, and @weight to their compilers' @votes. */
static int add_functions(struct counter *counter, u64 start, u64 end, u64 weight, u64 *votes)
{
	while (start < end) {
		const struct source_span *span = code_source__find(counter->source, start);

		start = span ? span->end : start + 1;
		if (!span || !span->function->has_lines)
			continue;

		votes[min(span->function->gcc_version, MAX_GCC_VERSION)] += weight;
		if (hashmap__add(&counter->functions, span->function, 0) == -ENOMEM)
			return -ENOMEM;
	}

	return 0;
}

static int find_functions(struct counter *counter, const struct profile *profile)
{
	u64 votes[MAX_GCC_VERSION + 1] = {};
	const struct trace *trace;
	int best = 0, err = 0;

	for (size_t i = 0; !err && i < counter->stretches.nr; i++) {
		const struct stretch *stretch = &counter->stretches.entries[i];

		err = add_functions(counter, stretch->start, stretch->end, stretch->weight, votes);
	}

	/* A function may have been sampled only as it left. */
	traces__for_each(&profile->traces, trace) {
		if (!err && trace->from)
			err = add_functions(counter, trace->from, trace->from + 1, 1, votes);
	}

	for (int version = 1; version <= MAX_GCC_VERSION; version++) {
		if (votes[version] > votes[best])
			best = version;
	}

	counter->gcc_version = counter->gcc_version ?: best;
	return err;
}

static size_t hash_pointer(long key, void *ctx __maybe_unused)
{
	return key;
}

static bool equal_pointers(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

int gcov_tree__count(struct gcov_tree *tree, const struct profile *profile,
		     struct code_source *source, int *gcc_version)
{
	struct counter counter = { .tree = tree, .source = source, .gcc_version = *gcc_version };
	struct hashmap_entry *entry;
	const struct trace *trace;
	size_t bucket;
	int err;

	hashmap__init(&counter.functions, hash_pointer, equal_pointers, NULL);
	err = stretches__init(&counter.stretches, profile) ?: find_functions(&counter, profile);

	hashmap__for_each_entry((&counter.functions), entry, bucket)
		err = err ?: count_lines(&counter, entry->pkey);
	traces__for_each(&profile->traces, trace)
		count_call(&counter, trace);

	*gcc_version = counter.gcc_version;
	hashmap__clear(&counter.functions);
	stretches__exit(&counter.stretches);
	return err;
}
