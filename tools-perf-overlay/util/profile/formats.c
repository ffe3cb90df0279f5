// SPDX-License-Identifier: GPL-2.0
/*
 * Profiles as the text that BOLT, llvm-profgen and AutoFDO read. perf-data(1)
 * describes the formats.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <linux/bits.h>
#include <linux/kernel.h>

#include "profile/formats.h"
#include "profile/set.h"
#include "profile/sums.h"

/* clang adds counts up, and keeps them in 32 bits. */
#define MAX_CLANG_COUNT	BIT_ULL(30)

/* printf() would take longer than the counting has. */
static __always_inline void put_number(FILE *out, const char *before, u64 number, unsigned int base)
{
	char digits[20], *p = digits + sizeof(digits);

	do {
		*--p = "0123456789abcdef"[number % base];
		number /= base;
	} while (number);

	while (*before)
		putc_unlocked(*before++, out);
	while (p < digits + sizeof(digits))
		putc_unlocked(*p++, out);
}

static int write_bolt_lines(FILE *out, const struct profile *profile, enum sum_kind kind)
{
	char inside[SBUILD_ID_SIZE + 2] = " ";
	const struct sum *sum;
	struct sums sums;

	if (sums__make(&sums, &profile->traces, kind))
		return -ENOMEM;

	/* BOLT 23 takes bare addresses for those of the main program. */
	if (profile->file->is_library && profile->file->build_id.size)
		scnprintf(inside, sizeof(inside), " %s:", profile->id);

	sums__for_each(&sums, sum) {
		putc_unlocked(kind == SUM_BRANCHES ? 'B' : 'F', out);
		put_number(out, sum->first ? inside : " ", sum->first, 16);
		put_number(out, sum->second ? inside : " ", sum->second, 16);
		put_number(out, " ", profile_count(sum->weight, PROFILE_UNIT), 10);
		if (kind == SUM_BRANCHES)
			put_number(out, " ", profile_count(sum->misses, PROFILE_UNIT), 10);
		putc_unlocked('\n', out);
	}

	free(sums.entries);
	return 0;
}

static int write_bolt(FILE *out, const struct profile *profile)
{
	return write_bolt_lines(out, profile, SUM_BRANCHES) ?:
	       write_bolt_lines(out, profile, SUM_PATHS);
}

/* How the other two formats list the sums of one kind */
struct sum_list {
	enum sum_kind	kind;
	const char	*separator;
	bool		from_outside;
};

static bool is_listed(const struct sum_list *list, const struct sum *sum)
{
	return (sum->first || list->from_outside) && (sum->second || !list->separator);
}

static int write_list(FILE *out, const struct profile *profile, u64 base, u64 unit,
		      struct sum_list list)
{
	const struct sum *sum;
	struct sums sums;
	size_t nr = 0;

	if (sums__make(&sums, &profile->traces, list.kind))
		return -ENOMEM;

	sums__for_each(&sums, sum)
		nr += is_listed(&list, sum);

	fprintf(out, "%zu\n", nr);
	sums__for_each(&sums, sum) {
		if (!is_listed(&list, sum))
			continue;

		put_number(out, "", sum->first - base, 16);
		if (list.separator)
			put_number(out, list.separator, sum->second - base, 16);
		put_number(out, ":", profile_count(sum->weight, unit), 10);
		putc_unlocked('\n', out);
	}

	free(sums.entries);
	return 0;
}

/* The power of two by which the counts for clang are smaller than the others */
static u64 profgen_weight(const struct profile *profile)
{
	const struct trace *trace;
	u64 weight = 1;

	traces__for_each(&profile->traces, trace) {
		while (trace->weight / PROFILE_UNIT > weight * MAX_CLANG_COUNT)
			weight *= 2;
	}

	return weight;
}

static int write_profgen(FILE *out, const struct profile *profile)
{
	u64 unit = PROFILE_UNIT * profgen_weight(profile);

	/* A call from another binary counts as an entry into the function. */
	return write_list(out, profile, 0, unit, (struct sum_list) { SUM_RANGES, "-", false }) ?:
	       write_list(out, profile, 0, unit, (struct sum_list) { SUM_BRANCHES, "->", true });
}

static int write_afdo(FILE *out, const struct profile *profile)
{
	static const struct sum_list lists[] = {
		{ SUM_RANGES, "-", false },
		{ SUM_SAMPLES, NULL, false },
		{ SUM_BRANCHES, "->", false },
	};
	int err = 0;

	for (size_t i = 0; !err && i < ARRAY_SIZE(lists); i++)
		err = write_list(out, profile, profile->file->base, PROFILE_UNIT, lists[i]);
	return err;
}

static int write_origin(FILE *out, const struct profile *profile)
{
	u64 weight = profgen_weight(profile);
	char path[ESCAPED_PATH_SIZE];

	fprintf(out, "binary %s\n", escape_path(path, profile->path));
	if (profile->file->build_id.size)
		fprintf(out, "build-id %s\n", profile->id);
	if (weight > 1)
		fprintf(out, "profgen-weight %" PRIu64 "\n", weight);
	fputs(profile->origins.buf, out);
	return 0;
}

const struct profile_format profile_formats[] = {
	{ "bolt", write_bolt },
	{ "profgen", write_profgen },
	{ "afdo", write_afdo },
	{ "origin", write_origin },
	{ .ending = NULL },
};
