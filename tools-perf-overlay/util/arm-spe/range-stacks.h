/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM_SPE_RANGES_H
#define __PERF_ARM_SPE_RANGES_H

#include <linux/types.h>

struct arm_spe_ranges;
struct arm_spe_record;
struct arm_spe_stats;
struct code_moment;
struct evsel;
struct machine;
struct perf_event_attr;
struct perf_sample;
struct perf_session;
union perf_event;

struct arm_spe_ranges *arm_spe_ranges__new(struct machine *machine);
void arm_spe_ranges__delete(struct arm_spe_ranges *ranges);

/* Makes @attr that of the event that the samples belong to. */
void arm_spe_ranges__describe(struct perf_event_attr *attr);

/**
 * arm_spe_ranges__sample - the part of a sample that tells of a branch.
 * @ranges: from arm_spe_ranges__new()
 * @record: each record, branch or not
 * @moment: who made it, and when
 * @sample: gets its address, weight, flags, and a stack that lasts until the next call
 *
 * Return: 1 if the record makes a sample, 0 if not, or -ENOMEM.
 */
int arm_spe_ranges__sample(struct arm_spe_ranges *ranges, const struct arm_spe_record *record,
			   const struct code_moment *moment, struct perf_sample *sample);

/* To be given each side-band event, after the records that came before it. */
int arm_spe_ranges__side_band(struct arm_spe_ranges *ranges, const union perf_event *event,
			      u64 time);

/* Deliver a mapping for BRANCH_PLACEHOLDER, as an event of @evsel. */
int arm_spe_ranges__map_placeholder(struct perf_session *session, struct evsel *evsel);

/* @stats also has the records that never got here: damaged, or skipped for the period. */
void arm_spe_ranges__print_summary(struct arm_spe_ranges *ranges,
				   const struct arm_spe_stats *stats);

#endif /* __PERF_ARM_SPE_RANGES_H */
