// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a binary's debug information. A separate file counts only if its build-id
 * or its checksum shows that it is of the same build.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>
#include <elfutils/libdwelf.h>
#include <linux/compiler.h>
#include <linux/kernel.h>

#include "build-id.h"
#include "code/file.h"
#include "code/source-files.h"
#include "symbol.h"

#define DEBUG_DIR	"/usr/lib/debug"

/* What the file must have: this build-id, or without one this checksum */
struct identity {
	const u8	*id;
	ssize_t		id_size;
	GElf_Word	crc;
};

static void source_elf__close(struct source_elf *file)
{
	if (file->elf) {
		elf_end(file->elf);
		close(file->fd);
	}
	free(file->path);
	*file = (struct source_elf){};
}

/* Takes over @fd. The file is mapped, so that what is not looked at costs nothing. */
static bool source_elf__open(struct source_elf *file, const char *path, int fd)
{
	if (fd < 0)
		return false;

	file->fd = fd;
	file->path = strdup(path);
	file->elf = file->path ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
	if (file->elf)
		return true;

	close(fd);
	source_elf__close(file);
	return false;
}

Elf_Scn *source_elf__section(const struct source_elf *file, GElf_Word type, const char *name)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	if (!file->elf || elf_getshdrstrndx(file->elf, &names))
		return NULL;

	while ((section = elf_nextscn(file->elf, section))) {
		const char *found;

		if (!gelf_getshdr(section, &header) || header.sh_type != type)
			continue;
		if (!name)
			break;

		found = elf_strptr(file->elf, names, header.sh_name) ?: "";
		if (!strcmp(found, name) ||
		    (!strncmp(found, ".z", 2) && !strcmp(found + 2, name + 1)))
			break;
	}

	return section;
}

static bool has_dwarf(const struct source_elf *file)
{
	return source_elf__section(file, SHT_PROGBITS, ".debug_info");
}

static bool has_identity(Elf *elf, const struct identity *wanted)
{
	const void *bytes;
	size_t size;

	if (wanted->id_size > 0)
		return dwelf_elf_gnu_build_id(elf, &bytes) == wanted->id_size &&
		       !memcmp(bytes, wanted->id, wanted->id_size);

	bytes = elf_rawfile(elf, &size);
	return bytes && crc32_z(0, bytes, size) == wanted->crc;
}

static bool __printf(4, 5) try_path(struct source_elf *file, const struct identity *wanted,
				    bool in_symfs, const char *format, ...)
{
	char name[PATH_MAX], joined[PATH_MAX];
	const char *path = in_symfs ? joined : name;
	va_list args;

	va_start(args, format);
	vscnprintf(name, sizeof(name), format, args);
	va_end(args);
	symbol__join_symfs(joined, name);

	/* The name may be that of a FIFO. */
	if (source_elf__open(file, path, open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)) &&
	    has_identity(file->elf, wanted))
		return true;

	source_elf__close(file);
	return false;
}

static bool try_build_id(struct source_elf *file, const struct identity *wanted)
{
	char hex[SBUILD_ID_SIZE];

	if (wanted->id_size < 2 || wanted->id_size > BUILD_ID_SIZE)
		return false;

	for (int i = 0; i < wanted->id_size; i++)
		sprintf(hex + 2 * i, "%02x", wanted->id[i]);

	return try_path(file, wanted, true, DEBUG_DIR "/.build-id/%.2s/%s.debug", hex, hex + 2) ||
	       try_path(file, wanted, false, "%s/.build-id/%.2s/%s/debug", buildid_dir, hex,
			hex + 2);
}

/* With the last slash */
static int dir_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 - path : 0;
}

/* A link may lead to the stripped binary itself, which has the right build-id. */
static bool keep_if_dwarf(struct source_elf *file)
{
	if (!has_dwarf(file))
		source_elf__close(file);
	return file->elf;
}

void source_files__init(struct source_files *files, const struct code_file *file,
			const char *path)
{
	static const struct {
		const char *before, *after;
	} link_dirs[] = { { "", "" }, { "", ".debug/" }, { DEBUG_DIR, "" } };
	struct source_elf *debug = &files->debug;
	struct identity wanted = {};
	const void *id = NULL;
	const char *link;

	*files = (struct source_files){};
	elf_version(EV_CURRENT);
	if (!source_elf__open(&files->binary, file->path, dup(file->fd)))
		return;

	if (has_dwarf(&files->binary)) {
		source_elf__open(debug, file->path, dup(file->fd));
		return;
	}

	wanted.id_size = dwelf_elf_gnu_build_id(files->binary.elf, &id);
	wanted.id = id;
	if (try_build_id(debug, &wanted) && keep_if_dwarf(debug))
		return;

	link = dwelf_elf_gnu_debuglink(files->binary.elf, &wanted.crc);
	for (size_t i = 0; link && i < ARRAY_SIZE(link_dirs); i++) {
		if (try_path(debug, &wanted, true, "%s%.*s%s%s", link_dirs[i].before,
			     dir_length(path), path, link_dirs[i].after, link) &&
		    keep_if_dwarf(debug))
			return;
	}
}

bool source_files__find_shared(struct source_files *files, const char *name, const void *id,
			       size_t id_size)
{
	const struct identity wanted = { .id = id, .id_size = id_size };
	char real[PATH_MAX];

	if (try_build_id(&files->shared, &wanted))
		return true;
	if (name[0] == '/')
		return try_path(&files->shared, &wanted, true, "%s", name);

	return realpath(files->debug.path, real) &&
	       try_path(&files->shared, &wanted, false, "%.*s%s", dir_length(real), real, name);
}

void source_files__exit(struct source_files *files)
{
	source_elf__close(&files->binary);
	source_elf__close(&files->debug);
	source_elf__close(&files->shared);
}
