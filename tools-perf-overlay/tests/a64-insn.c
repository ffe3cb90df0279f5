// SPDX-License-Identifier: GPL-2.0
#include <linux/compiler.h>
#include <linux/kernel.h>

#include "tests.h"
#include "util/code/insn.h"
#include "util/debug.h"

static const struct {
	const char *text;
	u32 insn;
	enum insn_flow flow;
	s32 offset;
} cases[] = {
	{ "b #8", 0x14000002, INSN_JUMP, 8 },
	{ "b #-134217728", 0x16000000, INSN_JUMP, -134217728 },
	{ "bl #134217724", 0x95ffffff, INSN_CALL, 134217724 },
	{ "bl #-4", 0x97ffffff, INSN_CALL, -4 },
	{ "b.eq #1048572", 0x547fffe0, INSN_COND, 1048572 },
	{ "b.lt #-1048576", 0x5480000b, INSN_COND, -1048576 },
	{ "bc.ne #-8", 0x54ffffd1, INSN_COND, -8 },
	{ "cbz w1, #1048572", 0x347fffe1, INSN_COND, 1048572 },
	{ "cbnz x30, #-1048576", 0xb580001e, INSN_COND, -1048576 },
	{ "tbz w1, #31, #32764", 0x36fbffe1, INSN_COND, 32764 },
	{ "tbnz x1, #63, #-32768", 0xb7fc0001, INSN_COND, -32768 },
	{ "cbgt w1, w2, #1020", 0x74021fe1, INSN_COND, 1020 },
	{ "cbne x1, x2, #-1024", 0xf4e22001, INSN_COND, -1024 },
	{ "cbeq x1, #63, #-4", 0xf5dfbfe1, INSN_COND, -4 },
	{ "cblo w1, #1, #12", 0x75608061, INSN_COND, 12 },
	{ "cbbne w1, w2, #16", 0x74e28081, INSN_COND, 16 },
	{ "cbhhi w1, w2, #-16", 0x7442ff81, INSN_COND, -16 },
	{ "br x17", 0xd61f0220, INSN_IND_JUMP, 0 },
	{ "braa x1, x2", 0xd71f0822, INSN_IND_JUMP, 0 },
	{ "brab x1, sp", 0xd71f0c3f, INSN_IND_JUMP, 0 },
	{ "braaz x1", 0xd61f083f, INSN_IND_JUMP, 0 },
	{ "brabz x1", 0xd61f0c3f, INSN_IND_JUMP, 0 },
	{ "blr x8", 0xd63f0100, INSN_IND_CALL, 0 },
	{ "blraa x1, x2", 0xd73f0822, INSN_IND_CALL, 0 },
	{ "blrab x1, x2", 0xd73f0c22, INSN_IND_CALL, 0 },
	{ "blraaz x1", 0xd63f083f, INSN_IND_CALL, 0 },
	{ "blrabz x1", 0xd63f0c3f, INSN_IND_CALL, 0 },
	{ "ret", 0xd65f03c0, INSN_RET, 0 },
	{ "ret x1", 0xd65f0020, INSN_RET, 0 },
	{ "retaa", 0xd65f0bff, INSN_RET, 0 },
	{ "retab", 0xd65f0fff, INSN_RET, 0 },
	{ "retaasppc #-8", 0x5500005f, INSN_RET, 0 },
	{ "retabsppc #-262140", 0x553fffff, INSN_RET, 0 },
	{ "retaasppcr x1", 0xd65f0be1, INSN_RET, 0 },
	{ "retabsppcr x1", 0xd65f0fe1, INSN_RET, 0 },
	{ "eret", 0xd69f03e0, INSN_ERET, 0 },
	{ "eretaa", 0xd69f0bff, INSN_ERET, 0 },
	{ "eretab", 0xd69f0fff, INSN_ERET, 0 },
	{ "drps", 0xd6bf03e0, INSN_ERET, 0 },
	{ "texit", 0xd6ff03e0, INSN_ERET, 0 },
	{ "texit nb", 0xd6ff07e0, INSN_ERET, 0 },
	{ "tenter #1", 0xd4e00020, INSN_TRAP, 0 },
	{ "svc #0", 0xd4000001, INSN_TRAP, 0 },
	{ "hvc #1", 0xd4000022, INSN_TRAP, 0 },
	{ "smc #0", 0xd4000003, INSN_TRAP, 0 },
	{ "brk #0x800", 0xd4210000, INSN_TRAP, 0 },
	{ "hlt #0xf000", 0xd45e0000, INSN_TRAP, 0 },
	{ "dcps1", 0xd4a00001, INSN_TRAP, 0 },
	{ "udf #0", 0x00000000, INSN_UNDEFINED, 0 },
	{ "udf #65535", 0x0000ffff, INSN_UNDEFINED, 0 },
	{ "nop", 0xd503201f, INSN_NEXT, 0 },
	{ "bti c", 0xd503245f, INSN_NEXT, 0 },
	{ "paciasp", 0xd503233f, INSN_NEXT, 0 },
	{ "autiasppc #-8", 0xf380005f, INSN_NEXT, 0 },
	{ "isb", 0xd5033fdf, INSN_NEXT, 0 },
	{ "wfi", 0xd503207f, INSN_NEXT, 0 },
	{ "mrs x0, tpidr_el0", 0xd53bd040, INSN_NEXT, 0 },
	{ "adr x0, #8", 0x10000040, INSN_NEXT, 0 },
	{ "ldr x0, #8", 0x58000040, INSN_NEXT, 0 },
	{ "csel x0, x1, x2, eq", 0x9a820020, INSN_NEXT, 0 },
	{ "stp x29, x30, [sp, #-16]!", 0xa9bf7bfd, INSN_NEXT, 0 },
};

static int test__a64_insn(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct code_insn insn = a64_insn__decode(cases[i].insn);

		if (insn.flow != cases[i].flow || insn.offset != cases[i].offset ||
		    (insn.flow != INSN_NEXT && a64_insn__is_plain(cases[i].insn))) {
			pr_debug("%s: flow %d, offset %d; expected %d, %d\n", cases[i].text,
				 insn.flow, insn.offset, cases[i].flow, cases[i].offset);
			ret = TEST_FAIL;
		}
	}

	return ret;
}

DEFINE_SUITE("A64 branch decoder", a64_insn);
