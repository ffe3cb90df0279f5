/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_SOURCE_UNIT_H
#define __PERF_CODE_SOURCE_UNIT_H

#include <elfutils/libdw.h>

#include "code/source-ranges.h"

struct source_function;

/* No compiler nests its entries so deeply, and the stack has room for as many. */
#define SOURCE_MAX_DEPTH	1024

/**
 * struct source_unit - a compilation unit in which some code was looked up.
 * @die: its entry in the binary's DWARF
 * @top: the parent of its other entries: the same, or that in a .dwo file
 * @lines: its line table, or NULL
 * @nr_lines: the rows of that
 * @files: those that the table names
 * @directory: where it was compiled
 * @gcc_version: by which GCC, or 0
 * @discarded: the size of the largest function that the linker has dropped from it
 * @functions: an id is the offset of an entry below @top
 */
struct source_unit {
	Dwarf_Die		die;
	Dwarf_Die		top;
	Dwarf_Lines		*lines;
	size_t			nr_lines;
	Dwarf_Files		*files;
	const char		*directory;
	int			gcc_version;
	u64			discarded;
	struct source_ranges	functions;
};

/* All of these return 0, -ENOMEM, or -EINVAL if the DWARF is damaged. */

/* Lists the code of every unit, with the offset of its entry as the id. */
int source_units__list(Dwarf *dwarf, struct source_ranges *units);

/* @unit starts as all zeroes. Returns -ENOENT if its .dwo file is missing. */
int source_unit__read(struct source_unit *unit, Dwarf *dwarf, u64 id);

const char *source_unit__dwo_name(struct source_unit *unit);

/*
 * Fills in @function, which starts as all zeroes. If its lines cannot be told, it gets
 * no spans. @needs_symbol is set if its DWARF does not have its name for the linker.
 */
int source_function__read(struct source_function *function, struct source_unit *unit, u64 id,
			  bool *needs_symbol);

/* A linker moves what it drops to 0, or to 1 where 0 would end a list. */
static inline bool source_address__is_discarded(u64 start)
{
	return start <= 1;
}

static inline const char *source_die__string(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attr;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attr));
}

#endif /* __PERF_CODE_SOURCE_UNIT_H */
