/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_PROBLEM_H
#define __PERF_CODE_PROBLEM_H

/* Why it is not known which code ran at an address */
enum code_problem {
	CODE_OK,
	CODE_NO_FILE,
	CODE_ANONYMOUS,
	CODE_UNMAPPED,
	CODE_MODULE,
	/* From here on it could have been known. */
	CODE_FIRST_FAULT,
	CODE_CHANGED = CODE_FIRST_FAULT,
	CODE_IN_DOUBT,
	CODE_UNPROVEN,
	CODE_DIFFERS,
	CODE_PATCHED,
	CODE_NO_VMLINUX,
	/* Those of a file, from the least to the most nearly usable */
	CODE_MISSING,
	CODE_OTHER_BUILD_ID,
	CODE_CUT,
	CODE_NO_CODE,
	NR_CODE_PROBLEMS,
};

const char *code_problem__cause(enum code_problem problem);

/* What the user can do about it, or NULL */
const char *code_problem__remedy(enum code_problem problem);

#endif /* __PERF_CODE_PROBLEM_H */
