/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_METADATA_H__
#define INCLUDE__ARM_SPE_METADATA_H__

#include <stddef.h>
#include <stdio.h>
#include <linux/types.h>

/* A checked view of the words of PERF_RECORD_AUXTRACE_INFO, valid as long as they are */
struct arm_spe_metadata {
	const __u64	*words;
	u64		version;
	u32		pmu_type;
	size_t		header_size;
	size_t		nr_cpus;
};

/* Returns NULL, or what is wrong with the words */
const char *arm_spe_metadata__parse(struct arm_spe_metadata *metadata,
				    const __u64 *words, size_t nr_words);

/*
 * Copies the parameters of the CPU at word @pos, the first of which is at
 * header_size, and returns the position of the next. Parameters that the
 * recording lacks are zero.
 */
size_t arm_spe_metadata__read_cpu(const struct arm_spe_metadata *metadata, size_t pos,
				  u64 *params);

void arm_spe_metadata__fprintf(const struct arm_spe_metadata *metadata, FILE *fp);

#endif
