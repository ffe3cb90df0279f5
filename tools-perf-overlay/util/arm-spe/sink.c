// SPDX-License-Identifier: GPL-2.0
/*
 * Hands the branches of Arm SPE to a tool that only counts them
 */

#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "arm-spe/horizon.h"
#include "arm-spe/sink.h"
#include "code/sink.h"
#include "data.h"
#include "event.h"
#include "intlist.h"
#include "session.h"
#include "tsc.h"

/* Few enough to stay in the first cache */
#define BATCH_SIZE	128

/**
 * struct arm_spe_sink - gathers branches for a tool.
 * @reader: where they come from
 * @to: where they go
 * @nr_events: since the horizon was last found
 * @nr: how many are in @batch
 * @batch: those that the tool has yet to get
 */
struct arm_spe_sink {
	struct arm_spe_reader	*reader;
	struct branch_sink	*to;
	unsigned int		nr_events;
	size_t			nr;
	struct code_branch	batch[BATCH_SIZE];
};

static int hand_over(struct arm_spe_sink *sink)
{
	size_t nr = sink->nr;

	sink->nr = 0;
	return nr ? sink->to->take(sink->to, sink->batch, nr) : 0;
}

static bool is_counted(const struct arm_spe_record *record, u64 to)
{
	return (record->op & ARM_SPE_OP_BRANCH_ERET) && to && !record->unretired;
}

static void set_outcome(struct code_branch *branch, const struct arm_spe_record *record)
{
	branch->outcome = record->type & ARM_SPE_BRANCH_NOT_TAKEN ? BRANCH_NOT_TAKEN : BRANCH_TAKEN;
	branch->is_mispredicted = record->type & ARM_SPE_BRANCH_MISS;
}

static int add_record(struct arm_spe_reader *reader, const struct arm_spe_area *area)
{
	const struct arm_spe_record *record = &area->stream.decoder.record;
	struct arm_spe_sink *sink = reader->priv;
	struct code_branch *branch = &sink->batch[sink->nr];

	if (!is_counted(record, record->to_ip))
		return 0;

	arm_spe_area__moment(area, reader, &branch->moment);
	/* The tool may have forgotten that time, so a timestamp or an event is false */
	branch->moment.is_guess |= branch->moment.earliest < sink->to->horizon;
	branch->from = record->from_ip;
	branch->to = record->to_ip;
	set_outcome(branch, record);

	return ++sink->nr < BATCH_SIZE ? 0 : hand_over(sink);
}

/*
 * Most records have the layout and the context of the one before, and a later timestamp
 * that no event or switch comes before. No stage has anything to decide about those, so
 * this takes them straight from the bytes. It leaves any other record to the stages, and
 * also the one that fills the batch.
 */
static void add_run(struct arm_spe_reader *reader, struct arm_spe_area *area)
{
	struct arm_spe_layout *layout = reader->order.layouts.last;
	struct arm_spe_stream *stream = &area->stream;
	const struct arm_spe_buffer *bytes = &stream->pieces.bytes;
	struct arm_spe_sink *sink = reader->priv;
	struct code_branch *branch = &sink->batch[sink->nr];
	u64 until = arm_spe_order__plain_until(&reader->order, stream);
	u64 context = stream->decoder.record.context_id, last = stream->due;
	const u8 *buf = bytes->buf, *end;
	struct perf_tsc_conversion tc;
	struct code_moment moment;
	size_t nr;

	arm_spe_area__moment(area, reader, &moment);
	if (!until || !layout || bytes->len < ARM_SPE_LAYOUT_REACH || moment.is_guess ||
	    moment.earliest < max(sink->to->horizon, area->task.timed_from))
		return;

	/* A copy need not be read again after each store */
	tc = *reader->order.tc;
	until = min(until, arm_spe_switches__next_time(&area->task.switches));
	until = min(until, reader->lost_since);
	end = buf + min(bytes->len - ARM_SPE_LAYOUT_REACH,
			(BATCH_SIZE - 1 - sink->nr) * layout->size);

	for (nr = 0; buf < end && arm_spe_layout__fits(layout, buf); buf += layout->size, nr++) {
		u64 ticks = arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_TIME);
		u64 time = tsc_to_perf_time(ticks, &tc);
		const struct arm_spe_model *model = arm_spe_layout__model(layout, buf);
		u64 from = arm_spe_layout__code(layout, buf, ARM_SPE_FIELD_FROM);
		u64 to = arm_spe_layout__target(layout, buf, model, from);

		if (!model->op || !from || !ticks || time < last || time >= until ||
		    arm_spe_layout__context(layout, buf) != context)
			break;

		__builtin_prefetch(buf + ARM_SPE_PREFETCH);
		last = time;
		branch->moment = moment;
		branch->moment.earliest = time;
		branch->moment.latest = time;
		branch->from = from;
		branch->to = to;
		set_outcome(branch, &model->record);
		branch += is_counted(&model->record, to);
	}

	arm_spe_stream__skip(stream, buf - bytes->buf, last);
	sink->nr = branch - sink->batch;
	reader->stats.whole += nr;
	area->number += nr;
}

struct arm_spe_sink *arm_spe_sink__new(struct arm_spe_reader *reader, struct branch_sink *to)
{
	struct arm_spe_sink *sink = zalloc(sizeof(*sink));

	if (!sink)
		return NULL;

	sink->reader = reader;
	sink->to = to;
	reader->sink = add_record;
	reader->read_on = add_run;
	reader->priv = sink;
	reader->finds_gaps = true;
	reader->drops_pages = !perf_data__is_pipe(reader->session->data);
	reader->order.in_runs = true;
	reader->tasks.adds_no_threads = true;
	return sink;
}

void arm_spe_sink__delete(struct arm_spe_sink *sink)
{
	free(sink);
}

int arm_spe_sink__event(struct arm_spe_sink *sink, const union perf_event *event,
			const struct perf_sample *sample)
{
	struct arm_spe_reader *reader = sink->reader;
	int err = arm_spe_reader__event(reader, event, sample) ?: hand_over(sink);

	if (reader->timeless)
		sink->to->now = reader->order.now;

	arm_spe_horizon__event(reader, event, sample);

	/* It takes a look at each CPU, so this keeps the cost of an event constant */
	if (++sink->nr_events > intlist__nr_entries(reader->cpus)) {
		sink->nr_events = 0;
		sink->to->horizon = max(sink->to->horizon, arm_spe_horizon__find(reader));
	}

	return err;
}

/* In a file, the data may be in the one before, from perf record --switch-output */
static u64 count_missing(const struct arm_spe_reader *reader)
{
	struct intlist *areas = reader->per_cpu ? reader->cpus : reader->threads;
	struct int_node *node;
	u64 nr = 0;

	if (!perf_data__is_pipe(reader->session->data) || session_done() ||
	    reader->session->itrace_synth_opts->cpu_bitmap)
		return 0;

	intlist__for_each_entry(node, areas) {
		const struct arm_spe_area *area = node->priv;

		nr += area && area->stream.pieces.described > area->stream.pieces.bytes.offset;
	}

	return nr;
}

int arm_spe_sink__flush(struct arm_spe_sink *sink)
{
	struct arm_spe_reader *reader = sink->reader;
	int err = arm_spe_reader__flush(reader) ?: hand_over(sink);

	sink->to->nr_damaged = arm_spe_stats__records(&reader->stats) - reader->stats.whole;
	sink->to->nr_missing = count_missing(reader);
	return err;
}
