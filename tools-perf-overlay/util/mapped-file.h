/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_MAPPED_FILE_H
#define __PERF_MAPPED_FILE_H

#include <stdbool.h>
#include <sys/stat.h>

struct perf_record_mmap2;

/**
 * struct mapped_file - the file behind a mapping of a live process.
 * @fd: holds on to it
 * @path: leads to it, whatever becomes of its name
 * @stat: its status
 */
struct mapped_file {
	int		fd;
	char		path[32];
	struct stat	stat;
};

/* Finds the file that has the build-id of @map, or its inode if it has none. */
bool mapped_file__open(struct mapped_file *file, const struct perf_record_mmap2 *map);
void mapped_file__close(struct mapped_file *file);

/* Copies the file of @map to the build-id cache, if @map has a build-id that is not there. */
void mapped_file__cache(const struct perf_record_mmap2 *map);

#endif /* __PERF_MAPPED_FILE_H */
