/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_INTERRUPT_H
#define __PERF_INTERRUPT_H

#include <stdbool.h>

struct perf_session;

/* An interrupt stops the reading, but what has been read is still delivered. */
extern bool interrupt_drains_queue;

void perf_session__stop_on_interrupt(struct perf_session *session);
void interrupt__ignore(void);
int interrupt__exit_status(int status);

int perf_session__process_until_interrupt(struct perf_session *session, bool *ended);

#endif /* __PERF_INTERRUPT_H */
