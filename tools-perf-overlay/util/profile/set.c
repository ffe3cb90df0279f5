// SPDX-License-Identifier: GPL-2.0
/*
 * One profile for each binary, whichever process, path or host it was met by.
 */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/list_sort.h>
#include <linux/zalloc.h>

#include "code/file.h"
#include "profile/set.h"
#include "symbol.h"

#define ID_SIZE		(2 * BUILD_ID_SIZE + 1)
/* This leaves room in a file's name for the id and an ending. */
#define MAX_NAME_LEN	(NAME_MAX - ID_SIZE - 16)

static size_t id_hash(long id, void *ctx __maybe_unused)
{
	return str_hash((const char *)id);
}

static bool id_equal(long a, long b, void *ctx __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

static void profile__delete(struct profile *profile)
{
	branch_tally__exit(&profile->counts);
	free(profile->id);
	free(profile->path);
	free(profile->name);
	free(profile->plain_name);
	free(profile->replaced);
	free(profile);
}

static struct profile *findnew(struct profile_set *set, const char *id, const char *path,
			       const char *name, int rank)
{
	struct profile *profile;

	if (!hashmap__find(&set->by_id, id, &profile)) {
		profile = zalloc(sizeof(*profile));
		if (!profile)
			return NULL;

		list_add_tail(&profile->node, &set->profiles);
		profile->id = strdup(id);
		if (!profile->id || hashmap__add(&set->by_id, profile->id, profile))
			return NULL;
	}

	/* Of a binary's several paths, take the same one in any order of the recordings. */
	if (!profile->path || rank > profile->rank ||
	    (rank == profile->rank && strcmp(path, profile->path) < 0)) {
		free(profile->path);
		free(profile->name);
		free(profile->plain_name);
		profile->path = strdup(path);
		profile->name = strndup(name, MAX_NAME_LEN);
		profile->plain_name = strndup(name, MAX_NAME_LEN);
		profile->rank = rank;
	}

	return profile->path && profile->name && profile->plain_name ? profile : NULL;
}

/* FNV-1a: str_hash() gives short paths the same value too easily. */
static unsigned long long path_hash(const char *path)
{
	unsigned long long hash = 0xcbf29ce484222325;

	while (*path)
		hash = (hash ^ (u8)*path++) * 0x100000001b3;
	return hash;
}

struct profile *profile_set__findnew(struct profile_set *set, const struct code_file *file,
				     const char *name, bool has_samples)
{
	struct profile *profile;
	char id[ID_SIZE];

	scnprintf(id, sizeof(id), "%016llx", path_hash(file->path));
	for (size_t i = 0; i < file->build_id.size; i++)
		scnprintf(id + 2 * i, sizeof(id) - 2 * i, "%02x", file->build_id.data[i]);

	/* Prefer a path with samples, and then one that the optimisers can use. */
	profile = findnew(set, id, file->path, name,
			  2 * has_samples + filename__has_section(file->path, ".symtab"));
	if (profile) {
		profile->base = file->base;
		profile->text_base = file->segments[0].address;
	}
	return profile;
}

struct profile *profile_set__findnew_problem(struct profile_set *set, const char *path,
					     const char *name, enum profile_problem problem)
{
	struct profile *profile;
	char id[ID_SIZE];

	scnprintf(id, sizeof(id), "%016llx-%d", path_hash(path), problem);
	profile = findnew(set, id, path, name, /*rank=*/0);
	if (profile) {
		profile->problem = problem;
		profile->name[0] = '\0';
	}
	return profile;
}

static struct profile *profile_of(const struct list_head *node)
{
	return list_entry(node, struct profile, node);
}

static int by_name(void *priv __maybe_unused, const struct list_head *a, const struct list_head *b)
{
	return strcmp(profile_of(a)->name, profile_of(b)->name) ?:
	       strcmp(profile_of(a)->path, profile_of(b)->path);
}

static int most_samples_first(void *priv __maybe_unused, const struct list_head *a,
			      const struct list_head *b)
{
	return profile_of(a)->nr_samples < profile_of(b)->nr_samples;
}

int profile_set__finish(struct profile_set *set)
{
	bool like_previous = false;
	struct profile *profile, *next;

	/* These were only the target of branches. */
	list_for_each_entry_safe(profile, next, &set->profiles, node) {
		if (!profile->nr_samples) {
			list_del(&profile->node);
			profile__delete(profile);
		}
	}

	list_sort(NULL, &set->profiles, by_name);
	profile_set__for_each(set, profile) {
		bool like_next = !list_is_last(&profile->node, &set->profiles) &&
				 !strcmp(profile->name, profile_of(profile->node.next)->name);

		if (like_previous || like_next) {
			char *name;

			if (asprintf(&name, "%s-%s", profile->name, profile->id) < 0)
				return -ENOMEM;
			free(profile->name);
			profile->name = name;
		}

		like_previous = like_next;
		branch_tally__sort(&profile->counts);
	}

	list_sort(NULL, &set->profiles, most_samples_first);
	return 0;
}

void profile_set__init(struct profile_set *set)
{
	INIT_LIST_HEAD(&set->profiles);
	hashmap__init(&set->by_id, id_hash, id_equal, NULL);
}

void profile_set__exit(struct profile_set *set)
{
	struct profile *profile, *next;

	list_for_each_entry_safe(profile, next, &set->profiles, node)
		profile__delete(profile);
	hashmap__clear(&set->by_id);
}
