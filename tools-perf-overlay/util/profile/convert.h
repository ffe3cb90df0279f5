/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_CONVERT_H
#define __PERF_PROFILE_CONVERT_H

#include <stdbool.h>

struct profile_opts;
struct profile_set;

/**
 * struct profile_writer - a form of output. Each function says why it fails.
 * @check: before any input is read: can the output be written?
 * @write: writes all of it or nothing, and tells the user
 */
struct profile_writer {
	int (*check)(const struct profile_opts *opts);
	int (*write)(const struct profile_set *set, const struct profile_opts *opts);
};

extern const struct profile_writer profile_folder_writer;
extern const struct profile_writer profile_gcov_writer;
extern const struct profile_writer profile_pprof_writer;

/**
 * struct profile_opts - how to make profiles from recordings.
 * @writer: in what form
 * @output: and where
 * @inputs: the recordings; none means the default one
 * @nr_inputs: how many those are
 * @time_str: as for perf report --time
 * @gcc_version: of the GCC that will read the output, or 0 for that of the input
 * @force: read files that belong to others
 * @strict: write nothing if data was lost or a binary is missing
 * @as_sampled: do not balance the counts
 */
struct profile_opts {
	const struct profile_writer	*writer;
	const char			*output;
	const char			**inputs;
	int				nr_inputs;
	const char			*time_str;
	int				gcc_version;
	bool				force;
	bool				strict;
	bool				as_sampled;
};

int convert_to_profiles(const struct profile_opts *opts);

/* For @profile_gcov_writer, if the inputs are profiles for GCC already */
int merge_gcov_files(const struct profile_opts *opts);

#endif /* __PERF_PROFILE_CONVERT_H */
