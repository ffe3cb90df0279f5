// SPDX-License-Identifier: GPL-2.0
/*
 * The Pieces stage of Arm SPE: settles cuts, seams and the overlap of snapshots,
 * so that no record is read across a gap, or twice
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>

#include "arm-spe/pieces.h"
#include "auxtrace.h"
#include "util.h"

/* Of cores that pad all records alike, so that each turn of the ring has them in step */
#define FIXED_RECORD_SIZE	64

void arm_spe_pieces__init(struct arm_spe_pieces *pieces)
{
	memset(pieces, 0, sizeof(*pieces));
	INIT_LIST_HEAD(&pieces->buffers);
}

void arm_spe_pieces__exit(struct arm_spe_pieces *pieces)
{
	struct auxtrace_buffer *buffer, *next;

	if (pieces->buffer)
		auxtrace_buffer__free(pieces->buffer);
	list_for_each_entry_safe(buffer, next, &pieces->buffers, list)
		auxtrace_buffer__free(buffer);
	free(pieces->cuts);
}

static void stop_at_cut(struct arm_spe_pieces *pieces)
{
	struct arm_spe_buffer *bytes = &pieces->bytes;

	while (pieces->next_cut < pieces->nr_cuts &&
	       pieces->cuts[pieces->next_cut] <= bytes->offset)
		pieces->next_cut++;

	if (pieces->next_cut < pieces->nr_cuts)
		bytes->len = min_t(u64, bytes->len, pieces->cuts[pieces->next_cut] - bytes->offset);
}

int arm_spe_pieces__describe(struct arm_spe_pieces *pieces, u64 end, u64 flags)
{
	if (flags & PERF_AUX_FLAG_OVERWRITE) {
		pieces->snapshots = true;
		return 0;
	}

	pieces->described = end;
	if (!(flags & PERF_AUX_FLAG_PARTIAL))
		return 0;

	/* The events of a file are seen twice: ahead, and as it is read */
	if (pieces->nr_cuts && end <= pieces->cuts[pieces->nr_cuts - 1])
		return 0;

	if (realloc_array_as_needed(pieces->cuts, pieces->cuts_size, pieces->nr_cuts, NULL))
		return -ENOMEM;

	pieces->cuts[pieces->nr_cuts++] = end;

	/* Compressed events cannot be seen ahead, so the piece may have been begun */
	stop_at_cut(pieces);
	return 0;
}

/* The first and the last page may hold events too */
static void drop_pages(const struct auxtrace_buffer *buffer)
{
	unsigned long start = roundup((unsigned long)buffer->data, page_size);
	unsigned long end = ((unsigned long)buffer->data + buffer->size) / page_size * page_size;

	if (start < end)
		madvise((void *)start, end - start, MADV_DONTNEED);
}

static void close_buffer(struct arm_spe_pieces *pieces)
{
	struct auxtrace_buffer *buffer = pieces->buffer;
	const unsigned char *data = buffer->data;
	size_t size = buffer->size;

	/* Where perf padded the buffer, the next snapshot has new data */
	while (size && !data[size - 1])
		size--;

	if (size) {
		pieces->tail_size = min(size, sizeof(pieces->tail));
		pieces->tail_end = buffer->offset + size;
		memcpy(pieces->tail, data + size - pieces->tail_size, pieces->tail_size);
	}

	if (pieces->drops_pages)
		drop_pages(buffer);

	auxtrace_buffer__free(buffer);
	pieces->buffer = NULL;
}

/*
 * Only a snapshot starts before the end of the last buffer. Its offset is right
 * modulo the size of the ring, a power of two, and does not count the turns: the
 * old bytes are either in their place or overwritten.
 */
static size_t overlap(const struct arm_spe_pieces *pieces, const struct auxtrace_buffer *buffer)
{
	size_t old, common, ring = 1;

	if (buffer->offset >= pieces->tail_end)
		return 0;

	while (ring < buffer->size)
		ring *= 2;

	old = (pieces->tail_end - buffer->offset - 1) % ring + 1;
	common = min(old, pieces->tail_size);

	if (old > buffer->size ||
	    memcmp(buffer->data + old - common, pieces->tail + pieces->tail_size - common, common))
		return 0;

	return old;
}

/* A snapshot starts where the ring's head was, and in what an earlier turn wrote there */
static bool may_start_in_record(const struct arm_spe_pieces *pieces, u64 offset)
{
	bool continues = pieces->bytes.offset - offset < PERF_AUXTRACE_RECORD_ALIGNMENT;

	return pieces->snapshots && !continues && offset % FIXED_RECORD_SIZE;
}

static int open_buffer(struct arm_spe_pieces *pieces, struct auxtrace_buffer *buffer, int fd)
{
	struct auxtrace_buffer *part, *next;
	size_t old;

	list_del(&buffer->list);

	/* A 32-bit host splits large buffers, with no regard for records */
	list_for_each_entry_safe(part, next, &pieces->buffers, list) {
		if (!part->consecutive)
			break;
		buffer->size += part->size;
		list_del(&part->list);
		auxtrace_buffer__free(part);
	}

	if (!buffer->size || !auxtrace_buffer__get_data(buffer, fd)) {
		int err = buffer->size ? -ENOMEM : 0;

		auxtrace_buffer__free(buffer);
		return err;
	}

	old = overlap(pieces, buffer);
	pieces->headless = !old && may_start_in_record(pieces, buffer->offset);
	pieces->buffer = buffer;
	pieces->bytes.buf = buffer->data + old;
	pieces->bytes.offset = buffer->offset + old;
	return 0;
}

static bool is_described(const struct arm_spe_pieces *pieces, const struct auxtrace_buffer *buffer)
{
	return pieces->snapshots ||
	       pieces->described + PERF_AUXTRACE_RECORD_ALIGNMENT > buffer->offset + buffer->size;
}

int arm_spe_pieces__next(struct arm_spe_pieces *pieces, int fd, u64 overdue)
{
	pieces->headless = false;

	while (1) {
		struct auxtrace_buffer *buffer = pieces->buffer;
		int err;

		if (buffer) {
			pieces->bytes.len = buffer->offset + buffer->size - pieces->bytes.offset;
			stop_at_cut(pieces);
			if (pieces->bytes.len)
				return 1;

			close_buffer(pieces);
		}

		buffer = list_first_entry_or_null(&pieces->buffers, struct auxtrace_buffer, list);
		if (!buffer || (buffer->buffer_nr >= overdue && !is_described(pieces, buffer)))
			return 0;

		err = open_buffer(pieces, buffer, fd);
		if (err)
			return err;
	}
}
