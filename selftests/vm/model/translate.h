/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is added to translated code; part of QEMU's translate-a64.c.
 *
 * A branch always ends a block. So instructions are counted once a block, at
 * its end, when they have retired and the target is known. Those of a block that
 * ends in a fault are not counted.
 */
#include "spe.h"

#define COUNTER(field)	offsetof(CPUARMState, spe.field)

QEMU_BUILD_BUG_ON(SPE_BLOCK_MAX < TCG_MAX_INSNS);

static void gen_pc_plus_diff(DisasContext *s, TCGv_i64 dest, target_long diff);

static void spe_gen_block_start(DisasContextBase *block)
{
	TCGv_i64 pc = TARGET_TB_PCREL ? cpu_pc : tcg_constant_i64(block->pc_first);

	tcg_gen_st_i64(pc, cpu_env, COUNTER(block));
}

static void spe_gen_access(DisasContext *s, TCGv_i64 address)
{
	tcg_gen_st_i64(address, cpu_env, COUNTER(data) + (s->base.num_insns - 1) * 8);
}

/* Where the block goes: that far from its last instruction or, if NULL, to the new PC. */
static void spe_gen_target(DisasContext *s, TCGv_i64 target, const int64_t *offset)
{
	if (offset)
		gen_pc_plus_diff(s, target, *offset);
	else
		tcg_gen_mov_i64(target, cpu_pc);
}

static void spe_gen_block_end(DisasContext *s, const int64_t *offset, bool taken)
{
	TCGv_i64 left = tcg_temp_new_i64(), value = tcg_temp_new_i64();
	TCGLabel *no_sample = gen_new_label();

	tcg_gen_ld_i64(value, cpu_env, COUNTER(counting) + s->current_el * 8);
	tcg_gen_andi_i64(value, value, s->base.num_insns);
	tcg_gen_ld_i64(left, cpu_env, COUNTER(left));
	tcg_gen_sub_i64(left, left, value);
	tcg_gen_st_i64(left, cpu_env, COUNTER(left));
	tcg_gen_brcondi_i64(TCG_COND_GT, left, 0, no_sample);

	spe_gen_target(s, value, offset);
	gen_helper_spe_sample(cpu_env, tcg_constant_i32(s->base.num_insns),
			      tcg_constant_i32(s->current_el | (taken ? SPE_TAKEN : 0)), value);
	gen_set_label(no_sample);

	if (taken && spe_options.pbt) {
		spe_gen_target(s, value, offset);
		tcg_gen_addi_i64(value, value, s->current_el);
		tcg_gen_st_i64(value, cpu_env, COUNTER(last_target));
	}
	tcg_temp_free_i64(left);
	tcg_temp_free_i64(value);
}

/* A conditional branch leaves by exit 1 if it is taken, even to the next instruction. */
static void spe_gen_direct_exit(DisasContext *s, int exit, int64_t offset)
{
	const struct spe_class *class = spe_classify(s->insn);

	spe_gen_block_end(s, &offset, class->type == TYPE_BRANCH &&
			  (!class->conditional || exit == 1 || offset != 4));
}

static void spe_gen_system_call(DisasContext *s)
{
	spe_gen_block_end(s, &(int64_t){ 4 }, false);
}

static void spe_gen_other_exit(DisasContext *s)
{
	switch (s->base.is_jmp) {
	case DISAS_NEXT:
	case DISAS_TOO_MANY:
	case DISAS_NORETURN:
		/* A direct exit or an exception. */
		break;
	default:
		spe_gen_block_end(s, NULL, spe_classify(s->insn)->type == TYPE_BRANCH);
	}
}
