// SPDX-License-Identifier: GPL-2.0
/* Which compilation unit has an address, and which function of that unit */
#include <dwarf.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <linux/kernel.h>

#include "code/source-unit.h"

static int add_ranges(struct source_ranges *ranges, Dwarf_Die *die, u64 *discarded)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0) {
		if (source_address__is_discarded(start))
			*discarded = max_t(u64, *discarded, end);
		else if (source_ranges__add(ranges, start, end, dwarf_dieoffset(die), NULL))
			return -ENOMEM;
	}

	return next ? -EINVAL : 0;
}

/* @listed gets a range of one for the offset of each unit that the index has. */
static int read_index(Dwarf *dwarf, struct source_ranges *units, struct source_ranges *listed)
{
	Dwarf_Off id, last = 0;
	Dwarf_Aranges *index;
	size_t nr;

	/* The units themselves say the same, only more slowly. */
	if (dwarf_getaranges(dwarf, &index, &nr))
		return 0;

	for (size_t i = 0; i < nr; i++, last = id) {
		Dwarf_Addr start;
		Dwarf_Word size;

		if (dwarf_getarangeinfo(dwarf_onearange(index, i), &start, &size, &id))
			return -EINVAL;
		if (id != last && source_ranges__add(listed, id, id + 1, 0, NULL))
			return -ENOMEM;
		if (!source_address__is_discarded(start) &&
		    source_ranges__add(units, start, start + size, id, NULL))
			return -ENOMEM;
	}

	source_ranges__sort(listed);
	return 0;
}

int source_units__list(Dwarf *dwarf, struct source_ranges *units)
{
	struct source_ranges listed = {};
	int err = read_index(dwarf, units, &listed);
	u64 discarded = 0;

	/* clang and Go leave their units out of .debug_aranges. */
	for (Dwarf_Off offset = 0, next; !err; offset = next) {
		size_t header;
		Dwarf_Die die;
		int ret = dwarf_nextcu(dwarf, offset, &next, &header, NULL, NULL, NULL);

		if (ret > 0)
			break;
		if (ret || next <= offset)
			err = -EINVAL;
		else if (!source_ranges__find(&listed, offset + header))
			err = dwarf_offdie(dwarf, offset + header, &die) ?
			      add_ranges(units, &die, &discarded) : -EINVAL;
	}

	source_ranges__exit(&listed);
	source_ranges__sort(units);
	return err;
}

static int list_functions(struct source_unit *unit, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;
	int ret, err = 0;

	if (depth > SOURCE_MAX_DEPTH)
		return -EINVAL;

	for (ret = dwarf_child(parent, &die); !ret && !err; ret = dwarf_siblingof(&die, &die)) {
		switch (dwarf_tag(&die)) {
		case DW_TAG_subprogram:
			/* A lambda's code is described within the function that defines it. */
			if (!dwarf_hasattr(&die, DW_AT_declaration))
				err = add_ranges(&unit->functions, &die, &unit->discarded);
			err = err ?: list_functions(unit, &die, depth + 1);
			break;
		case DW_TAG_namespace:
		case DW_TAG_module:
		case DW_TAG_class_type:
		case DW_TAG_structure_type:
		case DW_TAG_union_type:
		case DW_TAG_lexical_block:
			err = list_functions(unit, &die, depth + 1);
			break;
		default:
			break;
		}
	}

	return ret < 0 ? -EINVAL : err;
}

/* From "GNU C17 12.2.0 -O2", for example. The assembler's version is that of binutils. */
static int gcc_version(const char *producer)
{
	int version;

	if (!producer || !strncmp(producer, "GNU AS ", 7) ||
	    sscanf(producer, "GNU %*s %4d.", &version) != 1)
		return 0;

	return max(version, 0);
}

int source_unit__read(struct source_unit *unit, Dwarf *dwarf, u64 id)
{
	size_t nr_files;
	u8 type;
	int err;

	if (!dwarf_offdie(dwarf, id, &unit->die) ||
	    dwarf_cu_info(unit->die.cu, NULL, &type, NULL, &unit->top, NULL, NULL, NULL))
		return -EINVAL;

	unit->directory = source_die__string(&unit->die, DW_AT_comp_dir);
	if (type != DW_UT_skeleton)
		unit->top = unit->die;
	else if (!unit->top.addr)
		return source_unit__dwo_name(unit) ? -ENOENT : -EINVAL;

	unit->gcc_version = gcc_version(source_die__string(&unit->top, DW_AT_producer));
	if (dwarf_getsrclines(&unit->die, &unit->lines, &unit->nr_lines) ||
	    dwarf_getsrcfiles(&unit->die, &unit->files, &nr_files))
		return -EINVAL;

	err = list_functions(unit, &unit->top, 0);
	source_ranges__sort(&unit->functions);
	return err;
}

const char *source_unit__dwo_name(struct source_unit *unit)
{
	return source_die__string(&unit->die, DW_AT_dwo_name) ?:
	       source_die__string(&unit->die, DW_AT_GNU_dwo_name);
}
