// SPDX-License-Identifier: GPL-2.0
/* Reads a recording in one pass, and hands its events and branches to the counts. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <linux/bitops.h>
#include <linux/err.h>
#include <linux/kernel.h>

#include "auxtrace.h"
#include "data.h"
#include "debug.h"
#include "evlist.h"
#include "interrupt.h"
#include "intlist.h"
#include "profile/convert.h"
#include "profile/recording.h"
#include "profile/set.h"
#include "sample.h"
#include "session.h"
#include "strlist.h"
#include "symbol.h"
#include "thread.h"
#include "time-utils.h"

#define PROGRESS_STEP	BIT(22)

void recording__advance(struct recording *rec, u64 nr)
{
	bool is_due = !rec->nr_branches || rec->nr_branches % PROGRESS_STEP + nr >= PROGRESS_STEP;

	rec->nr_branches += nr;
	if (is_due && rec->shows_progress)
		fprintf(stderr, "\rCounting branches in %s: %" PRIu64 " million\033[K",
			rec->name, rec->nr_branches / 1000000);
}

static bool is_outside_times(struct recording *rec, const struct code_moment *moment)
{
	bool has_time = moment->latest && !rec->sink.now, may_be_within = !has_time;

	for (int i = 0; has_time && i < rec->nr_times; i++) {
		u64 start = rec->times[i].start, end = rec->times[i].end ?: CODE_FOREVER;

		if (moment->earliest >= start && moment->latest <= end)
			return false;
		may_be_within |= moment->latest >= start && moment->earliest <= end;
	}

	rec->losses.nr_untimed += may_be_within;
	return true;
}

bool recording__is_filtered(struct recording *rec, const struct code_moment *moment)
{
	const struct code_tasks *tasks = &rec->counts.places.tasks;

	return (symbol_conf.pid_list && !intlist__has_entry(symbol_conf.pid_list, moment->pid)) ||
	       (symbol_conf.comm_list &&
		!strlist__has_entry(symbol_conf.comm_list,
				    code_tasks__name(tasks, moment->tid, moment->latest))) ||
	       (rec->nr_times && is_outside_times(rec, moment));
}

/* What perf has made up, or what has no time, is in the right order as it comes. */
static u64 time_of(struct recording *rec, const struct perf_sample *sample)
{
	if (sample->time && sample->time != (u64)-1)
		rec->now = sample->time;
	return rec->sink.now ?: rec->now;
}

static int process_sample(const struct perf_tool *tool, union perf_event *event __maybe_unused,
			  struct perf_sample *sample, struct machine *machine)
{
	struct recording *rec = container_of(tool, struct recording, tool);
	struct evsel *evsel = sample->evsel;
	u64 time = time_of(rec, sample);
	struct code_moment moment = { time, time, sample->pid, sample->tid, /*is_guess=*/false };

	if (!machine__is_host(machine))
		return 0;

	if (evsel__is_from_spe(evsel))
		return recording__count_spe(rec, evsel, sample, &moment);
	return recording__count_stack(rec, evsel, sample, &moment);
}

/* A decoder asks the machine for the process of a thread. It needs no names or mappings. */
static int note_thread(struct machine *machine, pid_t pid, pid_t tid)
{
	struct thread *thread = machine__findnew_thread(machine, pid, tid);

	if (thread && thread__pid(thread) != pid) {
		machine__remove_thread(machine, thread);
		thread__put(thread);
		thread = machine__findnew_thread(machine, pid, tid);
	}

	thread__put(thread);
	return thread ? 0 : -ENOMEM;
}

static void forget_thread(struct code_tasks *tasks, pid_t tid)
{
	struct machine *machine = tasks->binaries->machine;
	struct thread *thread = machine__find_thread(machine, -1, tid);

	if (thread)
		machine__remove_thread(machine, thread);
	thread__put(thread);
}

static int process_event(const struct perf_tool *tool, union perf_event *event,
			 struct perf_sample *sample, struct machine *machine)
{
	struct recording *rec = container_of(tool, struct recording, tool);
	u64 time = time_of(rec, sample);
	int err;

	if (!machine__is_host(machine))
		return 0;

	profile_losses__event(&rec->losses, event);
	err = code_places__event(&rec->counts.places, event, time, rec->sink.horizon);
	if (err)
		return err;

	switch (event->header.type) {
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return note_thread(machine, event->fork.pid, event->fork.tid);
	case PERF_RECORD_COMM:
		return note_thread(machine, event->comm.pid, event->comm.tid);
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		if (sample->cpumode != PERF_RECORD_MISC_KERNEL)
			return note_thread(machine, event->mmap.pid, event->mmap.tid);
		fallthrough;
	case PERF_RECORD_KSYMBOL:
		return machine__process_event(machine, event, sample);
	default:
		return 0;
	}
}

static int process_trace_info(const struct perf_tool *tool, struct perf_session *session,
			      union perf_event *event)
{
	if (event->auxtrace_info.type == PERF_AUXTRACE_ARM_SPE)
		return recording__check_spe(container_of(tool, struct recording, tool)) ?:
		       perf_event__process_auxtrace_info(tool, session, event);

	pr_err("Make branch stacks of this trace first: perf inject --itrace=i10000il --strip\n");
	return -EINVAL;
}

static void init_tool(struct perf_tool *tool)
{
	perf_tool__init(tool, /*ordered_events=*/true);
	tool->ordering_requires_timestamps = true;
	tool->sample		= process_sample;
	tool->mmap		= process_event;
	tool->mmap2		= process_event;
	tool->comm		= process_event;
	tool->fork		= process_event;
	tool->exit		= process_event;
	tool->ksymbol		= process_event;
	tool->lost		= process_event;
	tool->lost_samples	= process_event;
	tool->aux		= process_event;
	tool->feature		= perf_event__process_feature;
	tool->attr		= perf_event__process_attr;
	tool->event_update	= perf_event__process_event_update;
	tool->build_id		= perf_event__process_build_id;
	tool->id_index		= perf_event__process_id_index;
	tool->auxtrace_info	= process_trace_info;
	tool->auxtrace		= perf_event__process_auxtrace;
#ifdef HAVE_LIBTRACEEVENT
	tool->tracing_data	= perf_event__process_tracing_data;
#endif
}

static int count_session(struct recording *rec, const struct profile_opts *opts,
			 struct profile_inputs *inputs)
{
	struct itrace_synth_opts synth_opts = { .set = true, .branch_sink = &rec->sink };
	struct perf_session *session = rec->session;
	int size, err;

	err = symbol__init(&session->header.env) ?: zstd_init(&session->zstd_data, 0);
	if (!err && opts->time_str)
		err = perf_time__parse_for_ranges(opts->time_str, session, &rec->times, &size,
						  &rec->nr_times);
	if (err)
		return err;

	rec->counts.places.tasks.forget = forget_thread;
	rec->counts.places.tasks.keeps_names = symbol_conf.comm_list;
	rec->has_filters = opts->time_str || symbol_conf.pid_list || symbol_conf.comm_list;
	rec->shows_progress = isatty(STDERR_FILENO);

	rec->sink.take = recording__take_spe;
	session->itrace_synth_opts = &synth_opts;
	err = perf_session__process_until_interrupt(session, &inputs->was_interrupted);
	session->itrace_synth_opts = NULL;

	/* The session has warned of this. */
	rec->losses.is_cut = (session->header.first_lost_feat || session->pipe_is_cut) &&
			     !inputs->was_interrupted;
	rec->losses.nr_damaged = rec->sink.nr_damaged;
	rec->losses.nr_trace_losses += rec->sink.nr_missing;

	if (rec->shows_progress)
		fputs("\r\033[K", stderr);
	return err;
}

static int note_origins(const struct recording *rec, struct profile_set *set)
{
	char name[ESCAPED_PATH_SIZE], method[ESCAPED_PATH_SIZE];
	struct profile *profile;

	escape_path(name, rec->name);
	escape_path(method, rec->method);
	profile_set__for_each(set, profile) {
		u64 nr = profile->nr_recent;

		profile->nr_recent = 0;
		if (nr && strbuf_addf(&profile->origins, "recording %s: %s: %" PRIu64 " sample%s\n",
				      name, method, nr, nr == 1 ? "" : "s"))
			return -ENOMEM;
	}

	return 0;
}

int profile_set__add_recording(struct profile_set *set, const char *path,
			       const struct profile_opts *opts, struct profile_inputs *inputs)
{
	struct perf_data data = { .mode = PERF_DATA_MODE_READ, .path = path, .force = opts->force };
	struct recording rec = {};
	int err, merge_err;

	init_tool(&rec.tool);
	rec.session = perf_session__new(&data, &rec.tool);
	if (IS_ERR(rec.session))
		return PTR_ERR(rec.session);

	rec.name = data.path ?: "-";

	/* A kcore has the code that ran, so take it even beside a vmlinux. */
	if (!symbol_conf.kallsyms_name)
		symbol_conf.kallsyms_name = perf_data__kallsyms_name(&data);

	err = profile_counts__init(&rec.counts, &rec.session->machines.host, set) ?:
	      count_session(&rec, opts, inputs);
	merge_err = profile_counts__finish(&rec.counts);
	err = err ?: merge_err ?: note_origins(&rec, set);
	if (err) {
		pr_err("Cannot convert %s\n", rec.name);
	} else {
		rec.losses.nr_samples = rec.counts.nr_samples;
		rec.losses.nr_unmapped = rec.counts.nr_unmapped;
		rec.losses.is_empty = !rec.nr_branches;
		inputs->nr_faults += profile_losses__warn(&rec.losses, rec.name);
		inputs->nr_branches += rec.nr_branches;
	}

	free(rec.times);
	perf_session__delete(rec.session);
	free((char *)symbol_conf.kallsyms_name);
	symbol_conf.kallsyms_name = NULL;
	return err;
}
