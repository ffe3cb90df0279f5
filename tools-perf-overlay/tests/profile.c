// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>

#include "a64-program.h"
#include "tests.h"
#include "util/debug.h"
#include "util/profile/counts.h"
#include "util/profile/formats.h"
#include "util/profile/set.h"

/* The program is mapped twice. */
#define APP		0x10000
#define COPY		0x20000
#define NOTHING		0x50000

#define NEXT		RANGE_END_NEXT_BRANCH

static const struct {
	u64 from, to, end;
	enum branch_outcome outcome;
	bool is_mispredicted;
} branches[] = {
	{ APP + 0x104, APP + 0x108, NEXT, BRANCH_NOT_TAKEN, false },
	{ APP + 0x10c, APP + 0x128, NEXT, BRANCH_TAKEN, true },		/* a call */
	{ APP + 0x10c, APP + 0x128, NEXT, BRANCH_TAKEN, false },
	{ COPY + 0x10c, COPY + 0x128, NEXT, BRANCH_TAKEN, false },
	{ APP + 0x12c, APP + 0x110, NEXT, BRANCH_TAKEN, false },	/* its return */
	{ APP + 0x110, NOTHING, NEXT, BRANCH_TAKEN, false },
	{ NOTHING, APP + 0x100, APP + 0x10c, BRANCH_TAKEN, false },	/* from a stack */
};

/* In the order of profile_formats[] */
static const char * const texts[] = {
	"B 0 400100 1 0\nB 40010c 400128 3 1\nB 400110 0 1 0\nB 40012c 400110 1 0\n"
	"F 400100 40010c 1\nF 400104 40010c 1\nF 40010c 400110 1\nF 400128 40012c 3\n",

	"4\n400100-40010c:1\n400108-40010c:1\n400110-400110:1\n400128-40012c:3\n"
	"3\n0->400100:1\n40010c->400128:3\n40012c->400110:1\n",

	"4\n100-10c:1\n108-10c:1\n110-110:1\n128-12c:3\n"
	"4\n104:1\n10c:3\n110:1\n12c:1\n2\n10c->128:3\n12c->110:1\n",
};

static int count_branches(struct a64_program *app, struct profile_set *set)
{
	struct profile_counts counts = {};
	int err = profile_counts__init(&counts, &app->machine, set) ?:
		  a64_program__map(&counts.places, APP, app->path, 0) ?:
		  a64_program__map(&counts.places, COPY, app->path, 0);

	for (size_t i = 0; !err && i < ARRAY_SIZE(branches); i++) {
		struct code_branch branch = {
			.moment.pid = A64_PROGRAM_PID,
			.from = branches[i].from,
			.to = branches[i].to,
			.outcome = branches[i].outcome,
			.is_mispredicted = branches[i].is_mispredicted,
		};

		err = profile_counts__add(&counts, &branch, branches[i].end, PROFILE_UNIT);
	}

	return profile_counts__finish(&counts) ?: err;
}

static int check_format(const struct profile *profile, const struct profile_format *format,
			const char *expected)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	int err;

	TEST_ASSERT_VAL("no memory", out);
	err = format->write(out, profile);
	TEST_ASSERT_VAL("no memory", !fclose(out));

	err = err ?: strcmp(text, expected);
	if (err)
		pr_debug("app.%s has:\n%sin place of:\n%s", format->ending, text, expected);
	free(text);
	return err;
}

static int test_program(struct a64_program *app)
{
	struct profile_set set;
	int err;

	profile_set__init(&set);
	err = count_branches(app, &set) ?: profile_set__finish(&set) ?: list_empty(&set.profiles);
	for (size_t i = 0; !err && i < ARRAY_SIZE(texts); i++)
		err = check_format(list_first_entry(&set.profiles, struct profile, node),
				   &profile_formats[i], texts[i]);

	profile_set__exit(&set);
	return err ? TEST_FAIL : TEST_OK;
}

static int test__profile(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return a64_program__test(test_program);
}

DEFINE_SUITE("Profiles from sampled branches", profile);
