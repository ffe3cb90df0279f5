// SPDX-License-Identifier: GPL-2.0
/* The branches and the ranges in a profile's traces, each by itself. */
#include <errno.h>
#include <stdlib.h>

#include "profile/sums.h"
#include "profile/trace.h"

static bool pick(const struct trace *trace, enum sum_kind kind, struct sum *sum)
{
	*sum = (struct sum) { trace->from, trace->to, trace->weight, trace->misses };
	if (kind == SUM_BRANCHES)
		return trace->kind == TRACE_TAKEN;

	if (kind == SUM_SAMPLES) {
		sum->second = 0;
		return trace->from;
	}

	sum->first = trace->to - (kind == SUM_PATHS ? trace->past : 0);
	sum->second = trace->end;
	return trace->end;
}

static int compare_sums(const void *left, const void *right)
{
	const struct sum *a = left, *b = right;

	if (a->first != b->first)
		return a->first < b->first ? -1 : 1;
	return (a->second > b->second) - (a->second < b->second);
}

int sums__make(struct sums *sums, const struct traces *traces, enum sum_kind kind)
{
	struct sum *all = reallocarray(NULL, traces->nr + 1, sizeof(*all));
	const struct trace *trace;
	size_t nr = 0;

	*sums = (struct sums) { .entries = all };
	if (!all)
		return -ENOMEM;

	traces__for_each(traces, trace)
		nr += pick(trace, kind, &all[nr]) && trace->weight;
	if (kind == SUM_RANGES || kind == SUM_PATHS)
		qsort(all, nr, sizeof(*all), compare_sums);

	for (size_t i = 0; i < nr; i++) {
		if (sums->nr && !compare_sums(&all[sums->nr - 1], &all[i])) {
			all[sums->nr - 1].weight += all[i].weight;
			all[sums->nr - 1].misses += all[i].misses;
		} else {
			all[sums->nr++] = all[i];
		}
	}

	return 0;
}
