/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_ORDER_H__
#define INCLUDE__ARM_SPE_ORDER_H__

#include <stdbool.h>
#include <linux/list.h>
#include <linux/types.h>

#include "arm-spe/layouts.h"
#include "arm-spe/pieces.h"
#include "auxtrace.h"

struct perf_tsc_conversion;

#define ARM_SPE_NO_TIME		(~0ULL)

/**
 * struct arm_spe_stream - the records of one AUX area. Times are those of events.
 * @decoder: holds the record at hand, if @loaded
 * @time: when it was made, by its timestamp or else by @due
 * @earliest: it was not made before this
 * @due: it comes before the events that are later than this
 * @until: while it is delivered, those that are due before this will follow at once
 * @last: the @due of the record before
 * @pieces: the bytes that follow
 * @announced: the offset up to which AUX events have been passed
 * @announced_from: those of the bytes that are unread were made after this
 * @announced_by: and not after this
 * @unannounced_from: the bytes beyond were made after this
 * @nr: its AUX area queue, if @added
 * @added: it has had data
 * @loaded: a record is waiting
 * @on_heap: the heap has it, with its @due or an earlier one
 * @woken: in the order's list of that name, or in its @waiting
 */
struct arm_spe_stream {
	struct arm_spe_decoder	decoder;
	u64			time;
	u64			earliest;
	u64			due;
	u64			until;
	u64			last;
	struct arm_spe_pieces	pieces;
	u64			announced;
	u64			announced_from;
	u64			announced_by;
	u64			unannounced_from;
	unsigned int		nr;
	bool			added;
	bool			loaded;
	bool			on_heap;
	struct list_head	woken;
};

/**
 * struct arm_spe_order - merges streams with each other, and with the side band.
 * @whole: gets each whole record in its turn
 * @damaged: gets each other record, after the one before it in its stream
 * @tc: converts timestamps; NULL if the events have another clock, or none
 * @in_runs: between two events, take one stream after the other, which is quicker
 * @now: the time of the event at hand
 * @fd: the file, for arm_spe_pieces__next()
 * @overdue: likewise
 * @layouts: those of the records so far
 * @heap: the streams whose record has a @due
 * @streams: by their @nr
 * @nr_streams: the room in @streams
 * @woken: streams that have new data or a new announcement
 * @waiting: streams whose next buffer waits for its AUX event
 */
struct arm_spe_order {
	int (*whole)(struct arm_spe_order *order, struct arm_spe_stream *stream);
	int (*damaged)(struct arm_spe_order *order, struct arm_spe_stream *stream);
	struct perf_tsc_conversion	*tc;
	bool				in_runs;
	u64				now;
	int				fd;
	u64				overdue;
	struct arm_spe_layouts		layouts;
	struct auxtrace_heap		heap;
	struct arm_spe_stream		**streams;
	size_t				nr_streams;
	struct list_head		woken;
	struct list_head		waiting;
};

/* Both must be zeroed but for what the caller sets */
void arm_spe_stream__init(struct arm_spe_stream *stream);
void arm_spe_order__init(struct arm_spe_order *order);
void arm_spe_order__exit(struct arm_spe_order *order);

/* Moves the @buffers of queue @nr to the end of @stream */
int arm_spe_order__add(struct arm_spe_order *order, struct arm_spe_stream *stream,
		       unsigned int nr, struct list_head *buffers);

/* An AUX event as it is read, for the Pieces stage; or that buffers are to wait no more */
int arm_spe_order__describe(struct arm_spe_order *order, struct arm_spe_stream *stream,
			    u64 end, u64 flags);
void arm_spe_order__overdue(struct arm_spe_order *order, u64 buffer_nr);

/* The event at hand says that the bytes before @end are made, or that tracing starts */
void arm_spe_order__announce(struct arm_spe_order *order, struct arm_spe_stream *stream, u64 end);
void arm_spe_order__start(struct arm_spe_order *order, struct arm_spe_stream *stream);

/*
 * For whole(), which may read on by itself while timestamps ascend and are before the
 * time that this returns. It then says how many bytes it took, and their last time.
 */
u64 arm_spe_order__plain_until(const struct arm_spe_order *order,
			       const struct arm_spe_stream *stream);
void arm_spe_stream__skip(struct arm_spe_stream *stream, size_t size, u64 time);

/* No record that @stream has yet to deliver was made before this, unless its time is false */
u64 arm_spe_stream__horizon(const struct arm_spe_stream *stream);

/* Delivers the records that come before the event at hand */
int arm_spe_order__run(struct arm_spe_order *order);

/* Those of one stream only, for an event that means nothing to the others */
int arm_spe_order__run_one(struct arm_spe_order *order, struct arm_spe_stream *stream);

/* Delivers all that one stream has, as the event at hand ends it */
int arm_spe_order__end(struct arm_spe_order *order, struct arm_spe_stream *stream);

/* Delivers all that is left */
int arm_spe_order__flush(struct arm_spe_order *order);

#endif
