// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <math.h>
#include <stdlib.h>
#include <linux/kernel.h>

#include "debug.h"
#include "profile/balance.h"
#include "profile/set.h"
#include "tests.h"

#define PERIOD		1024
#define MAX_EDGES	8

/**
 * struct edge - a trace, with its counts in samples.
 * @from: as in a struct trace
 * @end: likewise, and also where it leads, unless @to is given
 * @flow: of the branch
 * @sampled: its count before balancing
 * @expected: and after it, give or take 1
 * @to: for a return: the address after the call
 * @nr_samples: if its recording had another period, how many samples it really has
 */
struct edge {
	u64		from;
	u64		end;
	enum insn_flow	flow;
	u64		sampled;
	u64		expected;
	u64		to;
	u64		nr_samples;
};

/* Address 0 is outside, and has no rule. Edges are sorted by where they come from. */
#define EDGE(from_, end_, flow_, sampled_, expected_, ...)			\
	{ .from = from_, .end = end_, .flow = INSN_##flow_, .sampled = sampled_,	\
	  .expected = expected_, __VA_ARGS__ }

static const struct balance_case {
	const char	*name;
	struct edge	edges[MAX_EDGES];
} cases[] = {
	{ "counts that obey the rules stay", {
		EDGE(0x00, 0x10, JUMP, 1000, 1000),
		EDGE(0x10, 0x20, COND,  300,  300),
		EDGE(0x10, 0x30, COND,  700,  700),
		EDGE(0x20, 0x30, JUMP,  300,  300),
		EDGE(0x30, 0x00, JUMP, 1000, 1000),
	} },
	{ "a chain gets its mean", {
		EDGE(0x00, 0x10, JUMP,  950, 1000),
		EDGE(0x10, 0x20, JUMP, 1020, 1000),
		EDGE(0x20, 0x00, JUMP, 1030, 1000),
	} },
	{ "the two ways of a branch keep their ratio", {
		EDGE(0x00, 0x10, JUMP, 1050, 1000),
		EDGE(0x10, 0x00, COND,  190,  200),
		EDGE(0x10, 0x00, COND,  760,  800),
	} },
	{ "a loop of one block says nothing of its way in", {
		EDGE(0x00, 0x10, JUMP,  110,  100),
		EDGE(0x10, 0x10, COND, 5000, 5000),
		EDGE(0x10, 0x00, COND,   90,  100),
	} },
	{ "a count from few samples yields to one from many", {
		EDGE(0x00, 0x10, JUMP, 1000, 1000),
		EDGE(0x10, 0x00, JUMP, 1200, 1000, .nr_samples = 2),
	} },
	{ "a call to a library returns", {
		EDGE(0x00, 0x10, JUMP,	    970, 1000),
		EDGE(0x00, 0x20, RET,	   1040, 1000, .to = 0x14),
		EDGE(0x10, 0x00, IND_CALL,  960, 1000),
		EDGE(0x20, 0x00, JUMP,	   1030, 1000),
	} },
	{ "unless the samples prove that it does not", {
		EDGE(0x00, 0x10, JUMP,	    990, 1000),
		EDGE(0x00, 0x20, RET,	    520,  500, .to = 0x14),
		EDGE(0x10, 0x00, IND_CALL, 1010, 1000),
		EDGE(0x20, 0x00, JUMP,	    480,  500),
	} },
	{ "a signal handler starts from nowhere", {
		EDGE(0x10, 0x20, JUMP,  980, 1000),
		EDGE(0x20, 0x30, JUMP, 1010, 1000),
		EDGE(0x30, 0x00, JUMP, 1010, 1000),
	} },
	{ "the return from an interrupt adds no flow", {
		EDGE(0x00, 0x10, ERET,   30,   30),
		EDGE(0x00, 0x10, JUMP, 1010, 1000),
		EDGE(0x10, 0x00, JUMP,  990, 1000),
	} },
	{ "if most rules are broken, none is trusted", {
		EDGE(0x00, 0x10, JUMP, 1000, 1000),
		EDGE(0x10, 0x20, JUMP,  400,  400),
		EDGE(0x20, 0x30, JUMP,   20,   20),
		EDGE(0x30, 0x00, JUMP,   10,   10),
	} },
};

static struct code_file a64_file = { .machine = EM_AARCH64 };

/* One in four of its samples is mispredicted. */
static void add_edge(struct profile *profile, const struct edge *edge)
{
	struct trace *trace = &profile->traces.entries[profile->traces.nr++];

	*trace = (struct trace) {
		.from		= edge->from,
		.to		= edge->to ?: edge->end,
		.end		= edge->end,
		.kind		= TRACE_TAKEN,
		.flow		= edge->flow,
		.end_flow	= INSN_COND,
		.past		= edge->to ? A64_INSN_SIZE : 0,
		.weight		= edge->sampled * PERIOD,
		.misses		= edge->sampled * PERIOD / 4,
		.nr_samples	= edge->nr_samples ?: edge->sampled,
	};
	profile->nr_samples += trace->nr_samples;
}

/* Returns how many counts are not the expected ones, or with @as_sampled, have changed. */
static int nr_wrong(const struct balance_case *c, struct profile profile, bool as_sampled)
{
	struct trace entries[MAX_EDGES];
	int nr = 0;

	profile.traces.entries = entries;
	for (int i = 0; i < MAX_EDGES && c->edges[i].sampled; i++)
		add_edge(&profile, &c->edges[i]);

	if (profile__balance(&profile))
		return -1;

	for (u32 i = 0; i < profile.traces.nr; i++) {
		u64 expected = as_sampled ? c->edges[i].sampled : c->edges[i].expected;
		double count = (double)entries[i].weight / PERIOD;

		if (fabs(count - expected) > !as_sampled ||
		    fabs(entries[i].misses - entries[i].weight / 4.0) > 1) {
			pr_debug("%s: edge %u has %.2f, with %.2f misses\n", c->name, i, count,
				 (double)entries[i].misses / PERIOD);
			nr++;
		}
	}

	return nr;
}

static int test__rules(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct profile profile = { .file = &a64_file };
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		if (nr_wrong(&cases[i], profile, false))
			ret = TEST_FAIL;
	}

	return ret;
}

static int test__left_alone(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct balance_case few = { "few samples", {
		EDGE(0x00, 0x10, JUMP, 12, 0),
		EDGE(0x10, 0x00, JUMP,  8, 0),
	} };
	struct code_file x86_file = { .machine = EM_X86_64 };
	struct profile stacks = { .file = &a64_file, .has_stacks = true };
	struct profile a64 = { .file = &a64_file }, x86 = { .file = &x86_file };

	TEST_ASSERT_EQUAL("branch stacks", nr_wrong(&cases[1], stacks, true), 0);
	TEST_ASSERT_EQUAL("other code", nr_wrong(&cases[1], x86, true), 0);
	TEST_ASSERT_EQUAL("few samples", nr_wrong(&few, a64, true), 0);
	return TEST_OK;
}

/* A loop over many if statements. Each has a true count for its test, its body and its end. */
#define NR_IFS		1000
static const unsigned int if_counts[] = { 70, 30, 30, 100 };

/* Samples each of 100 times as many runs with a chance of 1 in 100. */
static u64 draw(unsigned int count, unsigned short *seed)
{
	u64 nr = 0;

	for (unsigned int i = 0; i < 100 * count; i++)
		nr += nrand48(seed) % 100 == 0;
	return nr;
}

static double misplaced(const struct traces *traces)
{
	double error = 0, total = 0;

	for (u32 i = 0; i < traces->nr; i++) {
		unsigned int count = if_counts[i % ARRAY_SIZE(if_counts)];

		error += fabs((double)traces->entries[i].weight / PERIOD - count);
		total += count;
	}

	return error / total / 2;
}

static int test__noise(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct profile profile = { .file = &a64_file };
	unsigned short seed[3] = { 1 };
	double before, after;
	int err;

	profile.traces.entries = calloc(NR_IFS * ARRAY_SIZE(if_counts), sizeof(struct trace));
	TEST_ASSERT_VAL("no memory", profile.traces.entries);

	for (u64 i = 0; i < NR_IFS; i++) {
		u64 cond = 0x1000 + 0x30 * i, body = cond + 0x10, join = cond + 0x20;
		const struct edge edges[] = {
			EDGE(cond, join, COND, draw(if_counts[0], seed), 0),
			EDGE(cond, body, COND, draw(if_counts[1], seed), 0),
			EDGE(body, join, JUMP, draw(if_counts[2], seed), 0),
			EDGE(join, 0x1000 + 0x30 * ((i + 1) % NR_IFS), JUMP,
			     draw(if_counts[3], seed), 0),
		};

		for (size_t j = 0; j < ARRAY_SIZE(edges); j++)
			add_edge(&profile, &edges[j]);
	}

	before = misplaced(&profile.traces);
	err = profile__balance(&profile);
	after = misplaced(&profile.traces);
	free(profile.traces.entries);

	pr_debug("misplaced: %.4f as sampled, %.4f balanced\n", before, after);
	TEST_ASSERT_EQUAL("balance", err, 0);
	TEST_ASSERT_VAL("the error is not halved", after < before / 2);
	TEST_ASSERT_VAL("the error is misjudged", fabs(profile.error / after - 1) < 0.2);
	return TEST_OK;
}

static struct test_case tests__profile_balance[] = {
	TEST_CASE("The rules, and where they give way", rules),
	TEST_CASE("Profiles that stay as sampled", left_alone),
	TEST_CASE("The noise of sampling", noise),
	{ .name = NULL, }
};

struct test_suite suite__profile_balance = {
	.desc = "Balanced profiles",
	.test_cases = tests__profile_balance,
};
