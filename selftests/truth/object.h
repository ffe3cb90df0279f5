/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TRUTH_OBJECT_H
#define TRUTH_OBJECT_H

#include <stdbool.h>
#include "types.h"

/* The executable segment of an ELF file, mapped as the kernel would report it. */
struct object {
	struct object *next;
	char *path;
	u64 start;
	u64 size;
	u64 offset;
	u64 bias;	/* run-time address less link-time address */
};

static inline bool object_has(const struct object *object, u64 address)
{
	return address - object->start < object->size;
}

/*
 * The object that holds the guest's @address, which qemu keeps at @host_address.
 * NULL for code from no file, such as the return from a signal handler.
 */
struct object *object_new(u64 address, const void *host_address);

#endif
