/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_A64_PROGRAM_H
#define __PERF_TESTS_A64_PROGRAM_H

#include <limits.h>
#include <linux/types.h>

#include "util/machine.h"

#define A64_PROGRAM_PID	100

struct code_places;

/**
 * struct a64_program - a small binary.
 * @dir: a temporary directory
 * @path: the binary, which is "app" in @dir
 * @machine: an empty one
 */
struct a64_program {
	char		dir[32];
	char		path[PATH_MAX];
	struct machine	machine;
};

/* Returns what @test does, or TEST_SKIP or TEST_FAIL if there can be no program. */
int a64_program__test(int (*test)(struct a64_program *app));

/* Tells @places that the process A64_PROGRAM_PID mapped a page of @name at @start. */
int a64_program__map(struct code_places *places, u64 start, const char *name, u64 time);

#endif /* __PERF_TESTS_A64_PROGRAM_H */
