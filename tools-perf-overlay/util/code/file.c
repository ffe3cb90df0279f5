// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the file with the code that a DSO ran. Left to itself,
 * dso__data_read_offset() reads any file that has the right name.
 */
#include <byteswap.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "code/file.h"
#include "dso.h"
#include "machine.h"
#include "namespaces.h"
#include "path.h"
#include "symbol.h"

static int add_segment(u64 address, u64 size, u64 offset, void *data)
{
	struct code_file *file = data;
	struct code_segment *segments;

	segments = realloc(file->segments, (file->nr_segments + 1) * sizeof(*segments));
	if (!segments)
		return -ENOMEM;

	file->segments = segments;
	segments[file->nr_segments++] = (struct code_segment) { address, offset, size };
	if (!file->end || offset < file->start)
		file->start = offset;
	file->end = max(file->end, offset + size);
	return 0;
}

static int take_base(u64 address, u64 size __maybe_unused, u64 offset __maybe_unused, void *base)
{
	*(u64 *)base = address;
	return 1;
}

static bool is_a64(const Elf64_Ehdr *ehdr)
{
	return !memcmp(ehdr->e_ident, ELFMAG, SELFMAG) &&
	       (ehdr->e_machine == EM_AARCH64 || ehdr->e_machine == bswap_16(EM_AARCH64));
}

int code_file__open(struct code_file *file, const char *path)
{
	Elf64_Ehdr ehdr;
	int fd, err;

	*file = (struct code_file) { .state = CODE_FILE_MISSING, .path = strdup(path) };
	if (!file->path)
		return -ENOMEM;

	fd = is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	if (fd < 0)
		return 0;

	file->is_a64 = pread(fd, &ehdr, sizeof(ehdr), 0) == sizeof(ehdr) && is_a64(&ehdr);
	file__read_maps(fd, /*exe=*/false, take_base, &file->base, NULL);
	err = file__read_maps(fd, /*exe=*/true, add_segment, file, NULL);
	close(fd);

	filename__read_build_id(path, &file->build_id);
	file->state = file->end ? CODE_FILE_OK : CODE_FILE_NO_CODE;
	return err == -ENOMEM ? err : 0;
}

static int open_as(struct code_file *file, struct dso *dso, struct machine *machine,
		   enum dso_binary_type type)
{
	struct nsinfo *nsi = type == DSO_BINARY_TYPE__BUILD_ID_CACHE ? NULL : dso__nsinfo(dso);
	char path[PATH_MAX], *in_chroot = NULL;
	struct nscookie nsc;
	int err;

	*file = (struct code_file) { .state = CODE_FILE_MISSING };
	if (dso__read_binary_type_filename(dso, type, machine->root_dir, path, sizeof(path)))
		return 0;

	nsinfo__mountns_enter(nsi, &nsc);
	if (nsi && !is_regular_file(path))
		in_chroot = dso__filename_with_chroot(dso, path);
	err = code_file__open(file, in_chroot ?: path);
	nsinfo__mountns_exit(&nsc);
	free(in_chroot);
	return err;
}

static int find_user_file(struct code_file *best, struct dso *dso, struct machine *machine)
{
	static const enum dso_binary_type types[] = {
		DSO_BINARY_TYPE__SYSTEM_PATH_DSO,
		DSO_BINARY_TYPE__BUILD_ID_CACHE,
	};
	int err = 0;

	for (size_t i = 0; !err && i < ARRAY_SIZE(types); i++) {
		struct code_file file;

		err = open_as(&file, dso, machine, types[i]);
		if (file.state != CODE_FILE_MISSING && dso__has_build_id(dso) &&
		    !dso__build_id_equal(dso, &file.build_id))
			file.state = CODE_FILE_OTHER_BUILD_ID;

		/* A file of debug information has the segments, but next to nothing in them. */
		if (file.state < best->state ||
		    (file.state == best->state && file.end <= best->end)) {
			code_file__exit(&file);
			continue;
		}

		file.is_replaced = best->state == CODE_FILE_OTHER_BUILD_ID;
		code_file__exit(best);
		*best = file;
		if (best->state == CODE_FILE_OK) {
			dso__data_close(dso);
			dso__set_binary_type(dso, types[i]);
		}
	}

	return err;
}

/* It has no segments, and may be compressed. */
static void take_as_module(struct code_file *file, struct dso *dso, struct machine *machine)
{
	off_t size = dso__data_size(dso, machine);
	Elf64_Ehdr ehdr;

	if (size <= 0 ||
	    dso__data_read_offset(dso, machine, 0, (u8 *)&ehdr, sizeof(ehdr)) != sizeof(ehdr))
		return;

	file->state = CODE_FILE_OK;
	file->is_a64 = is_a64(&ehdr);
	file->end = size;
}

/* Loading the symbols has chosen the file, checked its build-id and made the map fit it. */
static int find_kernel_file(struct code_file *file, struct dso *dso, struct machine *machine)
{
	enum dso_binary_type type = dso__binary_type(dso);
	int err;

	if (type == DSO_BINARY_TYPE__VMLINUX || type == DSO_BINARY_TYPE__KCORE)
		return open_as(file, dso, machine, type);

	if (type == DSO_BINARY_TYPE__BUILD_ID_CACHE ||
	    type == DSO_BINARY_TYPE__SYSTEM_PATH_KMODULE ||
	    type == DSO_BINARY_TYPE__SYSTEM_PATH_KMODULE_COMP) {
		err = open_as(file, dso, machine, type);
		if (!err && file->state != CODE_FILE_OK)
			take_as_module(file, dso, machine);
		return err;
	}

	if (*dso__load_errno(dso) == DSO_LOAD_ERRNO__MISMATCHING_BUILDID)
		file->state = CODE_FILE_OTHER_BUILD_ID;
	return 0;
}

int code_file__find(struct code_file *file, struct dso *dso, struct machine *machine)
{
	*file = (struct code_file) { .state = CODE_FILE_MISSING };
	return dso__kernel(dso) ? find_kernel_file(file, dso, machine) :
				  find_user_file(file, dso, machine);
}

void code_file__exit(struct code_file *file)
{
	zfree(&file->path);
	zfree(&file->segments);
}

u64 code_file__address(const struct code_file *file, u64 offset)
{
	for (unsigned int i = 0; i < file->nr_segments; i++) {
		const struct code_segment *segment = &file->segments[i];

		if (offset - segment->offset < segment->size)
			return segment->address + offset - segment->offset;
	}

	return 0;
}

bool code_file__has_address(const struct code_file *file, u64 address)
{
	for (unsigned int i = 0; i < file->nr_segments; i++) {
		if (address - file->segments[i].address < file->segments[i].size)
			return true;
	}

	return false;
}

char *escape_path(char *buf, const char *path)
{
	char *p = buf;

	for (; *path && p < buf + ESCAPED_PATH_SIZE - 8; path++) {
		if (isascii(*path) && isprint(*path) && !strchr("\\'", *path))
			*p++ = *path;
		else
			p += sprintf(p, "\\%03o", (u8)*path);
	}

	*p = '\0';
	return buf;
}
