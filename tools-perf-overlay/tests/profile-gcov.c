// SPDX-License-Identifier: GPL-2.0
/* Writes a table of counts as GCC's profile, and reads it back in each version. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <api/fs/fs.h>
#include <linux/kernel.h>

#include "debug.h"
#include "path.h"
#include "profile/convert.h"
#include "profile/gcov-file.h"
#include "profile/gcov-tree.h"
#include "tests.h"
#include "util.h"

/* @folded is the count for a GCC without discriminators, or 0 if the row merges into another. */
static const struct row {
	const char	*function, *file, *inlined, *target;
	u32		line, discriminator;
	u64		count, folded;
} rows[] = {
	{ "main",	NULL,	NULL,		NULL,	1, 0, 7,		9 },
	{ "main",	NULL,	NULL,		NULL,	1, 1, 9,		0 },
	{ "main",	NULL,	NULL,		NULL,	1, 2, 1,		0 },
	{ "main",	NULL,	NULL,		"work",	2, 1, 5,		5 },
	{ "main",	NULL,	"inlined",	NULL,	3, 2, 4,		4 },
	{ "work",	NULL,	NULL,		NULL,	1, 0, 1ULL << 40,	1ULL << 40 },
	{ "step",	"a.c",	NULL,		NULL,	1, 0, 3,		3 },
};

static void add_row(struct gcov_tree *tree, const struct row *row, u64 times, bool fold)
{
	u32 place = row->line << 16 | (fold ? 0 : row->discriminator);
	u64 count = times * (fold ? row->folded : row->count);
	struct gcov_node *node = gcov_tree__child(tree, &tree->root, 0, row->function, row->file);

	if (row->inlined)
		node = gcov_tree__child(tree, node, place, row->inlined, NULL);

	node = gcov_tree__child(tree, node, place, NULL, NULL);
	gcov_node__add(node, count);
	if (row->target)
		gcov_node__add(gcov_tree__child(tree, node, 0, row->target, NULL), count);
}

static int write_rows(const char *path, int gcc_version, u64 times, bool fold)
{
	struct gcov_tree tree = {};
	int err;

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		add_row(&tree, &rows[i], times, fold);

	err = gcov_tree__write(&tree, path, gcc_version);
	gcov_tree__exit(&tree);
	return err;
}

static bool are_equal(const char *left, const char *right)
{
	char *a = NULL, *b = NULL;
	size_t a_size, b_size;
	bool ret = !filename__read_str(left, &a, &a_size) &&
		   !filename__read_str(right, &b, &b_size) &&
		   a_size == b_size && !memcmp(a, b, a_size);

	free(a);
	free(b);
	return ret;
}

/* A profile for one GCC, added to itself for another, has twice the table's counts. */
static int check_sum(const char *dir, int from, int to)
{
	char input[PATH_MAX], sum[PATH_MAX], expected[PATH_MAX];
	const char *inputs[2] = { input, input };
	struct profile_opts opts = {
		.output		= sum,
		.inputs		= inputs,
		.nr_inputs	= ARRAY_SIZE(inputs),
		.gcc_version	= to,
	};

	path__join(input, sizeof(input), dir, "input");
	path__join(sum, sizeof(sum), dir, "sum");
	path__join(expected, sizeof(expected), dir, "expected");

	pr_debug("From GCC %d to %d\n", from, to);
	TEST_ASSERT_VAL("cannot write", !write_rows(input, from, 1, false));
	TEST_ASSERT_VAL("cannot write", !write_rows(expected, to, 2, to <= 12));
	TEST_ASSERT_VAL("not recognised", is_gcov_file(input));
	TEST_ASSERT_VAL("cannot read", !merge_gcov_files(&opts));
	TEST_ASSERT_VAL("wrong counts", are_equal(sum, expected));
	return TEST_OK;
}

static int test__profile_gcov(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	char dir[] = "/tmp/perf-test-gcov-XXXXXX";
	int ret = TEST_OK;

	TEST_ASSERT_VAL("cannot make a directory", mkdtemp(dir));
	for (int from = GCOV_OLDEST_GCC; from <= GCOV_NEWEST_GCC; from++) {
		for (int to = GCOV_OLDEST_GCC; !ret && to <= from; to++)
			ret = check_sum(dir, from, to);
	}

	rm_rf(dir);
	return ret;
}

DEFINE_SUITE("Profiles for GCC", profile_gcov);
