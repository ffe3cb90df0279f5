// SPDX-License-Identifier: GPL-2.0
/*
 * libFuzzer target for the SPE record decoder and the metadata parser.
 *
 * Beyond what the sanitizers see, the decoder must agree with a plain reading
 * of the architecture on where each record ends and whether it is whole. The
 * learnt layouts must agree with the decoder on everything.
 */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/bitops.h>
#include <linux/perf_event.h>
#include <linux/types.h>

#include "arm-spe.h"
#include "arm-spe/layouts.h"
#include "arm-spe/metadata.h"
#include "arm-spe-decoder/arm-spe-decoder.h"
#include "debug.h"

#define CHECK(condition)						\
	do {								\
		if (!(condition)) {					\
			fprintf(stderr, "not true: %s\n", #condition);	\
			abort();					\
		}							\
	} while (0)

#define HEADER_END		0x01
#define HEADER_TIMESTAMP	0x71
#define HEADER_ADDRESS		0xb0
#define NR_ADDRESSES		5

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* The decoder's only ties to the rest of perf */
int verbose;

int eprintf(int level __maybe_unused, int var __maybe_unused, const char *fmt __maybe_unused, ...)
{
	return 0;
}

struct expected {
	size_t	end;
	bool	whole;
	u64	address[NR_ADDRESSES];
};

static u64 little_endian(const u8 *bytes, size_t size)
{
	u64 value = 0;

	while (size--)
		value = value << 8 | bytes[size];

	return value;
}

static u64 code_address(u64 payload)
{
	return payload & 1ULL << 55 ? payload | 0xffULL << 56 : payload & ~(0xffULL << 56);
}

static struct expected expect_record(const u8 *data, size_t pos, size_t size)
{
	struct expected record = { .end = size };
	unsigned int addresses[NR_ADDRESSES] = {}, operations = 0, events = 0;
	bool repeated = false;

	while (pos < size) {
		u8 first = data[pos++], header = first;
		size_t length;

		if (first >= 0x20 && first < 0x40) {
			if (pos == size)
				break;
			header = data[pos++];
		}

		length = header < 0x40 ? 0 : 1 << (header >> 4 & 3);
		if (length > size - pos)
			break;
		pos += length;

		if (first == HEADER_END || first == HEADER_TIMESTAMP) {
			record.end = pos;
			record.whole = !repeated && code_address(record.address[0]);
			break;
		}

		if ((first == header || first == 0x20) &&
		    header >= HEADER_ADDRESS && header < HEADER_ADDRESS + NR_ADDRESSES) {
			record.address[header & 7] = little_endian(data + pos - length, length);
			repeated |= addresses[header & 7]++;
		} else if ((first & 0xfc) == 0x48) {
			repeated |= operations++;
		} else if ((first & 0xcf) == 0x42) {
			repeated |= events++;
		}
	}

	return record;
}

static void fuzz_records(const u8 *data, size_t size)
{
	struct arm_spe_buffer bytes = { .buf = data, .len = size };
	struct arm_spe_decoder decoder;
	const struct arm_spe_record *record = &decoder.record;

	for (size_t pos = 0; pos < size; pos++) {
		struct expected expected;
		u64 target;

		if (!data[pos])
			continue;

		expected = expect_record(data, pos, size);
		CHECK(arm_spe_decode_record(&decoder, &bytes) == (expected.whole ? 1 : -EBADMSG));
		CHECK(decoder.offset == pos);
		CHECK(bytes.buf == data + expected.end && bytes.len == size - expected.end);
		pos = expected.end - 1;
		if (!expected.whole)
			continue;

		target = code_address(expected.address[1]);
		if ((record->op & ARM_SPE_OP_BR_COND) && (record->type & ARM_SPE_BRANCH_NOT_TAKEN))
			target = record->from_ip + 4;

		CHECK(record->from_ip == code_address(expected.address[0]));
		CHECK(record->to_ip == target);
		CHECK(record->prev_br_tgt == code_address(expected.address[4]));
	}

	CHECK(arm_spe_decode_record(&decoder, &bytes) == 0);
}

/* The second pass meets each record with all that the first has learnt */
static void fuzz_layouts(const u8 *data, size_t size)
{
	struct arm_spe_layouts layouts = {};

	for (int pass = 0; pass < 2; pass++) {
		struct arm_spe_buffer bytes = { .buf = data, .len = size }, same = bytes;
		struct arm_spe_decoder plain = {}, quick = {};
		int ret;

		do {
			ret = arm_spe_decode_record(&plain, &bytes);
			CHECK(arm_spe_layouts__decode(&layouts, &quick, &same) == ret);
			CHECK(!memcmp(&quick, &plain, sizeof(plain)));
			CHECK(!memcmp(&same, &bytes, sizeof(bytes)));
		} while (ret);
	}

	arm_spe_layouts__exit(&layouts);
}

/* What "perf report -D" does */
static void fuzz_packets(const u8 *data, size_t size)
{
	char description[ARM_SPE_PKT_DESC_MAX];
	struct arm_spe_pkt packet;
	int length;

	while ((length = arm_spe_get_packet(data, size, &packet, 0)) > 0) {
		CHECK((size_t)length <= size);
		CHECK(!arm_spe_pkt_desc(&packet, description, sizeof(description)));
		data += length;
		size -= length;
	}
}

static void fuzz_metadata(const u8 *data, size_t size, FILE *sink)
{
	size_t nr_words = size / sizeof(u64);
	struct arm_spe_metadata metadata;
	__u64 *words;

	if (!nr_words)
		return;

	/* Aligned, and with no slack that would hide a read past the end */
	words = malloc(nr_words * sizeof(*words));
	CHECK(words);
	memcpy(words, data, nr_words * sizeof(*words));

	if (!arm_spe_metadata__parse(&metadata, words, nr_words)) {
		u64 params[ARM_SPE_CPU_PRIV_MAX];
		size_t pos = metadata.header_size;

		for (size_t cpu = 0; cpu < metadata.nr_cpus; cpu++)
			pos = arm_spe_metadata__read_cpu(&metadata, pos, params);

		CHECK(pos <= nr_words);
		arm_spe_metadata__fprintf(&metadata, sink);
	}

	free(words);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static FILE *sink;

	if (!sink)
		sink = fopen("/dev/null", "w");
	CHECK(sink);

	fuzz_records(data, size);
	fuzz_layouts(data, size);
	fuzz_packets(data, size);
	fuzz_metadata(data, size, sink);
	return 0;
}
