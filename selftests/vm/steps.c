// SPDX-License-Identifier: GPL-2.0
/*
 * The program that the guest's tests record. Its arguments are steps:
 *
 *   spin=N      N thousand rounds of branches, loads and stores
 *   sleep=N     N milliseconds
 *   cpu=N       move to that CPU
 *   signal=N    send that signal to the parent
 *   stop        stop until continued
 *   fork=N      N children take the remaining steps, while this one spins
 *   threads=N   likewise, N threads
 *   remap       move the code to anonymous memory, as is done to get huge pages
 *   exec=PATH   that program takes the remaining steps
 *   load=PATH   with -DPLUGINS: load that plugin, spin in it, and unload it
 *   again       start over
 *
 * It has two copies of the code that spins, and runs the one that -DCOPY= names.
 * So of two builds at one address, a branch's address tells which one ran.
 */
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#define PARENT_SPIN	20
#define PLUGIN_SPIN	50
#define MAX_THREADS	256

#ifndef COPY
#define COPY		0
#endif

/* A plugin lacks them. */
extern char __executable_start[] __attribute__((weak)), etext[] __attribute__((weak));
volatile unsigned int cells[4096];

static void *take_steps(void *steps);

static void __attribute__((noipa)) bump(unsigned int round)
{
	cells[round * 37 % 4096]++;
}

static inline __attribute__((always_inline)) void rounds(unsigned int thousands)
{
	for (unsigned int round = 0; round < thousands * 1000; round++) {
		if (round % 3 == 0)
			bump(round);
		if (round % 7 < 2)
			cells[0] = round;
	}
}

static void __attribute__((noipa)) spin_0(unsigned int thousands)
{
	rounds(thousands);
}

static void __attribute__((noipa)) spin_1(unsigned int thousands)
{
	rounds(thousands);
}

void spin(unsigned int thousands)
{
	static const volatile int copy = COPY;

	(copy ? spin_1 : spin_0)(thousands);
}

#ifdef PLUGINS
static void spin_in(const char *path)
{
	void *plugin = dlopen(path, RTLD_NOW);
	void (*its_spin)(unsigned int) = plugin ? dlsym(plugin, "spin") : NULL;

	if (!its_spin)
		errx(1, "%s", dlerror());
	its_spin(PLUGIN_SPIN);
	dlclose(plugin);
}
#endif

static void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "cpu=%d", cpu);
}

static void in_children(int count, char **steps)
{
	int status;

	while (count--) {
		pid_t child = fork();

		if (child < 0)
			err(1, "fork");
		if (!child) {
			take_steps(steps);
			exit(0);
		}
	}
	spin(PARENT_SPIN);
	while (wait(&status) > 0) {
		if (status)
			errx(1, "a child failed");
	}
}

static void in_threads(int count, char **steps)
{
	pthread_t threads[MAX_THREADS];

	for (int i = 0; i < count; i++) {
		if (i == MAX_THREADS || pthread_create(&threads[i], NULL, take_steps, steps))
			errx(1, "cannot start thread %d", i);
	}
	spin(PARENT_SPIN);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

static void remap(void)
{
	size_t size = roundup(etext - __executable_start, getpagesize());
	char *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (copy == MAP_FAILED)
		err(1, "mmap");
	memcpy(copy, __executable_start, size);
	/* The kernel reports no mremap(), but it does report a change of protection. */
	if (mprotect(copy, size, PROT_READ | PROT_WRITE | PROT_EXEC) ||
	    mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
		   __executable_start) == MAP_FAILED ||
	    mprotect(__executable_start, size, PROT_READ | PROT_EXEC))
		err(1, "remap");
}

static int is(const char *step, const char *name)
{
	return !strncmp(step, name, strlen(name));
}

static void *take_steps(void *steps)
{
	for (char **step = steps; *step; step++) {
		char *value = strchr(*step, '=');
		int number = value ? atoi(++value) : 0;

		if (is(*step, "spin=")) {
			spin(number);
		} else if (is(*step, "sleep=")) {
			usleep(number * 1000);
		} else if (is(*step, "cpu=")) {
			move_to(number);
		} else if (is(*step, "signal=")) {
			kill(getppid(), number);
		} else if (is(*step, "stop")) {
			raise(SIGSTOP);
		} else if (is(*step, "fork=")) {
			in_children(number, step + 1);
			break;
		} else if (is(*step, "threads=")) {
			in_threads(number, step + 1);
			break;
		} else if (is(*step, "remap")) {
			remap();
		} else if (value && is(*step, "exec=")) {
			execv(value, step);
			err(1, "%s", value);
#ifdef PLUGINS
		} else if (value && is(*step, "load=")) {
			spin_in(value);
#endif
		} else if (is(*step, "again")) {
			step = (char **)steps - 1;
		} else {
			errx(1, "no step '%s'", *step);
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	take_steps(argv + (argc > 0));
	return 0;
}
