// SPDX-License-Identifier: GPL-2.0
/* The system registers, as EL1 sees them on a core without EL2 and EL3. */
#include "spe.h"
#include "cpregs.h"
#include "hw/irq.h"

/* Filters by event, type and latency; whole instructions; records of 64 bytes. */
#define PMSIDR		0x2600f
#define PMSIDR_PBT	BIT(24)
#define PMSIDR_4096	(8 << 8)
#define PMSIDR_CRR	BIT(25)
/* The buffer's pointer is a multiple of 64. */
#define PMBIDR		0x26

#define MIN_INTERVAL	256

int64_t spe_interval(struct spe *spe)
{
	int64_t interval = MAX(spe->pmsirr & PMSIRR_INTERVAL, MIN_INTERVAL);

	if (spe->pmsirr & PMSIRR_RND)
		interval += g_rand_int_range(spe->random, 0, MIN_INTERVAL);
	return interval;
}

/* Has the count-down and the interrupt follow the registers. */
void spe_update(struct spe *spe)
{
	bool running = (spe->pmblimitr & PMBLIMITR_E) && !(spe->pmbsr & PMBSR_S);

	for (int el = 0; el < 2; el++)
		spe->env->spe.counting[el] = running && (spe->pmscr & BIT(el)) ? -1 : 0;
	qemu_set_irq(spe->irq, !!(spe->pmbsr & PMBSR_S));
}

/* Cores share translated code, and with it @info. So that holds an offset, not an address. */
static uint64_t *field(CPUARMState *env, const ARMCPRegInfo *info)
{
	return (void *)env->spe.spe + (uintptr_t)info->opaque;
}

static uint64_t read_register(CPUARMState *env, const ARMCPRegInfo *info)
{
	return *field(env, info);
}

static void write_register(CPUARMState *env, const ARMCPRegInfo *info, uint64_t value)
{
	*field(env, info) = value;
	spe_update(env->spe.spe);
}

static uint64_t read_counter(CPUARMState *env, const ARMCPRegInfo *info)
{
	return env->spe.left;
}

static void write_counter(CPUARMState *env, const ARMCPRegInfo *info, uint64_t value)
{
	env->spe.left = (uint32_t)value ?: spe_interval(env->spe.spe);
}

#define ENCODING(CRM, OP2) \
	.state = ARM_CP_STATE_AA64, .opc0 = 3, .opc1 = 0, .crn = 9, .crm = (CRM), .opc2 = (OP2)

/* ARM_CP_IO has QEMU take the lock that an interrupt line needs. */
#define WRITABLE(NAME, CRM, OP2, ...) {						\
	.name = (NAME), ENCODING(CRM, OP2), .access = PL1_RW,			\
	.type = ARM_CP_IO | ARM_CP_NO_RAW, .resetfn = arm_cp_reset_ignore, __VA_ARGS__ }

#define VARIABLE(NAME, CRM, OP2, FIELD)						\
	WRITABLE(NAME, CRM, OP2, .opaque = (void *)offsetof(struct spe, FIELD),	\
		 .readfn = read_register, .writefn = write_register)

#define CONSTANT(NAME, CRM, OP2, VALUE) {					\
	.name = (NAME), ENCODING(CRM, OP2), .access = PL1_R,			\
	.type = ARM_CP_CONST, .resetvalue = (VALUE) }

void spe_define_registers(ARMCPU *cpu)
{
	uint64_t pmsidr = PMSIDR | (spe_options.pbt ? PMSIDR_PBT : 0) |
			  (spe_options.call_return ? PMSIDR_CRR : 0) |
			  (spe_options.sparse ? PMSIDR_4096 : 0);
	const ARMCPRegInfo registers[] = {
		VARIABLE("PMSCR_EL1", 9, 0, pmscr),
		WRITABLE("PMSICR_EL1", 9, 2, .readfn = read_counter, .writefn = write_counter),
		VARIABLE("PMSIRR_EL1", 9, 3, pmsirr),
		VARIABLE("PMSFCR_EL1", 9, 4, pmsfcr),
		VARIABLE("PMSEVFR_EL1", 9, 5, pmsevfr),
		VARIABLE("PMSLATFR_EL1", 9, 6, pmslatfr),
		CONSTANT("PMSIDR_EL1", 9, 7, pmsidr),
		VARIABLE("PMBLIMITR_EL1", 10, 0, pmblimitr),
		VARIABLE("PMBPTR_EL1", 10, 1, pmbptr),
		VARIABLE("PMBSR_EL1", 10, 3, pmbsr),
		CONSTANT("PMBIDR_EL1", 10, 7, PMBIDR),
	};

	define_arm_cp_regs(cpu, registers);
}
