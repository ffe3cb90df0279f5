// SPDX-License-Identifier: GPL-2.0
/*
 * perf data convert --to-gcov: from version 1 of AutoFDO's profile, which is the
 * last that distributions' create_gcov writes, to version 2, which GCC 12 needs.
 *
 * Both are 32-bit words in the host's byte order: a header, the names, the
 * functions, and sections that GCC skips. They differ in the names. Version 1
 * counts a name's words, and pads it; version 2 counts its bytes, and does not.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <sys/stat.h>
#include <internal/lib.h>
#include <linux/kernel.h>

#include "profile/gcov.h"
#include "debug.h"
#include "path.h"
#include "strbuf.h"

#define GCOV_MAGIC		0x67636461
#define GCOV_TAG_NAMES		0xaa000000
#define GCOV_TAG_FUNCTIONS	0xac000000
#define GCOV_TAG_MODULES	0xae000000

/* Sizes in words */
#define COUNTER_SIZE		2
#define TARGET_SIZE		(1 + 2 * COUNTER_SIZE)

/* Reading past the end gives zeroes, and sets @is_cut. */
struct words {
	const u32	*next;
	size_t		left;
	bool		is_cut;
};

static const u32 *take(struct words *in, u64 nr)
{
	const u32 *words = in->next;

	if (nr > in->left) {
		in->is_cut = true;
		in->left = 0;
		return NULL;
	}

	in->next += nr;
	in->left -= nr;
	return words;
}

static u32 take_word(struct words *in)
{
	const u32 *word = take(in, 1);

	return word ? *word : 0;
}

static int put_word(struct strbuf *out, u32 word)
{
	return strbuf_add(out, &word, sizeof(word));
}

static int convert_names(struct words *in, struct strbuf *out)
{
	u32 length = take_word(in), nr = take_word(in);
	/* No reader looks at the section's length. */
	int err = put_word(out, GCOV_TAG_NAMES) ?: put_word(out, length) ?: put_word(out, nr);

	for (; !err && nr && !in->is_cut; nr--) {
		u64 size = take_word(in);
		const char *name = (const char *)take(in, size);

		if (!name)
			break;

		size = strnlen(name, size * sizeof(u32));
		err = put_word(out, size + 1) ?: strbuf_add(out, name, size) ?:
		      strbuf_addch(out, 0);
	}

	return err;
}

/* A function, and those inlined into it, which follow it depth first */
static void skip_function(struct words *in)
{
	take(in, COUNTER_SIZE);

	for (u64 nr_bodies = 1; !in->is_cut;) {
		u32 nr_lines;

		take(in, 1);
		nr_lines = take_word(in);
		nr_bodies += take_word(in);

		for (; nr_lines && !in->is_cut; nr_lines--) {
			take(in, 1);
			take(in, COUNTER_SIZE + (u64)take_word(in) * TARGET_SIZE);
		}

		if (!--nr_bodies)
			break;

		/* The line of the call */
		take(in, 1);
	}
}

/* GCC checks next to nothing, and crashes on a profile that is cut. */
static const char *check_functions(struct words in)
{
	u32 tag = take_word(&in), nr;
	bool is_empty;

	take(&in, 1);
	nr = take_word(&in);
	for (is_empty = !nr; nr && !in.is_cut; nr--)
		skip_function(&in);

	if ((tag != GCOV_TAG_FUNCTIONS || take_word(&in) != GCOV_TAG_MODULES) && !in.is_cut)
		return "is damaged";

	take(&in, 2);
	if (in.is_cut)
		return "ends within the profile";
	return is_empty ? "has no functions: create_gcov needs a build with -gdwarf-4" : NULL;
}

static int upgrade(const char *path, const struct strbuf *old, struct strbuf *out)
{
	struct words in = { (const u32 *)old->buf, old->len / sizeof(u32), false };
	u32 magic = take_word(&in), version = take_word(&in), stamp = take_word(&in);
	const char *problem;
	int err;

	if (magic != GCOV_MAGIC || take_word(&in) != GCOV_TAG_NAMES) {
		problem = "is no profile from create_gcov";
	} else if (version != 1) {
		problem = "is not from create_gcov --gcov_version=1";
	} else {
		err = put_word(out, magic) ?: put_word(out, 2) ?: put_word(out, stamp) ?:
		      convert_names(&in, out);
		problem = check_functions(in);
		if (err || !problem)
			return err ?: strbuf_add(out, in.next, in.left * sizeof(u32));
	}

	pr_err("%s %s\n", path, problem);
	return -EINVAL;
}

static int read_file(const char *path, struct strbuf *buf)
{
	int fd = open(path, O_RDONLY);
	int err = fd < 0 || strbuf_read(buf, fd, 0) < 0 ? -errno : 0;

	if (err)
		pr_err("Cannot read %s: %s\n", path, strerror(-err));
	if (fd >= 0)
		close(fd);
	return err;
}

static bool holds_other_data(const char *path)
{
	int fd = is_regular_file(path) ? open(path, O_RDONLY) : -1;
	u32 magic = 0;
	bool ret;

	if (fd < 0)
		return false;

	ret = read(fd, &magic, sizeof(magic)) > 0 && magic != GCOV_MAGIC;
	close(fd);
	return ret;
}

static int write_file(const char *path, const struct strbuf *buf)
{
	char draft[PATH_MAX];
	struct stat st;
	/* A device, a FIFO or a link must stay what it is. */
	bool in_place = !lstat(path, &st) && !S_ISREG(st.st_mode);
	int fd, err = 0;

	scnprintf(draft, sizeof(draft), "%s.%d", path, getpid());
	fd = open(in_place ? path : draft, O_WRONLY | O_CREAT | (in_place ? O_TRUNC : O_EXCL),
		  0666);
	if (fd < 0) {
		err = -errno;
	} else {
		if (writen(fd, buf->buf, buf->len) < 0)
			err = -errno;
		if (close(fd) || (!err && !in_place && rename(draft, path)))
			err = -errno;
		if (err && !in_place)
			unlink(draft);
	}

	if (err)
		pr_err("Cannot write %s: %s\n", path, strerror(-err));
	return err;
}

int convert_gcov(const char *input, const char *output, bool force)
{
	struct strbuf old = STRBUF_INIT, new = STRBUF_INIT;
	int err;

	if (!input) {
		pr_err("--to-gcov needs the output of create_gcov, with -i\n");
		return -EINVAL;
	}

	if (!force && holds_other_data(output)) {
		pr_err("%s exists, and is no profile for GCC: -f overwrites it\n", output);
		return -EEXIST;
	}

	err = read_file(input, &old) ?: upgrade(input, &old, &new) ?: write_file(output, &new);
	strbuf_release(&old);
	strbuf_release(&new);
	return err;
}
