// SPDX-License-Identifier: GPL-2.0
/*
 * How far each rule can be trusted. Control is not always conserved: a call may
 * end in longjmp() or an exception, a signal starts a handler that no branch led
 * to, and a filter may hide the returns from a library. None of that is known
 * here, but it shows in the samples.
 */
#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <linux/kernel.h>

#include "profile/balance-graph.h"

/* Any rule may lack an edge that is too rare to have been sampled. */
#define MIN_SLACK	0.1
/* Chance takes one rule in 2000 further than so many standard deviations. */
#define MAX_DEVIATIONS	3.5

/* The core's bias shows in counts of this size, if there are enough such rules. */
#define HOT_COUNT	200
#define MIN_HOT_RULES	20
/* More than a tenth is no longer put down to the core. */
#define MAX_BIAS	(0.1 * 0.1)
/* Of a normal variable with a variance of 1 */
#define MEDIAN_SQUARE	0.455

/**
 * struct evidence - what the samples say of a rule.
 * @excess: what enters it, less what leaves it
 * @variance: of that, if the core samples all branches alike
 * @squares: the sum of the squares of its counts
 * @is_call: it is of RULE_CALL
 * @is_entered: some edge enters it
 * @is_left: some edge leaves it
 */
struct evidence {
	double	excess;
	float	variance;
	float	squares;
	bool	is_call;
	bool	is_entered;
	bool	is_left;
};

static void add_edge(struct evidence *rule, const struct balance_edge *edge, enum rule_kind kind,
		     bool enters)
{
	rule->excess += enters ? edge->sampled : -edge->sampled;
	rule->variance += edge->sampled * edge->step;
	rule->squares += edge->sampled * edge->sampled;
	rule->is_call = kind == RULE_CALL;
	rule->is_entered |= enters;
	rule->is_left |= !enters;
}

static int compare_floats(const void *a, const void *b)
{
	const float *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/*
 * An uneven core breaks every hot rule a little, and that is just what balancing
 * should undo. So find the bias that explains half of them: the few that are
 * really broken do not move a median.
 */
static double find_bias(const struct evidence *rules, u32 nr_rules, float *scratch)
{
	u32 nr = 0;

	for (const struct evidence *rule = rules + 1; rule <= rules + nr_rules; rule++) {
		double seen = rule->excess * rule->excess / MEDIAN_SQUARE;

		if (!rule->is_call && rule->squares > HOT_COUNT * rule->variance)
			scratch[nr++] = (seen - rule->variance) / rule->squares;
	}

	if (nr < MIN_HOT_RULES)
		return 0;

	qsort(scratch, nr, sizeof(*scratch), compare_floats);
	return fmin(fmax(scratch[nr / 2], 0), MAX_BIAS);
}

static bool is_broken(const struct evidence *rule, double bias)
{
	double variance = rule->variance + bias * rule->squares + MIN_SLACK;

	return rule->excess * rule->excess > MAX_DEVIATIONS * MAX_DEVIATIONS * variance;
}

/*
 * If the samples were chosen, for a misprediction or a latency say, no rule holds.
 * Those with few samples cannot prove that, so the others speak for them.
 */
static bool is_lawless(const struct evidence *rules, u32 nr_rules, double bias)
{
	u32 nr_tested = 0, nr_broken = 0;

	for (const struct evidence *rule = rules + 1; rule <= rules + nr_rules; rule++) {
		if (!rule->is_call && rule->variance > 2 * MAX_DEVIATIONS * MAX_DEVIATIONS) {
			nr_tested++;
			nr_broken += is_broken(rule, bias);
		}
	}

	return nr_broken > nr_tested / 3;
}

/* The share of all calls that are proven not to have returned */
static double find_leak(const struct balance_graph *graph, const struct evidence *rules)
{
	const struct balance_edge *edge;
	double calls = 0, lost = 0;

	balance_graph__for_each_edge(graph, edge)
		calls += edge->enters[RULE_CALL] ? edge->sampled : 0;

	for (const struct evidence *rule = rules + 1; rule <= rules + graph->nr_rules; rule++) {
		if (rule->is_call && rule->excess > 0 && is_broken(rule, graph->bias))
			lost += rule->excess;
	}

	return lost ? lost / calls : 0;
}

static double find_slack(const struct evidence *rule, double leak)
{
	double slack = MIN_SLACK;

	/* The side without samples is not sure to be 0, but as unsure as the other. */
	if (!rule->is_entered || !rule->is_left)
		slack += 2 * rule->variance;

	/*
	 * If a call does not return, neither do those that led to it. Each of them
	 * may lose too little to prove it, and yet together they bend the counts.
	 */
	if (rule->is_call)
		slack += 4 * leak * leak * rule->squares;

	return slack;
}

int balance_graph__judge(struct balance_graph *graph)
{
	struct evidence *rules = calloc(graph->nr_rules + 1, sizeof(*rules));
	struct balance_edge *edge;
	bool drop_all;
	double leak;

	graph->slack = calloc(graph->nr_rules + 1, sizeof(*graph->slack));
	if (!rules || !graph->slack) {
		free(rules);
		return -ENOMEM;
	}

	balance_graph__for_each_edge(graph, edge) {
		for (int kind = 0; kind < NR_RULE_KINDS; kind++) {
			add_edge(&rules[edge->enters[kind]], edge, kind, true);
			add_edge(&rules[edge->leaves[kind]], edge, kind, false);
		}
	}

	graph->bias = find_bias(rules, graph->nr_rules, graph->slack + 1);
	drop_all = is_lawless(rules, graph->nr_rules, graph->bias);
	leak = find_leak(graph, rules);
	for (u32 i = 1; i <= graph->nr_rules; i++)
		graph->slack[i] = find_slack(&rules[i], leak);

	balance_graph__for_each_edge(graph, edge) {
		for (int kind = 0; kind < NR_RULE_KINDS; kind++) {
			if (drop_all || is_broken(&rules[edge->enters[kind]], graph->bias))
				edge->enters[kind] = NO_RULE;
			if (drop_all || is_broken(&rules[edge->leaves[kind]], graph->bias))
				edge->leaves[kind] = NO_RULE;
		}
	}

	free(rules);
	return 0;
}
