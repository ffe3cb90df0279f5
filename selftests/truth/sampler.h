/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TRUTH_SAMPLER_H
#define TRUTH_SAMPLER_H

#include <stdbool.h>

#include "block.h"
#include "object.h"

struct sampler_options {
	u64 period;
	u64 jitter;
	u64 seed;
	bool pbt;
	bool call_return;
	bool uneven;
};

void sampler_start(const char *dir, const struct sampler_options *options);
void sampler_new_thread(unsigned int thread);
void sampler_map(const struct object *object);

/* Counts the block's instructions, and tells whether the last is to be sampled. */
bool sampler_selects(const struct block *block);

void sampler_record(unsigned int thread, const struct block *block, u64 target, bool taken,
		    u64 pbt);
void sampler_stop(void);

#endif
