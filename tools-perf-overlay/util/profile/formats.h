/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PROFILE_FORMATS_H
#define __PERF_PROFILE_FORMATS_H

#include <stdio.h>

struct profile;

/* @write returns 0 or -ENOMEM. Errors of output are left in the stream. */
struct profile_format {
	const char	*ending;
	int		(*write)(FILE *out, const struct profile *profile);
};

/* The last has no ending. */
extern const struct profile_format profile_formats[];

#endif /* __PERF_PROFILE_FORMATS_H */
