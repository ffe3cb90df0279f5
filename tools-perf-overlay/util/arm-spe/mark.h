/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM_SPE_MARK_H
#define __PERF_ARM_SPE_MARK_H

#include <stdbool.h>

struct evsel;
struct perf_session;

/* Notes that this SPE event stands in for one with branch stacks. */
void arm_spe_mark__set(struct evsel *evsel);

/* Is this a file, not a pipe, that has the mark and still has its trace? */
bool arm_spe_mark__on_file(struct perf_session *session);

/* Chooses --itrace=R or bl if an event has the mark, unless the user has chosen. */
void arm_spe_mark__follow(struct perf_session *session);

#endif /* __PERF_ARM_SPE_MARK_H */
