/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM_SPE_FALLBACK_H
#define __PERF_ARM_SPE_FALLBACK_H

#include <stdbool.h>
#include <stddef.h>

struct evlist;
struct record_opts;

/*
 * Writes to @buf the SPE event that stands in for all of @evlist, or says why
 * there is none and fails. Needs no hardware.
 */
int arm_spe_fallback__event(struct evlist *evlist, const struct record_opts *opts,
			    bool may_profile_kernel, char *buf, size_t size);

/*
 * Puts that event in their place, if they want branch stacks from an Arm core
 * without. @filters_uid: a filter on samples is to be added to them.
 */
int arm_spe_fallback(struct evlist *evlist, struct record_opts *opts, bool filters_uid);

#endif /* __PERF_ARM_SPE_FALLBACK_H */
