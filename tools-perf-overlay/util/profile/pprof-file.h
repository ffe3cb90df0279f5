/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_PPROF_FILE_H
#define __PERF_PROFILE_PPROF_FILE_H

#include <stdbool.h>
#include <linux/types.h>

#include "profile/output.h"
#include "util/hashmap.h"

struct code_file;
struct source_span;

/* The values of a sample */
enum pprof_type {
	PPROF_CALLS,
	PPROF_INSTRUCTIONS,
	PPROF_BRANCHES,
	PPROF_TAKEN,
	PPROF_MISPREDICTIONS,
	NR_PPROF_TYPES,
};

/**
 * struct pprof - a profile in the making. Errors show when it is written.
 * @out: its fields so far
 * @strings: from a copy of each to its index
 * @functions: from a text that describes each to its id
 * @locations: from an address in the last mapping to its id
 * @entries: the same, for pprof__entry()
 * @nr_locations: in all mappings
 * @nr_mappings: how many there are
 */
struct pprof {
	struct output	out;
	struct hashmap	strings;
	struct hashmap	functions;
	struct hashmap	locations;
	struct hashmap	entries;
	u64		nr_locations;
	u64		nr_mappings;
};

void pprof__init(struct pprof *pprof);
void pprof__exit(struct pprof *pprof);

/* The locations that follow are in this binary. */
void pprof__start_mapping(struct pprof *pprof, const struct code_file *file, const char *path);

/* The id of the location for @address, with the frames of @span if there is one */
u64 pprof__location(struct pprof *pprof, u64 address, const struct source_span *span);

/* The same for a function's entry, but without anything that is inlined there */
u64 pprof__entry(struct pprof *pprof, const struct source_span *span);

/* @caller may be 0. */
void pprof__add_sample(struct pprof *pprof, u64 location, u64 caller,
		       const u64 values[NR_PPROF_TYPES]);

int pprof__write(struct pprof *pprof, const char *path);

/* Whether it starts as ours do */
bool is_pprof_file(const char *path);

#endif /* __PERF_PROFILE_PPROF_FILE_H */
