// SPDX-License-Identifier: GPL-2.0
/* Finds the file with the code that a binary ran. */
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <linux/kernel.h>

#include "code/binary.h"
#include "code/search.h"
#include "dso.h"
#include "machine.h"
#include "symbol.h"

struct search {
	const struct code_binary	*binary;
	struct code_file		*best;
	bool				has_failed;
};

static bool has_identity(const struct code_binary *binary, const struct code_file *file)
{
	/* Old recordings pad a build-id with zeroes. */
	if (binary->build_id.size)
		return !memcmp(binary->build_id.data, file->build_id.data, BUILD_ID_SIZE);

	return binary->identity.inode && binary->identity.inode == file->stat.st_ino;
}

static int score(const struct code_binary *binary, const struct code_file *file)
{
	if (file->problem)
		return file->problem;

	return NR_CODE_PROBLEMS + 2 * has_identity(binary, file) + file->has_symbols;
}

/* With @needs_proof, the path may well lead to a file that has nothing to do with it. */
static void try_path(struct search *search, const char *path, bool needs_proof)
{
	const struct code_binary *binary = search->binary;
	struct code_file *file, *best = search->best;

	if (best && !best->problem && best->has_symbols && has_identity(binary, best))
		return;

	file = code_file__open(path);
	if (!file) {
		search->has_failed = true;
		return;
	}

	if (file->problem != CODE_MISSING && !has_identity(binary, file)) {
		if (needs_proof)
			file->problem = CODE_MISSING;
		else if (binary->build_id.size &&
			 (file->build_id.size || file->problem != CODE_CUT))
			file->problem = CODE_OTHER_BUILD_ID;
	}

	if (best && score(binary, file) <= score(binary, best)) {
		code_file__put(file);
	} else {
		code_file__put(best);
		search->best = file;
	}
}

static void try_cache(struct search *search)
{
	struct build_id build_id = search->binary->build_id;
	struct dso *dso = dso__new(search->binary->path);
	char path[PATH_MAX];

	if (!dso) {
		search->has_failed = true;
		return;
	}

	dso__set_build_id(dso, &build_id);
	if (dso__build_id_filename(dso, path, sizeof(path), /*is_debug=*/false))
		try_path(search, path, /*needs_proof=*/false);
	dso__put(dso);
}

/* A process that still runs has its file, even in a container or after an upgrade. */
static void try_process(struct search *search, pid_t pid, u64 start, u64 end)
{
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "/proc/%d/root%s", pid, search->binary->path);
	try_path(search, path, /*needs_proof=*/true);
	scnprintf(path, sizeof(path), "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, start, end);
	try_path(search, path, /*needs_proof=*/true);
}

struct code_file *code_binary__search(const struct code_binary *binary, pid_t pid,
				      u64 start, u64 end)
{
	bool is_deleted = strcmp(binary->path, binary->identity.name);
	struct search search = { .binary = binary };
	char path[PATH_MAX] = "";

	if (binary->path[0] == '/' && (!is_deleted || binary->build_id.size))
		symbol__join_symfs(path, binary->path);

	try_path(&search, path, /*needs_proof=*/false);
	if (binary->build_id.size)
		try_cache(&search);
	if (pid > 0 && binary->path[0] == '/')
		try_process(&search, pid, start, end);

	if (!search.has_failed)
		return search.best;

	code_file__put(search.best);
	return NULL;
}

/* Loading the symbols has chosen the file, checked its build-id and made the map fit it. */
struct code_file *code_binary__search_kernel(const struct code_binary *binary)
{
	struct dso *dso = binary->identity.dso;
	enum dso_binary_type type = dso__binary_type(dso);
	char *root = binary->set->machine->root_dir, path[PATH_MAX];
	struct code_file *file;

	if ((type == DSO_BINARY_TYPE__VMLINUX || type == DSO_BINARY_TYPE__KCORE ||
	     type == DSO_BINARY_TYPE__BUILD_ID_CACHE ||
	     type == DSO_BINARY_TYPE__SYSTEM_PATH_KMODULE ||
	     type == DSO_BINARY_TYPE__SYSTEM_PATH_KMODULE_COMP) &&
	    !dso__read_binary_type_filename(dso, type, root, path, sizeof(path)))
		return dso__needs_decompress(dso) ?
		       code_file__new(path, dso__decompress_kmodule_fd(dso, path)) :
		       code_file__open(path);

	file = code_file__new("", -1);
	if (file && *dso__load_errno(dso) == DSO_LOAD_ERRNO__MISMATCHING_BUILDID)
		file->problem = CODE_OTHER_BUILD_ID;
	return file;
}
