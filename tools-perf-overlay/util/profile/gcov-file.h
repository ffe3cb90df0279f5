/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_GCOV_FILE_H
#define __PERF_PROFILE_GCOV_FILE_H

/*
 * The file that gcc -fauto-profile reads is 32-bit words in the host's byte order.
 * A counter is two, the low one first. Each GCC reads just one version:
 *
 *   1  GCC 11        A string is its length in words, and padded.
 *   2  GCC 12 to 15  A string is its length in bytes, with the NUL, and not padded.
 *   3  GCC 16        Adds a summary, each name's source file, and each function's time.
 *
 * The header is the magic, the version, and a word that no reader uses. We keep
 * the version of GCC there. A section starts with a tag and an unused length.
 */
#include <stdbool.h>

#define GCOV_MAGIC		0x67636461
#define GCOV_TAG_SUMMARY	0xa8000000
#define GCOV_TAG_NAMES		0xaa000000
#define GCOV_TAG_FUNCTIONS	0xac000000
#define GCOV_TAG_MODULES	0xae000000
#define GCOV_TAG_WORKING_SET	0xaf000000

#define GCOV_NAMESAKE		".lto_priv."
#define GCOV_NO_FILE		0xffffffff
#define GCOV_WORKING_SET_WORDS	(128 * 3)

#define GCOV_OLDEST_GCC		11
#define GCOV_NEWEST_GCC		16

struct gcov_tree;

static inline int gcov_version(int gcc_version)
{
	return gcc_version < 12 ? 1 : gcc_version < 16 ? 2 : 3;
}

/* Says why it fails. */
int gcov_tree__write(struct gcov_tree *tree, const char *path, int gcc_version);

/* Whether it is a regular file that starts like one */
bool is_gcov_file(const char *path);

#endif /* __PERF_PROFILE_GCOV_FILE_H */
