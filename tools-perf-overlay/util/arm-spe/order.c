// SPDX-License-Identifier: GPL-2.0
/*
 * The Order stage of Arm SPE: puts the records of all AUX areas in one order with
 * the side band.
 *
 * A record is due at its timestamp, or when an AUX event announces its bytes if
 * that comes first. So AUX events alone place records that have no time on the
 * clock of the events, and they limit the harm of a false timestamp.
 */

#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/list_sort.h>
#include <linux/zalloc.h>

#include "arm-spe/order.h"
#include "tsc.h"
#include "util.h"

#define ALL_BYTES	(~0ULL)

void arm_spe_stream__init(struct arm_spe_stream *stream)
{
	arm_spe_pieces__init(&stream->pieces);
	INIT_LIST_HEAD(&stream->woken);
}

void arm_spe_order__init(struct arm_spe_order *order)
{
	INIT_LIST_HEAD(&order->woken);
	INIT_LIST_HEAD(&order->waiting);
}

void arm_spe_order__exit(struct arm_spe_order *order)
{
	arm_spe_layouts__exit(&order->layouts);
	auxtrace_heap__free(&order->heap);
	zfree(&order->streams);
}

static u64 own_time(struct arm_spe_order *order, const struct arm_spe_record *record)
{
	if (!order->tc || !record->timestamp)
		return ARM_SPE_NO_TIME;

	return tsc_to_perf_time(record->timestamp, order->tc);
}

/* If the next two records belie @time, returns the time of the first; else @time */
static u64 vet_time(struct arm_spe_order *order, const struct arm_spe_stream *stream, u64 time)
{
	struct arm_spe_buffer ahead = stream->pieces.bytes;
	struct arm_spe_decoder decoder;
	u64 next;

	if (arm_spe_decode_record(&decoder, &ahead) <= 0)
		return time;

	next = own_time(order, &decoder.record);
	if (next >= time || next < stream->last)
		return time;

	/* One alone might be the false one itself */
	if (time != ARM_SPE_NO_TIME && (arm_spe_decode_record(&decoder, &ahead) <= 0 ||
					own_time(order, &decoder.record) >= time))
		return time;

	return next;
}

/* Decides when the record at hand is due. Those before @limit are about to be delivered. */
static __always_inline void place(struct arm_spe_order *order, struct arm_spe_stream *stream,
				  u64 limit)
{
	bool announced = stream->decoder.offset < stream->announced;
	u64 own = own_time(order, &stream->decoder.record);
	u64 due = own, earliest;

	/* Only a record that waits can hold others back, so only that needs a check */
	if (unlikely(own >= limit) && (own != ARM_SPE_NO_TIME || !announced))
		due = vet_time(order, stream, own);
	earliest = due == own ? own : stream->last;

	if (own == ARM_SPE_NO_TIME)
		earliest = announced ? stream->announced_from : stream->unannounced_from;
	else if (announced && due > stream->announced_by)
		earliest = 0;	/* The timestamp or the event is false */

	if (announced)
		due = min(due, stream->announced_by);

	stream->earliest = earliest;
	stream->due = max(due, stream->last);
	stream->time = own != ARM_SPE_NO_TIME ? own : min(stream->due, order->now);
}

static int next_piece(struct arm_spe_order *order, struct arm_spe_stream *stream)
{
	int ret = arm_spe_pieces__next(&stream->pieces, order->fd, order->overdue);

	if (ret <= 0 || !stream->pieces.headless ||
	    !arm_spe_decode_record(&stream->decoder, &stream->pieces.bytes))
		return ret;

	/* The rest of a record can look like a whole one */
	stream->decoder.damage = ARM_SPE_DAMAGE_CUT;
	return order->damaged(order, stream) ?: 1;
}

/* Returns 1 with a whole record, 0 if the stream has none for now, or an error */
static __always_inline int load(struct arm_spe_order *order, struct arm_spe_stream *stream)
{
	int ret;

	while ((ret = arm_spe_layouts__decode(&order->layouts, &stream->decoder,
					      &stream->pieces.bytes)) <= 0) {
		if (ret) {
			ret = order->damaged(order, stream);
			if (ret)
				break;
		} else {
			ret = next_piece(order, stream);
			if (ret <= 0)
				break;
		}
	}

	stream->loaded = ret > 0;
	return ret;
}

static void wake(struct arm_spe_order *order, struct arm_spe_stream *stream)
{
	if (stream->added)
		list_move_tail(&stream->woken, &order->woken);
}

/* A stream without a record may have a buffer that waits for its AUX event */
static int run_dry(struct arm_spe_order *order, struct arm_spe_stream *stream, int err)
{
	if (!list_empty(&stream->pieces.buffers))
		list_move_tail(&stream->woken, &order->waiting);

	return err;
}

/* Delivers what is due before @until from a loaded stream */
static int run_stream(struct arm_spe_order *order, struct arm_spe_stream *stream,
		      u64 until, u64 limit)
{
	stream->until = until;
	while (stream->due < until) {
		int ret = order->whole(order, stream);

		if (ret) {
			stream->loaded = false;
			return ret;
		}

		stream->last = stream->due;
		ret = load(order, stream);
		if (ret <= 0)
			return run_dry(order, stream, ret);

		place(order, stream, limit);
	}

	if (stream->due == ARM_SPE_NO_TIME || stream->on_heap)
		return 0;

	stream->on_heap = true;
	return auxtrace_heap__add(&order->heap, stream->nr, stream->due);
}

/* Slow, but only needed after a false timestamp */
static void take_off_heap(struct auxtrace_heap *heap, unsigned int nr)
{
	unsigned int count = heap->heap_cnt;

	heap->heap_cnt = 0;
	for (unsigned int i = 0; i < count; i++) {
		struct auxtrace_heap_item item = heap->heap_array[i];

		if (item.queue_nr != nr)
			auxtrace_heap__add(heap, item.queue_nr, item.ordinal);
	}
}

static int resume(struct arm_spe_order *order, struct arm_spe_stream *stream, u64 until, u64 limit)
{
	list_del_init(&stream->woken);

	if (!stream->loaded) {
		int ret = load(order, stream);

		if (ret <= 0)
			return run_dry(order, stream, ret);
	} else if (stream->decoder.offset >= stream->announced ||
		   stream->due <= max(stream->announced_by, stream->last)) {
		return 0;
	} else if (stream->on_heap) {
		take_off_heap(&order->heap, stream->nr);
		stream->on_heap = false;
	}

	place(order, stream, limit);
	return run_stream(order, stream, until, limit);
}

static int compare_nr(void *priv __maybe_unused, const struct list_head *a,
		      const struct list_head *b)
{
	return list_entry(a, struct arm_spe_stream, woken)->nr >
	       list_entry(b, struct arm_spe_stream, woken)->nr;
}

static int run(struct arm_spe_order *order, u64 limit)
{
	struct auxtrace_heap *heap = &order->heap;
	LIST_HEAD(woken);
	int err = 0;

	list_splice_init(&order->woken, &woken);
	list_sort(NULL, &woken, compare_nr);
	while (!err && !list_empty(&woken))
		err = resume(order, list_first_entry(&woken, struct arm_spe_stream, woken),
			     order->in_runs ? limit : 0, limit);
	list_splice(&woken, &order->woken);

	while (!err && heap->heap_cnt && heap->heap_array[0].ordinal < limit) {
		struct arm_spe_stream *stream = order->streams[heap->heap_array[0].queue_nr];
		u64 until = limit;

		auxtrace_heap__pop(heap);
		stream->on_heap = false;
		if (!stream->loaded)
			continue;

		if (heap->heap_cnt && !order->in_runs)
			until = min(until, heap->heap_array[0].ordinal + 1);

		err = run_stream(order, stream, until, limit);
	}

	return err;
}

int arm_spe_order__add(struct arm_spe_order *order, struct arm_spe_stream *stream,
		       unsigned int nr, struct list_head *buffers)
{
	if (!stream->added) {
		if (realloc_array_as_needed(order->streams, order->nr_streams, nr, NULL))
			return -ENOMEM;

		order->streams[nr] = stream;
		stream->nr = nr;
		stream->added = true;
	}

	list_splice_tail_init(buffers, &stream->pieces.buffers);
	wake(order, stream);
	return 0;
}

int arm_spe_order__describe(struct arm_spe_order *order, struct arm_spe_stream *stream,
			    u64 end, u64 flags)
{
	wake(order, stream);
	return arm_spe_pieces__describe(&stream->pieces, end, flags);
}

void arm_spe_order__overdue(struct arm_spe_order *order, u64 buffer_nr)
{
	order->overdue = buffer_nr;
	list_splice_init(&order->waiting, &order->woken);
}

static void announce(struct arm_spe_order *order, struct arm_spe_stream *stream, u64 end, u64 time)
{
	u64 unread = stream->loaded ? stream->decoder.offset : stream->pieces.bytes.offset;

	if (unread >= stream->announced)
		stream->announced_from = stream->unannounced_from;

	stream->announced = end;
	stream->announced_by = time - 1;
	stream->unannounced_from = order->now;
	wake(order, stream);
}

void arm_spe_order__announce(struct arm_spe_order *order, struct arm_spe_stream *stream, u64 end)
{
	announce(order, stream, end, order->now);
}

void arm_spe_order__start(struct arm_spe_order *order, struct arm_spe_stream *stream)
{
	stream->unannounced_from = order->now;
}

u64 arm_spe_order__plain_until(const struct arm_spe_order *order,
			       const struct arm_spe_stream *stream)
{
	if (!order->tc || stream->earliest != stream->due)
		return 0;

	if (stream->decoder.offset < stream->announced)
		return min(stream->until, stream->announced_by + 1);

	return stream->until;
}

void arm_spe_stream__skip(struct arm_spe_stream *stream, size_t size, u64 time)
{
	stream->pieces.bytes.buf += size;
	stream->pieces.bytes.len -= size;
	stream->pieces.bytes.offset += size;
	stream->earliest = time;
	stream->due = time;
}

u64 arm_spe_stream__horizon(const struct arm_spe_stream *stream)
{
	bool announced = stream->pieces.bytes.offset < stream->announced;

	if (stream->loaded)
		return stream->earliest;

	return max(stream->earliest, announced ? stream->announced_from : stream->unannounced_from);
}

int arm_spe_order__run(struct arm_spe_order *order)
{
	return run(order, order->now);
}

int arm_spe_order__run_one(struct arm_spe_order *order, struct arm_spe_stream *stream)
{
	int err = list_empty(&stream->woken) ? 0 : resume(order, stream, order->now, order->now);

	return err || !stream->loaded ? err : run_stream(order, stream, order->now, order->now);
}

int arm_spe_order__end(struct arm_spe_order *order, struct arm_spe_stream *stream)
{
	announce(order, stream, ALL_BYTES, order->now);
	return stream->added ? resume(order, stream, order->now, order->now) : 0;
}

int arm_spe_order__flush(struct arm_spe_order *order)
{
	int err;

	arm_spe_order__overdue(order, ~0ULL);

	/* What has a place goes first, so that the rest does not blur it */
	err = order->tc ? run(order, ARM_SPE_NO_TIME) : 0;

	for (size_t nr = 0; nr < order->nr_streams; nr++) {
		if (order->streams[nr])
			announce(order, order->streams[nr], ALL_BYTES, ARM_SPE_NO_TIME);
	}

	return err ?: run(order, ARM_SPE_NO_TIME);
}
