/* SPDX-License-Identifier: GPL-2.0 */
/* A model of Arm's Statistical Profiling Extension, for QEMU. See Documentation/vm.rst. */
#ifndef SPE_H
#define SPE_H

#include "qemu/osdep.h"
#include "cpu.h"
#include "internals.h"

#define PMSCR_CX		BIT(3)
#define PMSCR_PA		BIT(4)
#define PMSCR_TS		BIT(5)
#define PMSIRR_RND		BIT(0)
#define PMSIRR_INTERVAL		0xffffff00
#define PMSFCR_FE		BIT(0)
#define PMSFCR_FT		BIT(1)
#define PMSFCR_FL		BIT(2)
#define PMSFCR_TYPE_SHIFT	16
#define PMBLIMITR_E		BIT(0)
#define PMBLIMITR_DISCARD	BIT(2)
#define PMBLIMITR_LIMIT		(~0xfffULL)
#define PMBSR_FULL		1
#define PMBSR_S			BIT(17)
#define PMBSR_STAGE1_FAULT	(0x24ULL << 26)

#define SPE_RECORD_SIZE		64
#define SPE_TAGS		64

/* How a block ended, as translated code tells it: the exception level, and this. */
#define SPE_TAKEN		BIT(1)

/* In the order of PMSFCR's bits. */
enum {
	TYPE_BRANCH	= BIT(0),
	TYPE_LOAD	= BIT(1),
	TYPE_STORE	= BIT(2),
};

enum {
	EVENT_RETIRED		= BIT(1),
	EVENT_L1D_ACCESS	= BIT(2),
	EVENT_L1D_REFILL	= BIT(3),
	EVENT_TLB_ACCESS	= BIT(4),
	EVENT_TLB_WALK		= BIT(5),
	EVENT_NOT_TAKEN		= BIT(6),
	EVENT_MISPREDICTED	= BIT(7),
	EVENT_LLC_ACCESS	= BIT(8),
	EVENT_LLC_MISS		= BIT(9),
};

struct spe_options {
	bool present, pbt, call_return, sparse;
	FILE *log;
};

/* One core's. */
struct spe {
	CPUARMState *env;
	qemu_irq irq;
	GRand *random;
	uint64_t pmscr, pmsirr, pmsfcr, pmsevfr, pmslatfr, pmblimitr, pmbptr, pmbsr;
	uint64_t lines[SPE_TAGS], pages[SPE_TAGS];
};

struct spe_class {
	uint32_t mask, value;
	const char *name;
	unsigned int type;
	bool conditional, indirect, link, returns;
};

/* An address of 0 is one that the record does not have. */
struct spe_operation {
	const struct spe_class *class;
	uint64_t pc, target, previous_target, data, time;
	unsigned int el, target_el, events, latency;
};

extern struct spe_options spe_options;

/* registers.c */
void spe_define_registers(ARMCPU *cpu);
void spe_update(struct spe *spe);
int64_t spe_interval(struct spe *spe);

/* sample.c */
const struct spe_class *spe_classify(uint32_t instruction);

/* record.c */
bool spe_translate(struct spe *spe, uint64_t address, MMUAccessType access, hwaddr *physical);
void spe_write_record(struct spe *spe, const struct spe_operation *op);

#endif
