// SPDX-License-Identifier: GPL-2.0
/*
 * perf data convert --to-pprof: one profile of all binaries, for the viewer pprof
 * and for Go's compiler.
 */
#include <errno.h>

#include "code/source.h"
#include "debug.h"
#include "profile/call.h"
#include "profile/convert.h"
#include "profile/pprof-file.h"
#include "profile/set.h"
#include "profile/stretch.h"
#include "profile/table.h"

struct binary {
	struct pprof		*pprof;
	const struct profile	*profile;
	struct code_source	*source;
};

static u64 locate(struct binary *binary, u64 address)
{
	return pprof__location(binary->pprof, address, code_source__find(binary->source, address));
}

static void add_value(struct binary *binary, u64 address, enum pprof_type type, u64 value)
{
	u64 values[NR_PPROF_TYPES] = {};

	values[type] = value;
	if (value)
		pprof__add_sample(binary->pprof, locate(binary, address), 0, values);
}

/* One sample for the instructions of each line, and one for each branch that was passed over */
static void add_stretch(struct binary *binary, const struct stretch *stretch)
{
	struct code_file *file = binary->profile->file;
	const struct source_span *span = NULL;
	u64 first = stretch->start, nr = 0;
	struct code_insn insn;

	for (u64 address = first; address < stretch->end; address += insn.size, nr++) {
		const struct source_span *next = code_source__find(binary->source, address);

		insn = code_file__insn(file, code_file__offset(file, address));
		if (insn.flow == INSN_UNKNOWN || !insn.size)
			break;

		if (next != span) {
			add_value(binary, first, PPROF_INSTRUCTIONS, nr * stretch->weight);
			span = next;
			first = address;
			nr = 0;
		}

		/* A stack has only taken branches. Where a range stops, the branch has a trace. */
		if (insn.flow == INSN_COND)
			add_value(binary, address, PPROF_BRANCHES, stretch->weight -
				  (address + insn.size < stretch->end ? 0 : stretch->nr_stops));
	}

	add_value(binary, first, PPROF_INSTRUCTIONS, nr * stretch->weight);
}

static void add_branch(struct binary *binary, const struct trace *trace)
{
	const struct source_span *callee = trace__callee(trace, binary->source);
	u64 from = 0;

	if (trace->from && trace->kind != TRACE_RANGE_ONLY) {
		const u64 values[NR_PPROF_TYPES] = {
			[PPROF_BRANCHES]	= trace->weight,
			[PPROF_TAKEN]		= trace->kind == TRACE_TAKEN ? trace->weight : 0,
			[PPROF_MISPREDICTIONS]	= trace->misses,
		};

		from = locate(binary, trace->from);
		pprof__add_sample(binary->pprof, from, 0, values);
	}

	if (callee) {
		const u64 values[NR_PPROF_TYPES] = { [PPROF_CALLS] = trace->weight };

		pprof__add_sample(binary->pprof, pprof__entry(binary->pprof, callee), from, values);
	}
}

static int add_binary(struct pprof *pprof, const struct profile *profile, bool strict)
{
	struct binary binary = { pprof, profile, code_source__new(profile->file, profile->path) };
	struct stretches stretches;
	const struct trace *trace;
	int err;

	if (!binary.source || stretches__init(&stretches, profile)) {
		code_source__delete(binary.source);
		return -ENOMEM;
	}

	pprof__start_mapping(pprof, profile->file, profile->path);
	for (size_t i = 0; i < stretches.nr; i++)
		add_stretch(&binary, &stretches.entries[i]);
	traces__for_each(&profile->traces, trace)
		add_branch(&binary, trace);

	err = code_source__error(binary.source);
	if (err == -ENOENT && strict)
		pr_err("No profile was written, because of --strict\n");
	else if (err == -ENOENT)
		err = 0;

	stretches__exit(&stretches);
	code_source__delete(binary.source);
	return err;
}

static int write_pprof(const struct profile_set *set, const struct profile_opts *opts)
{
	const struct profile *profile;
	struct pprof pprof;
	bool is_empty = true;
	int err = 0;

	pprof__init(&pprof);
	profile_set__for_each(set, profile) {
		if (err || !profile->file)
			continue;

		err = add_binary(&pprof, profile, opts->strict);
		is_empty = false;
	}

	if (is_empty) {
		pr_err("No profile was written: all samples were left out\n");
		err = -ENODATA;
	}

	err = err ?: pprof__write(&pprof, opts->output);
	pprof__exit(&pprof);
	if ((!err || is_empty) && !output__is_stdout(opts->output))
		profile_set__print(set, NULL);
	return err;
}

static int check_pprof(const struct profile_opts *opts)
{
	return output__check(opts, is_pprof_file, "profile that perf wrote for pprof");
}

const struct profile_writer profile_pprof_writer = {
	.check	= check_pprof,
	.write	= write_pprof,
};
