// SPDX-License-Identifier: GPL-2.0
/* What the settings of an Arm SPE event mean for its records. See arm_spe_pmu.c in the kernel. */
#include <string.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "arm-spe-attr.h"
#include "arm-spe-pkt-decoder.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/session.h"

#define PMU_PREFIX	"arm_spe"
#define CONFIG_JITTER	BIT_ULL(16)
#define CONFIG_BRANCHES	BIT_ULL(32)
#define CONFIG_LOADS	BIT_ULL(33)
#define CONFIG_STORES	BIT_ULL(34)

/* The hardware loads the low byte of its counter with zeroes, or for jitter at random. */
#define INTERVAL_STEP	256

static bool is_spe_type(const struct perf_env *env, u32 type)
{
	const char *mapping = env->pmu_mappings;
	char wanted[32];

	scnprintf(wanted, sizeof(wanted), "%u:" PMU_PREFIX, type);
	for (int i = 0; mapping && i < (int)env->nr_pmu_mappings; i++) {
		if (strstarts(mapping, wanted))
			return true;
		mapping += strlen(mapping) + 1;
	}

	return false;
}

struct evsel *arm_spe__find_evsel(struct perf_session *session)
{
	struct evsel *evsel;

	evlist__for_each_entry(session->evlist, evsel) {
		if (is_spe_type(&session->header.env, evsel->core.attr.type) ||
		    (evsel->name && strstarts(evsel->name, PMU_PREFIX)))
			return evsel;
	}

	return NULL;
}

const char *arm_spe_attr__bias(const struct perf_event_attr *attr)
{
	if (!(attr->config & CONFIG_BRANCHES) && (attr->config & (CONFIG_LOADS | CONFIG_STORES)))
		return attr->config & CONFIG_LOADS ? "load_filter" : "store_filter";
	/* Branches that do not retire are of no use anyway. */
	if (attr->config1 & ~BIT_ULL(EV_RETIRED))
		return "event_filter";
	if (attr->config2)
		return "min_latency";
	return attr->config3 ? "inv_event_filter" : NULL;
}

u64 arm_spe_attr__interval(const struct perf_event_attr *attr)
{
	u64 interval = round_down(attr->sample_period, INTERVAL_STEP) ?: INTERVAL_STEP;

	return interval + (attr->config & CONFIG_JITTER ? INTERVAL_STEP / 2 : 0);
}
