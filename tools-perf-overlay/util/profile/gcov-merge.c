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

/* After the first @problem, reading gives zeroes. */
struct reader {
	struct gcov_tree	*tree;
	const char		*next;
	size_t			left;
	const char		*problem;
	u32			version;
	const char		**names;
	u32			nr_names;
};

static void expect(struct reader *in, bool condition, const char *problem)
{
	if (!condition && !in->problem)
		in->problem = problem;
}

static const char *take(struct reader *in, u64 size)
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
static const char *take_string(struct reader *in)
{
	u64 size = (u64)take_word(in) * (in->version == 1 ? sizeof(u32) : 1);
	const char *text;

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

static void read_names(struct reader *in)
{
	u32 nr;

	take_section(in, GCOV_TAG_NAMES);
	for (nr = in->version >= 3 ? take_word(in) : 0; nr && !in->problem; nr--)
		take_string(in);

	nr = take_word(in);
	expect(in, nr <= in->left / sizeof(u32), is_cut);
	in->names = in->problem ? NULL : calloc(nr ?: 1, sizeof(*in->names));
	expect(in, in->names, "has more names than fit in memory");

	while (!in->problem && in->nr_names < nr) {
		in->names[in->nr_names++] = take_string(in);
		if (in->version >= 3)
			take_word(in);
	}
}

static struct gcov_node *find_callee(struct reader *in, struct gcov_node *parent, u32 place,
				     u64 name)
{
	expect(in, name < in->nr_names, is_damaged);
	return in->problem ? NULL : gcov_tree__child(in->tree, parent, place, in->names[name]);
}

static void read_line(struct reader *in, struct gcov_node *function)
{
	struct gcov_node *line = gcov_tree__child(in->tree, function, take_word(in), NULL);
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
	gcc_version = take_word(in);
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

	if (gcc_version >= GCOV_OLDEST_GCC && gcc_version <= GCOV_NEWEST_GCC)
		return gcc_version;

	/* AutoFDO does not say. GCC 11 could have read its version 1 without us. */
	return in->version >= 3 ? 16 : 12;
}

/* Returns the version of GCC that it is for, or an error. */
static int add_file(struct gcov_tree *tree, const char *path)
{
	struct strbuf data = STRBUF_INIT;
	struct reader in = { .tree = tree };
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
	struct gcov_tree tree = {};
	int err = profile_gcov_writer.check(opts);
	int newest = 0, gcc_version;

	for (int i = 0; !err && i < opts->nr_inputs; i++) {
		int ret = add_file(&tree, opts->inputs[i]);

		err = min(ret, 0);
		newest = max(newest, ret);
	}

	gcc_version = opts->gcc_version ?: newest;
	err = err ?: gcov_tree__write(&tree, opts->output, gcc_version);
	if (!err && !output__is_stdout(opts->output))
		printf("For GCC %d: %u functions\n", gcc_version, tree.root.nr_callees);

	gcov_tree__exit(&tree);
	return err;
}
