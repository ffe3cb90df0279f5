// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <api/fs/fs.h>
#include <linux/kernel.h>

#include "a64-program.h"
#include "tests.h"
#include "util/debug.h"
#include "util/profile/set.h"
#include "util/profile/counts.h"

/* The program is mapped twice. */
#define APP		0x10000
#define COPY		0x20000
#define NOTHING		0x50000

static const struct {
	u64 from, to, end;
	bool mispredicted;
} branches[] = {
	{ APP + 0x104, APP + 0x108, PROFILE_END_FROM_CODE, false },	/* not taken */
	{ APP + 0x10c, APP + 0x128, PROFILE_END_FROM_CODE, true },	/* a call */
	{ APP + 0x10c, APP + 0x128, PROFILE_END_FROM_CODE, false },
	{ COPY + 0x10c, COPY + 0x128, PROFILE_END_FROM_CODE, false },
	{ APP + 0x12c, APP + 0x110, PROFILE_END_FROM_CODE, false },	/* its return */
	{ APP + 0x110, NOTHING, PROFILE_END_FROM_CODE, false },
	{ NOTHING, APP + 0x100, APP + 0x10c, false },			/* from a stack */
	{ APP + 0x108, APP + 0x100, PROFILE_END_FROM_CODE, false },	/* not in the code */
};

#define RANGES	"4\n100-10c:1\n108-10c:1\n110-110:1\n128-12c:3\n"

static const struct {
	const char *name;
	const char *text;
} files[] = {
	{ "app.bolt",
	  "B 0 400100 1 0\nB 40010c 400128 3 1\nB 400110 0 1 0\nB 40012c 400110 1 0\n"
	  "F 400100 40010c 1\nF 400104 40010c 1\nF 40010c 400110 1\nF 400128 40012c 3\n" },
	{ "app.llvm", RANGES "3\nffffffffffc00000->100:1\n10c->128:3\n12c->110:1\n" },
	{ "app.afdo", RANGES "4\n104:1\n10c:3\n110:1\n12c:1\n2\n10c->128:3\n12c->110:1\n" },
};

static int count_branches(struct a64_program *app, struct profile_set *set)
{
	struct profile_counts counts;
	int err;

	err = profile_counts__init(&counts, &app->machine) ?:
	      a64_program__map(app, counts.code, APP, app->path) ?:
	      a64_program__map(app, counts.code, COPY, app->path);

	for (size_t i = 0; !err && i < ARRAY_SIZE(branches); i++) {
		err = profile_counts__add(&counts, (struct profile_branch) {
			app->thread, branches[i].from, branches[i].to, branches[i].end,
			branches[i].mispredicted
		});
	}

	err = err ?: profile_counts__merge(&counts, set);
	profile_counts__exit(&counts);
	return err;
}

static int check_file(const char *dir, const char *name, const char *expected)
{
	char path[PATH_MAX], *text;
	size_t size;
	bool same;

	scnprintf(path, sizeof(path), "%s/%s", dir, name);
	TEST_ASSERT_VAL("a file is missing", !filename__read_str(path, &text, &size));

	same = size == strlen(expected) && !memcmp(text, expected, size);
	if (!same)
		pr_debug("%s has:\n%.*sin place of:\n%s", name, (int)size, text, expected);
	free(text);
	return same ? TEST_OK : TEST_FAIL;
}

static int test_program(struct a64_program *app)
{
	struct profile_set set;
	int err;

	profile_set__init(&set);
	err = count_branches(app, &set) ?: profile_set__finish(&set) ?:
	      profile_set__write(&set, app->dir);
	profile_set__exit(&set);

	for (size_t i = 0; !err && i < ARRAY_SIZE(files); i++)
		err = check_file(app->dir, files[i].name, files[i].text);
	return err ? TEST_FAIL : TEST_OK;
}

static int test__profile(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return a64_program__test(test_program);
}

DEFINE_SUITE("Profiles from sampled branches", profile);
