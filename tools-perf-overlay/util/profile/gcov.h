/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_CONVERT_GCOV_H
#define __PERF_DATA_CONVERT_GCOV_H

#include <stdbool.h>

/* Returns 0, or a negative error number after saying what is wrong. */
int convert_gcov(const char *input, const char *output, bool force);

#endif /* __PERF_DATA_CONVERT_GCOV_H */
