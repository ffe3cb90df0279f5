// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/perf_event.h>
#include <search.h>
#include <stdio.h>
#include <string.h>

#include "buffer.h"
#include "header.h"
#include "settings.h"
#include "sideband.h"

/* The size comes first in the output, so longer data waits in a temporary file. */
#define SPILL_SIZE		(8 << 20)
#define AUXTRACE_EVENT_SIZE	48

/* The ring buffer of one CPU or thread. */
struct queue {
	u32 owner;
	u32 idx;
	u64 head;
};

struct record_place {
	u64 start, end, pc;
};

static struct {
	struct queue *queue;	/* NULL if no buffer is open */
	struct origin origin;
	u32 type, idx, tid;
	u64 aux_flags;
	bool aux_event, aux_late, pad, false_size;
	u64 size;
	struct blob data, places;
	FILE *spill;
	u64 spilled;
} buffer;

static int compare_queues(const void *a, const void *b)
{
	const struct queue *left = a, *right = b;

	return (left->owner > right->owner) - (left->owner < right->owner);
}

static struct queue *current_queue(void)
{
	static u32 nr_queues;
	static void *queues;
	bool per_thread = settings.mode == MODE_PER_THREAD;
	struct queue key = { .owner = per_thread ? current.tid : current.cpu };
	struct queue **found = tfind(&key, &queues, compare_queues);
	struct queue *queue;

	if (found)
		return *found;
	queue = must_realloc(NULL, sizeof(*queue));
	*queue = key;
	queue->idx = per_thread ? nr_queues++ : current.cpu;
	if (!tsearch(queue, &queues, compare_queues))
		die("out of memory");
	return queue;
}

static u64 parse_aux_flags(struct line *line)
{
	return (line_flag(line, "truncated") ? PERF_AUX_FLAG_TRUNCATED : 0) |
	       (line_flag(line, "overwrite") ? PERF_AUX_FLAG_OVERWRITE : 0) |
	       (line_flag(line, "partial") ? PERF_AUX_FLAG_PARTIAL : 0) |
	       (line_flag(line, "collision") ? PERF_AUX_FLAG_COLLISION : 0);
}

void buffer_open(struct line *options)
{
	static struct line none;
	struct line *line = options ?: &none;

	buffer_close();
	buffer.queue = current_queue();
	buffer.origin = current;
	buffer.origin.time = 0;
	buffer.queue->head = line_value(line, "offset", buffer.queue->head);
	buffer.type = line_value(line, "type", RECORD_AUXTRACE);
	buffer.idx = line_value(line, "idx", buffer.queue->idx);
	buffer.tid = line_value(line, "tid",
				settings.mode == MODE_SYSTEM_WIDE ? UINT32_MAX : current.tid);
	buffer.false_size = line_has_value(line, "size", &buffer.size);
	buffer.aux_flags = parse_aux_flags(line);
	buffer.aux_event = line_bool(line, "aux", settings.aux_events || buffer.aux_flags);
	buffer.aux_late = line_flag(line, "aux-late");
	buffer.pad = line_bool(line, "pad", true);
}

void buffer_directive(struct line *line)
{
	current.cpu = line_value(line, "cpu", current.cpu);
	buffer_open(line);
}

struct blob *buffer_data(void)
{
	if (!buffer.queue)
		buffer_open(NULL);
	if (buffer.data.len >= SPILL_SIZE) {
		buffer.spill = buffer.spill ?: tmpfile();
		if (!buffer.spill ||
		    fwrite(buffer.data.data, buffer.data.len, 1, buffer.spill) != 1)
			die("cannot write a temporary file: %s", strerror(errno));
		buffer.spilled += buffer.data.len;
		buffer.data.len = 0;
	}
	if (current.time > buffer.origin.time)
		buffer.origin.time = current.time;
	return &buffer.data;
}

void buffer_note_record(size_t len, u64 pc)
{
	u64 end = buffer.spilled + buffer.data.len;
	struct record_place place = { end - len, end, pc };

	if (layout_wanted())
		put_bytes(&buffer.places, &place, sizeof(place));
}

static void write_aux(const struct origin *origin, u64 offset, u64 size, u64 flags)
{
	struct event event = { .type = PERF_RECORD_AUX };

	put_u64(&event.body, offset);
	put_u64(&event.body, size);
	put_u64(&event.body, flags);
	put_sample_id(&event.body, origin, ATTR_SPE);
	output_event(&event);
}

void aux_directive(struct line *line)
{
	u64 offset = parse_number(line_need_word(line, "the offset"));
	u64 size = parse_number(line_need_word(line, "the size"));
	struct origin origin = next_origin(line);

	write_aux(&origin, offset, size, parse_aux_flags(line));
}

static void write_auxtrace(u64 size)
{
	struct event event = { .type = buffer.type };

	put_u64(&event.body, buffer.false_size ? buffer.size : size);
	put_u64(&event.body, buffer.queue->head);
	put_u64(&event.body, buffer.origin.time);	/* reference */
	put_u32(&event.body, buffer.idx);
	put_u32(&event.body, buffer.tid);
	put_u32(&event.body, settings.mode == MODE_PER_THREAD ? UINT32_MAX : buffer.origin.cpu);
	put_u32(&event.body, 0);
	output_event(&event);
	header_index_buffer(output_offset() - AUXTRACE_EVENT_SIZE, AUXTRACE_EVENT_SIZE);
}

static void list_layout(u64 size)
{
	const struct record_place *places = (const void *)buffer.places.data;
	u64 start = output_offset();

	layout_note("trace", start, start + size, buffer.idx);
	for (size_t i = 0; i < buffer.places.len / sizeof(*places); i++)
		layout_note("record", start + places[i].start, start + places[i].end, places[i].pc);
	buffer.places.len = 0;
}

static void write_spill(void)
{
	static char chunk[1 << 16];
	size_t len;

	if (fseek(buffer.spill, 0, SEEK_SET))
		die("cannot write a temporary file: %s", strerror(errno));
	do {
		len = fread(chunk, 1, sizeof(chunk), buffer.spill);
		output_bytes(chunk, len);
	} while (len == sizeof(chunk));
	if (ferror(buffer.spill) || fclose(buffer.spill))
		die("cannot read a temporary file: %s", strerror(errno));
	buffer.spill = NULL;
	buffer.spilled = 0;
}

void buffer_close(void)
{
	u64 size = buffer.spilled + buffer.data.len;
	u64 padding = buffer.pad ? -size % 8 : 0;

	if (!buffer.queue)
		return;

	/* The kernel announces data after the last record in it. */
	buffer.origin.time = (buffer.origin.time ?: current.time) + 1;
	if (buffer.aux_event && !buffer.aux_late)
		write_aux(&buffer.origin, buffer.queue->head, size, buffer.aux_flags);

	write_auxtrace(size + padding);
	list_layout(size + padding);
	if (buffer.spill)
		write_spill();
	put_zeros(&buffer.data, padding);
	output_bytes(buffer.data.data, buffer.data.len);

	if (buffer.aux_event && buffer.aux_late)
		write_aux(&buffer.origin, buffer.queue->head, size, buffer.aux_flags);
	buffer.data.len = 0;
	buffer.queue->head += size;
	buffer.queue = NULL;
}

static void splice_file(const char *path)
{
	FILE *file = fopen(path, "r");
	char chunk[4096];
	size_t len;

	if (!file)
		die("cannot open %s: %s", path, strerror(errno));
	do {
		len = fread(chunk, 1, sizeof(chunk), file);
		put_bytes(buffer_data(), chunk, len);
	} while (len == sizeof(chunk));
	if (ferror(file) || fclose(file))
		die("cannot read %s: %s", path, strerror(errno));
}

void bytes_directive(struct line *line)
{
	const char *path = line_string(line, "file");
	const char *digits;

	while ((digits = line_word(line)))
		put_hex(buffer_data(), digits);
	if (path)
		splice_file(path);
	put_zeros(buffer_data(), line_value(line, "zeros", 0));
}
