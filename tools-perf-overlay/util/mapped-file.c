// SPDX-License-Identifier: GPL-2.0
/*
 * The file that a live process has mapped. Its name may lead to another file by
 * now, or to none, or mean something else in our mount namespace.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <linux/compiler.h>
#include <perf/event.h>

#include "build-id.h"
#include "debug.h"
#include "mapped-file.h"
#include "symbol.h"

static bool is_mapped(const struct mapped_file *file, const struct perf_record_mmap2 *map)
{
	struct build_id bid = { .size = 0, };

	if (!S_ISREG(file->stat.st_mode))
		return false;

	/* Not the device: on btrfs and overlayfs, stat() gives another than the mapping. */
	if (!(map->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID))
		return file->stat.st_ino == map->ino;

	return filename__read_build_id(file->path, &bid) > 0 && bid.size == map->build_id_size &&
	       !memcmp(bid.data, map->build_id, bid.size);
}

static __printf(3, 4)
bool try_path(struct mapped_file *file, const struct perf_record_mmap2 *map, const char *fmt, ...)
{
	char path[PATH_MAX];
	va_list args;

	va_start(args, fmt);
	vsnprintf(path, sizeof(path), fmt, args);
	va_end(args);

	/* It may be a device, which a real open() would disturb. */
	file->fd = open(path, O_PATH | O_CLOEXEC);
	if (file->fd < 0)
		return false;

	snprintf(file->path, sizeof(file->path), "/proc/self/fd/%d", file->fd);
	if (!fstat(file->fd, &file->stat) && is_mapped(file, map))
		return true;

	mapped_file__close(file);
	return false;
}

bool mapped_file__open(struct mapped_file *file, const struct perf_record_mmap2 *map)
{
	unsigned long long start = map->start, end = start + map->len;

	if (map->filename[0] != '/' || map->filename[1] == '/')
		return false;

	/* The first always leads to the file, but takes a capability. */
	return try_path(file, map, "/proc/%u/map_files/%llx-%llx", map->pid, start, end) ||
	       try_path(file, map, "/proc/%u/root%s", map->pid, map->filename) ||
	       try_path(file, map, "%s", map->filename) ||
	       try_path(file, map, "/proc/%u/exe", map->pid);
}

void mapped_file__close(struct mapped_file *file)
{
	close(file->fd);
}

void mapped_file__cache(const struct perf_record_mmap2 *map)
{
	char id[SBUILD_ID_SIZE] = "";
	struct mapped_file file;

	if (!(map->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID))
		return;

	for (int i = 0; i < map->build_id_size; i++)
		sprintf(id + 2 * i, "%02x", map->build_id[i]);

	if (build_id_cache__cached(id) || !mapped_file__open(&file, map))
		return;

	/* No hard link can be made to that path, so overwriting the file spares the copy. */
	if (build_id_cache__add(id, file.path, file.path, /*nsi=*/NULL, /*is_kallsyms=*/false,
				/*is_vdso=*/false, map->filename, /*root_dir=*/NULL))
		pr_debug("Cannot add %s to the build-id cache\n", map->filename);
	mapped_file__close(&file);
}
