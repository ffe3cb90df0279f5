/* SPDX-License-Identifier: GPL-2.0 */
/* What QEMU's processor and board call. ../hook-qemu says from where. */
#ifndef SPE_HOOKS_H
#define SPE_HOOKS_H

#define SPE_PPI		5

void spe_add_properties(Object *cpu);
void spe_realize(ARMCPU *cpu);
void spe_connect_interrupt(DeviceState *cpu, qemu_irq irq);
void spe_describe(void *fdt);

#endif
