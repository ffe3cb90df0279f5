/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_INSN_H
#define __PERF_CODE_INSN_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

#define A64_INSN_SIZE	4
#define X86_INSN_MAX	15

/* What an instruction does to the flow of control */
enum insn_flow {
	INSN_UNKNOWN,		/* it cannot be read */
	INSN_NEXT,		/* goes on to the next instruction */
	INSN_COND,
	INSN_JUMP,
	INSN_CALL,
	INSN_IND_JUMP,
	INSN_IND_CALL,
	INSN_RET,
	INSN_ERET,
	INSN_TRAP,		/* raises an exception on purpose: SVC, BRK... */
	INSN_UNDEFINED,		/* UDF, which is also what zeroes decode to in A64 */
};

/**
 * struct code_insn - a decoded instruction.
 * @offset: bytes from it to the target of a direct branch, else 0
 * @flow: an enum insn_flow
 * @size: in bytes
 */
struct code_insn {
	s32	offset;
	u8	flow;
	u8	size;
};

static inline bool insn_flow__is_call(enum insn_flow flow)
{
	return flow == INSN_CALL || flow == INSN_IND_CALL;
}

/* Neither UDF nor of the group of the branches. @word is in the host's byte order. */
static inline bool a64_insn__is_plain(u32 word)
{
	return (word & 0x1c000000) != 0x14000000 && word >> 16;
}

struct code_insn a64_insn__decode(u32 word);
struct code_insn x86_insn__decode(const u8 *bytes, size_t size, bool is_64_bit);

#endif /* __PERF_CODE_INSN_H */
