/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_FILE_H
#define __PERF_CODE_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <linux/types.h>

#include "build-id.h"

struct dso;
struct machine;

/* Why code cannot be read, from least to most nearly usable. */
enum code_file_state {
	CODE_FILE_UNMAPPED,
	CODE_FILE_MISSING,
	CODE_FILE_OTHER_BUILD_ID,
	CODE_FILE_NO_CODE,
	CODE_FILE_OK,
};

struct code_segment {
	u64	address;
	u64	offset;
	u64	size;
};

/**
 * struct code_file - the file that holds a binary's code.
 * @state: the other members count only if this is CODE_FILE_OK
 * @path: where it was found
 * @build_id: its own, if it has one
 * @is_a64: it is for AArch64
 * @is_replaced: it is a copy, and another build has taken the recorded path
 * @start: offset of the first instruction
 * @end: offset past the last instruction
 * @base: address of the first loaded segment, executable or not
 * @segments: the executable ones; a kernel module has none
 * @nr_segments: how many those are
 */
struct code_file {
	enum code_file_state	state;
	char			*path;
	struct build_id		build_id;
	bool			is_a64;
	bool			is_replaced;
	u64			start;
	u64			end;
	u64			base;
	struct code_segment	*segments;
	unsigned int		nr_segments;
};

/*
 * Both return 0 or -ENOMEM, and need code_file__exit() either way. The second
 * also makes dso__data_read_offset() read the file that it finds.
 */
int code_file__open(struct code_file *file, const char *path);
int code_file__find(struct code_file *file, struct dso *dso, struct machine *machine);
void code_file__exit(struct code_file *file);

/* The address for which the code at @offset was linked, or 0 if there is no code. */
u64 code_file__address(const struct code_file *file, u64 offset);
bool code_file__has_address(const struct code_file *file, u64 address);

#define ESCAPED_PATH_SIZE	(4 * PATH_MAX + 4)

/* Paths come from the recording, and must command neither a terminal nor a shell. */
char *escape_path(char *buf, const char *path);

#endif /* __PERF_CODE_FILE_H */
