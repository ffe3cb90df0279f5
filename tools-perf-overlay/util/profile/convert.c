// SPDX-License-Identifier: GPL-2.0
/* perf data convert: from recordings of branches to the counts that optimisers read. */
#include <errno.h>

#include "debug.h"
#include "profile/balance.h"
#include "profile/convert.h"
#include "profile/recording.h"
#include "profile/set.h"
#include "profile/table.h"
#include "symbol.h"

static int balance(struct profile_set *set)
{
	struct profile *profile;

	profile_set__for_each(set, profile) {
		int err = profile__balance(profile);

		if (err)
			return err;
	}

	return 0;
}

static int finish(struct profile_set *set, const struct profile_opts *opts,
		  const struct profile_inputs *inputs)
{
	int err = profile_set__finish(set);

	if (err)
		return err;

	if (list_empty(&set->profiles)) {
		if (inputs->nr_branches)
			pr_err("No sampled branch passes the filters\n");
		return -ENODATA;
	}

	if (profile_set__warn(set) + inputs->nr_faults && opts->strict) {
		pr_err("No profile was written, because of --strict\n");
		return -EINVAL;
	}

	err = opts->as_sampled ? 0 : balance(set);
	if (err)
		return err;

	if (inputs->was_interrupted)
		pr_warning("Interrupted: this is the profile so far\n");
	return opts->writer->write(set, opts);
}

int convert_to_profiles(const struct profile_opts *opts)
{
	struct profile_inputs inputs = {};
	struct profile_set set;
	int err = symbol__validate_sym_arguments() ?: opts->writer->check(opts);

	if (err)
		return err;

	profile_set__init(&set);
	if (!opts->nr_inputs)
		err = profile_set__add_recording(&set, NULL, opts, &inputs);
	for (int i = 0; !err && i < opts->nr_inputs; i++)
		err = profile_set__add_recording(&set, opts->inputs[i], opts, &inputs);

	err = err ?: finish(&set, opts, &inputs);
	if (err == -ENOMEM)
		pr_err("Out of memory\n");

	profile_set__exit(&set);
	return err;
}
