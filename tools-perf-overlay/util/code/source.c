// SPDX-License-Identifier: GPL-2.0
/*
 * From an address to its function, the functions inlined there, and their lines.
 *
 * srcline.c answers for one address at a time, with text for people. A profile
 * asks for every instruction that ran, and needs the names that the linker knows,
 * the line on which each function starts, and discriminators. So a unit is read
 * when an address in it is first looked up, and a function likewise.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <elfutils/libdwelf.h>
#include <linux/zalloc.h>

#include "code/file.h"
#include "code/source.h"
#include "code/source-files.h"
#include "code/source-symbols.h"
#include "code/source-unit.h"
#include "debug.h"
#include "util/hashmap.h"

/**
 * struct code_source - what is known of a binary's source.
 * @files: where it is read from
 * @dwarf: of the debug file, or NULL
 * @shared: of the file that it shares with others, or NULL
 * @unit_ranges: the code of all units
 * @units: those that have been read, by their id
 * @functions: those that have been read, by where their DWARF or their symbol is in memory
 * @symbols: read when they are first needed
 * @last: the last answer, as the next is likely to be in the same function
 * @has_warned: of lines that cannot be told
 * @err: see code_source__error()
 */
struct code_source {
	struct source_files		files;
	Dwarf				*dwarf;
	Dwarf				*shared;
	struct source_ranges		unit_ranges;
	struct hashmap			units;
	struct hashmap			functions;
	struct source_symbols		symbols;
	const struct source_span	*last;
	bool				has_warned;
	int				err;
};

static bool has_failed(const struct code_source *source)
{
	return source->err && source->err != -ENOENT;
}

/* Returns whether all is well. */
static bool check(struct code_source *source, int err)
{
	char path[ESCAPED_PATH_SIZE];

	if (!err || has_failed(source))
		return !err;

	if (err != -ENOMEM)
		pr_err("The debug information in %s is damaged: %s\n",
		       escape_path(path, source->files.debug.path),
		       dwarf_errmsg(0) ?: "invalid DWARF");
	source->err = err;
	return false;
}

static void report_missing(struct code_source *source, const char *name)
{
	char escaped[ESCAPED_PATH_SIZE], path[ESCAPED_PATH_SIZE];

	pr_warning("Cannot find %s, which has debug information of %s\n",
		   escape_path(escaped, name), escape_path(path, source->files.binary.path));
	source->err = source->err ?: -ENOENT;
}

static int open_dwarf(struct code_source *source)
{
	const char *name;
	const void *id;
	ssize_t id_size;

	source->dwarf = dwarf_begin(source->files.debug.fd, DWARF_C_READ);
	if (!source->dwarf)
		return -EINVAL;

	id_size = dwelf_dwarf_gnu_debugaltlink(source->dwarf, &name, &id);
	if (id_size < 0)
		return -EINVAL;

	if (id_size) {
		if (!source_files__find_shared(&source->files, name, id, id_size)) {
			report_missing(source, name);
			return 0;
		}

		source->shared = dwarf_begin(source->files.shared.fd, DWARF_C_READ);
		if (!source->shared)
			return -EINVAL;
		dwarf_setalt(source->dwarf, source->shared);
	}

	return source_units__list(source->dwarf, &source->unit_ranges);
}

static size_t hash_key(long key, void *ctx __maybe_unused)
{
	return key;
}

static bool equal_keys(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

struct code_source *code_source__new(const struct code_file *file, const char *path)
{
	struct code_source *source = zalloc(sizeof(*source));

	if (!source)
		return NULL;

	hashmap__init(&source->units, hash_key, equal_keys, NULL);
	hashmap__init(&source->functions, hash_key, equal_keys, NULL);
	source_files__init(&source->files, file, path);
	if (source->files.debug.elf)
		check(source, open_dwarf(source));
	return source;
}

/* Gives a new, zeroed object to @map, which owns it even if it cannot be filled in. */
static void *new_object(struct code_source *source, struct hashmap *map, long key, size_t size)
{
	void *object = zalloc(size);

	if (check(source, object ? hashmap__add(map, key, object) : -ENOMEM))
		return object;

	free(object);
	return NULL;
}

static struct source_unit *find_unit(struct code_source *source, u64 address)
{
	const struct source_range *range = source_ranges__find(&source->unit_ranges, address);
	struct source_unit *unit = NULL;
	int err;

	if (!range || hashmap__find(&source->units, range->id, &unit))
		return unit;

	unit = new_object(source, &source->units, range->id, sizeof(*unit));
	if (!unit)
		return NULL;

	err = source_unit__read(unit, source->dwarf, range->id);
	if (err == -ENOENT)
		report_missing(source, source_unit__dwo_name(unit));
	else if (!check(source, err))
		return NULL;
	return unit;
}

static struct source_range *find_symbol(struct code_source *source, u64 address)
{
	if (!check(source, source_symbols__read(&source->symbols, &source->files)))
		return NULL;

	return source_ranges__find(&source->symbols.ranges, address);
}

/* GCC gives no linkage name to what is local in C++, such as a lambda. */
static void name_by_symbol(struct code_source *source, struct source_function *function)
{
	const struct source_range *symbol = find_symbol(source, function->entry);
	const char *name = symbol ? source_symbols__name(&source->symbols, symbol) : "";

	/* A mangled name in the DWARF is of something that GCC has outlined, as for OpenMP. */
	if (function->body.name[0] &&
	    (strncmp(name, "_Z", 2) || !strncmp(function->body.name, "_Z", 2)))
		return;

	function->symbol = strndup(name, strcspn(name, "."));
	if (check(source, function->symbol ? 0 : -ENOMEM))
		function->body.name = function->symbol;
}

static const struct source_function *function_by_dwarf(struct code_source *source, u64 address)
{
	struct source_unit *unit = find_unit(source, address);
	struct source_range *range = unit ? source_ranges__find(&unit->functions, address) : NULL;
	struct source_function *function = NULL;
	char path[ESCAPED_PATH_SIZE];
	bool needs_symbol = false;
	long key;

	if (!range)
		return NULL;

	/* Offsets are unique only within a file, and each unit may have its own. */
	key = (long)unit->top.addr + (range->id - dwarf_dieoffset(&unit->top));
	if (hashmap__find(&source->functions, key, &function))
		return function;

	function = new_object(source, &source->functions, key, sizeof(*function));
	if (!function ||
	    !check(source, source_function__read(function, unit, range->id, &needs_symbol)))
		return NULL;

	if (needs_symbol)
		name_by_symbol(source, function);

	if (!function->nr_spans && !source->has_warned) {
		pr_warning("Some functions of %s get no lines: they overlap those of dropped code. Link it with -no-pie, or without --gc-sections\n",
			   escape_path(path, source->files.binary.path));
		source->has_warned = true;
		source->err = source->err ?: -ENOENT;
	}

	return function;
}

static const struct source_function *function_by_symbol(struct code_source *source, u64 address)
{
	struct source_range *symbol = find_symbol(source, address);
	struct source_function *function = NULL;

	if (!symbol || hashmap__find(&source->functions, (long)symbol, &function))
		return function;

	function = new_object(source, &source->functions, (long)symbol, sizeof(*function));
	if (!function)
		return NULL;

	function->spans = zalloc(sizeof(*function->spans));
	if (!check(source, function->spans ? 0 : -ENOMEM))
		return NULL;

	function->body.name = source_symbols__name(&source->symbols, symbol);
	function->entry = strstr(function->body.name, ".cold") ? 0 : symbol->start;
	function->spans[function->nr_spans++] = (struct source_span){
		.start		= symbol->start,
		.end		= symbol->end,
		.function	= function,
		.scope		= &function->body,
	};
	return function;
}

static int compare_to_span(const void *key, const void *entry)
{
	const struct source_span *span = entry;
	u64 address = *(const u64 *)key;

	return address < span->start ? -1 : address >= span->end;
}

static const struct source_span *find_span(const struct source_function *function, u64 address)
{
	if (!function || !function->nr_spans)
		return NULL;

	return bsearch(&address, function->spans, function->nr_spans, sizeof(*function->spans),
		       compare_to_span);
}

const struct source_span *code_source__find(struct code_source *source, u64 address)
{
	const struct source_span *span = NULL;

	if (has_failed(source))
		return NULL;

	if (source->last && source->last->function->has_lines)
		span = find_span(source->last->function, address);

	span = span ?: find_span(function_by_dwarf(source, address), address) ?:
	       find_span(function_by_symbol(source, address), address);
	source->last = span;
	return span;
}

int code_source__error(const struct code_source *source)
{
	return source->err;
}

static void source_function__delete(struct source_function *function)
{
	for (struct source_scope *scope = function->body.next, *next; scope; scope = next) {
		next = scope->next;
		free(scope);
	}

	free(function->symbol);
	free(function->spans);
	free(function);
}

void code_source__delete(struct code_source *source)
{
	struct hashmap_entry *entry;
	size_t bucket;

	if (!source)
		return;

	hashmap__for_each_entry((&source->functions), entry, bucket)
		source_function__delete(entry->pvalue);

	hashmap__for_each_entry((&source->units), entry, bucket) {
		struct source_unit *unit = entry->pvalue;

		source_ranges__exit(&unit->functions);
		free(unit);
	}

	hashmap__clear(&source->functions);
	hashmap__clear(&source->units);
	source_ranges__exit(&source->unit_ranges);
	source_ranges__exit(&source->symbols.ranges);
	dwarf_end(source->dwarf);
	dwarf_end(source->shared);
	source_files__exit(&source->files);
	free(source);
}
