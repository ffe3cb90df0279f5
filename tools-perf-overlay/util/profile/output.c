// SPDX-License-Identifier: GPL-2.0
/* For the formats that are a single file */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <sys/stat.h>
#include <internal/lib.h>
#include <linux/kernel.h>

#include "debug.h"
#include "profile/convert.h"
#include "profile/output.h"

static int report(const char *path, int err)
{
	if (err)
		pr_err("Cannot write %s: %s\n", path, strerror(-err));
	return err;
}

bool output__is_stdout(const char *path)
{
	struct stat a, b;

	return !stat(path, &a) && !fstat(STDOUT_FILENO, &b) && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

/*
 * The file that a draft can replace, through any links. A device, a FIFO, or a link
 * to nothing must stay what it is, and gets false.
 */
static bool find_target(const char *path, char *target)
{
	struct stat st;

	if (lstat(path, &st)) {
		scnprintf(target, PATH_MAX, "%s", path);
		return true;
	}

	return !stat(path, &st) && S_ISREG(st.st_mode) && !output__is_stdout(path) &&
	       realpath(path, target);
}

int output__check(const struct profile_opts *opts, bool (*is_same_kind)(const char *path),
		  const char *kind)
{
	const char *path = opts->output;
	char target[PATH_MAX];
	struct stat st;

	if (stat(path, &st)) {
		if (errno != ENOENT || !path[0])
			return report(path, -errno);
	} else if (S_ISDIR(st.st_mode)) {
		return report(path, -EISDIR);
	} else if (S_ISREG(st.st_mode) && st.st_size && !opts->force && !is_same_kind(path)) {
		pr_err("%s exists, and is no %s: -f overwrites it\n", path, kind);
		return -EEXIST;
	}

	if (find_target(path, target) && access(dirname(target), W_OK | X_OK))
		return report(path, -errno);

	return 0;
}

static int write_and_close(int fd, const struct strbuf *data)
{
	int err;

	if (fd < 0)
		return -errno;

	err = writen(fd, data->buf, data->len) < 0 ? -errno : 0;
	return close(fd) && !err ? -errno : err;
}

static int replace(const char *target, const struct strbuf *data)
{
	char draft[PATH_MAX + 16];
	struct stat st;
	int fd, err;

	scnprintf(draft, sizeof(draft), "%s.%d", target, getpid());
	fd = open(draft, O_WRONLY | O_CREAT | O_EXCL, stat(target, &st) ? 0666 : st.st_mode & 0666);
	if (fd < 0)
		return -errno;

	err = write_and_close(fd, data) ?: rename(draft, target) ? -errno : 0;
	if (err)
		unlink(draft);
	return err;
}

int output__write(struct output *out, const char *path)
{
	char target[PATH_MAX];
	int err;

	if (out->err)
		err = out->err;
	else if (find_target(path, target))
		err = replace(target, &out->data);
	else
		err = write_and_close(open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666), &out->data);

	strbuf_release(&out->data);
	return report(path, err);
}
