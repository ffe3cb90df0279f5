// SPDX-License-Identifier: GPL-2.0
/*
 * Options of perf record in, the SPE event that stands in for them out. Needs no hardware.
 */
#include <limits.h>
#include <string.h>
#include <linux/kernel.h>
#include <subcmd/parse-options.h>

#include "../util/record-branches.h"
#include "arch-tests.h"
#include "tests/tests.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/parse-branch-options.h"
#include "util/parse-events.h"
#include "util/record.h"

static const struct branches_case {
	const char *filter, *events;
	unsigned int count, freq, min_period;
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
	{ "any", .count = 256, .min_period = 1024, .ending = "=1024/u" },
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

static bool passes(const struct branches_case *c, struct evlist *evlist)
{
	struct record_opts opts = {
		.user_interval = c->count ?: ULLONG_MAX,
		.user_freq = c->freq ?: UINT_MAX,
	};
	struct arm_spe_limits limits = {
		.min_period = c->min_period ?: 256,
		.may_profile_kernel = c->root,
	};
	__u64 filter = 0;
	char event[128];

	if ((c->filter && parse_branch_str(c->filter, &filter)) ||
	    (c->events && parse_event(evlist, c->events)))
		return false;

	opts.branch_stack = filter;
	if (arm_spe_branch_event(evlist, &opts, &limits, event, sizeof(event)))
		return !c->ending;
	return c->ending && !strcmp(strrchr(event, '='), c->ending);
}

int test__record_branches(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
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
