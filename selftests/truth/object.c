// SPDX-License-Identifier: GPL-2.0
/* Finds the file behind guest code: qemu-user maps it into its own process. */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "object.h"

#define GUEST_PAGE_SIZE	4096

static char *find_file(uintptr_t host_address, u64 *offset)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char *line = NULL, *path = NULL;
	size_t size = 0;

	if (!maps)
		err(1, "/proc/self/maps");

	/* START-END PERMISSIONS OFFSET DEVICE INODE PATH */
	while (!path && getline(&line, &size, maps) > 0) {
		char *rest, *name = strchr(line, '/');
		u64 start = strtoull(line, &rest, 16);
		u64 end = strtoull(rest + 1, &rest, 16);

		if (!name || host_address < start || host_address >= end)
			continue;
		*offset = strtoull(rest + strlen(" r--p "), NULL, 16) + host_address - start;
		path = strndup(name, strcspn(name, "\n"));
	}
	free(line);
	fclose(maps);
	return path;
}

static Elf64_Phdr find_segment(const char *path, u64 offset)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	Elf64_Ehdr header;
	Elf64_Phdr segment;

	if (fd < 0 || pread(fd, &header, sizeof(header), 0) != sizeof(header))
		err(1, "%s", path);

	for (size_t i = 0; i < header.e_phnum; i++) {
		if (pread(fd, &segment, sizeof(segment), header.e_phoff + i * sizeof(segment)) !=
		    sizeof(segment))
			break;
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
		    offset - segment.p_offset < segment.p_filesz) {
			close(fd);
			return segment;
		}
	}
	errx(1, "%s has no code at offset %#llx", path, offset);
}

struct object *object_new(u64 address, const void *host_address)
{
	struct object *object = calloc(1, sizeof(*object));
	u64 offset = 0, lead;
	Elf64_Phdr segment;

	if (!object)
		err(1, "calloc");
	object->path = find_file((uintptr_t)host_address, &offset);
	if (!object->path) {
		free(object);
		return NULL;
	}

	segment = find_segment(object->path, offset);
	lead = segment.p_offset % GUEST_PAGE_SIZE;
	object->offset = segment.p_offset - lead;
	object->start = address - (offset - object->offset);
	object->size = (lead + segment.p_filesz + GUEST_PAGE_SIZE - 1) & -GUEST_PAGE_SIZE;
	object->bias = object->start + lead - segment.p_vaddr;
	return object;
}
