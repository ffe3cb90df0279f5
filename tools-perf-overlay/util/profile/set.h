/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_SET_H
#define __PERF_PROFILE_SET_H

#include <stdbool.h>
#include <linux/list.h>
#include <linux/types.h>

#include "code/file.h"
#include "profile/trace.h"
#include "strbuf.h"
#include "util/hashmap.h"

/**
 * struct profile - what all the recordings say about one binary.
 * @node: in a struct profile_set
 * @id: its build-id, or else a hash of its path and file
 * @file: the copy that suits the tools best; NULL if all its samples were left out
 * @path: its name in the recording
 * @name: of the output files, less their endings
 * @plain_name: what @name would be without a namesake
 * @has_namesake: another binary or build has that name too, even if it was left out
 * @build_id: the one that was recorded, if any
 * @rank: of @path among the binary's paths
 * @is_kernel: it is a vmlinux
 * @has_stacks: some of its counts are from the hardware's stacks, not from single branches
 * @nr_samples: sampled branches in it that count
 * @nr_ranges: those of them that told which code ran
 * @nr_left_out: the others, by cause
 * @nr_recent: those of @nr_samples that are from the recording at hand
 * @error: if it is balanced, the share of its counts that chance has misplaced; else 0
 * @origins: a line for each recording
 * @traces: with the linker's addresses
 */
struct profile {
	struct list_head	node;
	char			*id;
	struct code_file	*file;
	char			*path;
	char			*name;
	char			*plain_name;
	bool			has_namesake;
	struct build_id		build_id;
	int			rank;
	bool			is_kernel;
	bool			has_stacks;
	u64			nr_samples;
	u64			nr_ranges;
	u64			nr_left_out[NR_CODE_PROBLEMS];
	u64			nr_recent;
	double			error;
	struct strbuf		origins;
	struct traces		traces;
};

struct profile_set {
	struct list_head	profiles;
	struct hashmap		by_id;
};

#define profile_set__for_each(set, profile) list_for_each_entry(profile, &(set)->profiles, node)

void profile_set__init(struct profile_set *set);
void profile_set__exit(struct profile_set *set);

/*
 * The profile of @file, which the recording calls @path. Without a file, a place
 * for what is left out. Returns NULL for lack of memory.
 */
struct profile *profile_set__findnew(struct profile_set *set, struct code_file *file,
				     const char *path, const struct build_id *build_id,
				     bool has_samples);

/*
 * After the last count: makes the names unique, sorts the traces, and puts the
 * profile with the most samples first. Just those with samples keep a file.
 */
int profile_set__finish(struct profile_set *set);

/* Puts the id of a binary's profile into @id, which has SBUILD_ID_SIZE bytes. */
void profile__make_id(char *id, const struct code_file *file, const char *path,
		      const struct build_id *recorded);

u64 profile__nr_left_out(const struct profile *profile);
const char *profile__base_name(const char *path);

#endif /* __PERF_PROFILE_SET_H */
