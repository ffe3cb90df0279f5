// SPDX-License-Identifier: GPL-2.0
/*
 * Finds how old the Arm SPE records that are still to come can be. A CPU keeps its
 * records until its buffer fills or tracing stops, so a pipe can bring them long after
 * the events of their time.
 */

#include <linux/kernel.h>
#include <linux/time64.h>

#include "arm-spe/horizon.h"
#include "arm-spe/reader.h"
#include "event.h"
#include "intlist.h"
#include "sample.h"

/* The AUX event of a task that leaves its CPU follows at once, or there is none */
#define STOP_DELAY	NSEC_PER_SEC

void arm_spe_horizon__event(struct arm_spe_reader *reader, const union perf_event *event,
			    const struct perf_sample *sample)
{
	u32 type = event->header.type;
	struct arm_spe_area *area;
	struct int_node *node;
	bool stops;

	if (reader->complete || !reader->tasks.has_switches ||
	    (type != PERF_RECORD_SWITCH && type != PERF_RECORD_EXIT && type != PERF_RECORD_LOST))
		return;

	node = intlist__find(reader->cpus, sample->cpu);
	area = node ? node->priv : NULL;
	if (!area)
		return;

	/* Tracing that follows no task has PERF_RECORD_SWITCH_CPU_WIDE, and never stops */
	reader->follows_tasks |= type == PERF_RECORD_SWITCH;
	if (type == PERF_RECORD_SWITCH)
		stops = event->header.misc & PERF_RECORD_MISC_SWITCH_OUT;
	else
		stops = type == PERF_RECORD_EXIT && reader->follows_tasks;

	area->stopped = stops ? reader->order.now : 0;
}

static bool may_bring_records(const struct arm_spe_reader *reader, const struct arm_spe_area *area)
{
	const struct arm_spe_stream *stream = &area->stream;

	if (reader->complete)
		return stream->loaded || !list_empty(&stream->pieces.buffers);

	/* With perf record -C, the other CPUs have events too */
	return stream->added || area->is_traced || !reader->has_starts;
}

u64 arm_spe_horizon__find(struct arm_spe_reader *reader)
{
	u64 now = reader->order.now, horizon = now;
	struct int_node *node;

	/* With --per-thread there are no new tasks, and so there is little to forget */
	if (reader->timeless || !reader->per_cpu)
		return 0;

	intlist__for_each_entry(node, reader->cpus) {
		struct arm_spe_area *area = node->priv;
		u64 own = now;

		if (!area)
			continue;

		if (area->stopped && area->stopped + STOP_DELAY < now && !area->in_gap &&
		    !area->stream.pieces.snapshots)
			arm_spe_order__start(&reader->order, &area->stream);

		if (may_bring_records(reader, area))
			own = min(own, arm_spe_stream__horizon(&area->stream));

		arm_spe_task__advance(&area->task, own);
		horizon = min(horizon, own);
	}

	return horizon;
}
