/* SPDX-License-Identifier: GPL-2.0 */
/* What we use of version 1 of qemu's plugin interface; Debian 12 has no header for it. */
#ifndef TRUTH_QEMU_H
#define TRUTH_QEMU_H

#include <stddef.h>
#include "types.h"

#define QEMU_PLUGIN_VERSION	1
#define QEMU_PLUGIN_CB_NO_REGS	0

struct qemu_plugin_insn;
struct qemu_plugin_tb;

void qemu_plugin_register_vcpu_init_cb(u64 id, void (*cb)(u64 id, unsigned int vcpu));
void qemu_plugin_register_vcpu_tb_trans_cb(u64 id,
					   void (*cb)(u64 id, struct qemu_plugin_tb *tb));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *tb,
					  void (*cb)(unsigned int vcpu, void *data),
					  int flags, void *data);
void qemu_plugin_register_atexit_cb(u64 id, void (*cb)(u64 id, void *data), void *data);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *tb);
u64 qemu_plugin_tb_vaddr(const struct qemu_plugin_tb *tb);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *tb, size_t index);
void *qemu_plugin_insn_haddr(const struct qemu_plugin_insn *insn);

/* qemu looks these up in the plugin. */
extern int qemu_plugin_version;
int qemu_plugin_install(u64 id, const void *info, int argc, char **argv);

#endif
