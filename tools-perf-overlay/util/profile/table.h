/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_TABLE_H
#define __PERF_PROFILE_TABLE_H

struct profile;
struct profile_opts;
struct profile_set;

/* Warns of the samples that could have been counted. Returns how many faults it named. */
unsigned int profile_set__warn(const struct profile_set *set);

/*
 * Prints the table, and with @opts the commands for the folder that they name.
 * Returns how many binaries have a profile.
 */
unsigned int profile_set__print(const struct profile_set *set, const struct profile_opts *opts);

/* In commands.c: what to do next with the files of one binary */
void profile__print_commands(const struct profile *profile, const struct profile_opts *opts);

#endif /* __PERF_PROFILE_TABLE_H */
