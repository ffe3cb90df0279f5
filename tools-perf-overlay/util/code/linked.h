/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_LINKED_H
#define __PERF_CODE_LINKED_H

#include <linux/types.h>

#include "code/binary.h"

/**
 * struct linked_code - leads from the file that was read to the linker's addresses.
 * @read: that file
 * @linked: the one that the linker wrote; needs code_file__put()
 * @slide: how far above its linked addresses the kernel in a kcore ran
 * @problem: why there is no @linked
 */
struct linked_code {
	const struct code_file	*read;
	struct code_file	*linked;
	u64			slide;
	enum code_problem	problem;
};

/* Returns 0 or -ENOMEM. */
int linked_code__find(struct linked_code *code, const struct code_binary *binary);

/* Returns 0 if the linked file has no code that was read at @offset. */
u64 linked_code__address(const struct linked_code *code, u64 offset);

#endif /* __PERF_CODE_LINKED_H */
