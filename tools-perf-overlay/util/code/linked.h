/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_LINKED_CODE_H
#define __PERF_LINKED_CODE_H

#include <linux/types.h>

#include "code/file.h"
#include "profile/set.h"

/**
 * struct linked_code - leads from the file that was read to the linker's addresses.
 * @read: that file
 * @linked: the one that the linker wrote; another only if @read is a kcore
 * @slide: how far above its linked addresses the kernel in a kcore ran
 * @vmlinux: holds @linked in that case, and needs code_file__exit()
 */
struct linked_code {
	const struct code_file	*read;
	const struct code_file	*linked;
	u64			slide;
	struct code_file	vmlinux;
};

/* Completes @code for a DSO of the kernel. Returns 0 or -ENOMEM. */
int linked_code__find_kernel(struct linked_code *code, struct machine *machine, struct dso *dso,
			     enum profile_problem *problem);

/* Returns 0 if the linked file has no code that was read at @offset. */
u64 linked_code__address(const struct linked_code *code, u64 offset);

#endif /* __PERF_LINKED_CODE_H */
