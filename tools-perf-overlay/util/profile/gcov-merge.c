// SPDX-License-Identifier: GPL-2.0
/*
 * perf data convert --to-gcov, from profiles for GCC: adds them up, and writes the sum
 * in any version. GCC checks next to nothing and crashes on a damaged profile, so
 * all is checked here. gcov-file.h describes the format.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>

#include "debug.h"
#include "profile/convert.h"
#include "profile/gcov-file.h"
#include "profile/gcov-tree.h"
#include "profile/output.h"

#define MAX_DEPTH	1024

static const char is_cut[] = "ends within the profile";
static const char is_damaged[] = "is damaged";
static const char is_foreign[] = "is damaged, or from AutoFDO without --gcov_version=1";

struct name {
	char		*text;
	const char	*file;
};

/* @tree is that of @trees for the file's GCC. After the first @problem, reading gives zeroes. */
struct reader {
	struct gcov_tree	*trees;
	struct gcov_tree	*tree;
	char			*next;
	size_t			left;
	const char		*problem;
	u32			version;
	struct name		*names;
	u32			nr_names;
};

static void expect(struct reader *in, bool condition, const char *problem)
{
	if (!condition && !in->problem)
		in->problem = problem;
}

static char *take(struct reader *in, u64 size)
{
	expect(in, size <= in->left, is_cut);
	if (in->problem)
		return NULL;

	in->next += size;
	in->left -= size;
	return in->next - size;
}

static u32 take_word(struct reader *in)
{
	const char *bytes = take(in, sizeof(u32));
	u32 word = 0;

	if (bytes)
		memcpy(&word, bytes, sizeof(word));
	return word;
}

static u64 take_counter(struct reader *in)
{
	u64 low = take_word(in);

	return low | (u64)take_word(in) << 32;
}

static u64 take_count(struct reader *in)
{
	u64 count = take_counter(in);

	expect(in, count <= INT64_MAX, is_damaged);
	return count;
}

/* AutoFDO 0.19 pads its strings whichever version it is told to write. */
static char *take_string(struct reader *in)
{
	u64 size = (u64)take_word(in) * (in->version == 1 ? sizeof(u32) : 1);
	char *text;

	expect(in, in->version == 1 || size <= in->left, is_foreign);
	text = take(in, size);
	if (text && in->version == 1)
		expect(in, strnlen(text, size) < size, is_damaged);
	else if (text)
		expect(in, strnlen(text, size) + 1 == size, is_foreign);
	return text;
}

static void take_section(struct reader *in, u32 tag)
{
	expect(in, take_word(in) == tag, is_damaged);
	take_word(in);
}

static void skip_summary(struct reader *in)
{
	expect(in, take_word(in) == GCOV_TAG_SUMMARY, is_foreign);
	take(in, 5 * sizeof(u64));
	for (u64 nr = take_counter(in); nr && !in->problem; nr--)
		take(in, sizeof(u32) + 2 * sizeof(u64));
}

/* Reads how many entries a table has, and makes room for them. */
static void *new_table(struct reader *in, u32 *nr, size_t size)
{
	void *table;

	*nr = take_word(in);
	expect(in, *nr <= in->left / sizeof(u32), is_cut);
	table = in->problem ? NULL : calloc(*nr ?: 1, size);
	expect(in, table, "has more names than fit in memory");
	return table;
}

static void read_names(struct reader *in)
{
	const char **files = NULL;
	u32 nr_files = 0;

	take_section(in, GCOV_TAG_NAMES);
	if (in->version >= 3)
		files = new_table(in, &nr_files, sizeof(*files));
	for (u32 i = 0; !in->problem && i < nr_files; i++)
		files[i] = take_string(in);

	in->names = new_table(in, &in->nr_names, sizeof(*in->names));
	for (u32 i = 0; !in->problem && i < in->nr_names; i++) {
		char *ending;
		u32 file;

		in->names[i].text = take_string(in);
		ending = in->problem ? NULL : strstr(in->names[i].text, GCOV_NAMESAKE);
		if (ending)
			*ending = '\0';

		file = in->version >= 3 ? take_word(in) : GCOV_NO_FILE;
		expect(in, file < nr_files || file == GCOV_NO_FILE, is_damaged);
		in->names[i].file = file < nr_files ? files[file] : NULL;
	}

	free(files);
}

static struct gcov_node *find_callee(struct reader *in, struct gcov_node *parent, u32 place,
				     u64 name)
{
	expect(in, name < in->nr_names, is_damaged);
	if (in->problem)
		return NULL;

	return gcov_tree__child(in->tree, parent, place, in->names[name].text,
				in->names[name].file);
}

static void read_line(struct reader *in, struct gcov_node *function)
{
	struct gcov_node *line = gcov_tree__child(in->tree, function, take_word(in), NULL, NULL);
	u32 nr_callees = take_word(in);

	gcov_node__add(line, take_count(in));
	for (; nr_callees && !in->problem; nr_callees--) {
		struct gcov_node *callee;

		/* The kind of histogram, of which there is only one */
		take_word(in);
		callee = find_callee(in, line, 0, take_counter(in));
		gcov_node__add(callee, take_count(in));
	}
}

static struct gcov_node *read_body(struct reader *in, struct gcov_node *parent, u32 place,
				   int depth)
{
	struct gcov_node *function = find_callee(in, parent, place, take_word(in));
	u32 nr_lines = take_word(in);
	u32 nr_callees = take_word(in);

	expect(in, depth < MAX_DEPTH, is_damaged);
	for (; nr_lines && !in->problem; nr_lines--)
		read_line(in, function);
	for (; nr_callees && !in->problem; nr_callees--)
		read_body(in, function, take_word(in), depth + 1);

	return function;
}

/* Returns the version of GCC that it is for. */
static int read_profile(struct reader *in)
{
	u32 gcc_version, nr;

	expect(in, in->left >= sizeof(u32) && take_word(in) == GCOV_MAGIC,
	       "is no profile for GCC, and cannot be added to one");
	in->version = take_word(in);
	expect(in, in->version >= 1 && in->version <= 3, is_foreign);

	/* AutoFDO does not say. GCC 11 could have read its version 1 without us. */
	gcc_version = take_word(in);
	if (gcc_version < GCOV_OLDEST_GCC || gcc_version > GCOV_NEWEST_GCC)
		gcc_version = in->version >= 3 ? 16 : 12;
	in->tree = &in->trees[gcc_version];

	if (in->version >= 3)
		skip_summary(in);
	read_names(in);

	take_section(in, GCOV_TAG_FUNCTIONS);
	nr = take_word(in);
	expect(in, nr, "has no functions: create_gcov needs a build with -gdwarf-4");
	for (; nr && !in->problem; nr--) {
		u64 nr_calls = take_count(in);

		if (in->version >= 3)
			take_counter(in);
		gcov_node__add(read_body(in, &in->tree->root, 0, 0), nr_calls);
	}

	take_section(in, GCOV_TAG_MODULES);
	expect(in, !take_word(in), is_damaged);

	if (in->left) {
		take_section(in, GCOV_TAG_WORKING_SET);
		take(in, GCOV_WORKING_SET_WORDS * sizeof(u32));
	}

	expect(in, !in->left, "goes on after the profile: give each to -i as a file of its own");
	return gcc_version;
}

/* Returns the version of GCC that it is for, or an error. */
static int add_file(struct gcov_tree *trees, const char *path)
{
	struct strbuf data = STRBUF_INIT;
	struct reader in = { .trees = trees };
	int fd = open(path, O_RDONLY);
	int ret;

	if (fd < 0 || strbuf_read(&data, fd, 0) < 0) {
		ret = -errno;
		pr_err("Cannot read %s: %s\n", path, strerror(-ret));
		goto out;
	}

	in.next = data.buf;
	in.left = data.len;
	ret = read_profile(&in);
	if (in.problem) {
		pr_err("%s %s\n", path, in.problem);
		ret = -EINVAL;
	}
out:
	if (fd >= 0)
		close(fd);
	free(in.names);
	strbuf_release(&data);
	return ret;
}

int merge_gcov_files(const struct profile_opts *opts)
{
	struct gcov_tree trees[GCOV_NEWEST_GCC + 1] = {}, tree = {};
	int err = profile_gcov_writer.check(opts);
	int oldest = GCOV_NEWEST_GCC, newest = 0, gcc_version;

	for (int i = 0; !err && i < opts->nr_inputs; i++) {
		int ret = add_file(trees, opts->inputs[i]);

		err = min(ret, 0);
		oldest = min(oldest, ret);
		newest = max(newest, ret);
	}

	gcc_version = opts->gcc_version ?: newest;
	for (int i = GCOV_OLDEST_GCC; i <= GCOV_NEWEST_GCC; i++) {
		/* A function would be there twice, if only some profiles knew its file. */
		if (!err)
			gcov_tree__add(&tree, &trees[i], min(gcc_version, max(oldest, 15)));
		gcov_tree__exit(&trees[i]);
	}

	err = err ?: gcov_tree__write(&tree, opts->output, gcc_version);
	if (!err && !output__is_stdout(opts->output))
		printf("For GCC %d: %u functions\n", gcc_version, tree.root.nr_callees);

	gcov_tree__exit(&tree);
	return err;
}
