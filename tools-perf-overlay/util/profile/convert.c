// SPDX-License-Identifier: GPL-2.0
/*
 * perf data convert --to-profile: from recordings of branches to the counts that
 * optimisers read, in one pass.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <sys/stat.h>
#include <linux/bitops.h>
#include <linux/err.h>
#include <linux/kernel.h>

#include "auxtrace.h"
#include "range-stack-format.h"
#include "data.h"
#include "profile/convert.h"
#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "profile/set.h"
#include "profile/counts.h"
#include "sample.h"
#include "session.h"
#include "symbol.h"
#include "thread.h"
#include "time-utils.h"

#define PROGRESS_STEP	BIT(22)
/* A few stray addresses are usual. More mean that mappings were lost. */
#define MAX_UNMAPPED	0.05

/* What the samples of an event say about branches */
enum event_kind {
	EVENT_OTHER,
	EVENT_STACKS,		/* from LBR or BRBE */
	EVENT_RANGES,		/* from perf inject --itrace=R */
	EVENT_SPE_BRANCHES,	/* from --itrace=b: one each, taken or not */
	EVENT_SPE_OPERATIONS,	/* from --itrace=il: some are such branches */
};

struct recording {
	struct perf_tool		tool;
	struct itrace_branch_sink	sink;
	struct profile_counts		counts;
	struct perf_session		*session;
	const char			*name;
	struct thread			*unknown_thread;
	struct perf_time_interval	*times;
	int				nr_times;
	bool				has_filters;
	bool				shows_progress;
	bool				lacks_outcomes;
	struct evsel			*last_evsel;
	enum event_kind			last_kind;
	u64				nr_branches;
	u64				nr_untimed;
	u64				nr_trace_losses;
	u64				nr_lost_events;
	u64				nr_lost_samples;
};

static noinline void show_progress(const struct recording *rec)
{
	if (rec->shows_progress)
		fprintf(stderr, "\rCounting branches in %s: %" PRIu64 " million\033[K",
			rec->name, rec->nr_branches / 1000000);
}

static noinline bool is_filtered(struct recording *rec, struct thread *thread, u64 time)
{
	bool has_time = time && time != (u64)-1;

	rec->nr_untimed += rec->nr_times && !has_time;
	return thread__is_filtered(thread) ||
	       (has_time && perf_time__ranges_skip_sample(rec->times, rec->nr_times, time));
}

static __always_inline int count_branch(struct recording *rec, u64 time,
					struct profile_branch branch)
{
	if (unlikely(!(++rec->nr_branches % PROGRESS_STEP)))
		show_progress(rec);

	if (unlikely(rec->has_filters) && is_filtered(rec, branch.thread, time))
		return 0;

	return profile_counts__add(&rec->counts, branch);
}

static int drain_spe_branches(struct itrace_branch_sink *sink)
{
	struct recording *rec = container_of(sink, struct recording, sink);
	const struct itrace_branch *branch = sink->branches, *end = branch + sink->nr;
	int err = 0;

	for (sink->nr = 0; !err && branch < end; branch++) {
		err = count_branch(rec, branch->time, (struct profile_branch) {
			branch->thread ?: rec->unknown_thread, branch->from, branch->to,
			PROFILE_END_FROM_CODE, branch->mispredicted
		});
	}

	return err;
}

/* An exception or a placeholder only bounds the ranges beside it. */
static u64 branch_source(const struct branch_entry *entry)
{
	switch (entry->flags.type) {
	case PERF_BR_SYSCALL:
	case PERF_BR_IRQ:
	case PERF_BR_SERROR:
	case PERF_BR_EXTEND_ABI:
		return 0;
	default:
		return entry->from == BRANCH_PLACEHOLDER || entry->flags.abort ? 0 : entry->from;
	}
}

static int count_stack(struct recording *rec, struct thread *thread, struct perf_sample *sample,
		       u64 end)
{
	const struct branch_entry *entry = perf_sample__branch_entries(sample);
	int err = 0;

	for (u64 i = 0; !err && i < sample->branch_stack->nr; i++, entry++) {
		if (entry->to > BRANCH_PLACEHOLDER)
			err = count_branch(rec, sample->time, (struct profile_branch) {
				thread, branch_source(entry), entry->to, end, entry->flags.mispred
			});
		end = entry->from;
	}

	return err;
}

static int count_spe_sample(struct recording *rec, struct thread *thread,
			    struct perf_sample *sample, enum event_kind kind)
{
	const struct branch_entry *entry = perf_sample__branch_entries(sample);
	u64 to = kind == EVENT_SPE_BRANCHES ? sample->addr : 0;
	bool mispredicted = false;

	if (entry && sample->branch_stack->nr && entry->from == sample->ip) {
		if (entry->flags.spec == PERF_BR_SPEC_WRONG_PATH)
			return 0;
		to = entry->to;
		mispredicted = entry->flags.mispred;
	} else if (to && !entry) {
		rec->lacks_outcomes = true;
	}

	if (!to)
		return 0;

	return count_branch(rec, sample->time, (struct profile_branch) {
		thread, sample->ip, to, PROFILE_END_FROM_CODE, mispredicted
	});
}

/* Of the decoders, only Arm SPE's gives its events a weight. */
static bool is_from_spe(struct evsel *evsel, const char *name)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	return attr->type == PERF_TYPE_HARDWARE && (attr->sample_type & PERF_SAMPLE_WEIGHT) &&
	       !(attr->branch_sample_type & ~PERF_SAMPLE_BRANCH_HW_INDEX) &&
	       evsel__name_is(evsel, name);
}

static enum event_kind find_kind(struct evlist *evlist, struct evsel *evsel)
{
	u64 filter = evsel->core.attr.branch_sample_type;
	struct evsel *other;

	if (attr_has_branch_ranges(&evsel->core.attr))
		return EVENT_RANGES;
	if (is_from_spe(evsel, "branch"))
		return EVENT_SPE_BRANCHES;

	if (is_from_spe(evsel, "instructions")) {
		evlist__for_each_entry(evlist, other) {
			if (is_from_spe(other, "branch"))
				return EVENT_OTHER;
		}
		return EVENT_SPE_OPERATIONS;
	}

	/* Code runs straight between entries only if all branches have one, as from a trace. */
	if (evsel__has_br_stack(evsel) && !(filter & PERF_SAMPLE_BRANCH_CALL_STACK) &&
	    ((filter & PERF_SAMPLE_BRANCH_ANY) || !(filter & ~PERF_SAMPLE_BRANCH_HW_INDEX)))
		return EVENT_STACKS;
	return EVENT_OTHER;
}

int convert_profile__sample(const struct perf_tool *tool, struct perf_sample *sample,
			    struct evsel *evsel, struct machine *machine)
{
	struct recording *rec = container_of(tool, struct recording, tool);
	enum event_kind kind;
	struct thread *thread;
	int err = 0;

	if (evsel != rec->last_evsel) {
		rec->last_evsel = evsel;
		rec->last_kind = find_kind(rec->session->evlist, evsel);
	}

	kind = rec->last_kind;
	if (kind == EVENT_OTHER || !machine__is_host(machine))
		return 0;

	thread = machine__findnew_thread(machine, sample->pid, sample->tid);
	if (!thread)
		return -ENOMEM;

	/* R leaves a branch alone in its stack if it could not read the code, which we may. */
	if (kind == EVENT_SPE_BRANCHES || kind == EVENT_SPE_OPERATIONS)
		err = count_spe_sample(rec, thread, sample, kind);
	else if (sample->branch_stack)
		err = count_stack(rec, thread, sample,
				  kind == EVENT_RANGES && sample->branch_stack->nr == 1 ?
				  PROFILE_END_FROM_CODE : PROFILE_END_UNKNOWN);

	thread__put(thread);
	return err;
}

static int process_task_event(const struct perf_tool *tool, union perf_event *event,
			      struct perf_sample *sample, struct machine *machine)
{
	struct recording *rec = container_of(tool, struct recording, tool);

	return drain_spe_branches(&rec->sink) ?: profile_counts__side_band(&rec->counts, event) ?:
	       machine__process_event(machine, event, sample);
}

static int process_loss(const struct perf_tool *tool, union perf_event *event,
			struct perf_sample *sample __maybe_unused,
			struct machine *machine __maybe_unused)
{
	struct recording *rec = container_of(tool, struct recording, tool);

	if (event->header.type == PERF_RECORD_LOST) {
		rec->nr_lost_events += event->lost.lost;
	} else if (event->header.type == PERF_RECORD_LOST_SAMPLES) {
		/* What a BPF filter dropped was not wanted. */
		if (!(event->header.misc & PERF_RECORD_MISC_LOST_SAMPLES_BPF))
			rec->nr_lost_samples += event->lost_samples.lost;
	} else if (event->aux.flags & (PERF_AUX_FLAG_TRUNCATED | PERF_AUX_FLAG_PARTIAL)) {
		rec->nr_trace_losses++;
	}
	return 0;
}

static void init_tool(struct perf_tool *tool, const struct convert_profile_opts *opts)
{
	perf_tool__init(tool, /*ordered_events=*/true);
	tool->ordering_requires_timestamps = true;
	tool->sample		= opts->sample;
	tool->feature		= perf_event__process_feature;
	tool->mmap		= process_task_event;
	tool->mmap2		= process_task_event;
	tool->comm		= process_task_event;
	tool->fork		= process_task_event;
	tool->exit		= process_task_event;
	tool->ksymbol		= process_task_event;
	tool->lost		= process_loss;
	tool->lost_samples	= process_loss;
	tool->aux		= process_loss;
	tool->namespaces	= perf_event__process_namespaces;
	tool->attr		= perf_event__process_attr;
	tool->event_update	= perf_event__process_event_update;
	tool->build_id		= perf_event__process_build_id;
	tool->id_index		= perf_event__process_id_index;
	tool->auxtrace_info	= perf_event__process_auxtrace_info;
	tool->auxtrace		= perf_event__process_auxtrace;
#ifdef HAVE_LIBTRACEEVENT
	tool->tracing_data	= perf_event__process_tracing_data;
#endif
}

static const char *plural(u64 nr)
{
	return nr == 1 ? "" : "s";
}

static bool warn_of_losses(const struct recording *rec)
{
	const struct profile_counts *counts = &rec->counts;
	bool lost_mappings = counts->nr_unmapped > MAX_UNMAPPED * counts->nr_samples;
	const char *path = rec->name;
	/* The session has warned of this. */
	bool is_cut = rec->session->header.first_lost_feat;

	if (rec->nr_trace_losses)
		pr_warning("%s: trace data was lost %" PRIu64 " time%s\n", path,
			   rec->nr_trace_losses, plural(rec->nr_trace_losses));
	if (rec->nr_lost_events)
		pr_warning("%s: %" PRIu64 " lost event%s\n", path,
			   rec->nr_lost_events, plural(rec->nr_lost_events));
	if (rec->nr_lost_samples)
		pr_warning("%s: %" PRIu64 " lost sample%s\n", path,
			   rec->nr_lost_samples, plural(rec->nr_lost_samples));
	if (rec->sink.nr_damaged)
		pr_warning("%s: %" PRIu64 " damaged record%s\n", path,
			   rec->sink.nr_damaged, plural(rec->sink.nr_damaged));
	if (lost_mappings)
		pr_warning("%s: %" PRIu64 " of %" PRIu64 " sampled branches have no mapping\n",
			   path, counts->nr_unmapped, counts->nr_samples);
	if (rec->nr_untimed)
		pr_warning("%s: --time lets all branches without a time pass: %" PRIu64 "\n",
			   path, rec->nr_untimed);
	if (rec->lacks_outcomes)
		pr_warning("%s may have branches that did not run: inject with --itrace=R\n", path);
	if (!rec->nr_branches)
		pr_warning("%s has no sampled branches: record with -b, or with -j any\n", path);

	return is_cut || rec->nr_trace_losses || rec->nr_lost_events || rec->nr_lost_samples ||
	       rec->sink.nr_damaged || lost_mappings || rec->nr_untimed || !rec->nr_branches;
}

static int count_session(struct recording *rec, const struct convert_profile_opts *opts)
{
	struct itrace_synth_opts synth_opts = { .set = true, .branch_sink = &rec->sink };
	struct perf_session *session = rec->session;
	int size, err;

	err = symbol__init(&session->header.env) ?: zstd_init(&session->zstd_data, 0) ?:
	      profile_counts__init(&rec->counts, &session->machines.host);
	if (!err && opts->time_str)
		err = perf_time__parse_for_ranges(opts->time_str, session, &rec->times, &size,
						  &rec->nr_times);
	if (err)
		return err;

	rec->unknown_thread = machine__findnew_thread(&session->machines.host, -1, -1);
	if (!rec->unknown_thread)
		return -ENOMEM;

	rec->has_filters = opts->time_str || symbol_conf.pid_list || symbol_conf.comm_list;
	rec->shows_progress = isatty(STDERR_FILENO);
	show_progress(rec);

	session->itrace_synth_opts = &synth_opts;
	err = perf_session__process_events(session) ?: drain_spe_branches(&rec->sink);
	session->itrace_synth_opts = NULL;

	if (rec->shows_progress)
		fputs("\r\033[K", stderr);
	return err;
}

struct conversion {
	const struct convert_profile_opts	*opts;
	struct profile_set			set;
	u64					nr_branches;
	unsigned int				nr_faults;
};

static int add_recording(struct conversion *conv, const char *path)
{
	struct perf_data data = {
		.mode	= PERF_DATA_MODE_READ,
		.path	= path,
		.force	= conv->opts->force,
	};
	struct recording rec = { .sink.drain = drain_spe_branches };
	int err;

	init_tool(&rec.tool, conv->opts);
	rec.session = perf_session__new(&data, &rec.tool);
	if (IS_ERR(rec.session))
		return PTR_ERR(rec.session);

	rec.name = data.path ?: "-";

	/* A kcore has the code that ran, so take it even beside a vmlinux. */
	if (!symbol_conf.kallsyms_name)
		symbol_conf.kallsyms_name = perf_data__kallsyms_name(&data);

	err = count_session(&rec, conv->opts) ?: profile_counts__merge(&rec.counts, &conv->set);
	if (err) {
		pr_err("Cannot convert %s\n", rec.name);
	} else {
		conv->nr_faults += warn_of_losses(&rec);
		conv->nr_branches += rec.nr_branches;
	}

	profile_counts__exit(&rec.counts);
	thread__put(rec.unknown_thread);
	free(rec.times);
	perf_session__delete(rec.session);
	free((char *)symbol_conf.kallsyms_name);
	symbol_conf.kallsyms_name = NULL;
	return err;
}

static int finish(struct conversion *conv)
{
	const char *dir = conv->opts->dir;
	int err = profile_set__finish(&conv->set);

	if (err)
		return err;

	if (list_empty(&conv->set.profiles)) {
		if (conv->nr_branches)
			pr_err("No sampled branch passes the filters\n");
		return -ENODATA;
	}

	conv->nr_faults += profile_set__warn(&conv->set);
	if (conv->nr_faults && conv->opts->strict) {
		pr_err("No profile was written, because of --strict\n");
		return -EINVAL;
	}

	err = profile_set__write(&conv->set, dir);
	if (!err && !profile_set__print(&conv->set, dir)) {
		pr_err("No binary has a profile\n");
		err = -ENODATA;
	}
	return err;
}

int convert_profile(const struct convert_profile_opts *opts)
{
	struct conversion conv = { .opts = opts };
	int err = symbol__validate_sym_arguments();

	if (err)
		return err;

	if (mkdir(opts->dir, 0777) && errno != EEXIST) {
		pr_err("Cannot make the directory %s: %s\n", opts->dir, strerror(errno));
		return -EINVAL;
	}

	profile_set__init(&conv.set);
	if (!opts->nr_inputs)
		err = add_recording(&conv, NULL);
	for (int i = 0; !err && i < opts->nr_inputs; i++)
		err = add_recording(&conv, opts->inputs[i]);

	err = err ?: finish(&conv);
	if (err == -ENOMEM)
		pr_err("Out of memory\n");

	profile_set__exit(&conv.set);
	return err;
}
