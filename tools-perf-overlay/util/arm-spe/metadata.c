// SPDX-License-Identifier: GPL-2.0
/*
 * The metadata that "perf record" writes for Arm SPE
 */

#include <inttypes.h>
#include <stdbool.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>

#include "arm-spe.h"
#include "arm-spe/metadata.h"

#define V1_WORDS	(ARM_SPE_PER_CPU_MMAPS + 1)
#define HEADER_WORDS	(ARM_SPE_CPUS_NUM + 1)
/* The words of a CPU that come before its parameters */
#define CPU_WORDS	(ARM_SPE_CPU_NR_PARAMS + 1)

struct field {
	const char	*name;
	bool		hex;
};

static const struct field v1_fields[] = {
	[ARM_SPE_PMU_TYPE]		= { "PMU Type" },
	[ARM_SPE_PER_CPU_MMAPS]		= { "Per CPU mmaps" },
};

static const struct field header_fields[] = {
	[ARM_SPE_HEADER_VERSION]	= { "Header version" },
	[ARM_SPE_HEADER_SIZE]		= { "Header size" },
	[ARM_SPE_PMU_TYPE_V2]		= { "PMU type v2" },
	[ARM_SPE_CPUS_NUM]		= { "CPU number" },
};

static const struct field cpu_fields[] = {
	[ARM_SPE_MAGIC]			= { "Magic", .hex = true },
	[ARM_SPE_CPU]			= { "CPU #" },
	[ARM_SPE_CPU_NR_PARAMS]		= { "Num of params" },
	[ARM_SPE_CPU_MIDR]		= { "MIDR", .hex = true },
	[ARM_SPE_CPU_PMU_TYPE]		= { "PMU Type" },
	[ARM_SPE_CAP_MIN_IVAL]		= { "Min Interval" },
	[ARM_SPE_CAP_EVENT_FILTER]	= { "Event Filter", .hex = true },
};

static size_t cpu_size(const __u64 *cpu)
{
	return CPU_WORDS + cpu[ARM_SPE_CPU_NR_PARAMS];
}

const char *arm_spe_metadata__parse(struct arm_spe_metadata *metadata,
				    const __u64 *words, size_t nr_words)
{
	size_t pos;

	/* Version 1 has no version number, and is known by its size */
	if (nr_words == V1_WORDS) {
		*metadata = (struct arm_spe_metadata){
			.words		= words,
			.version	= 1,
			.pmu_type	= words[ARM_SPE_PMU_TYPE],
			.header_size	= V1_WORDS,
		};
		return NULL;
	}

	if (nr_words < HEADER_WORDS)
		return "it is shorter than its header";
	if (words[ARM_SPE_HEADER_VERSION] < 2)
		return "its version does not match its size";
	if (words[ARM_SPE_HEADER_SIZE] < HEADER_WORDS || words[ARM_SPE_HEADER_SIZE] > nr_words)
		return "the size of its header is out of range";

	pos = words[ARM_SPE_HEADER_SIZE];
	for (u64 cpu = 0; cpu < words[ARM_SPE_CPUS_NUM]; cpu++) {
		if (nr_words - pos < CPU_WORDS)
			return "it holds fewer CPUs than it counts";
		if (words[pos + ARM_SPE_CPU_NR_PARAMS] > nr_words - pos - CPU_WORDS)
			return "the parameters of a CPU run past its end";
		pos += cpu_size(words + pos);
	}

	*metadata = (struct arm_spe_metadata){
		.words		= words,
		.version	= words[ARM_SPE_HEADER_VERSION],
		.pmu_type	= words[ARM_SPE_PMU_TYPE_V2],
		.header_size	= words[ARM_SPE_HEADER_SIZE],
		.nr_cpus	= words[ARM_SPE_CPUS_NUM],
	};
	return NULL;
}

size_t arm_spe_metadata__read_cpu(const struct arm_spe_metadata *metadata, size_t pos,
				  u64 *params)
{
	const __u64 *cpu = metadata->words + pos;
	size_t size = cpu_size(cpu);

	for (size_t i = 0; i < ARM_SPE_CPU_PRIV_MAX; i++)
		params[i] = i < size ? cpu[i] : 0;

	return pos + size;
}

static void fprintf_words(FILE *fp, int indent, const __u64 *words, size_t nr_words,
			  const struct field *fields, size_t nr_fields)
{
	for (size_t i = 0; i < nr_words; i++) {
		char number[32];
		struct field field = { .name = number, .hex = true };

		if (i < nr_fields)
			field = fields[i];
		else
			scnprintf(number, sizeof(number), "Parameter %zu", i);

		fprintf(fp, "%*s%-*s:", indent, "", 21 - indent, field.name);
		fprintf(fp, field.hex ? "0x%" PRIx64 "\n" : "%" PRId64 "\n", (u64)words[i]);
	}
}

void arm_spe_metadata__fprintf(const struct arm_spe_metadata *metadata, FILE *fp)
{
	const __u64 *words = metadata->words;

	if (metadata->version == 1) {
		fprintf_words(fp, 2, words, V1_WORDS, v1_fields, ARRAY_SIZE(v1_fields));
		return;
	}

	fprintf_words(fp, 2, words, metadata->header_size,
		      header_fields, ARRAY_SIZE(header_fields));
	words += metadata->header_size;

	for (size_t cpu = 0; cpu < metadata->nr_cpus; cpu++) {
		fprintf_words(fp, 4, words, cpu_size(words), cpu_fields, ARRAY_SIZE(cpu_fields));
		words += cpu_size(words);
	}
}
