// SPDX-License-Identifier: GPL-2.0
/* Tells the user how good each profile is, and what it lacks. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <linux/kernel.h>

#include "debug.h"
#include "profile/set.h"
#include "profile/table.h"

/* A profile is good if chance is expected to misplace no more than this share of it. */
#define MAX_ERROR	0.03
/* Fewer samples say too little of the branches that they missed. */
#define MIN_SAMPLES	1000

unsigned int profile_set__warn(const struct profile_set *set)
{
	const struct profile *profile;
	unsigned int nr_faults = 0;
	char path[ESCAPED_PATH_SIZE];

	profile_set__for_each(set, profile) {
		for (int i = CODE_FIRST_FAULT; i < NR_CODE_PROBLEMS; i++) {
			u64 nr = profile->nr_left_out[i];

			if (!nr)
				continue;

			pr_warning("%s: %" PRIu64 " sample%s left out: %s. %s\n",
				   escape_path(path, profile->path), nr, nr == 1 ? "" : "s",
				   code_problem__cause(i), code_problem__remedy(i));
			nr_faults++;
		}
	}

	return nr_faults;
}

/*
 * How many times as many samples a good profile needs. The error has two parts,
 * and both count half, as what is misplaced is wrong in two places:
 *
 *  - Unless it is balanced, a count of n is off by sqrt(2 * n / pi) on average.
 *    With t times the samples, the share of that falls by sqrt(t).
 *  - The ranges without a sample have about as large a share as those with just
 *    one (Good and Turing). That falls by about t.
 */
static double shortfall(const struct profile *profile)
{
	double noise = 0, unseen = 0, total = 0, root = 0;
	const struct trace *trace;

	traces__for_each(&profile->traces, trace) {
		if (trace->end) {
			noise += sqrt(trace->nr_samples / (2 * M_PI));
			unseen += trace->nr_samples == 1 ? 0.5 : 0;
			total += trace->nr_samples;
		}
	}

	if (total) {
		noise = profile->error ?: noise / total;
		unseen /= total;
		root = (noise + sqrt(noise * noise + 4 * MAX_ERROR * unseen)) / (2 * MAX_ERROR);
	}

	return ceil(fmax(root * root, (double)MIN_SAMPLES / profile->nr_samples));
}

static void print_row(u64 nr_samples, const char *ranges, const char *enough, const char *path)
{
	char text[ESCAPED_PATH_SIZE];

	printf("%12" PRIu64 " %8s  %-17s %s\n", nr_samples, ranges, enough,
	       escape_path(text, path));
}

static void print_profile(const struct profile *profile, const struct profile_opts *opts)
{
	char ranges[32], enough[32] = "yes";
	double times = shortfall(profile);

	if (2 * profile->nr_ranges < profile->nr_samples)
		scnprintf(enough, sizeof(enough), "no, few ranges");
	else if (times > 1)
		scnprintf(enough, sizeof(enough), "no, needs %.0fx", times);

	scnprintf(ranges, sizeof(ranges), "%.1f%%",
		  100.0 * min(profile->nr_ranges, profile->nr_samples) / profile->nr_samples);
	print_row(profile->nr_samples, ranges, enough, profile->path);
	if (opts)
		profile__print_commands(profile, opts);
}

static void print_left_out(const struct profile *profile, enum code_problem problem)
{
	print_row(profile->nr_left_out[problem], "-", "left out", profile->path);
	printf("    %s", code_problem__cause(problem));
	if (problem >= CODE_MISSING && profile->build_id.size)
		printf("; build-id %s was recorded", profile->id);

	/* The remedies for the others are in the warnings. */
	if (problem < CODE_FIRST_FAULT && code_problem__remedy(problem))
		printf(". %s", code_problem__remedy(problem));
	putchar('\n');
}

unsigned int profile_set__print(const struct profile_set *set, const struct profile_opts *opts)
{
	const struct profile *profile;
	unsigned int nr_written = 0;

	printf("%12s %8s  %-17s %s\n", "Samples", "Ranges", "Enough", "Binary");
	profile_set__for_each(set, profile) {
		if (profile->file) {
			print_profile(profile, opts);
			nr_written++;
		}

		for (int i = 0; i < NR_CODE_PROBLEMS; i++) {
			if (profile->nr_left_out[i])
				print_left_out(profile, i);
		}
	}

	return nr_written;
}
