// SPDX-License-Identifier: GPL-2.0
/* --to-profile: puts the files of all profiles into a directory, or none of them. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <linux/kernel.h>

#include "debug.h"
#include "path.h"
#include "profile/convert.h"
#include "profile/formats.h"
#include "profile/set.h"
#include "profile/table.h"
#include "util.h"

#define DRAFTS	".perf-XXXXXX"

struct output {
	const struct profile		*profile;
	const struct profile_format	*format;
	char				draft[PATH_MAX];
	char				path[PATH_MAX];
};

static int cannot_write(const char *path, int err)
{
	char text[ESCAPED_PATH_SIZE];

	pr_err("Cannot write %s: %s\n", escape_path(text, path), strerror(err));
	return -err;
}

static bool is_elf(const char *path)
{
	int fd = is_regular_file(path) ? open(path, O_RDONLY) : -1;
	char magic[SELFMAG];
	bool ret;

	if (fd < 0)
		return false;

	ret = read(fd, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
	close(fd);
	return ret;
}

static int write_draft(const struct output *output)
{
	char text[ESCAPED_PATH_SIZE];
	struct stat st;
	bool failed;
	FILE *out;
	int err;

	if (!lstat(output->path, &st) && S_ISDIR(st.st_mode))
		return cannot_write(output->path, EISDIR);

	/* NAME.bolt is also what most people call the output of llvm-bolt. */
	if (is_elf(output->path)) {
		pr_err("%s is a program: give the profiles another directory\n",
		       escape_path(text, output->path));
		return -EEXIST;
	}

	out = fopen(output->draft, "w");
	if (!out)
		return cannot_write(output->path, errno);

	err = output->format->write(out, output->profile);
	failed = ferror(out);
	return fclose(out) || failed ? cannot_write(output->path, errno) : err;
}

static int publish_draft(const struct output *output)
{
	return rename(output->draft, output->path) ? cannot_write(output->path, errno) : 0;
}

static int on_outputs(const struct profile_set *set, const char *drafts, const char *dir,
		      int (*fn)(const struct output *output))
{
	struct output output;
	int err = 0;

	profile_set__for_each(set, output.profile) {
		for (output.format = profile_formats;
		     !err && output.profile->file && output.format->ending; output.format++) {
			char name[NAME_MAX + 1];

			scnprintf(name, sizeof(name), "%s.%s", output.profile->name,
				  output.format->ending);
			path__join(output.draft, PATH_MAX, drafts, name);
			path__join(output.path, PATH_MAX, dir, name);
			err = fn(&output);
		}
	}

	return err;
}

/* A script would take it for the profile of a binary that has none, or one by another name. */
static void set_aside(const char *drafts, const char *dir, const char *name, const char *ending)
{
	char path[PATH_MAX], old[PATH_MAX], text[ESCAPED_PATH_SIZE];

	scnprintf(path, sizeof(path), "%s/%s.%s", drafts, name, ending);
	if (is_regular_file(path))
		return;

	scnprintf(path, sizeof(path), "%s/%s.%s", dir, name, ending);
	scnprintf(old, sizeof(old), "%s.old", path);
	if (is_regular_file(path) && !is_elf(path) && !rename(path, old))
		pr_warning("A file of an earlier conversion is now %s\n", escape_path(text, old));
}

static void set_old_files_aside(const struct profile_set *set, const char *drafts, const char *dir)
{
	const struct profile_format *format;
	const struct profile *profile;

	profile_set__for_each(set, profile) {
		for (format = profile_formats; format->ending; format++)
			set_aside(drafts, dir, profile->plain_name, format->ending);

		set_aside(drafts, dir, profile->name, "llvm");
	}
}

static int make_drafts(char *drafts, const char *dir)
{
	if (strlen(dir) + sizeof(DRAFTS) + NAME_MAX + 2 > PATH_MAX)
		return cannot_write(dir, ENAMETOOLONG);

	path__join(drafts, PATH_MAX, dir, DRAFTS);
	return mkdtemp(drafts) ? 0 : cannot_write(dir, errno);
}

static int write_files(const struct profile_set *set, const char *dir)
{
	char drafts[PATH_MAX];
	int err = make_drafts(drafts, dir);

	if (err)
		return err;

	err = on_outputs(set, drafts, dir, write_draft);
	if (!err) {
		set_old_files_aside(set, drafts, dir);
		err = on_outputs(set, drafts, dir, publish_draft);
	}

	rm_rf(drafts);
	return err;
}

static int profile_set__write(const struct profile_set *set, const char *dir)
{
	int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC), err;
	sigset_t all, old;

	if (fd < 0)
		return cannot_write(dir, errno);

	/* Another conversion may be writing there. Not every file system can lock a directory. */
	flock(fd, LOCK_EX);

	/* This is short, and a signal would leave drafts behind, or a mix of old and new files. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	err = write_files(set, dir);
	sigprocmask(SIG_SETMASK, &old, NULL);

	close(fd);
	return err;
}

static int check_folder(const struct profile_opts *opts)
{
	char drafts[PATH_MAX];
	int err;

	if (mkdir(opts->output, 0777) && errno != EEXIST) {
		pr_err("Cannot make the directory %s: %s\n", opts->output, strerror(errno));
		return -EINVAL;
	}

	err = make_drafts(drafts, opts->output);
	if (!err)
		rmdir(drafts);
	return err;
}

static int write_folder(const struct profile_set *set, const struct profile_opts *opts)
{
	int err = profile_set__write(set, opts->output);

	if (!err && !profile_set__print(set, opts)) {
		pr_err("No binary has a profile\n");
		err = -ENODATA;
	}
	return err;
}

const struct profile_writer profile_folder_writer = {
	.check	= check_folder,
	.write	= write_folder,
};
