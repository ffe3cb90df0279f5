/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_SEARCH_H
#define __PERF_CODE_SEARCH_H

#include <sys/types.h>
#include <linux/types.h>

struct code_binary;
struct code_file;

/*
 * These return the file that comes nearest to being the binary, whose problem
 * says if it is not; or NULL for lack of memory. If @pid is not -1, that process
 * had the binary from @start to @end.
 */
struct code_file *code_binary__search(const struct code_binary *binary, pid_t pid,
				      u64 start, u64 end);
struct code_file *code_binary__search_kernel(const struct code_binary *binary);

#endif /* __PERF_CODE_SEARCH_H */
