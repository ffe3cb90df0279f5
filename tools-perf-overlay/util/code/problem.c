// SPDX-License-Identifier: GPL-2.0
/* What the user is told when the code that ran is not known. */
#include "code/problem.h"

#define GIVE_THE_BINARY	"Give the one that ran with --symfs, or with perf buildid-cache --add"
#define GIVE_ALL_OF_IT	"Give all of it with --symfs, or with perf buildid-cache --update"

static const struct {
	const char *cause;
	const char *remedy;
} problems[NR_CODE_PROBLEMS] = {
	[CODE_NO_FILE]		= { .cause = "the code is from no file" },
	[CODE_ANONYMOUS]	= { "the code is from no file",
				    "If this is moved text, record from the program's start" },
	[CODE_UNMAPPED]		= { .cause = "no mapping was recorded" },
	[CODE_MODULE]		= { .cause = "kernel code outside vmlinux" },
	[CODE_CHANGED]		= { "the code at these addresses changed",
				    "Record with timestamps, which tell before from after" },
	[CODE_IN_DOUBT]		= { "the task or its mappings are in doubt",
				    "If events were lost, record with a larger -c or -m" },
	[CODE_UNPROVEN]		= { "nothing shows that the file is the one that ran",
				    "Link it with --build-id, and record its build-id" },
	[CODE_DIFFERS]		= { "the file lacks the code that ran", GIVE_THE_BINARY },
	[CODE_PATCHED]		= { "the code was patched as it ran",
				    "For the kernel, record with --kcore" },
	[CODE_NO_VMLINUX]	= { "the vmlinux that ran was not found",
				    "Give it with -k, or leave the kernel out: -j any,u, --dsos" },
	[CODE_MISSING]		= { "file not found", GIVE_THE_BINARY },
	[CODE_OTHER_BUILD_ID]	= { "the file has another build-id", GIVE_THE_BINARY },
	[CODE_CUT]		= { "the file is cut short", GIVE_ALL_OF_IT },
	[CODE_NO_CODE]		= { "the file has no code", GIVE_ALL_OF_IT },
};

const char *code_problem__cause(enum code_problem problem)
{
	return problems[problem].cause;
}

const char *code_problem__remedy(enum code_problem problem)
{
	return problems[problem].remedy;
}
