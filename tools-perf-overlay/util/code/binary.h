/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_BINARY_H
#define __PERF_CODE_BINARY_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/list.h>
#include <linux/types.h>

#include "code/file.h"
#include "util/hashmap.h"

struct dso;
struct machine;

#define CODE_ANONYMOUS_NAME	"[anonymous]"

/**
 * struct code_identity - what a recording says of the file behind a mapping.
 * @name: its path, or a name such as [vdso]
 * @build_id: that of the mapping itself; the rest of it is zeroes
 * @inode: its number, if that was recorded in place of a build-id
 * @dso: only for the kernel and its modules
 */
struct code_identity {
	const char	*name;
	struct build_id	build_id;
	u64		inode;
	struct dso	*dso;
};

/**
 * struct code_binary - a build that was mapped, or a guess that one was.
 * @refs: how many hold it
 * @set: which it belongs to
 * @node: in the @used of that set
 * @identity: as it was recorded
 * @path: its name, without " (deleted)"
 * @build_id: that of the mapping, or else that of the recording's header
 * @problem: why there is no @file; for a guess, what holds if the guess fails
 * @file: its code, once it has been looked for
 * @guessed: the binary that this one is a guess of, or NULL
 * @guesses: those of this one, by whether the text was moved
 * @is_used: code has run in it
 * @has_rival: a process has had another binary in the very same place
 * @has_proof: its file has a taken, direct branch just as it was recorded
 * @nr_confirmed: recorded branches that its file has
 * @nr_differing: those that it lacks
 * @nr_unread: those for which there is no file, or no decoder
 * @priv: for the user of the set
 */
struct code_binary {
	unsigned int		refs;
	struct code_binaries	*set;
	struct list_head	node;
	struct code_identity	identity;
	char			*path;
	struct build_id		build_id;
	enum code_problem	problem;
	struct code_file	*file;
	struct code_binary	*guessed;
	struct code_binary	*guesses[2];
	bool			is_used;
	bool			has_rival;
	bool			has_proof;
	u64			nr_confirmed;
	u64			nr_differing;
	u64			nr_unread;
	void			*priv;
};

/**
 * struct code_binaries - the binaries of a recording.
 * @retire: if set, gets each that was used, at the end
 * @machine: has the build-ids of the header, and the kernel
 * @by_identity: all but the guesses
 * @used: those in which code has run. They are kept to the end
 */
struct code_binaries {
	void (*retire)(struct code_binaries *set, struct code_binary *binary);
	struct machine		*machine;
	struct hashmap		by_identity;
	struct list_head	used;
};

void code_binaries__init(struct code_binaries *set, struct machine *machine);
void code_binaries__exit(struct code_binaries *set);

/* Returns a reference, or NULL for lack of memory. */
struct code_binary *code_binaries__findnew(struct code_binaries *set,
					   const struct code_identity *identity);

/*
 * These stand for all code that may be @binary, and for all that is not known for
 * that reason. The set holds them. They too are NULL for lack of memory.
 */
struct code_binary *code_binary__guess(struct code_binary *binary, bool is_moved);
struct code_binary *code_binaries__unknown(struct code_binaries *set, const char *name,
					   enum code_problem problem);

struct code_binary *code_binary__get(struct code_binary *binary);
void code_binary__put(struct code_binary *binary);

/* Looks for its file, unless it has one. A process had it there. Returns 0 or -ENOMEM. */
int code_binary__use(struct code_binary *binary, pid_t pid, u64 start, u64 end);

/* By the branches so far: why its file cannot be taken for the code that ran, or CODE_OK */
enum code_problem code_binary__judge(const struct code_binary *binary);

static inline struct code_binary *code_binary__real(struct code_binary *binary)
{
	return binary->guessed ?: binary;
}

#endif /* __PERF_CODE_BINARY_H */
