// SPDX-License-Identifier: GPL-2.0
/*
 * The builds that a recording has mapped. A struct dso will not do for one: it
 * lives to the end of the session, and reads any file that has its name.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "code/binary.h"
#include "code/search.h"
#include "dso.h"
#include "machine.h"
#include "map.h"
#include "rlimit.h"

#define DELETED		" (deleted)"

/* Probes and breakpoints change a few branches. Another build lacks nearly all. */
#define MAX_DIFFERING	0.01

static size_t identity_hash(long key, void *ctx __maybe_unused)
{
	const struct code_identity *identity = (void *)key;

	return str_hash(identity->name) + identity->inode +
	       (identity->build_id.data[0] << 8 | identity->build_id.data[1]);
}

static bool identity_equal(long key_a, long key_b, void *ctx __maybe_unused)
{
	const struct code_identity *a = (void *)key_a, *b = (void *)key_b;

	return a->inode == b->inode && RC_CHK_EQUAL(a->dso, b->dso) && !strcmp(a->name, b->name) &&
	       !memcmp(a->build_id.data, b->build_id.data, BUILD_ID_SIZE);
}

/* Whether it is memory that the process filled itself, under whatever name */
static bool is_anonymous(const struct code_identity *identity)
{
	const char *name = identity->name;

	if (is_anon_memory(name) || is_no_dso_memory(name))
		return true;

	return !identity->build_id.size &&
	       (strstarts(name, "[anon") || strstarts(name, "/memfd:") ||
		strstr(name, "/libhugetlbfs.tmp."));
}

static void binary__delete(struct code_binary *binary)
{
	list_del(&binary->node);
	code_file__put(binary->file);
	code_binary__put(binary->guessed);
	dso__put(binary->identity.dso);
	free((char *)binary->identity.name);
	free(binary->path);
	free(binary);
}

static struct code_binary *binary__new(struct code_binaries *set,
				       const struct code_identity *identity)
{
	struct code_binary *binary = zalloc(sizeof(*binary));
	size_t len = strlen(identity->name);

	if (!binary)
		return NULL;

	if (len > strlen(DELETED) && !strcmp(identity->name + len - strlen(DELETED), DELETED))
		len -= strlen(DELETED);

	binary->refs = 1;
	binary->set = set;
	INIT_LIST_HEAD(&binary->node);
	binary->identity = *identity;
	binary->identity.name = strdup(identity->name);
	binary->identity.dso = dso__get(identity->dso);
	binary->path = strndup(identity->name, len);
	binary->build_id = identity->build_id;
	if (binary->identity.name && binary->path)
		return binary;

	binary__delete(binary);
	return NULL;
}

struct code_binary *code_binary__get(struct code_binary *binary)
{
	binary->refs++;
	return binary;
}

void code_binary__put(struct code_binary *binary)
{
	if (!binary || --binary->refs)
		return;

	if (binary->is_used && binary->set->retire)
		binary->set->retire(binary->set, binary);
	if (!binary->guessed)
		hashmap__delete(&binary->set->by_identity, &binary->identity, NULL, NULL);
	binary__delete(binary);
}

struct code_binary *code_binaries__findnew(struct code_binaries *set,
					   const struct code_identity *identity)
{
	static const struct code_identity anonymous = { .name = CODE_ANONYMOUS_NAME };
	struct code_binary *binary;

	if (is_anonymous(identity))
		identity = &anonymous;

	if (hashmap__find(&set->by_identity, identity, &binary))
		return code_binary__get(binary);

	binary = binary__new(set, identity);
	if (!binary)
		return NULL;

	if (hashmap__add(&set->by_identity, &binary->identity, binary)) {
		binary__delete(binary);
		return NULL;
	}

	if (identity == &anonymous)
		binary->problem = CODE_ANONYMOUS;
	return binary;
}

/* The set takes over a reference. */
static void mark_used(struct code_binary *binary)
{
	binary->is_used = true;
	list_add_tail(&binary->node, &binary->set->used);
}

/*
 * All processes share a guess. If each had to prove its own, those with few
 * samples would count or not by the outcome of their branches.
 */
struct code_binary *code_binary__guess(struct code_binary *binary, bool is_moved)
{
	struct code_binary *guess = binary->guesses[is_moved];

	if (!guess) {
		guess = binary__new(binary->set, &binary->identity);
		if (!guess)
			return NULL;

		guess->guessed = code_binary__get(binary);
		guess->build_id = binary->build_id;
		guess->problem = is_moved ? CODE_ANONYMOUS : CODE_IN_DOUBT;
		binary->guesses[is_moved] = guess;
		mark_used(guess);
	}

	if (!guess->file)
		guess->file = code_file__get(binary->file);
	return guess;
}

struct code_binary *code_binaries__unknown(struct code_binaries *set, const char *name,
					   enum code_problem problem)
{
	struct code_identity identity = { .name = name, .inode = -problem };
	struct code_binary *binary;

	if (hashmap__find(&set->by_identity, &identity, &binary))
		return binary;

	binary = code_binaries__findnew(set, &identity);
	if (binary) {
		binary->problem = problem;
		mark_used(binary);
	}
	return binary;
}

/* It was read from whichever file had the name at the end, so it proves less. */
static void take_id_from_header(struct code_binary *binary)
{
	struct dso *dso = dso__get(binary->identity.dso) ?:
			  dsos__find(&binary->set->machine->dsos, binary->identity.name, false);

	if (dso && dso__has_build_id(dso)) {
		binary->build_id.size = dso__bid(dso)->size;
		memcpy(binary->build_id.data, dso__bid(dso)->data, binary->build_id.size);
	}
	dso__put(dso);
}

int code_binary__use(struct code_binary *binary, pid_t pid, u64 start, u64 end)
{
	struct code_file *file;

	/* Another process may lead to a file that was not found, if it still runs. */
	if (binary->is_used && (binary->problem < CODE_MISSING || pid <= 0 || getpgid(pid) < 0))
		return 0;

	if (!binary->is_used)
		mark_used(code_binary__get(binary));
	if (binary->problem == CODE_ANONYMOUS)
		return 0;

	if (!binary->build_id.size)
		take_id_from_header(binary);

	file = binary->identity.dso ? code_binary__search_kernel(binary) :
				      code_binary__search(binary, pid, start, end);
	binary->problem = file ? file->problem : CODE_MISSING;
	if (binary->problem)
		code_file__put(file);
	else
		binary->file = file;
	return file ? 0 : -ENOMEM;
}

static bool is_disproved(const struct code_binary *binary)
{
	return binary->nr_differing > MAX_DIFFERING * (binary->nr_differing + binary->nr_confirmed);
}

enum code_problem code_binary__judge(const struct code_binary *binary)
{
	bool has_id = binary->build_id.size;

	if (!binary->file)
		return binary->problem;

	/* Another build in its place may well have the same code, which then proves neither. */
	if (binary->problem == CODE_IN_DOUBT &&
	    (binary->guessed->has_rival || binary->file->is_fixed))
		return CODE_IN_DOUBT;

	/* Any code has branches that lead on, or anywhere. Few have the same target. */
	if (binary->guessed)
		return binary->has_proof && !is_disproved(binary) ? CODE_OK : binary->problem;

	if (binary->identity.build_id.size || (has_id && binary->identity.dso))
		return CODE_OK;
	if (is_disproved(binary))
		return CODE_DIFFERS;
	return has_id || code_file__can_decode(binary->file) ? CODE_OK : CODE_UNPROVEN;
}

void code_binaries__init(struct code_binaries *set, struct machine *machine)
{
	enum rlimit_action action = NO_CHANGE;

	/* A whole server runs more binaries than the usual soft limit on open files. */
	rlimit__increase_nofile(&action);

	set->machine = machine;
	hashmap__init(&set->by_identity, identity_hash, identity_equal, NULL);
	INIT_LIST_HEAD(&set->used);
}

void code_binaries__exit(struct code_binaries *set)
{
	struct code_binary *binary, *next;

	list_for_each_entry_safe(binary, next, &set->used, node)
		code_binary__put(binary);
	hashmap__clear(&set->by_identity);
}
