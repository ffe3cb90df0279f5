// SPDX-License-Identifier: GPL-2.0
/* perf data convert --to-gcov: the profile of one binary, for gcc -fauto-profile */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "code/source.h"
#include "debug.h"
#include "profile/convert.h"
#include "profile/gcov-counts.h"
#include "profile/gcov-file.h"
#include "profile/gcov-tree.h"
#include "profile/output.h"
#include "profile/set.h"
#include "profile/table.h"

/* A program is the obvious one if it has so many times the samples of all the others. */
#define CLEAR_LEAD	20

/* With those that a missing file has cost: the wrong program must not win by default. */
static u64 all_samples(const struct profile *profile)
{
	u64 nr = profile->nr_samples;

	for (int problem = CODE_FIRST_FAULT; problem < NR_CODE_PROBLEMS; problem++)
		nr += profile->nr_left_out[problem];
	return nr;
}

/* By the name: the file may be missing, a static PIE looks like a library, and libc does not. */
static bool is_program(const struct profile *profile)
{
	const char *name = strrchr(profile->path, '/');
	const char *ending = name ? strrchr(name, '.') : NULL;

	return name && !profile->is_kernel && !strstr(name, ".so.") &&
	       !(ending && !strcmp(ending, ".so"));
}

static const struct profile *choose_binary(const struct profile_set *set)
{
	const struct profile *profile, *best = NULL, *any = NULL;
	char path[ESCAPED_PATH_SIZE];
	u64 total = 0;
	int nr = 0;

	profile_set__for_each(set, profile) {
		if (profile->file || (is_program(profile) && all_samples(profile))) {
			any = profile;
			nr++;
		}

		if (is_program(profile)) {
			total += all_samples(profile);
			if (!best || all_samples(profile) > all_samples(best))
				best = profile;
		}
	}

	if (nr == 1 && any->file)
		return any;

	/* Of two builds of a program, the one that ran less may well be the one to optimise. */
	if (best && best->file && !best->has_namesake &&
	    all_samples(best) >= CLEAR_LEAD * (total - all_samples(best)))
		return best;

	if (nr > 1)
		pr_err("GCC's profile is for one binary. Choose it with --dsos:\n");
	else
		pr_err("No profile was written: all samples were left out\n");

	profile_set__for_each(set, profile) {
		if (!all_samples(profile))
			continue;

		pr_err("%12" PRIu64 " samples in %s%s", all_samples(profile),
		       escape_path(path, profile->path), profile->file ? "" : ", left out");
		if (profile->has_namesake)
			pr_err(": --dsos %s", profile->id);
		pr_err("\n");
	}

	return NULL;
}

static bool is_known_gcc(int version)
{
	return version >= GCOV_OLDEST_GCC && version <= GCOV_NEWEST_GCC;
}

static int check_counts(const struct gcov_tree *tree, const char *path, int gcc_version)
{
	if (!tree->root.nr_callees && !tree->is_short)
		pr_err("%s has no line numbers for the code that ran. Build it with -g, or put its debug file where perf report finds it\n",
		       path);
	else if (!gcc_version)
		pr_err("%s is not from GCC: --gcc-version says which will read the profile\n",
		       path);
	else if (!is_known_gcc(gcc_version))
		pr_err("%s is from GCC %d: --gcc-version chooses a format from %d to %d\n", path,
		       gcc_version, GCOV_OLDEST_GCC, GCOV_NEWEST_GCC);
	else
		return 0;

	return -EINVAL;
}

/* Stubs that the linker made have no symbol, and no source that could have had lines. */
static double percent_without_lines(const struct profile *profile, struct code_source *source)
{
	double all = 0, without = 0;
	const struct trace *trace;

	traces__for_each(&profile->traces, trace) {
		const struct source_span *span;

		if (!trace->from)
			continue;

		span = code_source__find(source, trace->from);
		all += trace->weight;
		if (span && !span->function->has_lines)
			without += trace->weight;
	}

	return all ? 100 * without / all : 0;
}

static int check_lines(const struct profile *profile, struct code_source *source,
		       const char *path, bool strict)
{
	double percent = percent_without_lines(profile, source);

	/* Every program has a little such code, to start it. */
	if (percent < 1)
		return 0;

	pr_warning("%.1f%% of the samples of %s are in functions without line numbers, which get no profile. Build them with -g\n",
		   percent, path);
	if (!strict)
		return 0;

	pr_err("No profile was written, because of --strict\n");
	return -EINVAL;
}

static int write_gcov(const struct profile_set *set, const struct profile_opts *opts)
{
	const struct profile *profile = choose_binary(set);
	int gcc_version = opts->gcc_version;
	char path[ESCAPED_PATH_SIZE];
	struct gcov_tree tree = {};
	struct code_source *source;
	int err;

	if (!profile)
		return -EINVAL;

	escape_path(path, profile->path);
	source = code_source__new(profile->file, profile->path);
	err = source ? gcov_tree__count(&tree, profile, source, &gcc_version) : -ENOMEM;

	/* Even one missing file is an error: GCC would take its functions for cold. */
	err = err ?: code_source__error(source);
	if (err == -ENOENT)
		pr_err("No profile was written: it would lack functions that ran\n");

	err = err ?: check_counts(&tree, path, gcc_version) ?:
	      check_lines(profile, source, path, opts->strict) ?:
	      gcov_tree__write(&tree, opts->output, gcc_version);
	if (!err && !output__is_stdout(opts->output)) {
		profile_set__print(set, NULL);
		printf("For GCC %d: %u functions of %s, with %" PRIu64 " samples\n", gcc_version,
		       tree.root.nr_callees, path, profile->nr_samples);
	}

	gcov_tree__exit(&tree);
	code_source__delete(source);
	return err;
}

static int check_gcov(const struct profile_opts *opts)
{
	if (opts->gcc_version && !is_known_gcc(opts->gcc_version)) {
		pr_err("--gcc-version takes a number from %d to %d\n", GCOV_OLDEST_GCC,
		       GCOV_NEWEST_GCC);
		return -EINVAL;
	}

	return output__check(opts, is_gcov_file, "profile for GCC");
}

const struct profile_writer profile_gcov_writer = {
	.check	= check_gcov,
	.write	= write_gcov,
};
