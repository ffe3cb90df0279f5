// SPDX-License-Identifier: GPL-2.0
/*
 * Adds the counts of a binary to its profile, if its file has proved to be the
 * code that ran. If not, they are left out, and that is counted by cause.
 */
#include <errno.h>
#include <linux/kernel.h>

#include "code/linked.h"
#include "dso.h"
#include "profile/counts.h"
#include "profile/set.h"
#include "strlist.h"
#include "symbol.h"

static bool is_wanted(const struct code_binary *binary, const struct code_file *linked,
		      const char *path)
{
	struct strlist *list = symbol_conf.dso_list;
	struct dso *dso = binary->identity.dso;
	char id[SBUILD_ID_SIZE];

	if (!list)
		return true;

	profile__make_id(id, linked, path, &binary->build_id);
	return strlist__has_entry(list, id) || strlist__has_entry(list, path) ||
	       strlist__has_entry(list, profile__base_name(path)) ||
	       (dso && strlist__has_entry(list, dso__short_name(dso)));
}

static u64 count_samples(const struct traces *traces)
{
	const struct trace *trace;
	u64 nr = 0;

	traces__for_each(traces, trace)
		nr += trace->from ? trace->nr_samples : 0;
	return nr;
}

static int merge_trace(struct profile *profile, const struct linked_code *code, struct trace trace)
{
	if (trace.end == RANGE_END_NEXT_BRANCH)
		trace.end = trace.run ? trace.to + trace.run - 1 : 0;

	trace.from = linked_code__address(code, trace.from);
	trace.to = linked_code__address(code, trace.to);
	trace.end = trace.to ? linked_code__address(code, trace.end) : 0;
	trace.run = 0;
	if (trace.end)
		profile->nr_ranges += trace.nr_samples;

	return trace.from || trace.to ? traces__add(&profile->traces, &trace) : 0;
}

static int leave_out_anonymous(struct profile_set *set, u64 nr)
{
	static const struct build_id none;
	struct profile *profile;

	profile = profile_set__findnew(set, NULL, CODE_ANONYMOUS_NAME, &none, false);
	if (!profile)
		return -ENOMEM;

	profile->nr_left_out[CODE_ANONYMOUS] += nr;
	return 0;
}

static int merge_linked(struct profile_counts *counts, struct code_binary *binary,
			const struct linked_code *code, const struct traces *traces)
{
	u64 nr_counted = count_samples(traces);
	/* Without a decoder, the branches of a file are counted unread. */
	bool is_unchecked = binary->file && !code_file__can_decode(binary->file);
	u64 nr_unread = is_unchecked ? 0 : binary->nr_unread;
	u64 nr = nr_counted + binary->nr_differing + nr_unread;
	bool is_vmlinux = binary->identity.dso && code->problem != CODE_MODULE;
	const char *path = is_vmlinux ? symbol_conf.vmlinux_name ?: "vmlinux" : binary->path;
	enum code_problem problem;
	struct profile *profile;
	const struct trace *trace;
	int err = 0;

	/* Only the first of each trace was looked up. */
	binary->nr_confirmed = nr_counted;
	problem = code->problem ?: code_binary__judge(binary);

	counts->nr_samples += nr;
	if (problem == CODE_UNMAPPED)
		counts->nr_unmapped += nr;

	/* That the text was moved there was a guess, whose failure says nothing of the file. */
	if (binary->guessed && binary->problem == CODE_ANONYMOUS && problem)
		return nr && !symbol_conf.dso_list ? leave_out_anonymous(counts->set, nr) : 0;

	/* A binary that is only a target here may have samples in another recording. */
	if (!is_wanted(binary, code->linked, path) || (problem && !nr))
		return 0;

	profile = profile_set__findnew(counts->set, code->linked, path, &binary->build_id,
				       !problem && nr_counted);
	if (!profile)
		return -ENOMEM;

	profile->is_kernel = is_vmlinux;
	if (problem) {
		profile->nr_left_out[problem] += nr;
		return 0;
	}

	profile->has_stacks |= counts->has_stacks;
	profile->nr_left_out[CODE_PATCHED] += binary->nr_differing;
	profile->nr_left_out[CODE_MISSING] += nr_unread;
	profile->nr_samples += nr_counted;
	profile->nr_recent += nr_counted;
	traces__for_each(traces, trace)
		err = err ?: merge_trace(profile, code, *trace);
	return err;
}

int profile_counts__merge(struct profile_counts *counts, struct code_binary *binary)
{
	static const struct traces none;
	struct linked_code code;
	int err = linked_code__find(&code, code_binary__real(binary)) ?:
		  merge_linked(counts, binary, &code, binary->priv ?: &none);

	code_file__put(code.linked);
	return err;
}
