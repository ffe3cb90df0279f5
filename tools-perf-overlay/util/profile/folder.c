// SPDX-License-Identifier: GPL-2.0
/*
 * Profiles as the text that BOLT, llvm-profgen and AutoFDO read. perf-data(1)
 * describes the formats.
 */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <sys/stat.h>
#include <linux/kernel.h>
#include <linux/sizes.h>

#include "code/file.h"
#include "debug.h"
#include "path.h"
#include "profile/set.h"
#include "util.h"

#define DRAFTS	".perf-XXXXXX"

static void write_bolt(FILE *out, const struct profile *profile)
{
	const struct tally_entry *e;

	branch_tally__for_each(&profile->counts, e) {
		if (e->key.tag == PROFILE_BRANCH)
			fprintf(out, "B %" PRIx64 " %" PRIx64 " %" PRIu64 " %" PRIu64 "\n",
				e->key.from, e->key.to, e->count, e->misses);
		else if (e->key.tag == PROFILE_PATH)
			fprintf(out, "F %" PRIx64 " %" PRIx64 " %" PRIu64 "\n",
				e->key.from, e->key.to, e->count);
	}
}

/* How the other two formats list the counts of one tag */
struct count_list {
	enum profile_tag	tag;
	const char		*separator;
	bool			from_outside;
};

static bool is_listed(const struct count_list *list, const struct tally_key *key)
{
	return key->tag == list->tag && (key->from || list->from_outside) &&
	       (key->to || !list->separator);
}

static void write_list(FILE *out, const struct profile *profile, u64 base, struct count_list list)
{
	const struct tally_entry *e;
	unsigned int nr = 0;

	branch_tally__for_each(&profile->counts, e)
		nr += is_listed(&list, &e->key);

	fprintf(out, "%u\n", nr);
	branch_tally__for_each(&profile->counts, e) {
		if (!is_listed(&list, &e->key))
			continue;

		if (list.separator)
			fprintf(out, "%" PRIx64 "%s%" PRIx64 ":%" PRIu64 "\n", e->key.from - base,
				list.separator, e->key.to - base, e->count);
		else
			fprintf(out, "%" PRIx64 ":%" PRIu64 "\n", e->key.from - base, e->count);
	}
}

static void write_llvm(FILE *out, const struct profile *profile)
{
	u64 base = round_down(profile->text_base, SZ_4K);

	write_list(out, profile, base, (struct count_list) { PROFILE_RANGE, "-", false });
	/* A call from another binary counts as an entry into the function. */
	write_list(out, profile, base, (struct count_list) { PROFILE_BRANCH, "->", true });
}

static void write_afdo(FILE *out, const struct profile *profile)
{
	u64 base = profile->base;

	write_list(out, profile, base, (struct count_list) { PROFILE_RANGE, "-", false });
	write_list(out, profile, base, (struct count_list) { PROFILE_SAMPLE, NULL, false });
	write_list(out, profile, base, (struct count_list) { PROFILE_BRANCH, "->", false });
}

static const struct {
	const char *ending;
	void (*write)(FILE *out, const struct profile *profile);
} formats[] = {
	{ "bolt", write_bolt },
	{ "llvm", write_llvm },
	{ "afdo", write_afdo },
};

struct output {
	const struct profile	*profile;
	size_t			format;
	char			draft[PATH_MAX];
	char			path[PATH_MAX];
};

static int cannot_write(const char *path, int err)
{
	pr_err("Cannot write %s: %s\n", path, strerror(err));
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
	struct stat st;
	bool failed;
	FILE *out;

	if (!lstat(output->path, &st) && S_ISDIR(st.st_mode))
		return cannot_write(output->path, EISDIR);

	/* NAME.bolt is also what most people call the output of llvm-bolt. */
	if (is_elf(output->path)) {
		pr_err("%s is a program: give the profiles another directory\n", output->path);
		return -EEXIST;
	}

	out = fopen(output->draft, "w");
	if (!out)
		return cannot_write(output->path, errno);

	formats[output->format].write(out, output->profile);
	failed = ferror(out);
	return fclose(out) || failed ? cannot_write(output->path, errno) : 0;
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
		if (output.profile->problem)
			continue;

		for (size_t i = 0; !err && i < ARRAY_SIZE(formats); i++) {
			char name[NAME_MAX + 1];

			output.format = i;
			scnprintf(name, sizeof(name), "%s.%s", output.profile->name,
				  formats[i].ending);
			path__join(output.draft, PATH_MAX, drafts, name);
			path__join(output.path, PATH_MAX, dir, name);
			err = fn(&output);
		}
	}

	return err;
}

static bool is_written(const struct profile_set *set, const char *name)
{
	const struct profile *profile;

	profile_set__for_each(set, profile) {
		if (!profile->problem && !strcmp(profile->name, name))
			return true;
	}

	return false;
}

/* A script would take them for the profile of a binary that has none, or one by another name. */
static void warn_of_old_files(const struct profile_set *set, const char *dir)
{
	char path[PATH_MAX], text[ESCAPED_PATH_SIZE];
	const struct profile *profile;

	profile_set__for_each(set, profile) {
		if (!strcmp(profile->name, profile->plain_name))
			continue;

		for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
			scnprintf(path, sizeof(path), "%s/%s.%s", dir, profile->plain_name,
				  formats[i].ending);
			if (is_regular_file(path) && !is_written(set, profile->plain_name))
				pr_warning("%s is old: it is not from this conversion\n",
					   escape_path(text, path));
		}
	}
}

int profile_set__write(const struct profile_set *set, const char *dir)
{
	char drafts[PATH_MAX];
	sigset_t all, old;
	int err;

	if (strlen(dir) + sizeof(DRAFTS) + NAME_MAX + 2 > PATH_MAX)
		return cannot_write(dir, ENAMETOOLONG);

	/* This is short, and a signal would leave drafts behind, or a mix of old and new files. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);

	path__join(drafts, sizeof(drafts), dir, DRAFTS);
	if (mkdtemp(drafts)) {
		err = on_outputs(set, drafts, dir, write_draft) ?:
		      on_outputs(set, drafts, dir, publish_draft);
		rm_rf(drafts);
	} else {
		err = cannot_write(dir, errno);
	}

	sigprocmask(SIG_SETMASK, &old, NULL);
	if (!err)
		warn_of_old_files(set, dir);
	return err;
}
