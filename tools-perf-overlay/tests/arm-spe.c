// SPDX-License-Identifier: GPL-2.0
/*
 * Arm SPE bytes in, records and branch stacks out. Needs no hardware.
 */

#include <errno.h>
#include <string.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>

#include "tests.h"
#include "util/arm-spe/branch.h"
#include "util/arm-spe/layouts.h"
#include "util/arm-spe-decoder/arm-spe-decoder.h"
#include "util/branch.h"
#include "util/debug.h"

#define LE16(v)		(u8)(v), (u8)((v) >> 8)
#define LE32(v)		LE16(v), LE16((v) >> 16)
#define LE64(v)		LE32((u64)(v)), LE32((u64)(v) >> 32)

#define PC(addr)	0xb0, LE64(addr)
#define TGT(addr)	0xb1, LE64(addr)
#define VA(addr)	0xb2, LE64(addr)
#define PA(addr)	0xb3, LE64(addr)
#define PBT(addr)	0xb4, LE64(addr)
#define BRANCH(kind)	0x4a, (kind)
#define LOAD		0x49, 0
#define EVENTS(bits)	0x62, LE32(bits)
#define LATENCY(n)	0x98, LE16(n)
#define CONTEXT(tid)	0x65, LE32(tid)
#define SOURCE(n)	0x53, LE16(n)
#define TS(t)		0x71, LE64(t)
#define END		0x01

/* Bits of an address, of a branch's kind, and of the events */
#define EL1		BIT_ULL(61)
#define NS		BIT_ULL(63)
#define COND		0x01
#define IND		0x02
#define GCS		0x04
#define LINK		0x08
#define RETURN		0x10
#define NEITHER		0x18
#define EXCEPTION	0x00001
#define RETIRED		0x00002
#define NOT_TAKEN	0x00040
#define MISPRED		0x00080
#define TXN		0x10000

#define JUMP(pc)	PC(pc), BRANCH(0), TGT(0x2000), END

struct bytes {
	const u8	*data;
	size_t		len;
};

#define BYTES(...)	{ (const u8[]){ __VA_ARGS__ }, sizeof((const u8[]){ __VA_ARGS__ }) }

/* A result is the PC of a whole record, or one of these */
#define DAMAGED(damage)	(~(u64)(damage))
#define CUT		DAMAGED(ARM_SPE_DAMAGE_CUT)
#define NO_PC		DAMAGED(ARM_SPE_DAMAGE_NO_PC)
#define REPEATED	DAMAGED(ARM_SPE_DAMAGE_REPEATED)

static const struct record_case {
	const char	*name;
	struct bytes	buffers[2];
	u64		results[4];
} record_cases[] = {
	{ "padding", { BYTES(0, 0, PC(0x10), 0, LOAD, 0, TS(1), 0, 0), BYTES(0, JUMP(0x20)) },
	  { 0x10, 0x20 } },
	{ "PC last", { BYTES(TGT(0x2000), BRANCH(0), PC(0x10), END) }, { 0x10 } },
	{ "cut between packets", { BYTES(JUMP(0x10), PC(0x20), BRANCH(0)), BYTES(JUMP(0x30)) },
	  { 0x10, CUT, 0x30 } },
	{ "cut in a packet", { BYTES(PC(0x10), 0x71, END, END), BYTES(JUMP(0x20)) },
	  { CUT, 0x20 } },
	{ "cut in a header", { BYTES(JUMP(0x10), PC(0x20), 0x20) }, { 0x10, CUT } },
	{ "unknown packets", { BYTES(PC(0x10), 0x1f, 0x80, END, 0xd0, END, END,
				     0xe0, LE32(0x01010101), 0xf0, LE64(0x7171), END) }, { 0x10 } },
	{ "unknown extended packets", { BYTES(PC(0x10), 0x3f, END, 0x20, TS(1), 0x24, PC(0x20),
					      0x20, 0, END) }, { 0x10 } },
	{ "reserved class", { BYTES(PC(0x10), 0x4b, 0, END, JUMP(0x20)) }, { 0x10, 0x20 } },
	{ "no PC", { BYTES(BRANCH(0), TGT(0x2000), END, JUMP(0x20)) }, { NO_PC, 0x20 } },
	{ "lost end", { BYTES(PC(0x10), BRANCH(0), PC(0x20), LOAD, END, JUMP(0x30)) },
	  { REPEATED, 0x30 } },
	{ "address ranges", { BYTES(JUMP(EL1 | 0xff800000001000), JUMP(NS | EL1 | 0x1000)) },
	  { 0xffff800000001000, 0x1000 } },
};

static bool records_match(const struct record_case *c)
{
	struct arm_spe_decoder decoder;
	const u64 *expected = c->results;

	for (size_t i = 0; i < ARRAY_SIZE(c->buffers); i++) {
		const struct bytes *buffer = &c->buffers[i];
		struct arm_spe_buffer bytes = { .buf = buffer->data, .len = buffer->len };
		int ret;

		while ((ret = arm_spe_decode_record(&decoder, &bytes))) {
			u64 got = ret > 0 ? decoder.record.from_ip : DAMAGED(decoder.damage);

			if (got != *expected++)
				return false;
		}
	}

	return !*expected;
}

static int test__records(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(record_cases); i++) {
		if (!records_match(&record_cases[i])) {
			pr_debug("%s: wrong records\n", record_cases[i].name);
			ret = TEST_FAIL;
		}
	}

	return ret;
}

#define KIND(kind, br_type)							\
	{ #kind, BYTES(PC(0x1000), BRANCH(kind), TGT(0x2000), END), 2, 1,	\
	  { { 0x1000, 0x2000, { .predicted = 1, .type = (br_type) } } } }

#define OUTCOME(kind, events, ...)						\
	{ #events, BYTES(PC(0x1000), BRANCH(kind), EVENTS(events), TGT(0x1004), END), 2, 1, \
	  { { 0x1000, 0x1004, { __VA_ARGS__ } } } }

static const struct stack_case {
	const char		*name;
	struct bytes		record;
	unsigned int		depth;
	unsigned int		nr;
	struct branch_entry	entries[2];
} stack_cases[] = {
	KIND(LINK, PERF_BR_CALL),
	KIND(LINK | IND | GCS, PERF_BR_CALL),
	KIND(LINK | COND, PERF_BR_COND_CALL),
	KIND(LINK | IND | COND, PERF_BR_COND_CALL),
	KIND(RETURN, PERF_BR_RET),
	KIND(RETURN | IND, PERF_BR_RET),
	KIND(RETURN | COND, PERF_BR_COND_RET),
	KIND(RETURN | IND | COND, PERF_BR_COND_RET),
	KIND(NEITHER, PERF_BR_UNCOND),
	KIND(NEITHER | IND, PERF_BR_IND),
	KIND(NEITHER | COND, PERF_BR_COND),
	KIND(NEITHER | IND | COND, PERF_BR_COND),
	KIND(0, PERF_BR_UNKNOWN),
	KIND(IND, PERF_BR_RET),
	KIND(COND, PERF_BR_COND),
	KIND(IND | COND, PERF_BR_COND_RET),

	OUTCOME(0, RETIRED | MISPRED, .mispred = 1),
	OUTCOME(0, RETIRED | TXN, .predicted = 1, .in_tx = 1),
	OUTCOME(0, RETIRED | NOT_TAKEN, .predicted = 1),
	OUTCOME(COND, RETIRED | NOT_TAKEN, .predicted = 1, .not_taken = 1, .type = PERF_BR_COND),
	OUTCOME(0, EXCEPTION, .predicted = 1),
	OUTCOME(0, MISPRED, .mispred = 1, .spec = PERF_BR_SPEC_WRONG_PATH),

	{ "latency", BYTES(LATENCY(65535), JUMP(0x1000)), 2, 1,
	  { { 0x1000, 0x2000, { .predicted = 1, .cycles = 65535 } } } },
	{ "not taken, null target",
	  BYTES(PC(0x1000), BRANCH(COND), EVENTS(RETIRED | NOT_TAKEN), TGT(NS | EL1), END), 2, 1,
	  { { 0x1000, 0x1004, { .predicted = 1, .not_taken = 1, .type = PERF_BR_COND } } } },
	{ "not taken, false target",
	  BYTES(PC(0x1000), BRANCH(COND), EVENTS(RETIRED | NOT_TAKEN), TGT(0x2000), END), 2, 1,
	  { { 0x1000, 0x1004, { .predicted = 1, .not_taken = 1, .type = PERF_BR_COND } } } },
	{ "no target", BYTES(PC(0x1000), BRANCH(COND), EVENTS(RETIRED), END), 2, 0, {} },
	{ "previous target", BYTES(PBT(0xff0), JUMP(0x1000)), 2, 2,
	  { { 0x1000, 0x2000, { .predicted = 1 } }, { .to = 0xff0 } } },
	{ "previous target, one entry", BYTES(PBT(0xff0), JUMP(0x1000)), 1, 1,
	  { { 0x1000, 0x2000, { .predicted = 1 } } } },
	{ "previous target of a load", BYTES(PC(0x1000), LOAD, PBT(0xff0), END), 1, 1,
	  { { .to = 0xff0 } } },
};

static bool stack_matches(const struct stack_case *c, const struct arm_spe_record *record)
{
	union {
		struct branch_stack	stack;
		u8			bytes[sizeof(struct branch_stack) + sizeof(c->entries)];
	} got;

	/* The stack is reused, so nothing may be left of the one before */
	memset(&got, 0x55, sizeof(got));
	arm_spe_branch__stack(record, c->depth, &got.stack);

	return got.stack.nr == c->nr && got.stack.hw_idx == -1ULL &&
	       !memcmp(got.stack.entries, c->entries, c->nr * sizeof(c->entries[0]));
}

static int test__stacks(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(stack_cases); i++) {
		const struct stack_case *c = &stack_cases[i];
		struct arm_spe_buffer bytes = { .buf = c->record.data, .len = c->record.len };
		struct arm_spe_decoder decoder;

		if (arm_spe_decode_record(&decoder, &bytes) <= 0 ||
		    !stack_matches(c, &decoder.record)) {
			pr_debug("%s: wrong branch stack\n", c->name);
			ret = TEST_FAIL;
		}
	}

	return ret;
}

static bool layouts_agree(struct arm_spe_layouts *layouts, const u8 *data, size_t len)
{
	struct arm_spe_buffer bytes = { .buf = data, .len = len }, same = bytes;
	struct arm_spe_decoder plain, quick;
	int ret;

	memset(&plain, 0, sizeof(plain));
	memset(&quick, 0, sizeof(quick));
	do {
		ret = arm_spe_decode_record(&plain, &bytes);
		if (arm_spe_layouts__decode(layouts, &quick, &same) != ret ||
		    memcmp(&quick, &plain, sizeof(plain)) || same.buf != bytes.buf ||
		    same.len != bytes.len || same.offset != bytes.offset)
			return false;
	} while (ret);

	return true;
}

/* Learns a record, and then reads it with each of its bits changed */
static bool layout_matches(const struct bytes *record)
{
	struct arm_spe_layouts layouts = {};
	u8 data[2 * ARM_SPE_LAYOUT_REACH] = {};
	bool ok;

	memcpy(data, record->data, record->len);
	ok = layouts_agree(&layouts, data, sizeof(data)) && layouts.nr == 1;

	for (size_t bit = 0; ok && bit < record->len * BITS_PER_BYTE; bit++) {
		u8 *byte = &data[bit / BITS_PER_BYTE];

		/* The decoder would warn of an address with an unknown index */
		if ((*byte & SPE_HEADER0_MASK3) == SPE_HEADER0_ADDRESS)
			continue;

		*byte ^= BIT(bit % BITS_PER_BYTE);
		ok = layouts_agree(&layouts, data, sizeof(data));
		*byte ^= BIT(bit % BITS_PER_BYTE);
	}

	ok = ok && layouts.last;
	arm_spe_layouts__exit(&layouts);
	return ok;
}

static int test__layouts(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	const struct bytes records[] = {
		BYTES(PC(0x1000), CONTEXT(100), BRANCH(COND), EVENTS(RETIRED), LATENCY(7),
		      TGT(0x2000), PBT(0xff0), 0, 0, 0, TS(1000)),
		BYTES(0, 0, PC(0x1000), BRANCH(COND), EVENTS(RETIRED | NOT_TAKEN), END),
		BYTES(PC(0x1000), LOAD, VA(0x3000), PA(0x4000), SOURCE(8), TS(1000)),
	};

	for (size_t i = 0; i < ARRAY_SIZE(records); i++)
		TEST_ASSERT_VAL("a layout differs from the decoder", layout_matches(&records[i]));

	return TEST_OK;
}

static struct test_case tests__arm_spe[] = {
	TEST_CASE("Arm SPE decoder records", records),
	TEST_CASE("Arm SPE decoder branch stacks", stacks),
	TEST_CASE("Arm SPE decoder layouts", layouts),
	{ .name = NULL }
};

struct test_suite suite__arm_spe = {
	.desc = "Arm SPE decoder",
	.test_cases = tests__arm_spe,
};
