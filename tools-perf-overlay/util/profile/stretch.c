// SPDX-License-Identifier: GPL-2.0
/* How often each instruction ran, from ranges that may overlap */
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "profile/set.h"
#include "profile/stretch.h"

/* So many runs start at an address, and so many stop before it. */
struct edge {
	u64	address;
	u64	nr_starts;
	u64	nr_stops;
};

static int compare_edges(const void *left, const void *right)
{
	const struct edge *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

static size_t list_edges(const struct profile *profile, struct edge *edges)
{
	struct code_file *file = profile->file;
	const struct trace *trace;
	size_t nr = 0;

	traces__for_each(&profile->traces, trace) {
		struct code_insn last;

		if (!trace->to || trace->end < trace->to)
			continue;

		last = code_file__insn(file, code_file__offset(file, trace->end));
		edges[nr++] = (struct edge){ trace->to, trace->weight, 0 };
		edges[nr++] = (struct edge){ trace->end + (last.size ?: 1), 0, trace->weight };
	}

	qsort(edges, nr, sizeof(*edges), compare_edges);
	return nr;
}

int stretches__init(struct stretches *stretches, const struct profile *profile)
{
	size_t room = 2 * (size_t)profile->traces.nr + 1, nr_edges;
	struct edge *edges = calloc(room, sizeof(*edges));
	struct stretch *last = NULL;
	u64 weight = 0;

	stretches->nr = 0;
	stretches->entries = edges ? calloc(room, sizeof(*stretches->entries)) : NULL;
	if (!stretches->entries) {
		free(edges);
		return -ENOMEM;
	}

	nr_edges = list_edges(profile, edges);
	for (const struct edge *edge = edges; edge < edges + nr_edges; edge++) {
		if (weight && edge[-1].address < edge->address) {
			last = &stretches->entries[stretches->nr++];
			*last = (struct stretch){ edge[-1].address, edge->address, weight, 0 };
		}

		if (last)
			last->nr_stops += edge->nr_stops;
		weight += edge->nr_starts - edge->nr_stops;
	}

	free(edges);
	return 0;
}

void stretches__exit(struct stretches *stretches)
{
	zfree(&stretches->entries);
}

u64 stretches__max(const struct stretches *stretches, u64 start, u64 end)
{
	size_t low = 0, high = stretches->nr;
	u64 weight = 0;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (stretches->entries[middle].end <= start)
			low = middle + 1;
		else
			high = middle;
	}

	for (; low < stretches->nr && stretches->entries[low].start < end; low++)
		weight = max(weight, stretches->entries[low].weight);

	return weight;
}
