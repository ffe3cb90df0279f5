/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_BALANCE_GRAPH_H
#define __PERF_PROFILE_BALANCE_GRAPH_H

#include <linux/types.h>

/* A rule says that as much enters it as leaves it. They are numbered from 1. */
#define NO_RULE	0

enum rule_kind {
	RULE_BRANCH,
	RULE_CALL,
	NR_RULE_KINDS,
};

/**
 * struct balance_edge - a trace. Its counts are in units of an average sample.
 * @enters: the rule of each kind that it enters
 * @leaves: and that it leaves
 * @sampled: its count as it was sampled
 * @step: what each of its own samples added to that
 * @count: its count as it is balanced
 * @variance: of @sampled, during the fit
 */
struct balance_edge {
	u32	enters[NR_RULE_KINDS];
	u32	leaves[NR_RULE_KINDS];
	float	sampled;
	float	step;
	float	count;
	float	variance;
};

/**
 * struct balance_graph - counts, and the rules that tie them together.
 * @edges: the counts
 * @nr_edges: how many those are
 * @nr_rules: the number of the last rule
 * @slack: for each rule, the variance of what it may miss
 * @bias: the variance of the factors by which the core favours some branches
 */
struct balance_graph {
	struct balance_edge	*edges;
	u32			nr_edges;
	u32			nr_rules;
	float			*slack;
	double			bias;
};

#define balance_graph__for_each_edge(graph, edge) \
	for (edge = (graph)->edges; edge < (graph)->edges + (graph)->nr_edges; edge++)

/* Sets the slack and the bias, and drops each broken rule. Returns 0 or -ENOMEM. */
int balance_graph__judge(struct balance_graph *graph);

/* Then this sets the count of each edge. Returns 0 or -ENOMEM. */
int balance_graph__fit(struct balance_graph *graph);

/* And this, @error to the share of those that chance will have misplaced even so. */
int balance_graph__error(const struct balance_graph *graph, double *error);

#endif /* __PERF_PROFILE_BALANCE_GRAPH_H */
