// SPDX-License-Identifier: GPL-2.0
/*
 * The A64 instructions that end a straight run of code, on any host.
 * See "Branches, Exception Generating and System instructions" in the Arm ARM.
 */
#include <linux/kernel.h>

#include "code/insn.h"

static const struct a64_encoding {
	u32 mask;
	u32 value;
	enum insn_flow flow;
	/* The signed field that counts instructions to the target, if any */
	u8 imm_shift;
	u8 imm_bits;
} encodings[] = {
	{ 0xfc000000, 0x14000000, INSN_JUMP, 0, 26 },	/* B */
	{ 0xfc000000, 0x94000000, INSN_CALL, 0, 26 },	/* BL */
	{ 0xff000000, 0x54000000, INSN_COND, 5, 19 },	/* B.cond, BC.cond */
	{ 0x7e000000, 0x34000000, INSN_COND, 5, 19 },	/* CBZ, CBNZ */
	{ 0x7e000000, 0x36000000, INSN_COND, 5, 14 },	/* TBZ, TBNZ */
	{ 0x7e000000, 0x74000000, INSN_COND, 5, 9 },	/* CB<cc>, CBB<cc>, CBH<cc> */
	{ 0xfeff0000, 0xd61f0000, INSN_IND_JUMP, 0, 0 },	/* BR, BRA[AB], BRA[AB]Z */
	{ 0xfeff0000, 0xd63f0000, INSN_IND_CALL, 0, 0 },	/* BLR, BLRA[AB], BLRA[AB]Z */
	{ 0xffff0000, 0xd65f0000, INSN_RET, 0, 0 },		/* RET, RETA[AB], RETA[AB]SPPCR */
	{ 0xffc0001f, 0x5500001f, INSN_RET, 0, 0 },		/* RETA[AB]SPPC */
	{ 0xffdf0000, 0xd69f0000, INSN_ERET, 0, 0 },	/* ERET, ERETA[AB], DRPS */
	{ 0xfffffbff, 0xd6ff03e0, INSN_ERET, 0, 0 },	/* TEXIT */
	{ 0xff000000, 0xd4000000, INSN_TRAP, 0, 0 },	/* SVC, HVC, SMC, BRK, HLT, DCPS */
	{ 0xffff0000, 0x00000000, INSN_UNDEFINED, 0, 0 },	/* UDF */
};

static s32 target_offset(const struct a64_encoding *enc, u32 insn)
{
	s32 sign, imm;

	if (!enc->imm_bits)
		return 0;

	sign = 1 << (enc->imm_bits - 1);
	imm = (insn >> enc->imm_shift) & (2 * sign - 1);
	return ((imm ^ sign) - sign) * A64_INSN_SIZE;
}

struct code_insn a64_insn__decode(u32 word)
{
	struct code_insn insn = { .flow = INSN_NEXT, .size = A64_INSN_SIZE };

	for (size_t i = 0; i < ARRAY_SIZE(encodings); i++) {
		const struct a64_encoding *enc = &encodings[i];

		if ((word & enc->mask) == enc->value) {
			insn.flow = enc->flow;
			insn.offset = target_offset(enc, word);
			break;
		}
	}

	return insn;
}
