// SPDX-License-Identifier: GPL-2.0
/*
 * perf record -b on an Arm core that cannot sample branch stacks, but has SPE.
 */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <subcmd/parse-options.h>

#include "../../../perf-sys.h"
#include "../../../util/arm-spe.h"
#include "../../../util/arm-spe/mark.h"
#include "../../../util/callchain.h"
#include "../../../util/cgroup.h"
#include "../../../util/debug.h"
#include "../../../util/event.h"
#include "../../../util/evlist.h"
#include "../../../util/evsel.h"
#include "../../../util/evsel_config.h"
#include "../../../util/parse-branch-options.h"
#include "../../../util/parse-events.h"
#include "../../../util/pmu.h"
#include "../../../util/pmus.h"
#include "../../../util/record.h"
#include "record-branches.h"

/* Retired branches, at intervals that cannot fall in step with a loop */
#define SPE_TERMS		"branch_filter=1,event_filter=2,jitter=1"

/*
 * SPE has no frequency mode, so assume the rate of a busy core. A sample has one
 * branch, not a stack of them: the default gives some 60,000 a second.
 */
#define BRANCHES_PER_SECOND	600000000ULL
#define DEFAULT_PERIOD		10240

/* The hardware has no lower bits. */
#define PERIOD_UNIT		256ULL

#define LEVELS		(PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_KERNEL)
#define HONOURED	(LEVELS | PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_TYPE_SAVE | \
			 PERF_SAMPLE_BRANCH_NO_FLAGS | PERF_SAMPLE_BRANCH_NO_CYCLES)
#define PART_OF_ANY	(PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_ANY_RETURN | \
			 PERF_SAMPLE_BRANCH_IND_CALL | PERF_SAMPLE_BRANCH_IND_JUMP | \
			 PERF_SAMPLE_BRANCH_CALL | PERF_SAMPLE_BRANCH_COND)

/* Common events of the Arm PMU */
enum {
	INST_RETIRED		= 0x08,
	PC_WRITE_RETIRED	= 0x0c,
	CPU_CYCLES		= 0x11,
	BR_RETIRED		= 0x21,
};

#define refuse(fmt, ...)								\
	({ pr_err("No branch stacks on this CPU, and Arm SPE cannot " fmt ".\n",	\
		  ##__VA_ARGS__); -EOPNOTSUPP; })

/* What the events ask for, taken together */
struct request {
	__u64 filter;
	u64 period;
	__u64 default_levels;
};

static __u64 branch_filter(struct evsel *evsel, const struct record_opts *opts)
{
	struct evsel_config_term *term = evsel__get_config_term(evsel, BRANCH);
	__u64 filter = opts->branch_stack;

	if (term && (!term->val.str || !strcmp(term->val.str, "no") ||
		     parse_branch_str(term->val.str, &filter)))
		return 0;
	return filter;
}

/* Does the event only say when to take a stack? Stacks at cache misses, say, differ. */
static bool only_paces(const struct evsel *evsel)
{
	u64 config = evsel->core.attr.config;

	if (evsel->core.attr.type == PERF_TYPE_HARDWARE) {
		config &= PERF_HW_EVENT_MASK;
		return config == PERF_COUNT_HW_CPU_CYCLES || config == PERF_COUNT_HW_INSTRUCTIONS ||
		       config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS;
	}

	return (evsel->core.attr.type == PERF_TYPE_RAW || evsel->core.is_pmu_core) &&
	       (config == CPU_CYCLES || config == INST_RETIRED || config == BR_RETIRED ||
		config == PC_WRITE_RETIRED);
}

static u64 period_for(u64 frequency)
{
	return frequency ? DIV_ROUND_UP(BRANCHES_PER_SECOND, frequency) : 0;
}

static int add_event(struct request *request, struct evsel *evsel, const struct record_opts *opts)
{
	struct evsel_config_term *period = evsel__get_config_term(evsel, PERIOD);
	struct evsel_config_term *freq = evsel__get_config_term(evsel, FREQ);
	__u64 filter = branch_filter(evsel, opts);

	if (!filter || !only_paces(evsel))
		return refuse("stand in for event '%s'", evsel__name(evsel));
	if (evsel->filter || !list_empty(&evsel->bpf_filters))
		return refuse("honour --filter");
	if (evsel__get_config_term(evsel, CALLGRAPH))
		return refuse("honour call-graph=");
	if (evsel->core.attr.exclude_host)
		return refuse("profile guests");
	if (evsel->cgrp != evlist__first(evsel->evlist)->cgrp)
		return refuse("follow more than one cgroup");

	/* As in the kernel, a filter that names no level takes those of its event. */
	if (!(filter & LEVELS) && evsel->core.attr.exclude_kernel)
		filter |= PERF_SAMPLE_BRANCH_USER;
	else if (!(filter & LEVELS) && evsel->core.attr.exclude_user)
		filter |= PERF_SAMPLE_BRANCH_KERNEL;
	else if (!(filter & LEVELS))
		filter |= request->default_levels;
	request->filter |= filter;

	/* A weak term is the default of a named event, and counts that event. */
	if (period && !period->weak)
		request->period = period->val.period;
	else if (freq && !freq->weak)
		request->period = period_for(freq->val.freq);
	return 0;
}

static const char *modifier(const struct request *request, const struct record_opts *opts)
{
	__u64 levels = request->filter & LEVELS ?: request->default_levels;

	if (opts->all_user)
		return "u";
	if (opts->all_kernel)
		return "k";
	return levels == LEVELS ? "" : levels == PERF_SAMPLE_BRANCH_USER ? "u" : "k";
}

int arm_spe_branch_event(struct evlist *evlist, const struct record_opts *opts,
			 const struct arm_spe_limits *limits, char *buf, size_t size)
{
	struct request request = {
		.filter		= opts->branch_stack,
		.period		= DEFAULT_PERIOD,
		.default_levels	= limits->may_profile_kernel ? LEVELS : PERF_SAMPLE_BRANCH_USER,
	};
	struct evsel *evsel;
	__u64 unmet;

	if (opts->user_interval != ULLONG_MAX && opts->user_freq != UINT_MAX) {
		pr_err("cannot set frequency and period at the same time\n");
		return -EINVAL;
	}
	if (opts->user_interval != ULLONG_MAX)
		request.period = opts->user_interval;
	else if (opts->user_freq != UINT_MAX)
		request.period = period_for(opts->user_freq);

	evlist__for_each_entry(evlist, evsel) {
		int err = add_event(&request, evsel, opts);

		if (err)
			return err;
	}

	unmet = request.filter & ~HONOURED;
	if (request.filter & PERF_SAMPLE_BRANCH_ANY)
		unmet &= ~PART_OF_ANY;
	if (unmet)
		return refuse("honour the branch filter '%s'", branch_mode_name(unmet));
	if (callchain_param.enabled)
		return refuse("honour -g or --call-graph");
	if (!request.period || request.period > UINT_MAX)
		return refuse("honour a period of %" PRIu64, request.period);

	if (request.period < limits->min_period) {
		pr_warning("The shortest period of this core's SPE is %" PRIu64 ".\n",
			   limits->min_period);
		request.period = limits->min_period;
	}

	request.period -= request.period % PERIOD_UNIT;
	snprintf(buf, size, "arm_spe/" SPE_TERMS ",period=%" PRIu64 "/%s", request.period,
		 modifier(&request, opts));
	return 0;
}

/* Someone who has named a trace event knows what they want. */
static bool wants_branch_stacks(struct evlist *evlist, const struct record_opts *opts)
{
	bool wanted = evlist__empty(evlist) && opts->branch_stack;
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		if (evsel__is_aux_event(evsel))
			return false;
		if (branch_filter(evsel, opts))
			wanted = true;
	}
	return wanted;
}

/* Any other error, such as a lack of permission, is reported when the events are opened. */
static bool lacks_branch_stacks(void)
{
	struct perf_event_attr attr = {
		.type			= PERF_TYPE_HARDWARE,
		.config			= PERF_COUNT_HW_CPU_CYCLES,
		.size			= sizeof(attr),
		.sample_period		= DEFAULT_PERIOD,
		.sample_type		= PERF_SAMPLE_BRANCH_STACK,
		.branch_sample_type	= PERF_SAMPLE_BRANCH_ANY,
		.disabled		= 1,
		.exclude_kernel		= 1,
		.exclude_hv		= 1,
	};
	int fd = sys_perf_event_open(&attr, /*pid=*/0, /*cpu=*/-1, /*group_fd=*/-1, /*flags=*/0);

	if (fd < 0)
		return errno == EOPNOTSUPP || errno == ENOENT;
	close(fd);
	return false;
}

/* The shortest period that the driver advises, or 0 if they have no SPE */
static u64 min_period(void)
{
	struct perf_pmu *pmu = NULL;
	u64 period = 0;

	while ((pmu = perf_pmus__scan(pmu))) {
		struct perf_event_attr attr = {};

		if (!strstarts(pmu->name, ARM_SPE_PMU_NAME))
			continue;

		arm_spe_pmu_default_config(pmu, &attr);
		period = max_t(u64, period, roundup(attr.sample_period, PERIOD_UNIT));
	}
	return period;
}

static int replace_events(struct evlist *evlist, const char *event)
{
	struct cgroup *cgroup = NULL;
	struct evsel *evsel, *next;
	int err;

	if (!evlist__empty(evlist))
		cgroup = cgroup__get(evlist__first(evlist)->cgrp);

	evlist__for_each_entry_safe(evlist, next, evsel) {
		evlist__remove(evlist, evsel);
		evsel__put(evsel);
	}

	/* It gives one event for each kind of core. */
	err = parse_event(evlist, event);
	evlist__for_each_entry(evlist, evsel) {
		arm_spe_mark__set(evsel);
		evsel->cgrp = cgroup__get(cgroup);
	}

	cgroup__put(cgroup);
	return err;
}

int arch_record__branches(struct evlist *evlist, struct record_opts *opts, bool filters_uid)
{
	struct arm_spe_limits limits;
	char event[128];
	int err;

	if (!wants_branch_stacks(evlist, opts) || !lacks_branch_stacks())
		return 0;

	limits.may_profile_kernel = perf_event_paranoid_check(1);
	limits.min_period = min_period();
	if (!limits.min_period) {
		pr_err("No branch stacks on this CPU, and no Arm SPE to use instead. Check that:\n"
		       " - this is no virtual machine: guests do not get SPE\n"
		       " - the driver is loaded: modprobe arm_spe_pmu\n"
		       " - the kernel's log does not ask for kpti=off\n"
		       " - kernel.perf_event_paranoid is 2 or less, or you are root\n"
		       "See 'Kernel Requirements' in perf-arm-spe(1).\n");
		/* Opening the events gives the usual error, which scripts look for. */
		return 0;
	}

	/* The filter would not see the trace data, which would be that of all users. */
	if (filters_uid)
		return refuse("honour --uid");

	err = arm_spe_branch_event(evlist, opts, &limits, event, sizeof(event));
	if (err)
		return err;

	err = replace_events(evlist, event);
	if (err) {
		pr_err("Cannot use %s for branch stacks\n", event);
		return err;
	}

	/* The new event has taken these over. */
	opts->aux_branches = true;
	opts->branch_stack = 0;
	opts->user_freq = UINT_MAX;

	/* Twice SPE's usual buffer, and all that perf_event_mlock_kb allows by default */
	if (!perf_event_paranoid_check(-1) && !opts->auxtrace_snapshot_opts &&
	    !opts->auxtrace_mmap_pages && opts->mmap_pages == UINT_MAX) {
		opts->auxtrace_mmap_pages = SZ_256K / page_size;
		opts->mmap_pages = SZ_256K / page_size;
	}

	if (!quiet)
		fprintf(stderr,
			"[ perf record: No branch stacks on this CPU, using Arm SPE: %s ]\n",
			event);
	return 0;
}
