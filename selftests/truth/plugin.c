// SPDX-License-Identifier: GPL-2.0
/*
 * A qemu-aarch64 plugin that counts every edge of a program, and samples the
 * same run as SPE would. The program must not fork, and a signal that interrupts
 * it may be taken for a branch to the handler. See Documentation/quality.rst.
 */
#include <endian.h>
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "exact.h"
#include "output.h"
#include "qemu.h"
#include "sampler.h"

#define MAX_THREADS	256

struct thread {
	struct block *running;
	bool running_is_sampled;
	u64 last_from, last_to;
};

int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static char *dir;
static struct object *objects;
static struct block *blocks;
static struct thread threads[MAX_THREADS];
static u64 nr_instructions, nr_taken;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool has_threads;

/* Most programs have one thread, and need not pay for the mutex in every block. */
static void lock(void)
{
	if (has_threads)
		pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
	if (has_threads)
		pthread_mutex_unlock(&mutex);
}

/* By the architecture's decode tree, so as to share no table, and no mistake, with perf. */
static enum ending classify(u32 insn)
{
	if ((insn >> 26 & 7) != 5)
		return ENDS_WITHOUT_BRANCH;

	switch (insn >> 29) {
	case 0:
		return ENDS_IN_JUMP;
	case 4:
		return ENDS_IN_CALL;
	case 6:
		if (!(insn >> 25 & 1))
			return ENDS_WITHOUT_BRANCH;
		if (insn >> 22 & 1)
			return ENDS_IN_RETURN;
		return insn >> 21 & 1 ? ENDS_IN_INDIRECT_CALL : ENDS_IN_INDIRECT_JUMP;
	default:
		return ENDS_IN_COND;
	}
}

/* @from is 0 if the kernel sent the thread to @to. */
static void start_range(struct thread *thread, u64 from, u64 to)
{
	if (thread->last_to)
		exact_count(thread->last_from, thread->last_to, thread->running->last);
	thread->last_from = from;
	thread->last_to = to;
}

static void leave_block(struct thread *thread, u64 target)
{
	struct block *block = thread->running;
	bool adjacent = target == block->last + INSN_SIZE;
	bool taken = block->ending != ENDS_IN_COND || !adjacent;

	if (block->ending == ENDS_WITHOUT_BRANCH) {
		if (!adjacent)
			start_range(thread, 0, target);
		return;
	}

	if (thread->running_is_sampled)
		sampler_record(thread - threads, block, target, taken, thread->last_to);

	if (!taken) {
		block->not_taken++;
		return;
	}

	block->taken++;
	nr_taken++;
	start_range(thread, block->last, target);
}

static void on_execute(unsigned int vcpu, void *data)
{
	struct thread *thread = &threads[vcpu];
	struct block *block = data;

	lock();
	if (thread->running)
		leave_block(thread, block->start);

	thread->running = block;
	thread->running_is_sampled = sampler_selects(block);
	nr_instructions += block->length;
	unlock();
}

/* The parent calls this, before the new thread runs. */
static void on_new_thread(u64 id, unsigned int vcpu)
{
	(void)id;
	if (vcpu >= MAX_THREADS)
		errx(1, "the program has more than %d threads", MAX_THREADS);
	if (!vcpu)
		return;

	has_threads = true;
	lock();
	threads[vcpu] = (struct thread){};
	sampler_new_thread(vcpu);
	unlock();
}

static void note_object(u64 address, const void *host_address)
{
	struct object *object;

	for (object = objects; object; object = object->next) {
		if (object_has(object, address))
			return;
	}

	object = object_new(address, host_address);
	if (!object)
		return;
	object->next = objects;
	objects = object;
	sampler_map(object);
}

static void on_translate(u64 id, struct qemu_plugin_tb *tb)
{
	struct block *block = calloc(1, sizeof(*block));
	const u32 *insn;

	(void)id;
	if (!block)
		err(1, "calloc");

	block->start = qemu_plugin_tb_vaddr(tb);
	block->length = qemu_plugin_tb_n_insns(tb);
	block->last = block->start + (u64)(block->length - 1) * INSN_SIZE;
	insn = qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(tb, block->length - 1));
	block->ending = classify(le32toh(*insn));

	lock();
	block->next = blocks;
	blocks = block;
	note_object(block->last, insn);
	unlock();

	qemu_plugin_register_vcpu_tb_exec_cb(tb, on_execute, QEMU_PLUGIN_CB_NO_REGS, block);
}

static void on_finish(u64 id, void *data)
{
	FILE *totals = output_open(dir, "totals", "");

	(void)id;
	(void)data;
	sampler_stop();
	for (const struct object *object = objects; object; object = object->next)
		exact_write(dir, object, blocks);

	fprintf(totals, "instructions %llu\ntaken %llu\n", nr_instructions, nr_taken);
	output_close(totals);
}

static const char *value_of(const char *option, const char *name)
{
	size_t length = strlen(name);

	return !strncmp(option, name, length) && option[length] == '=' ? option + length + 1 : NULL;
}

static bool parse_number(const char *option, const char *name, u64 *number)
{
	const char *value = value_of(option, name);
	char *end;

	if (!value)
		return false;
	*number = strtoull(value, &end, 0);
	if (end == value || *end || *number > UINT32_MAX)
		errx(1, "%s: not a 32-bit number", option);
	return true;
}

static bool parse_switch(const char *option, const char *name, bool *on)
{
	const char *value = value_of(option, name);

	if (!value)
		return false;
	*on = !strcmp(value, "yes");
	if (!*on && strcmp(value, "no"))
		errx(1, "%s: neither yes nor no", option);
	return true;
}

int qemu_plugin_install(u64 id, const void *info, int argc, char **argv)
{
	struct sampler_options options = { .period = 1024, .jitter = 256, .seed = 1 };
	const char *out = NULL;

	(void)info;
	for (int i = 0; i < argc; i++) {
		if (value_of(argv[i], "out"))
			out = value_of(argv[i], "out");
		else if (!parse_number(argv[i], "period", &options.period) &&
			 !parse_number(argv[i], "jitter", &options.jitter) &&
			 !parse_switch(argv[i], "uneven", &options.uneven) &&
			 !parse_number(argv[i], "seed", &options.seed) &&
			 !parse_switch(argv[i], "pbt", &options.pbt) &&
			 !parse_switch(argv[i], "call-return", &options.call_return))
			errx(1, "%s: unknown option", argv[i]);
	}
	if (!out || !options.period)
		errx(1, "options: out=DIR[,period=N>0][,jitter=N][,seed=N]%s",
		     "[,pbt=yes][,call-return=yes][,uneven=yes]");

	dir = realpath(out, NULL);
	if (!dir)
		err(1, "%s", out);

	sampler_start(dir, &options);
	qemu_plugin_register_vcpu_init_cb(id, on_new_thread);
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
	qemu_plugin_register_atexit_cb(id, on_finish, NULL);
	return 0;
}
