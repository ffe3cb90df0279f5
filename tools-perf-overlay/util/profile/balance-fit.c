// SPDX-License-Identifier: GPL-2.0
/*
 * The counts that suit both the samples and the rules, by least squares: the sum of
 *
 *   (count - sampled)^2 / variance	over the edges, and of
 *   (enters - leaves)^2 / slack	over the rules
 *
 * is least if each rule pulls on its edges with a force f, such that
 *
 *   (A V A' + S) f = A sampled,	count = sampled - V A' f
 *
 * where A has a row for each rule, and V and S are the variances and the slacks.
 * Conjugate gradients solve that without storing a matrix. Each iteration takes
 * the evidence one edge further, so a few dozen do for a program of any size.
 */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>

#include "profile/balance-graph.h"

#define MAX_ITERATIONS	50
/* Of the mean square of what the rules still miss, in standard deviations */
#define ROUGH		0.001
#define FINE		0.0001

/* A count's variance is the count, which is known better after each round. */
#define NR_ROUNDS	3
/* The least share of one of its samples that an edge keeps */
#define MIN_COUNT	0.1

/* The error of a few edges is itself a matter of chance, so they are tried more often. */
#define TRIED_EDGES	8192U
#define MAX_TRIALS	16U

/* Vectors with an element for each rule. @force and @direction are 0 for NO_RULE. */
struct solver {
	double	*force;
	double	*residual;
	double	*direction;
	double	*product;
	double	*scale;
};

static int solver__init(struct solver *solver, const struct balance_graph *graph)
{
	size_t nr = (size_t)graph->nr_rules + 1;

	solver->force = calloc(nr, 5 * sizeof(double));
	if (!solver->force)
		return -ENOMEM;

	solver->residual = solver->force + nr;
	solver->direction = solver->residual + nr;
	solver->product = solver->direction + nr;
	solver->scale = solver->product + nr;
	return 0;
}

static void solver__exit(struct solver *solver)
{
	free(solver->force);
}

/* The element of A' @vector for @edge */
static inline double gather(const struct balance_edge *edge, const double *vector)
{
	return (vector[edge->enters[RULE_BRANCH]] - vector[edge->leaves[RULE_BRANCH]]) +
	       (vector[edge->enters[RULE_CALL]] - vector[edge->leaves[RULE_CALL]]);
}

static inline void scatter(const struct balance_edge *edge, double *vector, double in, double out)
{
	vector[edge->enters[RULE_BRANCH]] += in;
	vector[edge->leaves[RULE_BRANCH]] += out;

	/* Most edges have neither, and would wait for each other at NO_RULE. */
	if (edge->enters[RULE_CALL] | edge->leaves[RULE_CALL]) {
		vector[edge->enters[RULE_CALL]] += in;
		vector[edge->leaves[RULE_CALL]] += out;
	}
}

static double corrected(const struct solver *solver, const struct balance_edge *edge, double count)
{
	return count - edge->variance * gather(edge, solver->force);
}

/* Counts differ by orders of magnitude, so scale each rule by its diagonal element. */
static double precondition(struct solver *solver, const struct balance_graph *graph)
{
	const struct balance_edge *edge;
	double norm = 0;

	memset(solver->scale, 0, (graph->nr_rules + 1) * sizeof(*solver->scale));
	balance_graph__for_each_edge(graph, edge)
		scatter(edge, solver->scale, edge->variance, edge->variance);

	for (u32 i = 1; i <= graph->nr_rules; i++) {
		solver->scale[i] = 1 / (solver->scale[i] + graph->slack[i]);
		norm += solver->residual[i] * solver->residual[i] * solver->scale[i];
	}

	return norm;
}

/* Improves the forces, given the residual that they leave. */
static void solve(struct solver *solver, const struct balance_graph *graph, double tolerance)
{
	double *direction = solver->direction, *product = solver->product;
	double *residual = solver->residual, *scale = solver->scale;
	double norm = precondition(solver, graph), inertia = 0;

	for (int n = 0; n < MAX_ITERATIONS && norm > tolerance * graph->nr_rules; n++) {
		double curvature = 0, last_norm = norm, step;
		const struct balance_edge *edge;

		for (u32 i = 1; i <= graph->nr_rules; i++) {
			direction[i] = residual[i] * scale[i] + inertia * direction[i];
			product[i] = graph->slack[i] * direction[i];
			curvature += product[i] * direction[i];
		}

		balance_graph__for_each_edge(graph, edge) {
			double pull = gather(edge, direction), change = edge->variance * pull;

			scatter(edge, product, change, -change);
			curvature += change * pull;
		}

		step = norm / curvature;
		norm = 0;
		for (u32 i = 1; i <= graph->nr_rules; i++) {
			solver->force[i] += step * direction[i];
			residual[i] -= step * product[i];
			norm += residual[i] * residual[i] * scale[i];
		}
		inertia = norm / last_norm;
	}
}

int balance_graph__fit(struct balance_graph *graph)
{
	struct balance_edge *edge;
	struct solver solver;

	if (solver__init(&solver, graph))
		return -ENOMEM;

	balance_graph__for_each_edge(graph, edge)
		edge->count = edge->sampled;

	for (int round = 1; round <= NR_ROUNDS; round++) {
		for (u32 i = 1; i <= graph->nr_rules; i++)
			solver.residual[i] = -graph->slack[i] * solver.force[i];

		balance_graph__for_each_edge(graph, edge) {
			double count;

			edge->variance = edge->count * (edge->step + graph->bias * edge->count);
			count = corrected(&solver, edge, edge->sampled);
			scatter(edge, solver.residual, count, -count);
		}

		solve(&solver, graph, round < NR_ROUNDS ? ROUGH : FINE);

		balance_graph__for_each_edge(graph, edge)
			edge->count = fmax(corrected(&solver, edge, edge->sampled),
					   MIN_COUNT * edge->step);
	}

	solver__exit(&solver);
	return 0;
}

/* Nearly normal, as the sum of four uniform numbers, and the same on every host */
static double noise(u64 *state, double variance)
{
	double sum = 0;

	*state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
	for (int shift = 16; shift < 64; shift += 12)
		sum += (*state >> shift & 4095) - 2047.5;

	return sum / 4096 * sqrt(3 * variance);
}

/* The fit is linear, so give it the noise of sampling alone and see how much remains. */
static double remaining_noise(struct solver *solver, const struct balance_graph *graph, u64 *state)
{
	const struct balance_edge *edge;
	double sum = 0;
	u64 replay;

	for (u32 i = 1; i <= graph->nr_rules; i++) {
		solver->force[i] = 0;
		solver->residual[i] = noise(state, graph->slack[i]);
	}

	replay = *state;
	balance_graph__for_each_edge(graph, edge) {
		double count = noise(state, edge->count * edge->step);

		scatter(edge, solver->residual, count, -count);
	}

	solve(solver, graph, ROUGH);

	balance_graph__for_each_edge(graph, edge)
		sum += fabs(corrected(solver, edge, noise(&replay, edge->count * edge->step)));
	return sum;
}

int balance_graph__error(const struct balance_graph *graph, double *error)
{
	u32 nr_trials = min(TRIED_EDGES / graph->nr_edges + 1, MAX_TRIALS);
	const struct balance_edge *edge;
	double total = 0, sum = 0;
	struct solver solver;
	u64 state = 0;

	if (solver__init(&solver, graph))
		return -ENOMEM;

	for (u32 i = 0; i < nr_trials; i++)
		sum += remaining_noise(&solver, graph, &state);

	balance_graph__for_each_edge(graph, edge)
		total += edge->count;

	/* What is misplaced is wrong twice: where it is, and where it is missing. */
	*error = sum / nr_trials / total / 2;
	solver__exit(&solver);
	return 0;
}
