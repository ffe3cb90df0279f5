/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_SOURCE_SYMBOLS_H
#define __PERF_CODE_SOURCE_SYMBOLS_H

#include <stdbool.h>
#include <gelf.h>

#include "code/source-ranges.h"

struct source_files;

/**
 * struct source_symbols - a binary's functions by its symbol table. Starts as all zeroes.
 * @ranges: the low half of an id is the index of a symbol
 * @elf: the file with the best table
 * @table: that table
 * @names: the index of the section with its names
 */
struct source_symbols {
	struct source_ranges	ranges;
	Elf			*elf;
	Elf_Data		*table;
	size_t			names;
};

/* Does nothing if they have been read. A binary without any is no error. */
int source_symbols__read(struct source_symbols *symbols, const struct source_files *files);

const char *source_symbols__name(const struct source_symbols *symbols,
				 const struct source_range *range);

#endif /* __PERF_CODE_SOURCE_SYMBOLS_H */
