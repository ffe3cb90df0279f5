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

#include "profile/set.h"

/* This leaves room in a file's name for the id and an ending. */
#define MAX_NAME_LEN	(NAME_MAX - SBUILD_ID_SIZE - 16)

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
	list_del(&profile->node);
	traces__exit(&profile->traces);
	strbuf_release(&profile->origins);
	code_file__put(profile->file);
	free(profile->id);
	free(profile->path);
	free(profile->name);
	free(profile->plain_name);
	free(profile);
}

/* FNV-1a: str_hash() gives short paths the same value too easily. */
static unsigned long long hash_text(const char *text)
{
	unsigned long long hash = 0xcbf29ce484222325;

	while (*text)
		hash = (hash ^ (u8)*text++) * 0x100000001b3;
	return hash;
}

/* Without a build-id, only the file tells two builds at one path apart. */
static unsigned long long hash_binary(const struct code_file *file, const char *path)
{
	unsigned long long hash = hash_text(path);

	if (file)
		hash ^= file->stat.st_ino * GOLDEN_RATIO_64 +
			((u64)file->stat.st_mtim.tv_sec << 32) + file->stat.st_mtim.tv_nsec;
	return hash;
}

void profile__make_id(char *id, const struct code_file *file, const char *path,
		      const struct build_id *recorded)
{
	const struct build_id *build_id = file ? &file->build_id : recorded;

	scnprintf(id, SBUILD_ID_SIZE, "%016llx", hash_binary(file, path));
	for (size_t i = 0; i < build_id->size; i++)
		scnprintf(id + 2 * i, SBUILD_ID_SIZE - 2 * i, "%02x", build_id->data[i]);
}

static struct profile *findnew(struct profile_set *set, const struct code_file *file,
			       const char *path, const struct build_id *recorded)
{
	struct profile *profile;
	char id[SBUILD_ID_SIZE];

	profile__make_id(id, file, path, recorded);
	if (hashmap__find(&set->by_id, id, &profile))
		return profile;

	profile = zalloc(sizeof(*profile));
	if (!profile)
		return NULL;

	list_add_tail(&profile->node, &set->profiles);
	profile->id = strdup(id);
	if (!profile->id || strbuf_init(&profile->origins, 0) ||
	    hashmap__add(&set->by_id, profile->id, profile))
		return NULL;
	return profile;
}

const char *profile__base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* The tools need symbols, and a path. */
static int usefulness(const struct code_file *file)
{
	return file ? 1 + file->has_symbols + 2 * code_file__is_in_place(file) : 0;
}

struct profile *profile_set__findnew(struct profile_set *set, struct code_file *file,
				     const char *path, const struct build_id *build_id,
				     bool has_samples)
{
	struct profile *profile = findnew(set, file, path, build_id);
	int rank = 2 * has_samples + (file && file->has_symbols);

	if (!profile)
		return NULL;

	if (build_id->size)
		profile->build_id = *build_id;

	/* Of a binary's several paths and copies, take the same in any order of the recordings. */
	if (file && file != profile->file &&
	    (usefulness(file) - usefulness(profile->file) ?:
	     strcmp(profile->file->path, file->path)) > 0) {
		code_file__put(profile->file);
		profile->file = code_file__get(file);
	}

	if (!profile->path || (rank - profile->rank ?: strcmp(profile->path, path)) > 0) {
		free(profile->path);
		profile->path = strdup(path);
		profile->rank = rank;
	}

	return profile->path ? profile : NULL;
}

u64 profile__nr_left_out(const struct profile *profile)
{
	u64 nr = 0;

	for (int i = 0; i < NR_CODE_PROBLEMS; i++)
		nr += profile->nr_left_out[i];
	return nr;
}

static struct profile *profile_of(const struct list_head *node)
{
	return list_entry(node, struct profile, node);
}

static int by_name(void *priv __maybe_unused, const struct list_head *left,
		   const struct list_head *right)
{
	const struct profile *a = profile_of(left), *b = profile_of(right);

	return strcmp(a->plain_name, b->plain_name) ?: !a->file - !b->file ?: strcmp(a->id, b->id);
}

static int most_samples_first(void *priv __maybe_unused, const struct list_head *left,
			      const struct list_head *right)
{
	const struct profile *a = profile_of(left), *b = profile_of(right);

	if (a->nr_samples != b->nr_samples)
		return a->nr_samples < b->nr_samples;
	return profile__nr_left_out(a) < profile__nr_left_out(b);
}

static bool is_namesake(const struct profile_set *set, const struct profile *profile,
			const struct list_head *other, bool with_file)
{
	return other != &set->profiles && (!with_file || profile_of(other)->file) &&
	       !strcmp(profile->plain_name, profile_of(other)->plain_name);
}

int profile_set__finish(struct profile_set *set)
{
	struct profile *profile, *next;

	hashmap__clear(&set->by_id);
	list_for_each_entry_safe(profile, next, &set->profiles, node) {
		if (!profile->nr_samples) {
			code_file__put(profile->file);
			profile->file = NULL;
			traces__exit(&profile->traces);
			profile->traces.nr = 0;
		}

		profile->plain_name = strndup(profile__base_name(profile->path), MAX_NAME_LEN);
		if (!profile->plain_name)
			return -ENOMEM;

		/* It was only the target of branches. */
		if (!profile->file && !profile__nr_left_out(profile))
			profile__delete(profile);
	}

	list_sort(NULL, &set->profiles, by_name);
	profile_set__for_each(set, profile) {
		profile->has_namesake = is_namesake(set, profile, profile->node.prev, false) ||
					is_namesake(set, profile, profile->node.next, false);

		if (!profile->file || (!is_namesake(set, profile, profile->node.prev, true) &&
				       !is_namesake(set, profile, profile->node.next, true)))
			profile->name = strdup(profile->plain_name);
		else if (asprintf(&profile->name, "%s-%s", profile->plain_name, profile->id) < 0)
			profile->name = NULL;
		if (!profile->name)
			return -ENOMEM;

		traces__sort(&profile->traces);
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
