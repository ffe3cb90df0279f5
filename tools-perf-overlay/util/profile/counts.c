// SPDX-License-Identifier: GPL-2.0
/*
 * Counts the branches and ranges of one recording, binary by binary.
 *
 * While no mapping changes, the same addresses in the same process mean the same.
 * So a sample is only tallied, and each distinct one is looked up just before the
 * next change. Only at the end is it known whether a file is the one that ran.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "code/range.h"
#include "dso.h"
#include "code/linked.h"
#include "machine.h"
#include "map.h"
#include "profile/set.h"
#include "profile/counts.h"
#include "strlist.h"
#include "symbol.h"
#include "code/history.h"

/* This bounds the memory that many processes, or addresses in no binary, can take. */
#define MAX_RECENT	BIT(16)

/* In place of an offset in the binary's file */
#define OUTSIDE		(~0ULL)

/* The tag of a trace: how it came from 'from' to 'to' */
enum trace_kind {
	TRACE_RANGE_ONLY,
	TRACE_NOT_TAKEN,
	TRACE_TAKEN,
	TRACE_RETURN,
};

/**
 * struct binary_counts - the private data of a struct code_binary.
 * @traces: a branch and the range after it, as offsets in the file
 * @nr_samples: sampled branches in the binary
 * @nr_ranges: those of them with a range
 * @nr_outside: those of them where the file has no code
 * @nr_generated: not among them: branches in other code that took the binary's place
 */
struct binary_counts {
	struct branch_tally	traces;
	u64			nr_samples;
	u64			nr_ranges;
	u64			nr_outside;
	u64			nr_generated;
};

static struct binary_counts *counts_of(struct code_binary *binary)
{
	if (!binary->priv)
		binary->priv = zalloc(sizeof(struct binary_counts));
	return binary->priv;
}

static bool is_code(const struct code_place *place)
{
	const struct code_file *file = &place->binary->file;

	return file->state == CODE_FILE_OK &&
	       place->offset >= file->start && place->offset < file->end;
}

static int find_kind(const struct code_branch *branch, enum trace_kind *kind)
{
	const struct a64_slot *slot = branch->verdict == CODE_CONFIRMS ? branch->from.slot : NULL;
	u64 from = branch->from.addr, to = branch->to.addr;
	struct code_place before;
	int err;

	if (!from) {
		*kind = TRACE_RANGE_ONLY;
		return 0;
	}

	*kind = TRACE_TAKEN;
	if (slot && slot->flow == A64_FLOW_COND && to == from + A64_INSN_SIZE)
		*kind = TRACE_NOT_TAKEN;
	if (slot && slot->flow != A64_FLOW_RET)
		return 0;

	err = task_code__find(branch->code, branch->thread, to - A64_INSN_SIZE, &before);
	if (before.slot && before.binary == branch->to.binary &&
	    (before.slot->flow == A64_FLOW_CALL || before.slot->flow == A64_FLOW_IND_CALL))
		*kind = TRACE_RETURN;
	return err;
}

static int add_trace(struct code_binary *binary, struct tally_key key,
		     const struct tally_entry *seen)
{
	struct binary_counts *counts = counts_of(binary);

	if (!counts || !branch_tally__add(&counts->traces, key, seen->count, seen->misses))
		return -ENOMEM;
	return 0;
}

/* A branch between two binaries is a trace in each, with one end outside. */
static int add_traces(const struct code_branch *branch, u64 last, const struct tally_entry *seen)
{
	const struct code_place *from = &branch->from, *to = &branch->to;
	struct tally_key key = { OUTSIDE, OUTSIDE, OUTSIDE, 0 };
	enum trace_kind kind;
	int err = find_kind(branch, &kind);

	if (err || (branch->verdict == CODE_DIFFERS && from->binary == to->binary))
		return err;

	key.tag = kind;
	if (is_code(from) && branch->verdict != CODE_DIFFERS) {
		key.from = from->offset;
		if (from->binary != to->binary || !is_code(to)) {
			err = add_trace(from->binary, key, seen);
			key.from = OUTSIDE;
		}
	}

	if (err || !is_code(to))
		return err;

	key.to = to->offset;
	if (last)
		key.end = to->offset + last - to->addr;
	return add_trace(to->binary, key, seen);
}

static int look_up(struct task_code *code, const struct tally_entry *seen)
{
	struct binary_counts *counts;
	struct code_branch branch;
	u64 last = seen->key.end;
	int err;

	err = code_branch__find(&branch, code, seen->priv, seen->key.from, seen->key.to);
	if (!err && last == PROFILE_END_FROM_CODE)
		err = code_branch__range_after(&branch, &last);
	else if (!err && last != PROFILE_END_UNKNOWN)
		err = code_branch__check_last(&branch, &last);
	if (err)
		return err;

	counts = counts_of(seen->key.from ? branch.from.binary : branch.to.binary);
	if (!counts)
		return -ENOMEM;

	/* That the text was moved there is a guess, whose failure says nothing of the file. */
	if (branch.from.is_moved && branch.from.binary->file.state == CODE_FILE_OK &&
	    (branch.verdict == CODE_DIFFERS || !is_code(&branch.from))) {
		counts->nr_generated += seen->count;
		return branch.to.is_moved ? 0 : add_traces(&branch, last, seen);
	}

	if (last)
		counts->nr_ranges += seen->count;
	if (seen->key.from) {
		counts->nr_samples += seen->count;
		if (!is_code(&branch.from))
			counts->nr_outside += seen->count;
		if (branch.verdict == CODE_DIFFERS)
			branch.from.binary->nr_unconfirmed += seen->count;
	}

	return add_traces(&branch, last, seen);
}

static void forget_recent(struct profile_counts *counts)
{
	const struct tally_entry *seen;

	branch_tally__for_each(&counts->recent, seen)
		thread__put(seen->priv);
	branch_tally__clear(&counts->recent);
}

static int look_up_recent(struct profile_counts *counts)
{
	const struct tally_entry *seen;
	int err = 0;

	branch_tally__for_each(&counts->recent, seen)
		err = err ?: look_up(counts->code, seen);
	forget_recent(counts);
	return err;
}

int __profile_counts__add(struct profile_counts *counts, struct profile_branch branch)
{
	struct tally_entry *entry;

	entry = branch_tally__add(&counts->recent, profile_branch__key(branch), 1,
				  branch.mispredicted);
	if (!entry)
		return -ENOMEM;

	entry->priv = thread__get(branch.thread);
	return counts->recent.nr < MAX_RECENT ? 0 : look_up_recent(counts);
}

int profile_counts__side_band(struct profile_counts *counts, const union perf_event *event)
{
	return look_up_recent(counts) ?: task_code__side_band(counts->code, event);
}

static int add_count(struct profile *profile, enum profile_tag tag, u64 from, u64 to,
		     const struct tally_entry *trace)
{
	struct tally_key key = { .from = from, .to = to, .tag = tag };

	return branch_tally__add(&profile->counts, key, trace->count, trace->misses) ? 0 : -ENOMEM;
}

static int merge_trace(struct profile *profile, const struct linked_code *linked,
		       const struct tally_entry *trace)
{
	u64 from = linked_code__address(linked, trace->key.from);
	u64 to = linked_code__address(linked, trace->key.to);
	u64 end = linked_code__address(linked, trace->key.end);
	enum trace_kind kind = trace->key.tag;
	int err = 0;

	if (from)
		err = add_count(profile, PROFILE_SAMPLE, from, 0, trace);
	if (!err && (from || to) && (kind == TRACE_TAKEN || kind == TRACE_RETURN))
		err = add_count(profile, PROFILE_BRANCH, from, to, trace);
	if (err || !to || !end)
		return err;

	return add_count(profile, PROFILE_RANGE, to, end, trace) ?:
	       add_count(profile, PROFILE_PATH,
			 kind == TRACE_NOT_TAKEN || kind == TRACE_RETURN ? to - A64_INSN_SIZE : to,
			 end, trace);
}

static enum profile_problem find_user_problem(const struct code_binary *binary)
{
	const struct binary_counts *counts = binary->priv;
	const char *path = code_binary__name(binary);

	if (!binary->dso)
		return PROFILE_UNMAPPED;
	if (dso__is_anonymous(binary->dso))
		return PROFILE_ANONYMOUS;
	if (path[0] != '/' || strstarts(path, "/memfd:"))
		return PROFILE_NO_FILE;

	switch (binary->file.state) {
	case CODE_FILE_OK:
		break;
	case CODE_FILE_OTHER_BUILD_ID:
		return PROFILE_OTHER_BUILD_ID;
	case CODE_FILE_NO_CODE:
		return PROFILE_NO_CODE;
	case CODE_FILE_MISSING:
	case CODE_FILE_UNMAPPED:
	default:
		return PROFILE_MISSING;
	}

	/* With the right build-id, that is a file of debug information. */
	if (2 * counts->nr_outside > counts->nr_samples && dso__has_build_id(binary->dso))
		return PROFILE_NO_CODE;
	if (2 * (counts->nr_outside + binary->nr_unconfirmed) > counts->nr_samples)
		return PROFILE_OTHER_CODE;
	return PROFILE_OK;
}

static const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static bool is_wanted(const struct code_binary *binary, const char *name)
{
	struct strlist *list = symbol_conf.dso_list;

	return !list || (binary->dso && (strlist__has_entry(list, name) ||
					 strlist__has_entry(list, dso__short_name(binary->dso)) ||
					 strlist__has_entry(list, dso__long_name(binary->dso))));
}

static int merge_problem(const char *path, const char *name, enum profile_problem problem,
			 u64 nr_samples, struct profile_set *set)
{
	struct profile *profile;

	if (problem == PROFILE_ANONYMOUS)
		path = "[anonymous]";

	profile = profile_set__findnew_problem(set, path, name, problem);
	if (!profile)
		return -ENOMEM;

	profile->nr_samples += nr_samples;
	return 0;
}

static int merge_traces(const struct code_binary *binary, const struct linked_code *linked,
			const char *name, struct profile_set *set)
{
	const struct binary_counts *counts = binary->priv;
	struct profile *profile = profile_set__findnew(set, linked->linked, name,
						       counts->nr_samples);
	const struct tally_entry *trace;
	int err = 0;

	if (!profile)
		return -ENOMEM;

	if (binary->file.is_replaced && !profile->replaced) {
		profile->replaced = strdup(code_binary__name(binary));
		if (!profile->replaced)
			return -ENOMEM;
	}

	profile->is_kernel = dso__kernel(binary->dso);
	profile->is_unverified |= (!binary->file.is_a64 || linked->linked != linked->read) &&
				  !dso__has_build_id(binary->dso);
	profile->nr_samples += counts->nr_samples;
	profile->nr_ranges += counts->nr_ranges;
	profile->nr_differed += binary->nr_unconfirmed;

	branch_tally__for_each(&counts->traces, trace)
		err = err ?: merge_trace(profile, linked, trace);
	return err;
}

static int merge_binary(struct machine *machine, const struct code_binary *binary,
			struct profile_set *set)
{
	struct linked_code linked = { .read = &binary->file, .linked = &binary->file };
	const char *path = code_binary__name(binary), *name = base_name(path);
	const struct binary_counts *counts = binary->priv;
	enum profile_problem problem;
	int err = 0;

	if (binary->dso && dso__kernel(binary->dso)) {
		err = linked_code__find_kernel(&linked, machine, binary->dso, &problem);
		if (!problem && !dso__has_build_id(binary->dso) &&
		    2 * binary->nr_unconfirmed > counts->nr_samples)
			problem = PROFILE_NO_VMLINUX;
		if (problem != PROFILE_MODULE)
			name = base_name(symbol_conf.vmlinux_name ?: "vmlinux");
	} else {
		problem = find_user_problem(binary);
	}

	if (!err && is_wanted(binary, name))
		err = problem ? merge_problem(path, name, problem, counts->nr_samples, set) :
				merge_traces(binary, &linked, name, set);

	code_file__exit(&linked.vmlinux);
	return err;
}

int profile_counts__merge(struct profile_counts *counts, struct profile_set *set)
{
	struct code_binary *binary;
	int err = look_up_recent(counts);

	list_for_each_entry(binary, task_code__binaries(counts->code), node) {
		const struct binary_counts *own = binary->priv;

		if (err || !own)
			continue;

		counts->nr_samples += own->nr_samples + own->nr_generated;
		if (!binary->dso)
			counts->nr_unmapped += own->nr_samples;

		/* A binary that is only a target here may have samples in another recording. */
		err = merge_binary(counts->machine, binary, set);
		if (!err && own->nr_generated && !symbol_conf.dso_list)
			err = merge_problem(NULL, "", PROFILE_ANONYMOUS, own->nr_generated, set);
	}

	return err;
}

int profile_counts__init(struct profile_counts *counts, struct machine *machine)
{
	*counts = (struct profile_counts) { .machine = machine, .code = task_code__new(machine) };
	return counts->code ? 0 : -ENOMEM;
}

void profile_counts__exit(struct profile_counts *counts)
{
	struct code_binary *binary;

	if (!counts->code)
		return;

	forget_recent(counts);
	branch_tally__exit(&counts->recent);

	list_for_each_entry(binary, task_code__binaries(counts->code), node) {
		struct binary_counts *own = binary->priv;

		if (own)
			branch_tally__exit(&own->traces);
		free(own);
	}
	task_code__delete(counts->code);
}
