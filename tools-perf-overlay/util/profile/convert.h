/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_CONVERT_PROFILE_H
#define __PERF_DATA_CONVERT_PROFILE_H

#include <stdbool.h>

#include "tool.h"

struct evsel;

/**
 * struct convert_profile_opts - for perf data convert --to-profile.
 * @dir: where the profiles go
 * @inputs: the recordings; none means the default one
 * @nr_inputs: how many those are
 * @time_str: as for perf report --time
 * @force: read files that belong to others
 * @strict: write nothing if data was lost, or a binary is missing or was replaced
 * @sample: passes each sample on to convert_profile__sample()
 */
struct convert_profile_opts {
	const char	*dir;
	const char	**inputs;
	int		nr_inputs;
	const char	*time_str;
	bool		force;
	bool		strict;
	event_sample	sample;
};

int convert_profile(const struct convert_profile_opts *opts);
int convert_profile__sample(const struct perf_tool *tool, struct perf_sample *sample,
			    struct evsel *evsel, struct machine *machine);

#endif /* __PERF_DATA_CONVERT_PROFILE_H */
