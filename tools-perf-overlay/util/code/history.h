/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TEXT_HISTORY_H
#define __PERF_TEXT_HISTORY_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/types.h>

#include "util/hashmap.h"

struct dso;
struct machine;
struct maps;
union perf_event;

struct text_history {
	struct machine		*machine;
	struct hashmap		maps_by_pid;
	/* The last event, until the machine has made a map of it */
	struct {
		bool	valid;
		pid_t	pid;
		pid_t	tid;
		u64	start;
	} pending;
};

void text_history__init(struct text_history *history, struct machine *machine);
void text_history__exit(struct text_history *history);

/* These return 0 or -ENOMEM. Give the first each event before the machine gets it. */
int text_history__side_band(struct text_history *history, const union perf_event *event);
/* @maps, which may be NULL, has the last file at each address, until the next event. */
int text_history__maps(struct text_history *history, pid_t pid, struct maps **maps);

/* Whether it is memory that the process filled itself, under whatever name */
bool dso__is_anonymous(struct dso *dso);

#endif /* __PERF_TEXT_HISTORY_H */
