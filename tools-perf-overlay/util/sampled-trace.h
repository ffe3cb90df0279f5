/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLED_TRACE_H
#define __PERF_SAMPLED_TRACE_H

#include <stdbool.h>

struct perf_session;
union perf_event;

bool perf_session__use_sampled_trace(struct perf_session *session, union perf_event *info);

#endif /* __PERF_SAMPLED_TRACE_H */
