// SPDX-License-Identifier: GPL-2.0
/*
 * A sampled branch is an edge of a graph in which control is conserved, so each
 * count is evidence for its neighbours too. This file finds the rules:
 *
 *  - a branch instruction is left as often as it is reached;
 *  - a call is returned to as often as it is made.
 *
 * balance-judge.c finds how far they hold, and balance-fit.c the counts that suit
 * both them and the samples.
 */
#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>

#include "profile/balance.h"
#include "profile/balance-graph.h"
#include "profile/set.h"

/* Fewer samples cannot tell a rule that is broken from one that holds. */
#define MIN_SAMPLES	200
/* How many instructions to read in search of the next branch */
#define MAX_SEARCH	1024

static bool is_branch(enum insn_flow flow)
{
	return flow == INSN_COND || flow == INSN_JUMP || flow == INSN_IND_JUMP ||
	       insn_flow__is_call(flow) || flow == INSN_RET || flow == INSN_ERET;
}

/* The branch that @trace leads to, or 0. A system call ends its range, but comes back. */
static u64 next_branch(struct code_file *file, const struct trace *trace)
{
	u64 address = trace->end ?: trace->to;

	if (!address || (trace->end && is_branch(trace->end_flow)))
		return address;

	for (int i = 0; i < MAX_SEARCH; i++, address += A64_INSN_SIZE) {
		u64 offset = code_file__offset(file, address);
		enum insn_flow flow = offset ? code_file__insn(file, offset).flow : INSN_UNKNOWN;

		if (flow != INSN_NEXT && flow != INSN_TRAP)
			return is_branch(flow) ? address : 0;
	}

	return 0;
}

/* The call that @trace returns to, or 0. Code that cannot be read may return too. */
static u64 call_returned_to(const struct trace *trace)
{
	if (trace->kind != TRACE_TAKEN || !trace->past)
		return 0;

	return trace->flow == INSN_RET || trace->flow == INSN_UNKNOWN ? trace->to - trace->past : 0;
}

/* Gives the edges from each instruction its rules. The traces are sorted by that. */
static void number_rules(struct balance_graph *graph, const struct traces *traces)
{
	u32 branch = NO_RULE, call = NO_RULE;
	u64 from = 0;

	for (u32 i = 0; i < traces->nr; i++) {
		const struct trace *trace = &traces->entries[i];

		if (trace->from != from) {
			from = trace->from;
			branch = ++graph->nr_rules;
			call = insn_flow__is_call(trace->flow) ? ++graph->nr_rules : NO_RULE;
		}
		graph->edges[i].leaves[RULE_BRANCH] = branch;
		graph->edges[i].enters[RULE_CALL] = call;
	}
}

static int compare_from(const void *key, const void *entry)
{
	const struct trace *trace = entry;
	const u64 *address = key;

	return (*address > trace->from) - (*address < trace->from);
}

/* The rule of the instruction at @address. If that has no sample, it gets a new one. */
static u32 find_rule(struct balance_graph *graph, const struct traces *traces, enum rule_kind kind,
		     u64 address)
{
	const struct balance_edge *edge;
	const struct trace *trace;

	if (!address)
		return NO_RULE;

	trace = bsearch(&address, traces->entries, traces->nr, sizeof(*trace), compare_from);
	if (!trace)
		return ++graph->nr_rules;

	edge = &graph->edges[trace - traces->entries];
	return kind == RULE_CALL ? edge->enters[RULE_CALL] : edge->leaves[RULE_BRANCH];
}

static double average_sample(const struct traces *traces)
{
	double weight = 0, nr_samples = 0;
	const struct trace *trace;

	traces__for_each(traces, trace) {
		weight += trace->weight;
		nr_samples += trace->nr_samples;
	}

	return nr_samples ? weight / nr_samples : 0;
}

static int build_graph(struct balance_graph *graph, const struct profile *profile, double unit)
{
	const struct traces *traces = &profile->traces;

	graph->nr_edges = traces->nr;
	graph->edges = calloc(traces->nr, sizeof(*graph->edges));
	if (!graph->edges)
		return -ENOMEM;

	number_rules(graph, traces);

	for (u32 i = 0; i < traces->nr; i++) {
		const struct trace *trace = &traces->entries[i];
		struct balance_edge *edge = &graph->edges[i];

		edge->sampled = trace->weight / unit;
		edge->step = edge->sampled / (trace->nr_samples ?: 1);

		/* After an exception control goes on where it was, and is counted there already. */
		if (trace->kind == TRACE_RANGE_ONLY || trace->flow == INSN_ERET)
			continue;

		edge->enters[RULE_BRANCH] = find_rule(graph, traces, RULE_BRANCH,
						      next_branch(profile->file, trace));
		edge->leaves[RULE_CALL] = find_rule(graph, traces, RULE_CALL,
						    call_returned_to(trace));
	}

	/* A loop of one block takes from its branch just what it gives. */
	for (u32 i = 0; i < traces->nr; i++) {
		struct balance_edge *edge = &graph->edges[i];

		if (edge->enters[RULE_BRANCH] == edge->leaves[RULE_BRANCH]) {
			edge->enters[RULE_BRANCH] = NO_RULE;
			edge->leaves[RULE_BRANCH] = NO_RULE;
		}
	}

	return 0;
}

/* What was seen at all keeps a weight. */
static u64 scale(u64 weight, double factor)
{
	double scaled = weight * factor + 0.5;

	if (!weight || scaled >= (double)UINT64_MAX)
		return weight;

	return max_t(u64, scaled, 1);
}

int profile__balance(struct profile *profile)
{
	struct traces *traces = &profile->traces;
	double unit = average_sample(traces);
	struct balance_graph graph = {};
	int err;

	/* The entries of a stack are not independent, and obey the rules as they are. */
	if (!profile->file || profile->file->machine != EM_AARCH64 || profile->has_stacks ||
	    profile->nr_samples < MIN_SAMPLES || !unit)
		return 0;

	err = build_graph(&graph, profile, unit) ?:
	      balance_graph__judge(&graph) ?:
	      balance_graph__fit(&graph) ?:
	      balance_graph__error(&graph, &profile->error);

	for (u32 i = 0; i < traces->nr && !err; i++) {
		const struct balance_edge *edge = &graph.edges[i];
		struct trace *trace = &traces->entries[i];

		if (edge->count == edge->sampled)
			continue;

		/* The rules say nothing of mispredictions, so their rate stays. */
		trace->weight = scale(trace->weight, (double)edge->count / edge->sampled);
		trace->misses = scale(trace->misses, (double)edge->count / edge->sampled);
	}

	free(graph.slack);
	free(graph.edges);
	return err;
}
