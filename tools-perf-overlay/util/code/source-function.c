// SPDX-License-Identifier: GPL-2.0
/* Cuts a function's code into spans, wherever its line or its inlined function changes. */
#include <dwarf.h>
#include <errno.h>
#include <stdlib.h>
#include <linux/zalloc.h>

#include "code/source.h"
#include "code/source-unit.h"

/* DW_AT_GNU_discriminator, which dwarf.h may lack */
#define ATTR_DISCRIMINATOR	0x2136

/**
 * struct reader - a function that is being read.
 * @function: the result
 * @unit: where it is
 * @scopes: the code of each scope, a caller's before that of its callees
 * @nr_own: how many of those are of the function's own body
 * @cuts: each starts where a span may start or end
 */
struct reader {
	struct source_function	*function;
	struct source_unit	*unit;
	struct source_ranges	scopes;
	size_t			nr_own;
	struct source_ranges	cuts;
};

static u32 die_number(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attr;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr_integrate(die, name, &attr), &value) ? 0 : value;
}

static const char *linkage_name(Dwarf_Die *die)
{
	return source_die__string(die, DW_AT_linkage_name) ?:
	       source_die__string(die, DW_AT_MIPS_linkage_name);
}

/* GCC gives a lambda no line. Its class has it, to which "this" leads by a few types. */
static u32 line_of_class(Dwarf_Die *function)
{
	unsigned int link = DW_AT_object_pointer;
	Dwarf_Die die = *function;
	Dwarf_Attribute attr;

	for (int i = 0; i < 8; i++, link = DW_AT_type) {
		if (!dwarf_formref_die(dwarf_attr_integrate(&die, link, &attr), &die))
			break;
		if (dwarf_tag(&die) == DW_TAG_structure_type ||
		    dwarf_tag(&die) == DW_TAG_class_type)
			return die_number(&die, DW_AT_decl_line);
	}

	return 0;
}

/* With LTO, the declaration is in another unit. */
static const char *declaring_file(Dwarf_Die *die)
{
	Dwarf_Attribute attr;
	Dwarf_Files *files;
	Dwarf_Word index;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attr), &index) ||
	    !dwarf_cu_die(attr.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;

	return dwarf_filesrc(files, index, NULL, NULL);
}

static int read_scope(struct reader *reader, Dwarf_Die *die, struct source_scope *scope)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t next = 0;

	scope->name = linkage_name(die) ?: source_die__string(die, DW_AT_name) ?: "";
	scope->first_line = die_number(die, DW_AT_decl_line) ?: line_of_class(die);
	if (!dwarf_hasattr_integrate(die, DW_AT_external))
		scope->file = declaring_file(die);

	while ((next = dwarf_ranges(die, next, &base, &start, &end)) > 0) {
		if (!source_address__is_discarded(start) &&
		    source_ranges__add(&reader->scopes, start, end, 0, scope))
			return -ENOMEM;
	}

	return next ? -EINVAL : 0;
}

static struct source_scope *new_callee(struct reader *reader, Dwarf_Die *die,
				       const struct source_scope *caller)
{
	struct source_scope *scope = zalloc(sizeof(*scope));

	if (!scope)
		return NULL;

	scope->caller = caller;
	scope->call.file = dwarf_filesrc(reader->unit->files, die_number(die, DW_AT_call_file),
					 NULL, NULL);
	scope->call.number = die_number(die, DW_AT_call_line);
	scope->call.discriminator = die_number(die, ATTR_DISCRIMINATOR);
	scope->next = reader->function->body.next;
	reader->function->body.next = scope;
	return scope;
}

static int read_callees(struct reader *reader, Dwarf_Die *parent,
			const struct source_scope *caller, int depth)
{
	struct source_scope *scope;
	Dwarf_Die die;
	int ret, err = 0;

	if (depth > SOURCE_MAX_DEPTH)
		return -EINVAL;

	for (ret = dwarf_child(parent, &die); !ret && !err; ret = dwarf_siblingof(&die, &die)) {
		switch (dwarf_tag(&die)) {
		case DW_TAG_inlined_subroutine:
			scope = new_callee(reader, &die, caller);
			if (!scope)
				return -ENOMEM;
			err = read_scope(reader, &die, scope) ?:
			      read_callees(reader, &die, scope, depth + 1);
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_try_block:
		case DW_TAG_catch_block:
			err = read_callees(reader, &die, caller, depth + 1);
			break;
		default:
			break;
		}
	}

	return ret < 0 ? -EINVAL : err;
}

static u64 row_address(const struct source_unit *unit, size_t row)
{
	Dwarf_Addr address = 0;

	dwarf_lineaddr(dwarf_onesrcline(unit->lines, row), &address);
	return address;
}

static size_t first_row_after(const struct source_unit *unit, u64 address)
{
	size_t low = 0, high = unit->nr_lines;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (row_address(unit, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}

	return low;
}

/* Of several rows for one address, the last is that of the instruction. */
static struct source_line line_at(const struct source_unit *unit, u64 address)
{
	Dwarf_Line *row = dwarf_onesrcline(unit->lines, first_row_after(unit, address) - 1);
	struct source_line line = {};
	bool is_end;
	int number;

	if (row && !dwarf_lineendsequence(row, &is_end) && !is_end &&
	    !dwarf_lineno(row, &number) && number > 0) {
		line.file = dwarf_linesrc(row, NULL, NULL);
		line.number = number;
		dwarf_linediscriminator(row, &line.discriminator);
	}

	return line;
}

static int add_cut(struct reader *reader, u64 address)
{
	return source_ranges__add(&reader->cuts, address, UINT64_MAX, 0, NULL);
}

static int find_cuts(struct reader *reader)
{
	const struct source_unit *unit = reader->unit;
	int err = 0;

	for (size_t i = 0; !err && i < reader->scopes.nr; i++) {
		const struct source_range *range = &reader->scopes.entries[i];

		err = add_cut(reader, range->start) ?: add_cut(reader, range->end);
		if (i >= reader->nr_own)
			continue;

		for (size_t row = first_row_after(unit, range->start);
		     !err && row < unit->nr_lines && row_address(unit, row) < range->end; row++)
			err = add_cut(reader, row_address(unit, row));
	}

	source_ranges__sort(&reader->cuts);
	return err;
}

/* Gives each cut its innermost scope. A callee has nothing that its caller has not. */
static void assign_scopes(struct reader *reader)
{
	const struct source_range *last = &reader->cuts.entries[reader->cuts.nr - 1], *range;

	source_ranges__for_each(&reader->scopes, range) {
		struct source_range *cut = source_ranges__find(&reader->cuts, range->start);
		const struct source_scope *scope = range->data;

		for (; cut < last && cut->start < range->end; cut++) {
			if (cut->start < cut[1].start && (cut->data || !scope->caller))
				cut->data = range->data;
		}
	}
}

static int make_spans(struct reader *reader)
{
	struct source_function *function = reader->function;
	const struct source_range *cut;
	size_t nr = 0;

	assign_scopes(reader);
	source_ranges__for_each(&reader->cuts, cut)
		nr += !!cut->data;

	function->spans = calloc(nr ?: 1, sizeof(*function->spans));
	if (!function->spans)
		return -ENOMEM;

	source_ranges__for_each(&reader->cuts, cut) {
		if (!cut->data)
			continue;

		function->spans[function->nr_spans++] = (struct source_span){
			.start		= cut->start,
			.end		= cut[1].start,
			.function	= function,
			.scope		= cut->data,
			.line		= line_at(reader->unit, cut->start),
		};
	}

	return 0;
}

int source_function__read(struct source_function *function, struct source_unit *unit, u64 id,
			  bool *needs_symbol)
{
	struct reader reader = { .function = function, .unit = unit };
	int language = dwarf_srclang(&unit->top);
	Dwarf_Die die;
	int err;

	if (!dwarf_offdie(dwarf_cu_getdwarf(unit->top.cu), id, &die))
		return -EINVAL;

	err = read_scope(&reader, &die, &function->body);
	reader.nr_own = reader.scopes.nr;
	if (err || !reader.nr_own)
		goto out;

	/* The part with the entry is listed first, wherever the cold one lies. */
	function->entry = reader.scopes.entries[0].start;
	function->has_lines = true;
	function->gcc_version = unit->gcc_version;
	function->directory = unit->directory;
	*needs_symbol = !linkage_name(&die) && language != DW_LANG_Go;

	/*
	 * The rows of a dropped function start at 0, and libdw sorts them in among
	 * those of any code that a PIE has at such addresses.
	 */
	err = read_callees(&reader, &die, &function->body, 0) ?: find_cuts(&reader);
	if (!err && reader.cuts.entries[0].start > unit->discarded)
		err = make_spans(&reader);
out:
	source_ranges__exit(&reader.scopes);
	source_ranges__exit(&reader.cuts);
	return err;
}
