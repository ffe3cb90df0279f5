/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_PIECES_H__
#define INCLUDE__ARM_SPE_PIECES_H__

#include <stdbool.h>
#include <linux/list.h>
#include <linux/types.h>

#include "arm-spe-decoder/arm-spe-decoder.h"

struct auxtrace_buffer;

/* A few records, as one alone may well repeat if it has no timestamp */
#define ARM_SPE_TAIL_SIZE	256

/**
 * struct arm_spe_pieces - one AUX area, as runs of bytes that are whole and seen once.
 * @bytes: what is left of the current piece; its reader advances it
 * @headless: the piece may start in mid-record
 * @buffer: the buffer that holds it, or NULL
 * @buffers: the struct auxtrace_buffer that follow, which are freed once read
 * @drops_pages: they are in a mapped file, whose pages are to leave the process then
 * @snapshots: the area overwrites itself, so its AUX events have no true offsets
 * @described: the offset up to which AUX events have been seen
 * @cuts: ascending offsets at which hardware stopped in mid-record
 * @cuts_size: the room in @cuts
 * @nr_cuts: how many there are
 * @next_cut: the first that may be still ahead
 * @tail: the last bytes read, by which to find where a snapshot starts to be new
 * @tail_size: how many there are
 * @tail_end: the offset that follows them
 */
struct arm_spe_pieces {
	struct arm_spe_buffer	bytes;
	bool			headless;
	struct auxtrace_buffer	*buffer;
	struct list_head	buffers;
	bool			drops_pages;
	bool			snapshots;
	u64			described;
	u64			*cuts;
	size_t			cuts_size;
	size_t			nr_cuts;
	size_t			next_cut;
	unsigned char		tail[ARM_SPE_TAIL_SIZE];
	size_t			tail_size;
	u64			tail_end;
};

void arm_spe_pieces__init(struct arm_spe_pieces *pieces);
void arm_spe_pieces__exit(struct arm_spe_pieces *pieces);

/* An AUX event says that data ends at offset @end, with PERF_AUX_FLAG_* */
int arm_spe_pieces__describe(struct arm_spe_pieces *pieces, u64 end, u64 flags);

/*
 * Puts the next piece in @bytes, which must be empty. Returns 1, 0 if there is
 * none for now, or an error. Buffers are mapped from @fd. One waits for its AUX
 * event, which may tell of a cut, unless its number is below @overdue.
 */
int arm_spe_pieces__next(struct arm_spe_pieces *pieces, int fd, u64 overdue);

#endif
