// SPDX-License-Identifier: GPL-2.0
/* AUX area data for the commands that have no --itrace */
#include "auxtrace.h"
#include "debug.h"
#include "event.h"
#include "sampled-trace.h"
#include "session.h"

/**
 * perf_session__use_sampled_trace - Choose what to make of a recording's trace.
 * @session: the session that is being read
 * @info: its PERF_RECORD_AUXTRACE_INFO
 *
 * Each record of Arm SPE is a sample already. For a full trace only the user
 * can say which samples to make, so it is left out, with a warning.
 *
 * Return: whether to go on with perf_event__process_auxtrace_info().
 */
bool perf_session__use_sampled_trace(struct perf_session *session, union perf_event *info)
{
	static struct itrace_synth_opts every_record = {
		.set = true,
		.instructions = true,
		.period_type = PERF_ITRACE_PERIOD_INSTRUCTIONS,
		.period = 1,
	};

	if (info->auxtrace_info.type != PERF_AUXTRACE_ARM_SPE) {
		pr_warning("The trace is left out: make samples of it with 'perf inject --itrace'.\n");
		return false;
	}

	session->itrace_synth_opts = &every_record;
	return true;
}
