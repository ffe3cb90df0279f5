// SPDX-License-Identifier: GPL-2.0
/*
 * Options of perf record in, the SPE event that stands in for them out. Needs no hardware.
 */
#include <limits.h>
#include <string.h>
#include <linux/kernel.h>
#include <subcmd/parse-options.h>

#include "tests.h"
#include "util/arm-spe-fallback.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/parse-branch-options.h"
#include "util/parse-events.h"
#include "util/record.h"

static const struct fallback_case {
	const char *filter, *events;
	unsigned int count, freq;
	bool root;
	const char *ending;	/* of the SPE event, or NULL if it is refused */
} cases[] = {
	{ "any", .ending = "=10240/u" },
	{ "any", .root = true, .ending = "=10240/" },
	{ "any,u", .root = true, .ending = "=10240/u" },
	{ "any,k", .ending = "=10240/k" },
	{ "any", "cycles:u", .root = true, .ending = "=10240/u" },
	{ "any", "instructions:k", .ending = "=10240/k" },
	{ "any,u", "cycles:k", .ending = "=10240/u" },
	{ "any,any_call,save_type", "{cycles,branches}:u", .ending = "=10240/u" },
	{ "any", .count = 4096, .ending = "=4096/u" },
	{ "any", .freq = 20000, .ending = "=29952/u" },
	{ "any", .count = 100, .ending = "=256/u" },
	{ "any", "cycles:u,instructions", .root = true, .ending = "=10240/" },
	{ "any", "cycles:u,instructions", .ending = "=10240/u" },
	{ .filter = "any", .events = "cycles:G" },
	{ NULL, "cycles/period=2048,branch_type=any/u", .count = 512, .ending = "=2048/u" },
	{ "any", .count = 4096, .freq = 20000 },
	{ .filter = "any_call" },
	{ .filter = "any,stack" },
	{ .filter = "any", .events = "branch-misses" },
	{ .filter = "any", .events = "cycles,task-clock" },
	{ .filter = "any", .events = "cycles/call-graph=fp/" },
};

static bool passes(const struct fallback_case *c, struct evlist *evlist)
{
	struct record_opts opts = {
		.user_interval = c->count ?: ULLONG_MAX,
		.user_freq = c->freq ?: UINT_MAX,
	};
	__u64 filter = 0;
	char event[128];

	if ((c->filter && parse_branch_str(c->filter, &filter)) ||
	    (c->events && parse_event(evlist, c->events)))
		return false;

	opts.branch_stack = filter;
	if (arm_spe_fallback__event(evlist, &opts, c->root, event, sizeof(event)))
		return !c->ending;
	return c->ending && !strcmp(strrchr(event, '='), c->ending);
}

static int test__arm_spe_fallback(struct test_suite *test __maybe_unused,
				  int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct evlist *evlist = evlist__new();

		TEST_ASSERT_VAL("out of memory", evlist);
		if (!passes(&cases[i], evlist)) {
			pr_debug("case %zu failed\n", i);
			ret = TEST_FAIL;
		}
		evlist__put(evlist);
	}

	return ret;
}

DEFINE_SUITE("Arm SPE in place of branch stacks", arm_spe_fallback);
