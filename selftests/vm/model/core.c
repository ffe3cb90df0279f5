// SPDX-License-Identifier: GPL-2.0
/* The options of "-cpu", and SPE's place in the processor and on the board. */
#include "spe.h"
#include "hooks.h"
#include "hw/arm/fdt.h"
#include "qapi/error.h"
#include "sysemu/device_tree.h"

#define PMSVER_V1	1
#define PMSVER_V1P2	3

/* All cores are alike. */
struct spe_options spe_options;

static void set_present(Object *cpu, bool value, Error **error)
{
	spe_options.present = value;
}

static void set_pbt(Object *cpu, bool value, Error **error)
{
	spe_options.pbt = value;
}

static void set_call_return(Object *cpu, bool value, Error **error)
{
	spe_options.call_return = value;
}

static void set_sparse(Object *cpu, bool value, Error **error)
{
	spe_options.sparse = value;
}

static void set_log(Object *cpu, const char *path, Error **error)
{
	if (spe_options.log)
		return;
	spe_options.log = fopen(path, "a");
	if (!spe_options.log) {
		error_setg_file_open(error, errno, path);
		return;
	}
	/* The guest appends lines of its own between ours. */
	setlinebuf(spe_options.log);
}

void spe_add_properties(Object *cpu)
{
	object_property_add_bool(cpu, "spe", NULL, set_present);
	object_property_add_bool(cpu, "spe-pbt", NULL, set_pbt);
	object_property_add_bool(cpu, "spe-call-return", NULL, set_call_return);
	object_property_add_bool(cpu, "spe-sparse", NULL, set_sparse);
	object_property_add_str(cpu, "spe-log", NULL, set_log);
}

void spe_realize(ARMCPU *cpu)
{
	struct spe *spe = g_new0(struct spe, 1);

	spe->env = &cpu->env;
	spe->random = g_rand_new_with_seed(CPU(cpu)->cpu_index);
	cpu->env.spe.spe = spe;
	cpu->env.spe.left = spe_interval(spe);
	if (!spe_options.present)
		return;

	cpu->isar.id_aa64dfr0 = FIELD_DP64(cpu->isar.id_aa64dfr0, ID_AA64DFR0, PMSVER,
					   spe_options.pbt ? PMSVER_V1P2 : PMSVER_V1);
	spe_define_registers(cpu);
}

void spe_connect_interrupt(DeviceState *cpu, qemu_irq irq)
{
	ARM_CPU(cpu)->env.spe.spe->irq = irq;
}

void spe_describe(void *fdt)
{
	if (!spe_options.present)
		return;
	qemu_fdt_add_subnode(fdt, "/spe");
	qemu_fdt_setprop_string(fdt, "/spe", "compatible",
				"arm,statistical-profiling-extension-v1");
	qemu_fdt_setprop_cells(fdt, "/spe", "interrupts",
			       GIC_FDT_IRQ_TYPE_PPI, SPE_PPI, GIC_FDT_IRQ_FLAGS_LEVEL_HI);
}
