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

static const struct range_case {
	const char *name;
	u64 from, to;
	enum code_verdict verdict;
	u64 last;
} cases[] = {
	{ "not taken", APP + 0x104, APP + 0x108, CODE_CONFIRMS, APP + 0x10c },
	{ "taken, up to a trap", APP + 0x104, APP + 0x118, CODE_CONFIRMS, APP + 0x11c },
	{ "a call", APP + 0x10c, APP + 0x128, CODE_CONFIRMS, APP + 0x12c },
	{ "one instruction", APP + 0x12c, APP + 0x110, CODE_CONFIRMS, APP + 0x110 },
	{ "up to texit", APP + 0x110, APP + 0x130, CODE_CONFIRMS, APP + 0x134 },
	{ "short of udf", APP + 0x110, APP + 0x120, CODE_CONFIRMS, APP + 0x120 },
	{ "at udf", APP + 0x110, APP + 0x114, CODE_CONFIRMS, 0 },
	{ "to the end of the code", APP + 0x110, APP + 0x138, CODE_CONFIRMS, APP + 0x13c },
	{ "past it", APP + 0x110, APP + 0x140, CODE_CONFIRMS, 0 },
	{ "unaligned", APP + 0x110, APP + 0x102, CODE_CONFIRMS, 0 },
	{ "another address", APP + 0x110, COPY + 0x100, CODE_CONFIRMS, COPY + 0x104 },
	{ "moved text", MOVED + 0x10c, MOVED + 0x128, CODE_CONFIRMS, MOVED + 0x12c },
	{ "into other memory", APP + 0x110, ANON + 0x100, CODE_CONFIRMS, 0 },
	{ "out of it", ANON + 0x110, APP + 0x100, CODE_UNREAD, APP + 0x104 },
	{ "no mapping", NOTHING + 0x10c, NOTHING + 0x128, CODE_UNREAD, 0 },
	{ "no branch", APP + 0x108, APP + 0x128, CODE_DIFFERS, 0 },
	{ "another target", APP + 0x10c, APP + 0x100, CODE_DIFFERS, 0 },
	{ "a call that falls through", APP + 0x10c, APP + 0x110, CODE_DIFFERS, 0 },
};

/* Targets before the call at APP + 0x10c */
static const struct {
	u64 first;
	bool is_range;
} previous_targets[] = {
	{ APP + 0x100, true },
	{ APP + 0x10c, true },
	{ APP + 0x110, false },
	{ APP - 4, false },
};

static int check_case(struct task_code *code, struct thread *thread, const struct range_case *c)
{
	struct code_branch branch;
	u64 last;

	TEST_ASSERT_VAL("no memory", !code_branch__find(&branch, code, thread, c->from, c->to) &&
			!code_branch__range_after(&branch, &last));
	if (branch.verdict == c->verdict && last == c->last)
		return TEST_OK;

	pr_debug("%s: verdict %d, last %#" PRIx64 "; expected %d, %#" PRIx64 "\n",
		 c->name, branch.verdict, last, c->verdict, c->last);
	return TEST_FAIL;
}

static int check_all(struct task_code *code, struct thread *thread)
{
	struct code_branch call;

	/* No answer may depend on the branches that came before. */
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(cases); j++) {
			if (check_case(code, thread, &cases[i]) ||
			    check_case(code, thread, &cases[j]))
				return TEST_FAIL;
		}
	}

	TEST_ASSERT_VAL("no memory",
			!code_branch__find(&call, code, thread, APP + 0x10c, APP + 0x128));
	for (size_t i = 0; i < ARRAY_SIZE(previous_targets); i++) {
		u64 first = previous_targets[i].first;
		u64 expected = previous_targets[i].is_range ? first : 0;

		TEST_ASSERT_VAL("no memory", !code_branch__check_first(&call, &first));
		TEST_ASSERT_VAL("wrong range from a previous target", first == expected);
	}

	return TEST_OK;
}

static int test_program(struct a64_program *app)
{
	struct task_code *code = task_code__new(&app->machine);
	int ret = TEST_FAIL;

	if (code &&
	    !a64_program__map(app, code, APP, app->path) &&
	    !a64_program__map(app, code, COPY, app->path) &&
	    !a64_program__map(app, code, MOVED, app->path) &&
	    !a64_program__map(app, code, MOVED, "//anon") &&
	    !a64_program__map(app, code, ANON, "//anon"))
		ret = check_all(code, app->thread);

	task_code__delete(code);
	return ret;
}

static int test__code_range(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return a64_program__test(test_program);
}

DEFINE_SUITE("Ranges of sampled A64 branches", code_range);
