/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_OUTPUT_H
#define __PERF_PROFILE_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

#include "strbuf.h"

struct profile_opts;

/* The contents of a file to be. After the first error, nothing is added. */
struct output {
	struct strbuf	data;
	int		err;
};

#define OUTPUT_INIT	{ .data = STRBUF_INIT }

static inline void output__add(struct output *out, const void *bytes, size_t size)
{
	out->err = out->err ?: strbuf_add(&out->data, bytes, size);
}

/*
 * Whether the output of @opts can be written. Without -f, a file that is there must be
 * empty or pass @is_same_kind. Like the next, it says why it fails.
 */
int output__check(const struct profile_opts *opts, bool (*is_same_kind)(const char *path),
		  const char *kind);

/* A regular file appears whole or not at all. Releases @out. */
int output__write(struct output *out, const char *path);

/* If so, nothing else may be printed there. */
bool output__is_stdout(const char *path);

#endif /* __PERF_PROFILE_OUTPUT_H */
