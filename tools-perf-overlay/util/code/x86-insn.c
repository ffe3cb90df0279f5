// SPDX-License-Identifier: GPL-2.0
/* What x86 instructions do to the flow of control, by the decoder of Intel PT. */
#include "code/insn.h"
#include "intel-pt-decoder/intel-pt-insn-decoder.h"

#define OPCODE_ESCAPE	0x0f
#define OPCODE_UD2	0x0b

static enum insn_flow flow_of(const struct intel_pt_insn *insn)
{
	bool is_indirect = insn->branch == INTEL_PT_BR_INDIRECT;
	enum intel_pt_insn_op op = insn->op;

	if (op == INTEL_PT_OP_OTHER)
		return insn->buf[0] == OPCODE_ESCAPE && insn->buf[1] == OPCODE_UD2 ?
		       INSN_UNDEFINED : INSN_NEXT;
	if (insn->branch == INTEL_PT_BR_CONDITIONAL)
		return INSN_COND;
	if (op == INTEL_PT_OP_CALL)
		return is_indirect ? INSN_IND_CALL : INSN_CALL;
	if (op == INTEL_PT_OP_JMP)
		return is_indirect ? INSN_IND_JUMP : INSN_JUMP;
	if (op == INTEL_PT_OP_RET)
		return INSN_RET;
	return op == INTEL_PT_OP_INT || op == INTEL_PT_OP_SYSCALL ? INSN_TRAP : INSN_ERET;
}

struct code_insn x86_insn__decode(const u8 *bytes, size_t size, bool is_64_bit)
{
	struct intel_pt_insn insn;

	if (intel_pt_get_insn(bytes, size, is_64_bit, &insn))
		return (struct code_insn) { .flow = INSN_UNKNOWN };

	return (struct code_insn) {
		.offset	= insn.branch == INTEL_PT_BR_CONDITIONAL ||
			  insn.branch == INTEL_PT_BR_UNCONDITIONAL ? insn.length + insn.rel : 0,
		.flow	= flow_of(&insn),
		.size	= insn.length,
	};
}
