/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_READER_H__
#define INCLUDE__ARM_SPE_READER_H__

#include <stdbool.h>
#include <linux/types.h>

#include "arm-spe/order.h"
#include "arm-spe/stats.h"
#include "arm-spe/tasks.h"
#include "auxtrace.h"

struct intlist;
struct perf_sample;
struct perf_session;
union perf_event;

/**
 * struct arm_spe_area - the AUX area of a CPU or a thread, and its record at hand.
 * @stream: has the record, and its time
 * @task: who made it
 * @cpu: where, or -1
 * @number: counts the whole records of the area, from 1
 * @previewed_switch: a switch of its CPU has been read
 * @is_traced: tracing has started on its CPU, or may have while events were lost
 * @stopped: when the recorded task left its CPU, or 0 if one may be running
 * @in_gap: its CPU is losing events, and has yet to say so
 * @previewed_until: the time of the latest event of its CPU that has been read
 */
struct arm_spe_area {
	struct arm_spe_stream	stream;
	struct arm_spe_task	task;
	int			cpu;
	u64			number;
	bool			previewed_switch;
	bool			is_traced;
	u64			stopped;
	bool			in_gap;
	u64			previewed_until;
};

/**
 * struct arm_spe_reader - tells the stages what the events of a session mean to them.
 * @sink: gets each whole record, in order with the events
 * @read_on: if not NULL, is called next, and may take records that follow by itself
 * @priv: for both
 * @finds_gaps: keep @lost_since, even if no switches were recorded
 * @drops_pages: as that of struct arm_spe_pieces
 * @errors: make an error event for each damaged record
 * @timeless: events have no time, and are counted instead
 * @session: the session
 * @order: the Order stage
 * @tasks: the Task stage
 * @stats: what was read, and what was lost
 * @queues: where perf puts buffers, until they move to their area
 * @cpus: the areas of CPUs
 * @threads: the areas of threads
 * @gaps: CPUs that lost events, by the time of their last event before that
 * @nr_in_gap: the CPUs that are in such a gap now
 * @lost_since: since when that has been so, or ARM_SPE_NO_TIME
 * @nr_ahead: how many of the next buffers in the file have been queued already
 * @round_end: the number of the first buffer after the last round
 * @held: bytes that have come since records were last delivered
 * @complete: no buffer will come later than the events of its time
 * @follows_tasks: a CPU is traced only while a recorded task runs
 * @has_starts: events tell where tracing starts
 * @per_cpu: a buffer has shown that the areas are those of CPUs
 */
struct arm_spe_reader {
	int (*sink)(struct arm_spe_reader *reader, const struct arm_spe_area *area);
	void (*read_on)(struct arm_spe_reader *reader, struct arm_spe_area *area);
	void			*priv;
	bool			finds_gaps;
	bool			drops_pages;
	bool			errors;
	bool			timeless;
	struct perf_session	*session;
	struct arm_spe_order	order;
	struct arm_spe_tasks	tasks;
	struct arm_spe_stats	stats;
	struct auxtrace_queues	queues;
	struct intlist		*cpus;
	struct intlist		*threads;
	struct auxtrace_heap	gaps;
	unsigned int		nr_in_gap;
	u64			lost_since;
	u64			nr_ahead;
	u64			round_end;
	u64			held;
	bool			complete;
	bool			follows_tasks;
	bool			has_starts;
	bool			per_cpu;
};

/* @reader is zeroed. @tc is NULL if events have no time. To be exited even if this fails. */
int arm_spe_reader__init(struct arm_spe_reader *reader, struct perf_session *session,
			 struct perf_tsc_conversion *tc);
void arm_spe_reader__exit(struct arm_spe_reader *reader);

/* Finds the buffers of a file, and gives its events to the session's preview_event() */
int arm_spe_reader__look_ahead(struct arm_spe_reader *reader);

/* Events as they are read: the end of a round, and those wanted, with their sample ID */
void arm_spe_reader__round(struct arm_spe_reader *reader);
bool arm_spe_reader__wants_preview(const struct arm_spe_reader *reader,
				   const union perf_event *event);
int arm_spe_reader__preview(struct arm_spe_reader *reader, const union perf_event *event,
			    const struct perf_sample *sample);

/* A PERF_RECORD_AUXTRACE. With dump_trace, @buffer is set for the caller to print. */
int arm_spe_reader__buffer(struct arm_spe_reader *reader, union perf_event *event,
			   struct auxtrace_buffer **buffer);

/* An event in its turn, before it takes effect */
int arm_spe_reader__event(struct arm_spe_reader *reader, const union perf_event *event,
			  const struct perf_sample *sample);

/* Delivers the records that are left */
int arm_spe_reader__flush(struct arm_spe_reader *reader);

/* Warns of lost data and doubtful tasks */
void arm_spe_reader__warn(const struct arm_spe_reader *reader);

#endif
