/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_SINK_H__
#define INCLUDE__ARM_SPE_SINK_H__

#include "arm-spe/reader.h"
#include "code/branch.h"

struct arm_spe_sink;
struct branch_sink;

/* Who made the record at hand, and when */
static inline void arm_spe_area__moment(const struct arm_spe_area *area,
					const struct arm_spe_reader *reader,
					struct code_moment *moment)
{
	const struct arm_spe_stream *stream = &area->stream;

	moment->earliest = stream->earliest < stream->due ? stream->earliest : stream->due;
	moment->latest = stream->due;
	moment->pid = area->task.pid;
	moment->tid = area->task.tid;
	moment->is_guess = !area->task.is_sure || stream->due > reader->lost_since;
}

/* Takes the records of @reader from now on, and gives their branches to @to */
struct arm_spe_sink *arm_spe_sink__new(struct arm_spe_reader *reader, struct branch_sink *to);
void arm_spe_sink__delete(struct arm_spe_sink *sink);

/* In place of arm_spe_reader__event() and arm_spe_reader__flush() */
int arm_spe_sink__event(struct arm_spe_sink *sink, const union perf_event *event,
			const struct perf_sample *sample);
int arm_spe_sink__flush(struct arm_spe_sink *sink);

#endif
