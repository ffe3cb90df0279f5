/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DESCENDANTS_H
#define __PERF_DESCENDANTS_H

struct intlist;

/*
 * The processes in @list, such as "1,2", and all that descend from them now,
 * except by way of perf itself. Returns NULL on failure.
 */
struct intlist *pids_with_descendants(const char *list);

#endif /* __PERF_DESCENDANTS_H */
