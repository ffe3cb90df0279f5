/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_GCOV_COUNTS_H
#define __PERF_PROFILE_GCOV_COUNTS_H

struct code_source;
struct gcov_tree;
struct profile;

/*
 * Adds the functions of @profile that ran and have lines. If *@gcc_version is 0, it is set
 * to that of the GCC which compiled most of what ran, if any did. Returns 0 or -ENOMEM.
 */
int gcov_tree__count(struct gcov_tree *tree, const struct profile *profile,
		     struct code_source *source, int *gcc_version);

#endif /* __PERF_PROFILE_GCOV_COUNTS_H */
