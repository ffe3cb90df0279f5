// SPDX-License-Identifier: GPL-2.0
/* Writes GCC's profile in any version. gcov-file.h describes them. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>

#include "path.h"
#include "profile/gcov-file.h"
#include "profile/gcov-tree.h"
#include "profile/output.h"

#define HISTOGRAM_OF_CALLS	7

/* Shares of the sum of all counts, in millionths. GCC tells what is hot by them. */
static const u32 cutoffs[] = {
	10000, 100000, 200000, 300000, 400000, 500000, 600000, 700000, 800000, 900000,
	950000, 990000, 999000, 999900, 999990, 999999,
};

static void put_word(struct output *out, u32 word)
{
	output__add(out, &word, sizeof(word));
}

static void put_counter(struct output *out, u64 counter)
{
	put_word(out, counter);
	put_word(out, counter >> 32);
}

static void put_section(struct output *out, u32 tag)
{
	put_word(out, tag);
	put_word(out, 0);
}

/* Those of all lines in and below @function. Without @counts, it only tells how many. */
static size_t list_counts(const struct gcov_node *function, u64 *counts, size_t nr)
{
	const struct gcov_node *node;

	gcov__for_each(node, &function->lines) {
		if (counts)
			counts[nr] = node->count;
		nr++;
	}

	gcov__for_each(node, &function->callees)
		nr = list_counts(node, counts, nr);

	return nr;
}

static int largest_first(const void *left, const void *right)
{
	u64 a = *(const u64 *)left, b = *(const u64 *)right;

	return (a < b) - (a > b);
}

static void put_summary(struct output *out, const struct gcov_tree *tree)
{
	size_t nr = list_counts(&tree->root, NULL, 0), used = 0;
	u64 *counts = calloc(nr + 1, sizeof(*counts));
	u64 total = 0, sum = 0, most_calls = 0;
	const struct gcov_node *function;

	if (!counts) {
		out->err = -ENOMEM;
		return;
	}

	list_counts(&tree->root, counts, 0);
	qsort(counts, nr, sizeof(*counts), largest_first);
	for (size_t i = 0; i < nr; i++)
		total = gcov_sum(total, counts[i]);
	gcov__for_each(function, &tree->root.callees)
		most_calls = max(most_calls, function->count);

	put_word(out, GCOV_TAG_SUMMARY);
	put_counter(out, total);
	put_counter(out, counts[0]);
	put_counter(out, most_calls);
	put_counter(out, nr);
	put_counter(out, tree->root.nr_callees);
	put_counter(out, ARRAY_SIZE(cutoffs));

	for (size_t i = 0; i < ARRAY_SIZE(cutoffs); i++) {
		u64 share = total / 1000000 * cutoffs[i] + total % 1000000 * cutoffs[i] / 1000000;

		/* Equal counts are all hot, or none is. */
		while (used < nr && (!used || sum < share || counts[used] == counts[used - 1]))
			sum = gcov_sum(sum, counts[used++]);

		put_word(out, cutoffs[i]);
		put_counter(out, counts[used ? used - 1 : 0]);
		put_counter(out, used);
	}

	free(counts);
}

static void put_string(struct output *out, const char *text, int version)
{
	size_t size = strlen(text) + 1;

	put_word(out, version == 1 ? DIV_ROUND_UP(size, 4) : size);
	output__add(out, text, size);
	if (version == 1)
		output__add(out, "\0\0", -size % 4);
}

/* GCC merges equal names whatever their files, but not those that it has cut an ending from. */
static void put_namesake(struct output *out, const struct gcov_name *name, int version)
{
	char *text;

	if (asprintf(&text, "%s" GCOV_NAMESAKE "%u", name->text, name->index) < 0) {
		out->err = -ENOMEM;
		return;
	}

	put_string(out, text, version);
	free(text);
}

/* @files gets a name for each source file. */
static void put_files(struct output *out, const struct gcov_tree *tree, struct gcov_tree *files)
{
	struct gcov_name *name;
	u32 index = 0;

	gcov__for_each(name, &tree->names) {
		if (name->file[0] && !gcov_tree__name(files, name->file, ""))
			out->err = -ENOMEM;
	}

	put_word(out, files->nr_names);
	gcov__for_each(name, &files->names) {
		name->index = index++;
		put_string(out, name->text, 3);
	}
}

static void put_names(struct output *out, struct gcov_tree *tree, int version)
{
	struct gcov_tree files = {};
	const char *last = NULL;
	struct gcov_name *name;
	u32 index = 0;

	put_section(out, GCOV_TAG_NAMES);
	if (version >= 3)
		put_files(out, tree, &files);

	/* GCC does not take index 0 for a function. */
	put_word(out, tree->nr_names + 1);
	put_string(out, "", version);
	if (version >= 3)
		put_word(out, GCOV_NO_FILE);

	gcov__for_each(name, &tree->names) {
		struct gcov_name *file = NULL;

		if (name->file[0])
			file = gcov_tree__name(&files, name->file, "");

		name->index = ++index;
		if (last && !strcmp(last, name->text))
			put_namesake(out, name, version);
		else
			put_string(out, name->text, version);

		last = name->text;
		if (version >= 3)
			put_word(out, file ? file->index : GCOV_NO_FILE);
	}

	gcov_tree__exit(&files);
}

static void put_line(struct output *out, const struct gcov_node *line)
{
	const struct gcov_node *callee;

	put_word(out, line->place);
	put_word(out, line->nr_callees);
	put_counter(out, line->count);
	gcov__for_each(callee, &line->callees) {
		put_word(out, HISTOGRAM_OF_CALLS);
		put_counter(out, callee->name->index);
		put_counter(out, callee->count);
	}
}

static void put_body(struct output *out, const struct gcov_node *function)
{
	const struct gcov_node *node;

	put_word(out, function->name->index);
	put_word(out, function->nr_lines);
	put_word(out, function->nr_callees);
	gcov__for_each(node, &function->lines)
		put_line(out, node);

	gcov__for_each(node, &function->callees) {
		put_word(out, node->place);
		put_body(out, node);
	}
}

static int write_tree(struct gcov_tree *tree, const char *path, int gcc_version)
{
	int version = gcov_version(gcc_version);
	struct output out = OUTPUT_INIT;
	const struct gcov_node *function;

	if (tree->is_short)
		out.err = -ENOMEM;

	put_word(&out, GCOV_MAGIC);
	put_word(&out, version);
	put_word(&out, gcc_version);
	if (version >= 3)
		put_summary(&out, tree);
	put_names(&out, tree, version);

	put_section(&out, GCOV_TAG_FUNCTIONS);
	put_word(&out, tree->root.nr_callees);
	gcov__for_each(function, &tree->root.callees) {
		put_counter(&out, function->count);
		/* When it first ran is not known. */
		if (version >= 3)
			put_counter(&out, 0);
		put_body(&out, function);
	}

	put_section(&out, GCOV_TAG_MODULES);
	put_word(&out, 0);

	/* GCC stops before this, but AutoFDO's tools do not. */
	put_section(&out, GCOV_TAG_WORKING_SET);
	for (int i = 0; i < GCOV_WORKING_SET_WORDS; i++)
		put_word(&out, 0);

	return output__write(&out, path);
}

int gcov_tree__write(struct gcov_tree *tree, const char *path, int gcc_version)
{
	struct gcov_tree folded = {};
	int err;

	gcov_tree__add(&folded, tree, gcc_version);
	err = write_tree(&folded, path, gcc_version);
	gcov_tree__exit(&folded);
	return err;
}

bool is_gcov_file(const char *path)
{
	int fd = is_regular_file(path) ? open(path, O_RDONLY) : -1;
	u32 words[2];
	bool ret;

	if (fd < 0)
		return false;

	/* The data of --coverage has the same magic, but letters for a version. */
	ret = read(fd, words, sizeof(words)) == sizeof(words) && words[0] == GCOV_MAGIC &&
	      words[1] >= 1 && words[1] <= (u32)gcov_version(GCOV_NEWEST_GCC);
	close(fd);
	return ret;
}
