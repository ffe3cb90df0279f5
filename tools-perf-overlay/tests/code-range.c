// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <linux/kernel.h>

#include "a64-program.h"
#include "tests.h"
#include "util/code/range.h"
#include "util/debug.h"

/* The file is mapped three times, and anonymous memory takes the place of the last. */
#define APP		0x10000
#define COPY		0x20000
#define MOVED		0x30000
#define ANON		0x40000
#define NOTHING		0x50000

#define NEXT		RANGE_END_NEXT_BRANCH

static const struct range_case {
	const char *name;
	u64 from, to, end, last;
	enum code_verdict verdict;
	enum branch_outcome outcome;
} cases[] = {
	{ "not taken", APP + 0x104, APP + 0x108, NEXT, APP + 0x10c, VERDICT_CONFIRMED,
	  BRANCH_NOT_TAKEN },
	{ "a call that was not taken", APP + 0x10c, APP + 0x110, NEXT, 0, VERDICT_DIFFERS,
	  BRANCH_NOT_TAKEN },
	{ "nor a jump", APP + 0x110, APP + 0x114, NEXT, 0, VERDICT_DIFFERS, BRANCH_NOT_TAKEN },
#define TAKEN(...) { __VA_ARGS__, BRANCH_TAKEN }
	TAKEN("up to a trap", APP + 0x104, APP + 0x118, NEXT, APP + 0x11c, VERDICT_CONFIRMED),
	TAKEN("a call", APP + 0x10c, APP + 0x128, NEXT, APP + 0x12c, VERDICT_CONFIRMED),
	TAKEN("one instruction", APP + 0x12c, APP + 0x110, NEXT, APP + 0x110, VERDICT_CONFIRMED),
	TAKEN("up to texit", APP + 0x110, APP + 0x130, NEXT, APP + 0x134, VERDICT_CONFIRMED),
	TAKEN("short of udf", APP + 0x110, APP + 0x120, NEXT, APP + 0x120, VERDICT_CONFIRMED),
	TAKEN("at udf", APP + 0x110, APP + 0x114, NEXT, 0, VERDICT_CONFIRMED),
	TAKEN("to the end", APP + 0x110, APP + 0x138, NEXT, APP + 0x13c, VERDICT_CONFIRMED),
	TAKEN("past it", APP + 0x110, APP + 0x140, NEXT, 0, VERDICT_CONFIRMED),
	TAKEN("unaligned", APP + 0x110, APP + 0x102, NEXT, 0, VERDICT_CONFIRMED),
	TAKEN("another address", APP + 0x110, COPY + 0x100, NEXT, COPY + 0x104, VERDICT_CONFIRMED),
	TAKEN("moved text", MOVED + 0x10c, MOVED + 0x128, NEXT, MOVED + 0x12c, VERDICT_CONFIRMED),
	TAKEN("into other memory", APP + 0x110, ANON + 0x100, NEXT, 0, VERDICT_CONFIRMED),
	TAKEN("out of it", ANON + 0x110, APP + 0x100, NEXT, APP + 0x104, VERDICT_UNREAD),
	TAKEN("no mapping", NOTHING + 0x10c, NOTHING + 0x128, NEXT, 0, VERDICT_UNREAD),
	TAKEN("no branch", APP + 0x108, APP + 0x128, NEXT, 0, VERDICT_DIFFERS),
	TAKEN("another target", APP + 0x10c, APP + 0x100, NEXT, 0, VERDICT_DIFFERS),
	TAKEN("a stack", APP + 0x110, APP + 0x100, APP + 0x10c, APP + 0x10c, VERDICT_CONFIRMED),
	TAKEN("over a call", APP + 0x110, APP + 0x100, APP + 0x110, 0, VERDICT_CONFIRMED),
	TAKEN("backwards", APP + 0x110, APP + 0x108, APP + 0x104, 0, VERDICT_CONFIRMED),
	TAKEN("to another copy", APP + 0x110, APP + 0x100, COPY + 0x104, 0, VERDICT_CONFIRMED),
};

static int check_case(struct code_places *places, const struct range_case *c)
{
	struct code_branch branch = {
		.moment.pid = A64_PROGRAM_PID,
		.from = c->from,
		.to = c->to,
		.outcome = c->outcome,
	};
	struct code_range range;

	TEST_ASSERT_VAL("no memory", !code_range__find(&range, places, &branch, c->end));
	if (range.verdict == c->verdict && range.last == c->last)
		return TEST_OK;

	pr_debug("%s: verdict %d, last %#" PRIx64 "; expected %d, %#" PRIx64 "\n",
		 c->name, range.verdict, range.last, c->verdict, c->last);
	return TEST_FAIL;
}

static int test_program(struct a64_program *app)
{
	struct code_places places = {};
	int err = code_places__init(&places, &app->machine) ?:
		  a64_program__map(&places, APP, app->path, 0) ?:
		  a64_program__map(&places, COPY, app->path, 0) ?:
		  a64_program__map(&places, MOVED, app->path, 0) ?:
		  a64_program__map(&places, MOVED, "//anon", 0) ?:
		  a64_program__map(&places, ANON, "//anon", 0);

	/* No answer may depend on the branch that came before. */
	for (size_t i = 0; !err && i < ARRAY_SIZE(cases); i++) {
		for (size_t j = 0; !err && j < ARRAY_SIZE(cases); j++)
			err = check_case(&places, &cases[i]) ?: check_case(&places, &cases[j]);
	}

	code_places__exit(&places);
	return err ? TEST_FAIL : TEST_OK;
}

static int test__code_range(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return a64_program__test(test_program);
}

DEFINE_SUITE("Ranges of sampled A64 branches", code_range);
