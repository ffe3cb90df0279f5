/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_H
#define __PERF_PROFILE_H

#include <stdbool.h>
#include <linux/compiler.h>
#include <linux/list.h>
#include <linux/types.h>

#include "profile/tally.h"
#include "util/hashmap.h"

struct code_file;

/* The tags of a profile's counts. Their addresses are as linked, and 0 outside the binary. */
enum profile_tag {
	PROFILE_BRANCH,		/* was taken */
	PROFILE_RANGE,		/* ran, both ends included */
	PROFILE_PATH,		/* a range, from the call or branch that it was entered past */
	PROFILE_SAMPLE,		/* a branch at 'from' was sampled, taken or not */
};

/* Why a binary has no profile. From PROFILE_FIRST_FAULT on, it could have had one. */
enum profile_problem {
	PROFILE_OK,
	PROFILE_NO_FILE,
	PROFILE_ANONYMOUS,
	PROFILE_UNMAPPED,
	PROFILE_MODULE,
	PROFILE_MISSING,
	PROFILE_NO_VMLINUX,
	PROFILE_OTHER_BUILD_ID,
	PROFILE_OTHER_CODE,
	PROFILE_NO_CODE,
	PROFILE_FIRST_FAULT = PROFILE_MISSING,
};

/**
 * struct profile - what all the recordings say about one binary.
 * @node: in a struct profile_set
 * @id: its build-id, or else a hash of its path
 * @path: of the file that was read, or the recorded name if there is a @problem
 * @name: of the output files, less their endings
 * @plain_name: what @name would be without a @problem or a namesake
 * @replaced: its recorded path, if another build is there now
 * @problem: if there is one, only the names and @nr_samples count
 * @rank: of @path among the binary's paths
 * @is_kernel: it is a vmlinux
 * @is_unverified: neither a build-id nor its code shows that it is the one that ran
 * @base: address of its first segment
 * @text_base: address of its first executable segment
 * @nr_samples: sampled branches in it
 * @nr_ranges: those of them that told which code ran
 * @nr_differed: those of them that its code contradicts
 * @counts: tagged with an enum profile_tag
 */
struct profile {
	struct list_head	node;
	char			*id;
	char			*path;
	char			*name;
	char			*plain_name;
	char			*replaced;
	enum profile_problem	problem;
	int			rank;
	bool			is_kernel;
	bool			is_unverified;
	u64			base;
	u64			text_base;
	u64			nr_samples;
	u64			nr_ranges;
	u64			nr_differed;
	struct branch_tally	counts;
};

struct profile_set {
	struct list_head	profiles;
	struct hashmap		by_id;
};

#define profile_set__for_each(set, profile) list_for_each_entry(profile, &(set)->profiles, node)

void profile_set__init(struct profile_set *set);
void profile_set__exit(struct profile_set *set);

/* Both return NULL for lack of memory. */
struct profile *profile_set__findnew(struct profile_set *set, const struct code_file *file,
				     const char *name, bool has_samples);
struct profile *profile_set__findnew_problem(struct profile_set *set, const char *path,
					     const char *name, enum profile_problem problem);

/*
 * After the last count: drop the profiles without samples, make the names unique,
 * and sort. Returns 0 or -ENOMEM.
 */
int profile_set__finish(struct profile_set *set);

/* profile/folder.c: writes all the files or none, and says why not. */
int profile_set__write(const struct profile_set *set, const char *dir);

/* profile/table.c: the first returns how many faults it named. */
unsigned int profile_set__warn(const struct profile_set *set);
int profile_set__print(const struct profile_set *set, const char *dir);

#endif /* __PERF_PROFILE_H */
