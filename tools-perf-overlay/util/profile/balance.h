/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_BALANCE_H
#define __PERF_PROFILE_BALANCE_H

struct profile;

/*
 * Corrects the weights and misses of a finished profile by the flow of control,
 * if it is of A64 code that was sampled a branch at a time. No trace is added or
 * removed. Returns 0, or -ENOMEM with the profile as it was.
 */
int profile__balance(struct profile *profile);

#endif /* __PERF_PROFILE_BALANCE_H */
