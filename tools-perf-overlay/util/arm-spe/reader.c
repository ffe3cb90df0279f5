// SPDX-License-Identifier: GPL-2.0
/*
 * Joins the stages of Arm SPE to a session: Pieces, Records, Order and Task
 */

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "arm-spe/reader.h"
#include "data.h"
#include "debug.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "intlist.h"
#include "sample.h"
#include "session.h"

/* What a pipe without times may keep in memory, to deliver it thread by thread */
#define MAX_HELD	(4 << 20)

/* A buffer with a queue or CPU beyond this is left for the session to refuse */
#define MAX_AHEAD_NR	4096

static struct arm_spe_area *area_of(struct arm_spe_stream *stream)
{
	return container_of(stream, struct arm_spe_area, stream);
}

static struct arm_spe_area *find_area(struct intlist *areas, int cpu_or_tid)
{
	struct int_node *node = intlist__find(areas, (u32)cpu_or_tid);

	return node ? node->priv : NULL;
}

/* The area of @cpu or, if that is -1, of @tid. NULL if out of memory. */
static struct arm_spe_area *get_area(struct arm_spe_reader *reader, int cpu, pid_t tid)
{
	struct int_node *node = cpu == -1 ? intlist__findnew(reader->threads, (u32)tid) :
					    intlist__findnew(reader->cpus, (u32)cpu);
	struct arm_spe_area *area;

	if (!node || node->priv)
		return node ? node->priv : NULL;

	area = zalloc(sizeof(*area));
	if (!area)
		return NULL;

	arm_spe_stream__init(&area->stream);
	arm_spe_task__init(&area->task, cpu == -1);
	area->cpu = cpu;
	node->priv = area;
	return area;
}

static void delete_areas(struct intlist *areas)
{
	struct int_node *node;

	if (!areas)
		return;

	intlist__for_each_entry(node, areas) {
		struct arm_spe_area *area = node->priv;

		if (!area)
			continue;
		arm_spe_pieces__exit(&area->stream.pieces);
		arm_spe_task__exit(&area->task);
		free(area);
	}
	intlist__delete(areas);
}

static int whole_record(struct arm_spe_order *order, struct arm_spe_stream *stream)
{
	struct arm_spe_reader *reader = container_of(order, struct arm_spe_reader, order);
	struct arm_spe_area *area = area_of(stream);
	int err;

	if (session_done())
		return -EINTR;

	err = arm_spe_task__find(&area->task, &reader->tasks, stream->decoder.record.context_id,
				 stream->earliest, stream->due);
	reader->stats.whole++;
	area->number++;
	err = err ?: reader->sink(reader, area);
	if (reader->read_on && !err)
		reader->read_on(reader, area);

	return err;
}

/* The command that was told to stop says so itself */
static int unless_stopped(int err)
{
	return err == -EINTR ? 0 : err;
}

static int damaged_record(struct arm_spe_order *order, struct arm_spe_stream *stream)
{
	struct arm_spe_reader *reader = container_of(order, struct arm_spe_reader, order);
	const struct arm_spe_decoder *decoder = &stream->decoder;
	struct arm_spe_area *area = area_of(stream);
	char msg[MAX_AUXTRACE_ERROR_MSG];
	union perf_event event;

	reader->stats.damaged[decoder->damage]++;
	if (!reader->errors)
		return 0;

	/* Nothing in the record can be trusted: the task and time are of the one before */
	if (area->task.per_thread &&
	    arm_spe_task__find(&area->task, &reader->tasks, ARM_SPE_NO_CONTEXT, 0, 0))
		return -ENOMEM;

	scnprintf(msg, sizeof(msg), "Record %s at offset %#" PRIx64,
		  arm_spe_damage__name(decoder->damage), decoder->offset);
	auxtrace_synth_error(&event.auxtrace_error, PERF_AUXTRACE_ERROR_ITRACE, decoder->damage + 1,
			     area->cpu, area->task.pid, area->task.tid, 0, msg,
			     reader->timeless ? 0 : min(stream->last, order->now));

	return perf_session__deliver_synth_event(reader->session, &event, NULL);
}

int arm_spe_reader__init(struct arm_spe_reader *reader, struct perf_session *session,
			 struct perf_tsc_conversion *tc)
{
	bool has_switches = false, other_clock = false;
	struct evsel *evsel;

	evlist__for_each_entry(session->evlist, evsel) {
		has_switches |= evsel->core.attr.context_switch;
		/* With perf record -k, the counter in the records does not convert */
		other_clock |= evsel->core.attr.use_clockid;
	}

	reader->session = session;
	reader->timeless = !tc;
	reader->lost_since = ARM_SPE_NO_TIME;

	arm_spe_order__init(&reader->order);
	reader->order.whole = whole_record;
	reader->order.damaged = damaged_record;
	reader->order.tc = other_clock ? NULL : tc;
	reader->order.in_runs = reader->timeless;
	reader->order.fd = perf_data__fd(session->data);

	arm_spe_tasks__init(&reader->tasks, &session->machines.host, has_switches);

	reader->cpus = intlist__new(NULL);
	reader->threads = intlist__new(NULL);
	if (!reader->cpus || !reader->threads)
		return -ENOMEM;

	return auxtrace_queues__init(&reader->queues);
}

void arm_spe_reader__exit(struct arm_spe_reader *reader)
{
	arm_spe_order__exit(&reader->order);
	delete_areas(reader->cpus);
	delete_areas(reader->threads);
	reader->cpus = NULL;
	reader->threads = NULL;
	auxtrace_heap__free(&reader->gaps);
	auxtrace_queues__free(&reader->queues);
}

static int take_queue(struct arm_spe_reader *reader, unsigned int nr)
{
	struct auxtrace_queue *queue;
	struct arm_spe_area *area;

	if (nr >= reader->queues.nr_queues || list_empty(&reader->queues.queue_array[nr].head))
		return 0;

	queue = &reader->queues.queue_array[nr];
	area = get_area(reader, queue->cpu, queue->tid);
	if (!area)
		return -ENOMEM;

	reader->per_cpu |= queue->cpu != -1;
	area->stream.pieces.drops_pages = reader->drops_pages;
	area->task.recorded = queue->tid;
	return arm_spe_order__add(&reader->order, &area->stream, nr, &queue->head);
}

int arm_spe_reader__buffer(struct arm_spe_reader *reader, union perf_event *event,
			   struct auxtrace_buffer **buffer)
{
	struct perf_session *session = reader->session;
	off_t data_offset = 0;
	int err;

	if (reader->nr_ahead) {
		reader->nr_ahead--;
		return 0;
	}

	if (!perf_data__is_pipe(session->data)) {
		data_offset = lseek(reader->order.fd, 0, SEEK_CUR);
		if (data_offset == -1)
			return -errno;
	}

	err = auxtrace_queues__add_event(&reader->queues, session, event, data_offset,
					 dump_trace ? buffer : NULL);
	if (err || dump_trace)
		return err;

	err = take_queue(reader, event->auxtrace.idx);
	reader->held += event->auxtrace.size;
	if (err || !reader->timeless || reader->held < MAX_HELD)
		return err;

	reader->held = 0;
	reader->order.now++;
	return unless_stopped(arm_spe_order__run(&reader->order));
}

/* Stops, with 1, at damage, which is reported when the session reaches it */
static int look_at(struct perf_session *session, union perf_event *event, u64 offset, void *data)
{
	const struct perf_record_auxtrace *buffer = &event->auxtrace;
	u64 left = session->header.data_offset + session->header.data_size - offset;
	struct arm_spe_reader *reader = data;

	if (event->header.size < sizeof(event->header) || event->header.size > left)
		return 1;

	if (event->header.type != PERF_RECORD_AUXTRACE)
		return session->auxtrace->preview_event(session, event);

	if (event->header.size < sizeof(*buffer) || buffer->size > left - event->header.size)
		return 1;

	reader->per_cpu |= (int)buffer->cpu != -1;
	if (reader->complete)
		return 0;

	if (buffer->idx >= MAX_AHEAD_NR || buffer->cpu + 1 >= MAX_AHEAD_NR)
		return 1;

	reader->nr_ahead++;
	return auxtrace_queues__add_event(&reader->queues, session, event,
					  offset + event->header.size, NULL);
}

int arm_spe_reader__look_ahead(struct arm_spe_reader *reader)
{
	struct perf_session *session = reader->session;
	int err;

	if (perf_data__is_pipe(session->data) || !session->itrace_synth_opts ||
	    session->itrace_synth_opts->dont_decode)
		return 0;

	err = auxtrace_queues__process_index(&reader->queues, session);
	if (err)
		return err;

	reader->complete = reader->queues.populated;
	if (reader->complete)
		reader->nr_ahead = ~0ULL;

	err = perf_session__peek_events(session, session->header.data_offset,
					session->header.data_size, look_at, reader);
	if (err == -ENOMEM)
		return err;

	reader->complete |= !err;
	arm_spe_order__overdue(&reader->order, reader->queues.next_buffer_nr);
	reader->round_end = reader->queues.next_buffer_nr;

	err = 0;
	for (unsigned int nr = 0; nr < reader->queues.nr_queues && !err; nr++)
		err = take_queue(reader, nr);

	return err;
}

static bool is_switch(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_SWITCH ||
	       event->header.type == PERF_RECORD_SWITCH_CPU_WIDE ||
	       event->header.type == PERF_RECORD_ITRACE_START;
}

static bool is_exec(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_COMM &&
	       (event->header.misc & PERF_RECORD_MISC_COMM_EXEC);
}

static bool is_aux(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_AUX && event->header.size >= sizeof(event->aux);
}

/*
 * An event does not say whether the area is its CPU's or its thread's, so both get it
 * until a buffer tells. Returns how many @areas there are.
 */
static int get_areas(struct arm_spe_reader *reader, const struct perf_sample *sample,
		     struct arm_spe_area *areas[2])
{
	areas[0] = get_area(reader, sample->cpu, sample->tid);
	if (reader->per_cpu)
		return areas[0] ? 1 : -ENOMEM;

	areas[1] = get_area(reader, -1, sample->tid);
	return areas[0] && areas[1] ? 2 : -ENOMEM;
}

/* The task on one side of a switch, if the event names it */
static bool switch_side(const union perf_event *event, const struct perf_sample *sample,
			bool next, struct arm_spe_switch *sw)
{
	if (event->header.type == PERF_RECORD_ITRACE_START) {
		sw->pid = event->itrace_start.pid;
		sw->tid = event->itrace_start.tid;
		return next;
	}

	if (is_exec(event)) {
		sw->pid = event->comm.pid;
		sw->tid = event->comm.tid;
		sw->exec = true;
		return next;
	}

	if (next != !!(event->header.misc & PERF_RECORD_MISC_SWITCH_OUT)) {
		sw->pid = sample->pid;
		sw->tid = sample->tid;
		return true;
	}

	if (event->header.type != PERF_RECORD_SWITCH_CPU_WIDE)
		return false;

	sw->pid = event->context_switch.next_prev_pid;
	sw->tid = event->context_switch.next_prev_tid;
	return true;
}

/* perf reads events before trace data, so an AUX event can be one round late */
void arm_spe_reader__round(struct arm_spe_reader *reader)
{
	arm_spe_order__overdue(&reader->order, reader->round_end);
	reader->round_end = reader->queues.next_buffer_nr;
}

bool arm_spe_reader__wants_preview(const struct arm_spe_reader *reader,
				   const union perf_event *event)
{
	if (is_aux(event) || reader->timeless)
		return is_aux(event);

	/* Any event shows that its CPU had lost none so far */
	if (reader->tasks.has_switches || reader->finds_gaps)
		return event->header.type < PERF_RECORD_MAX &&
		       event->header.type != PERF_RECORD_SAMPLE;

	return is_switch(event);
}

/* The kernel tells of a loss when it is over, and by then its records may be due */
static int preview_loss(struct arm_spe_reader *reader, struct arm_spe_area *area,
			const union perf_event *event, u64 time)
{
	u64 before = area->previewed_until;

	/* The events of a file are seen twice: ahead, and as it is read */
	if (time <= before || time == ARM_SPE_NO_TIME)
		return 0;

	area->previewed_until = time;
	if (event->header.type != PERF_RECORD_LOST)
		return 0;

	return auxtrace_heap__add(&reader->gaps, area->cpu, before);
}

int arm_spe_reader__preview(struct arm_spe_reader *reader, const union perf_event *event,
			    const struct perf_sample *sample)
{
	struct arm_spe_area *areas[2], *area;
	struct arm_spe_switch sw = {};
	int err;

	if (is_aux(event)) {
		int nr = get_areas(reader, sample, areas);

		err = min(nr, 0);
		for (int i = 0; i < nr && !err; i++)
			err = arm_spe_order__describe(&reader->order, &areas[i]->stream,
						      event->aux.aux_offset + event->aux.aux_size,
						      event->aux.flags);
		if (err)
			return err;
	}

	if ((int)sample->cpu == -1)
		return 0;

	area = get_area(reader, sample->cpu, -1);
	if (!area)
		return -ENOMEM;

	reader->has_starts |= event->header.type == PERF_RECORD_ITRACE_START;
	area->is_traced |= event->header.type == PERF_RECORD_ITRACE_START ||
			   event->header.type == PERF_RECORD_LOST || is_aux(event);

	if (is_switch(event) && !area->previewed_switch) {
		if (switch_side(event, sample, /*next=*/false, &sw))
			arm_spe_task__begin(&area->task, sw.pid, sw.tid);
		area->previewed_switch = true;
	}

	return preview_loss(reader, area, event, sample->time);
}

/* Puts each loss that has begun by now among the switches of its CPU */
static int follow_losses(struct arm_spe_reader *reader)
{
	struct auxtrace_heap *gaps = &reader->gaps;

	while (gaps->heap_cnt && gaps->heap_array[0].ordinal < reader->order.now) {
		struct arm_spe_area *area = get_area(reader, gaps->heap_array[0].queue_nr, -1);
		struct arm_spe_switch sw = {
			.time = gaps->heap_array[0].ordinal, .pid = -1, .tid = -1, .lost = true,
		};

		if (!area || arm_spe_switches__add(&area->task.switches, &sw))
			return -ENOMEM;

		reader->nr_in_gap += !area->in_gap;
		reader->lost_since = min(reader->lost_since, sw.time);
		area->in_gap = true;

		auxtrace_heap__pop(gaps);
		arm_spe_tasks__meet(&reader->tasks, -1);
	}

	return 0;
}

/* From here on, whoever reads the events knows of the loss */
static void end_gap(struct arm_spe_reader *reader, int cpu)
{
	struct arm_spe_area *area = find_area(reader->cpus, cpu);

	if (!area || !area->in_gap)
		return;

	area->in_gap = false;
	if (!--reader->nr_in_gap)
		reader->lost_since = ARM_SPE_NO_TIME;
}

static int follow_switch(struct arm_spe_reader *reader, const union perf_event *event,
			 const struct perf_sample *sample)
{
	struct arm_spe_switch sw = { .time = reader->order.now };
	struct arm_spe_area *area;
	int err;

	if ((int)sample->cpu == -1 || !switch_side(event, sample, /*next=*/true, &sw))
		return 0;

	area = find_area(reader->threads, sw.tid);
	if (area)
		area->cpu = sample->cpu;

	area = get_area(reader, sample->cpu, -1);
	if (!area)
		return -ENOMEM;

	err = arm_spe_switches__add(&area->task.switches, &sw);
	if (reader->complete)
		arm_spe_task__advance(&area->task, sw.time);

	return err;
}

/* PERF_RECORD_AUX and PERF_RECORD_ITRACE_START bound the time of the bytes between them */
static int follow_area(struct arm_spe_reader *reader, const union perf_event *event,
		       const struct perf_sample *sample)
{
	struct arm_spe_area *areas[2];
	int nr = get_areas(reader, sample, areas);

	for (int i = 0; i < nr; i++) {
		if (areas[i]->stream.pieces.snapshots)
			continue;

		if (is_aux(event))
			arm_spe_order__announce(&reader->order, &areas[i]->stream,
						event->aux.aux_offset + event->aux.aux_size);
		else
			arm_spe_order__start(&reader->order, &areas[i]->stream);
	}

	return min(nr, 0);
}

/* Without times, a thread's records stay together until an event would change their meaning */
static int run_timeless(struct arm_spe_reader *reader, const union perf_event *event)
{
	struct arm_spe_area *area;

	switch (event->header.type) {
	case PERF_RECORD_COMM:
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return arm_spe_order__run(&reader->order);
	case PERF_RECORD_EXIT:
		area = find_area(reader->threads, event->fork.tid);
		return area ? arm_spe_order__end(&reader->order, &area->stream) : 0;
	default:
		return 0;
	}
}

/* A switch or an AUX event ends only the run of its own CPU */
static int run_timed(struct arm_spe_reader *reader, const union perf_event *event, int cpu)
{
	struct arm_spe_area *area;

	if (!reader->order.in_runs || !reader->per_cpu || !(is_switch(event) || is_aux(event)))
		return arm_spe_order__run(&reader->order);

	area = find_area(reader->cpus, cpu);
	return area ? arm_spe_order__run_one(&reader->order, &area->stream) : 0;
}

static int follow_event(struct arm_spe_reader *reader, const union perf_event *event,
			const struct perf_sample *sample)
{
	int err = 0;

	if (is_aux(event) || event->header.type == PERF_RECORD_ITRACE_START)
		err = follow_area(reader, event, sample);
	if (err)
		return err;

	if (reader->timeless)
		return run_timeless(reader, event);

	err = follow_losses(reader) ?: run_timed(reader, event, sample->cpu);
	if (event->header.type == PERF_RECORD_LOST)
		end_gap(reader, sample->cpu);

	if (err || !(is_switch(event) || (is_exec(event) && reader->tasks.has_switches)))
		return err;

	return follow_switch(reader, event, sample);
}

int arm_spe_reader__event(struct arm_spe_reader *reader, const union perf_event *event,
			  const struct perf_sample *sample)
{
	int err = 0;

	if (is_aux(event) && (event->aux.flags & PERF_AUX_FLAG_TRUNCATED))
		reader->stats.losses++;

	/* The events that perf made up at the start have no time */
	if (reader->timeless || (sample->time && sample->time != ARM_SPE_NO_TIME)) {
		reader->order.now = reader->timeless ? reader->order.now + 1 : sample->time;
		err = follow_event(reader, event, sample);
	}

	if (event->header.type == PERF_RECORD_COMM)
		arm_spe_tasks__meet(&reader->tasks, event->comm.tid);
	else if (event->header.type == PERF_RECORD_FORK)
		arm_spe_tasks__meet(&reader->tasks, event->fork.tid);
	else if (event->header.type == PERF_RECORD_LOST)
		arm_spe_tasks__meet(&reader->tasks, -1);

	reader->tasks.generation++;
	return unless_stopped(err);
}

int arm_spe_reader__flush(struct arm_spe_reader *reader)
{
	return unless_stopped(arm_spe_order__flush(&reader->order));
}

void arm_spe_reader__warn(const struct arm_spe_reader *reader)
{
	const struct itrace_synth_opts *opts = reader->session->itrace_synth_opts;
	u64 losses = reader->stats.losses;

	if (!opts || opts->dont_decode)
		return;

	if (!arm_spe_stats__records(&reader->stats))
		pr_warning("Arm SPE: no samples: there is no trace data to decode\n");

	if (losses)
		pr_warning("Arm SPE: trace data was lost %" PRIu64 " time%s. Record with a larger buffer (-m) or period (-c).\n",
			   losses, losses == 1 ? "" : "s");

	arm_spe_tasks__warn(&reader->tasks);
}
