// SPDX-License-Identifier: GPL-2.0
/* Keeps a command from writing over the recording that it reads */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "data-overlap.h"
#include "debug.h"

/* A terminal, a socket or /dev/null can well be read and written at once. */
static bool same_file(const char *a, const char *b)
{
	struct stat st_a, st_b;

	return !stat(a, &st_a) && (S_ISREG(st_a.st_mode) || S_ISDIR(st_a.st_mode)) &&
	       !stat(b, &st_b) && st_a.st_dev == st_b.st_dev && st_a.st_ino == st_b.st_ino;
}

static const char *last_part(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* Is @path the recording, or one of its files, or would it become one? */
static bool is_part_of(const char *path, const char *recording)
{
	char buf[PATH_MAX], *dir;
	const char *name;

	if (same_file(path, recording))
		return true;

	if (!realpath(path, buf))
		strlcpy(buf, path, sizeof(buf));

	name = last_part(buf);
	if (!strcmp(name, "data") || strstarts(name, "data."))
		return same_file(dirname(buf), recording);

	dir = dirname(buf);
	return strstarts(last_part(dir), "kcore_dir") && same_file(dirname(dir), recording);
}

static bool backup_removes(const char *input, const char *output)
{
	char backup[PATH_MAX];
	struct stat st;

	scnprintf(backup, sizeof(backup), "%s.old", output);
	return !stat(output, &st) && st.st_size && is_part_of(input, backup);
}

/**
 * perf_data__check_overlap - Fail, with a message, if @output would harm @input.
 * @input: a file or a directory, "-", or NULL for the default
 * @output: a file or a directory, or "-"
 * @makes_backup: an existing @output is first moved to OUTPUT.old
 */
int perf_data__check_overlap(const char *input, const char *output, bool makes_backup)
{
	struct stat st;

	if (!input)
		input = !fstat(STDIN_FILENO, &st) && S_ISFIFO(st.st_mode) ? "-" : "perf.data";

	if (!strcmp(input, "-")) {
		input = "/dev/stdin";
	} else if (stat(input, &st)) {
		/* The names may have been swapped, and @output be the recording. */
		pr_err("failed to open %s: %m%s\n", input,
		       strcmp(input, "perf.data") ? "" : "  (try 'perf record' first)");
		return -ENOENT;
	}

	if (!strcmp(output, "-"))
		output = "/dev/stdout";

	if (is_part_of(output, input) || is_part_of(input, output))
		pr_err("Writing to %s would destroy the input %s.\n", output, input);
	else if (makes_backup && backup_removes(input, output))
		pr_err("Moving %s to %s.old would destroy the input %s.\n", output, output, input);
	else
		return 0;

	return -EINVAL;
}
