// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <linux/kernel.h>

#include "a64-program.h"
#include "tests.h"
#include "util/code/place.h"
#include "util/debug.h"
#include "util/event.h"

#define STAYS		0x10000
#define CHANGES		0x20000
#define MOVES		0x30000
#define NOTHING		0x50000

#define PARENT		A64_PROGRAM_PID
#define CHILD		(PARENT + 1)

/* The program is mapped three times at time 10. At 20 two of those are replaced. */
static const struct place_case {
	const char *name;
	struct code_moment moment;
	u64 addr;
	enum code_problem problem;
} cases[] = {
	{ "now", { 25, 25, PARENT, PARENT, false }, STAYS, CODE_OK },
	{ "before it was mapped", { 5, 5, PARENT, PARENT, false }, STAYS, CODE_UNMAPPED },
	{ "at any time", { 0, 99, PARENT, PARENT, false }, STAYS, CODE_OK },
	{ "never mapped", { 25, 25, PARENT, PARENT, false }, NOTHING, CODE_UNMAPPED },
	{ "before a change", { 15, 19, PARENT, PARENT, false }, CHANGES, CODE_OK },
	{ "after it", { 20, 20, PARENT, PARENT, false }, CHANGES, CODE_MISSING },
	{ "before or after", { 15, 25, PARENT, PARENT, false }, CHANGES, CODE_CHANGED },
	{ "before a move", { 15, 15, PARENT, PARENT, false }, MOVES, CODE_OK },
	{ "after it", { 25, 25, PARENT, PARENT, false }, MOVES, CODE_ANONYMOUS },
	{ "a guessed task", { 25, 25, PARENT, PARENT, true }, STAYS, CODE_IN_DOUBT },
	{ "a child, forked at 30", { 35, 35, CHILD, CHILD, false }, STAYS, CODE_OK },
	{ "before that", { 25, 25, CHILD, CHILD, false }, STAYS, CODE_UNMAPPED },
	{ "after its exec at 40", { 45, 45, CHILD, CHILD, false }, STAYS, CODE_UNMAPPED },
};

static int check_case(struct code_places *places, const struct place_case *c)
{
	struct code_place place;

	TEST_ASSERT_VAL("no memory", !code_places__find(places, &c->moment, c->addr, &place));
	if (code_binary__judge(place.binary) == c->problem &&
	    (c->problem || c->addr + place.bias == 0))
		return TEST_OK;

	pr_debug("%s: %s has problem %d; expected %d\n", c->name, place.binary->path,
		 code_binary__judge(place.binary), c->problem);
	return TEST_FAIL;
}

static int task_event(struct code_places *places, u32 type, u16 misc, u64 time, u64 horizon)
{
	union perf_event event = { .header = { .type = type, .misc = misc } };

	if (type == PERF_RECORD_COMM) {
		event.comm.pid = CHILD;
		event.comm.tid = CHILD;
	} else {
		event.fork.pid = CHILD;
		event.fork.tid = CHILD;
		event.fork.ppid = PARENT;
		event.fork.ptid = PARENT;
	}
	return code_places__event(places, &event, time, horizon);
}

static int check_all(struct code_places *places)
{
	/* No answer may depend on the question before. */
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(cases); j++) {
			if (check_case(places, &cases[i]) || check_case(places, &cases[j]))
				return TEST_FAIL;
		}
	}

	TEST_ASSERT_VAL("an exit failed", !task_event(places, PERF_RECORD_EXIT, 0, 50, 45));
	TEST_ASSERT_VAL("forgotten too soon", code_tasks__process(&places->tasks, CHILD));
	TEST_ASSERT_VAL("an exit failed", !task_event(places, PERF_RECORD_EXIT, 0, 50, 55));
	TEST_ASSERT_VAL("kept too long", !code_tasks__process(&places->tasks, CHILD));
	return TEST_OK;
}

static int test_program(struct a64_program *app)
{
	struct code_places places = {};
	int err = code_places__init(&places, &app->machine) ?:
		  a64_program__map(&places, STAYS, app->path, 10) ?:
		  a64_program__map(&places, CHANGES, app->path, 10) ?:
		  a64_program__map(&places, MOVES, app->path, 10) ?:
		  a64_program__map(&places, CHANGES, "/no/such/file", 20) ?:
		  a64_program__map(&places, MOVES, "//anon", 20) ?:
		  task_event(&places, PERF_RECORD_FORK, 0, 30, 0) ?:
		  task_event(&places, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, 40, 0) ?:
		  check_all(&places);

	code_places__exit(&places);
	return err ? TEST_FAIL : TEST_OK;
}

static int test__code_place(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return a64_program__test(test_program);
}

DEFINE_SUITE("Places of addresses over time", code_place);
