// SPDX-License-Identifier: GPL-2.0
/*
 * A qemu-aarch64 plugin that counts the instructions and the taken branches of a
 * program with threads, which the plugin in ../truth cannot follow.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../truth/qemu.h"

#define MAX_THREADS	1024
#define CACHE_LINE	64

int qemu_plugin_version = QEMU_PLUGIN_VERSION;

struct block {
	u64 start;
	size_t length;
};

static struct __attribute__((aligned(CACHE_LINE))) thread {
	u64 next_address;
	u64 nr_instructions;
	u64 nr_taken;
} threads[MAX_THREADS];

static void on_execute(unsigned int vcpu, void *data)
{
	const struct block *block = data;
	struct thread *thread;

	if (vcpu >= MAX_THREADS)
		errx(1, "the program has more than %d threads", MAX_THREADS);

	thread = &threads[vcpu];
	thread->nr_instructions += block->length;
	thread->nr_taken += block->start != thread->next_address;
	thread->next_address = block->start + block->length * sizeof(u32);
}

static void on_translate(u64 id, struct qemu_plugin_tb *tb)
{
	struct block *block = malloc(sizeof(*block));

	(void)id;
	if (!block)
		err(1, "malloc");

	block->start = qemu_plugin_tb_vaddr(tb);
	block->length = qemu_plugin_tb_n_insns(tb);
	qemu_plugin_register_vcpu_tb_exec_cb(tb, on_execute, QEMU_PLUGIN_CB_NO_REGS, block);
}

static void on_finish(u64 id, void *file)
{
	u64 nr_instructions = 0, nr_taken = 0;

	(void)id;
	for (size_t i = 0; i < MAX_THREADS; i++) {
		nr_instructions += threads[i].nr_instructions;
		nr_taken += threads[i].nr_taken;
	}

	fprintf(file, "instructions %llu\ntaken %llu\n", nr_instructions, nr_taken);
	if (fclose(file))
		err(1, "cannot write the totals");
}

int qemu_plugin_install(u64 id, const void *info, int argc, char **argv)
{
	const char *path;
	FILE *file;

	(void)info;
	if (argc != 1 || strncmp(argv[0], "out=", strlen("out=")))
		errx(1, "the one option is out=FILE");

	path = argv[0] + strlen("out=");
	file = fopen(path, "we");
	if (!file)
		err(1, "%s", path);

	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
	qemu_plugin_register_atexit_cb(id, on_finish, file);
	return 0;
}
