/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_A64_PROGRAM_H
#define __PERF_TESTS_A64_PROGRAM_H

#include <limits.h>
#include <linux/types.h>

#include "util/machine.h"

struct task_code;

/**
 * struct a64_program - a small binary, and a task that can map it.
 * @dir: a temporary directory
 * @path: the binary, which is "app" in @dir
 * @machine: has no other task
 * @thread: that task
 */
struct a64_program {
	char		dir[32];
	char		path[PATH_MAX];
	struct machine	machine;
	struct thread	*thread;
};

/* Returns what @test does, or TEST_SKIP or TEST_FAIL if there can be no program. */
int a64_program__test(int (*test)(struct a64_program *app));

/* Tells @code and the machine that the task mapped a page of @name at @start. */
int a64_program__map(struct a64_program *app, struct task_code *code, u64 start, const char *name);

#endif /* __PERF_TESTS_A64_PROGRAM_H */
