/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_OVERLAP_H
#define __PERF_DATA_OVERLAP_H

#include <stdbool.h>

int perf_data__check_overlap(const char *input, const char *output, bool makes_backup);

#endif /* __PERF_DATA_OVERLAP_H */
