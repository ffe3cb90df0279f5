/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_ATTR_H__
#define INCLUDE__ARM_SPE_ATTR_H__

#include <linux/types.h>

struct evsel;
struct perf_event_attr;
struct perf_session;

/* The event that was recorded, even if the file no longer has the trace; or NULL */
struct evsel *arm_spe__find_evsel(struct perf_session *session);

/* The name of a filter that has kept some branches out of the recording, or NULL */
const char *arm_spe_attr__bias(const struct perf_event_attr *attr);

/* How many operations a record stands for, on average */
u64 arm_spe_attr__interval(const struct perf_event_attr *attr);

#endif
