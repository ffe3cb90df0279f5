/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_FILE_H
#define __PERF_CODE_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <linux/types.h>

#include "build-id.h"
#include "code/insn.h"
#include "code/problem.h"

struct code_page;

struct code_segment {
	u64	address;
	u64	offset;
	u64	size;
};

/**
 * struct code_file - an ELF file with code. It stays readable if another takes its name.
 * @refs: how many hold it
 * @path: where it was found
 * @fd: that file, or -1
 * @stat: as it was then
 * @problem: why its code cannot be read. If there is one, the rest may be unset
 * @build_id: its own, if it has one
 * @machine: EM_AARCH64, for example
 * @is_library: it may be loaded anywhere and has no interpreter, like a static PIE too
 * @is_fixed: it is a program that is always loaded at the same address
 * @is_module: it is not linked
 * @has_symbols: it is not stripped
 * @is_stale: it has been written over, so no more of it can be read
 * @start: the offset of the first instruction
 * @end: the offset past the last one
 * @base: the address of the first loaded segment, executable or not
 * @segments: the executable ones. A kernel module has one, for all of it, at address 0
 * @nr_segments: how many those are
 * @pages: those that were read last, by their number modulo @nr_pages
 * @nr_pages: a power of two
 */
struct code_file {
	unsigned int		refs;
	char			*path;
	int			fd;
	struct stat		stat;
	enum code_problem	problem;
	struct build_id		build_id;
	u16			machine;
	bool			is_library;
	bool			is_fixed;
	bool			is_module;
	bool			has_symbols;
	bool			is_stale;
	u64			start;
	u64			end;
	u64			base;
	struct code_segment	*segments;
	unsigned int		nr_segments;
	struct code_page	**pages;
	unsigned int		nr_pages;
};

/* Returns NULL only for lack of memory. The second takes over @fd, which may be -1. */
struct code_file *code_file__open(const char *path);
struct code_file *code_file__new(const char *path, int fd);
struct code_file *code_file__get(struct code_file *file);
void code_file__put(struct code_file *file);

/* Whether the file at its path is still this one */
bool code_file__is_in_place(const struct code_file *file);

/* Whether there is a decoder for its instructions */
bool code_file__can_decode(const struct code_file *file);

/* The instruction at @offset, or one of INSN_UNKNOWN */
struct code_insn code_file__insn(struct code_file *file, u64 offset);

/* Passes over instructions that are sure to be INSN_NEXT, and returns the offset after them. */
u64 code_file__skip(struct code_file *file, u64 offset);

/* How many bytes of code there are from @offset on */
u64 code_file__room(const struct code_file *file, u64 offset);

/* From an offset with code to the address that it was linked for, and back; or else 0 */
u64 code_file__address(const struct code_file *file, u64 offset);
u64 code_file__offset(const struct code_file *file, u64 address);

#define ESCAPED_PATH_SIZE	(4 * PATH_MAX + 4)

/* Paths come from the recording, and must command neither a terminal nor a shell. */
char *escape_path(char *buf, const char *path);

#endif /* __PERF_CODE_FILE_H */
