/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_SOURCE_FILES_H
#define __PERF_CODE_SOURCE_FILES_H

#include <elfutils/libdw.h>

struct code_file;

/* All zeroes is none. */
struct source_elf {
	Elf	*elf;
	char	*path;
	int	fd;
};

/**
 * struct source_files - the files that describe a binary.
 * @binary: itself
 * @debug: the one with its DWARF, which may be the same
 * @shared: the one into which dwz has moved a part of that
 */
struct source_files {
	struct source_elf	binary;
	struct source_elf	debug;
	struct source_elf	shared;
};

/* Opens @binary and @debug, as far as they exist. @path is that in the recording. */
void source_files__init(struct source_files *files, const struct code_file *file,
			const char *path);

/* Opens @shared, which @debug knows by this name and build-id. */
bool source_files__find_shared(struct source_files *files, const char *name, const void *id,
			       size_t id_size);

void source_files__exit(struct source_files *files);

/* The first section of a type, or NULL. With a @name, it may also be its .zdebug form. */
Elf_Scn *source_elf__section(const struct source_elf *file, GElf_Word type, const char *name);

#endif /* __PERF_CODE_SOURCE_FILES_H */
