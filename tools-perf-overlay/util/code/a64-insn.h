/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_A64_INSN_H
#define __PERF_A64_INSN_H

#include <linux/types.h>

#define A64_INSN_SIZE	4

/* What an A64 instruction does to the flow of control. */
enum a64_flow {
	A64_FLOW_NEXT,		/* goes on to the next instruction */
	A64_FLOW_COND,
	A64_FLOW_JUMP,
	A64_FLOW_CALL,
	A64_FLOW_IND_JUMP,
	A64_FLOW_IND_CALL,
	A64_FLOW_RET,
	A64_FLOW_ERET,
	A64_FLOW_TRAP,		/* raises an exception on purpose: SVC, BRK... */
	A64_FLOW_UNDEFINED,	/* UDF, which is also what zeroes decode to */
};

/**
 * a64_insn__flow - classify an instruction.
 * @insn: the instruction, in host byte order
 * @offset: set to the distance in bytes to a direct branch's target, else to 0
 */
enum a64_flow a64_insn__flow(u32 insn, s32 *offset);

#endif /* __PERF_A64_INSN_H */
