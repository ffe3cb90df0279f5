// SPDX-License-Identifier: GPL-2.0
/*
 * The mark on an Arm SPE recording that was made for its branch stacks.
 *
 * It is in the attr, which a pipe and a killed recording have too. Without
 * PERF_SAMPLE_BRANCH_STACK the kernel and older perf ignore the branch filter.
 */
#include <linux/perf_event.h>

#include "arm-spe/mark.h"
#include "auxtrace.h"
#include "data.h"
#include "evlist.h"
#include "evsel.h"
#include "session.h"

#define MARK	(PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_COND)

void arm_spe_mark__set(struct evsel *evsel)
{
	evsel->core.attr.branch_sample_type = MARK;
}

static bool has_mark(struct evlist *evlist)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		/* -j any,cond leaves the same on the dummy event, which is a software one. */
		if (evsel->core.attr.type >= PERF_TYPE_MAX &&
		    evsel->core.attr.branch_sample_type == MARK && !evsel__has_br_stack(evsel))
			return true;
	}
	return false;
}

bool arm_spe_mark__on_file(struct perf_session *session)
{
	return !perf_data__is_pipe(session->data) && has_mark(session->evlist) &&
	       auxtrace__peek_type(session) == PERF_AUXTRACE_ARM_SPE;
}

void arm_spe_mark__follow(struct perf_session *session)
{
	struct itrace_synth_opts *opts = session->itrace_synth_opts;
	const char *events;

	if (!opts || opts->dont_decode || (opts->set && !opts->default_events) ||
	    !has_mark(session->evlist))
		return;

	/* The stacks of R have no cycles, and a branch not taken only bounds a range. */
	events = opts->want_all_branches ? "bl" : "R";

	/* Forget the events of a bare --itrace, and keep what the command has set. */
	*opts = (struct itrace_synth_opts) {
		.inject		= opts->inject,
		.cpu_bitmap	= opts->cpu_bitmap,
		.ptime_range	= opts->ptime_range,
		.range_num	= opts->range_num,
	};
	itrace_do_parse_synth_opts(opts, events, /*unset=*/0);
}
