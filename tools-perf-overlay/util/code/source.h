/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_SOURCE_H
#define __PERF_CODE_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct code_file;
struct code_source;

/**
 * struct source_line - a place in the source.
 * @file: may be relative to the function's directory, or NULL
 * @number: 0 if there is none
 * @discriminator: tells the blocks of one line apart, in a way that is up to the compiler
 */
struct source_line {
	const char	*file;
	u32		number;
	u32		discriminator;
};

/**
 * struct source_scope - the body of a function, or of one that was inlined into it.
 * @next: another of the same function
 * @caller: the one that it was inlined into, or NULL
 * @call: the line of @caller at which it was
 * @name: as the linker would know it, but without the ending of a clone; never NULL
 * @file: in which it is declared, if its name is local to its unit; or else NULL
 * @first_line: where it is declared, or 0
 */
struct source_scope {
	struct source_scope		*next;
	const struct source_scope	*caller;
	struct source_line		call;
	const char			*name;
	const char			*file;
	u32				first_line;
};

/* The code from @start to before @end is of one line in one scope. */
struct source_span {
	u64				start;
	u64				end;
	const struct source_function	*function;
	const struct source_scope	*scope;
	struct source_line		line;
};

/**
 * struct source_function - one compiled copy of a function, with its cold part.
 * @body: its outermost scope
 * @entry: the address at which it is called, or 0
 * @has_lines: it is known from debug information, and not just by a symbol
 * @gcc_version: the major version of the GCC that compiled it, or else 0
 * @directory: where it was compiled, or NULL
 * @symbol: holds the name of @body, if that had to be copied
 * @spans: all of its code, by address
 * @nr_spans: how many those are
 */
struct source_function {
	struct source_scope	body;
	u64			entry;
	bool			has_lines;
	int			gcc_version;
	const char		*directory;
	char			*symbol;
	struct source_span	*spans;
	size_t			nr_spans;
};

/*
 * Looks for the debug information of @file, which the recording calls @path.
 * Both must outlive the result. Returns NULL only for lack of memory.
 */
struct code_source *code_source__new(const struct code_file *file, const char *path);
void code_source__delete(struct code_source *source);

/*
 * What is at a linked address, or NULL. Only the unit and the function that it
 * is in are read. The result lasts as long as @source.
 */
const struct source_span *code_source__find(struct code_source *source, u64 address);

/*
 * Whether the answers so far can be trusted. The user has been told of any error but
 * -ENOMEM. -ENOENT means only that symbols stood in for lines that are missing.
 */
int code_source__error(const struct code_source *source);

#endif /* __PERF_CODE_SOURCE_H */
