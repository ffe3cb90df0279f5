/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BRANCH_FPRINTF_H
#define __PERF_BRANCH_FPRINTF_H

#include <stdio.h>

struct branch_entry;
struct perf_sample;
struct thread;

/* In the order in which they are printed */
enum {
	BRANCH_PRINT_PID	= 1 << 0,
	BRANCH_PRINT_TID	= 1 << 1,	/* in place of the pid */
	BRANCH_PRINT_IP		= 1 << 2,
	BRANCH_PRINT_STACK	= 1 << 3,
	BRANCH_PRINT_SYM	= 1 << 4,	/* in place of the stack's addresses */
	BRANCH_PRINT_DSO	= 1 << 5,	/* after each of them */
	BRANCH_PRINT_DSOFF	= 1 << 6,
	BRANCH_PRINT_NEWLINE	= 1 << 7,
};

void sample__fprintf_branches(struct perf_sample *sample, struct thread *thread,
			      unsigned int parts, FILE *fp);
int branch_entry__fprintf_flags(struct branch_entry *br, FILE *fp);

#endif /* __PERF_BRANCH_FPRINTF_H */
