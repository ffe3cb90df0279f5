// SPDX-License-Identifier: GPL-2.0
/*
 * Tells the user how good each profile is, and what to do next.
 */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <linux/ctype.h>
#include <linux/kernel.h>

#include "code/file.h"
#include "debug.h"
#include "profile/set.h"

/* A profile is good if chance is expected to misplace no more than this share of it. */
#define MAX_ERROR	0.03
/* Fewer samples say too little of the branches that they missed. */
#define MIN_SAMPLES	1000

#define GIVE_THE_BINARY	"Give the one that ran with --symfs, or with perf buildid-cache --add"

static const struct {
	const char *cause;
	const char *remedy;
} problems[] = {
	[PROFILE_NO_FILE]	 = { "the code is from no file", NULL },
	[PROFILE_ANONYMOUS]	 = { "the code is from no file",
				     "If this is moved text, record from the program's start" },
	[PROFILE_UNMAPPED]	 = { "no mapping was recorded", NULL },
	[PROFILE_MODULE]	 = { "kernel code outside vmlinux", NULL },
	[PROFILE_MISSING]	 = { "file not found", GIVE_THE_BINARY },
	[PROFILE_NO_VMLINUX]	 = { "the vmlinux that ran was not found",
				     "Give the kernel's with -k" },
	[PROFILE_OTHER_BUILD_ID] = { "replaced: the file has another build-id", GIVE_THE_BINARY },
	[PROFILE_OTHER_CODE]	 = { "replaced: the file lacks the code that ran",
				     GIVE_THE_BINARY },
	[PROFILE_NO_CODE]	 = { "the file has no code",
				     "Give it with --symfs, or with perf buildid-cache --update" },
};

static const char *shell_word(char *buf, const char *text)
{
	const char *p = text;

	while (*p && isascii(*p) && (isalnum(*p) || strchr("%+,-./:=@_", *p)))
		p++;
	if (!*p)
		return text;

	memcpy(buf, "$'", 2);
	memcpy(buf + 2 + strlen(escape_path(buf + 2, text)), "'", 2);
	return buf;
}

unsigned int profile_set__warn(const struct profile_set *set)
{
	const struct profile *profile;
	unsigned int nr_faults = 0;
	char path[ESCAPED_PATH_SIZE], replaced[ESCAPED_PATH_SIZE];

	profile_set__for_each(set, profile) {
		escape_path(path, profile->path);
		if (profile->is_unverified)
			pr_warning("Cannot tell whether %s is the file that ran: %s\n", path,
				   "no build-id was recorded");

		if (profile->problem >= PROFILE_FIRST_FAULT)
			pr_warning("No profile for %s: %s\n", path,
				   problems[profile->problem].cause);
		else if (profile->replaced)
			pr_warning("%s was replaced: the profile is for the copy at %s\n",
				   escape_path(replaced, profile->replaced), path);
		else if (profile->nr_differed)
			pr_warning("%" PRIu64 " of %" PRIu64
				   " sampled branches are not in %s: %s\n",
				   profile->nr_differed, profile->nr_samples, path,
				   profile->is_kernel ? "record with --kcore for patched code" :
				   "it was replaced, or changed as it ran");
		else
			continue;
		nr_faults++;
	}

	return nr_faults;
}

/*
 * How many times as many samples a good profile needs. A count of n is off by
 * sqrt(2 * n / pi) on average, and each misplaced sample makes two such errors.
 */
static double shortfall(const struct profile *profile)
{
	double error = 0, total = 0;
	const struct tally_entry *e;

	branch_tally__for_each(&profile->counts, e) {
		if (e->key.tag == PROFILE_RANGE) {
			error += sqrt(e->count / (2 * M_PI));
			total += e->count;
		}
	}

	error = total ? error / total / MAX_ERROR : 0;
	return ceil(fmax(error * error, (double)MIN_SAMPLES / profile->nr_samples));
}

static void print_commands(const struct profile *profile, const char *dir)
{
	char binary_buf[ESCAPED_PATH_SIZE], stem_buf[ESCAPED_PATH_SIZE], path[PATH_MAX];
	const char *binary = shell_word(binary_buf, profile->path), *stem;

	scnprintf(path, sizeof(path), "%s/%s", dir, profile->name);
	stem = shell_word(stem_buf, path);

	printf("    perf2bolt %s --pa -p %s.bolt -o %s.fdata\n", binary, stem, stem);
	printf("    llvm-profgen %s--binary=%s --unsymbolized-profile=%s.llvm --output=%s.prof\n",
	       profile->is_kernel ? "--kernel " : "", binary, stem, stem);
	printf("    create_gcov --binary=%s --profiler=text --profile=%s.afdo", binary, stem);
	printf(" --gcov=%s.autofdo --gcov_version=1\n", stem);
	printf("    perf data convert -i %s.autofdo --to-gcov %s.gcov\n", stem, stem);
}

static void print_row(const char *samples, const char *ranges, const char *enough, const char *path)
{
	char buf[ESCAPED_PATH_SIZE];

	printf("%12s %8s  %-17s %s\n", samples, ranges, enough, escape_path(buf, path));
}

static void print_profile(const struct profile *profile, const char *dir)
{
	char samples[32], ranges[32], enough[32] = "yes";
	double times;

	scnprintf(samples, sizeof(samples), "%" PRIu64, profile->nr_samples);
	if (profile->problem) {
		const char *remedy = problems[profile->problem].remedy;

		print_row(samples, "-", "no profile", profile->path);
		printf("    %s%s%s\n", problems[profile->problem].cause,
		       remedy ? ". " : "", remedy ?: "");
		return;
	}

	times = shortfall(profile);
	if (2 * profile->nr_ranges < profile->nr_samples)
		scnprintf(enough, sizeof(enough), "no, few ranges");
	else if (times > 1)
		scnprintf(enough, sizeof(enough), "no, needs %.0fx", times);

	scnprintf(ranges, sizeof(ranges), "%.1f%%",
		  100.0 * min(profile->nr_ranges, profile->nr_samples) / profile->nr_samples);
	print_row(samples, ranges, enough, profile->replaced ?: profile->path);
	print_commands(profile, dir);
}

int profile_set__print(const struct profile_set *set, const char *dir)
{
	const struct profile *profile;
	int nr_written = 0;

	print_row("Samples", "Ranges", "Enough", "Binary");
	profile_set__for_each(set, profile) {
		print_profile(profile, dir);
		nr_written += !profile->problem;
	}

	return nr_written;
}
