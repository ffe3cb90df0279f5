// SPDX-License-Identifier: GPL-2.0
/*
 * escapes WAY ROUNDS RARITY [THREADS]
 *
 * Evaluates random expressions. At one leaf in RARITY, control takes a way that
 * no branch shows, or never comes back.
 */
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>
#include <sys/syscall.h>

#include "library.h"

#define NOINLINE __attribute__((noinline))

static thread_local unsigned long long state = 1;
static thread_local std::jmp_buf top;
static thread_local unsigned int sum;
static unsigned int rounds, rarity;
static void (*escape)(void);

static unsigned int below(unsigned int limit)
{
	state = state * 6364136223846793005 + 1442695040888963407;
	return (state >> 32) * limit >> 32;
}

static NOINLINE unsigned int collatz(unsigned int value)
{
	for (int i = 0; i < 4 && value > 1; i++) {
		if (value & 1)
			value = 3 * value + below(2);
		else
			value /= 2;
	}
	return value;
}

static NOINLINE unsigned int leaf(void)
{
	if (!below(rarity))
		escape();
	return fold(below(1000), collatz) + 1;
}

static NOINLINE unsigned int expression(int depth)
{
	unsigned int value;

	if (!depth)
		return leaf() + 1;

	value = expression(depth - 1);
	switch (below(6)) {
	case 0:
		return value + expression(depth - 1);
	case 1:
		return value ^ collatz(value);
	case 2:
		return value % 7 ? value : 5 * leaf();
	case 3:
		while (below(3))
			value += below(9);
		return value;
	default:
		return value - 1;
	}
}

static NOINLINE void round_trip(void)
{
	if (setjmp(top)) {
		sum += collatz(sum);
		return;
	}

	try {
		sum += expression(4);
	} catch (unsigned int value) {
		sum += collatz(value);
	}
}

static void work(void)
{
	for (unsigned int i = 0; i < rounds; i++)
		round_trip();
}

static void on_signal(int number)
{
	sum += collatz(sum + number);
}

/* Not through libc, so that the system call is in the binary that is judged. */
static void system_calls(void)
{
	do {
		register long number asm("x8") = SYS_getppid;

		asm volatile("svc 0" : : "r"(number) : "x0");
	} while (below(4));
}

static const struct {
	const char *name;
	void (*escape)(void);
} ways[] = {
	{ "return", [] { sum++; } },
	{ "signal", [] { raise(SIGUSR1); } },
	{ "throw", [] { throw_from_library(sum); } },
	{ "longjmp", [] { std::longjmp(top, 1); } },
	{ "syscall", system_calls },
};

int main(int argc, char **argv)
{
	std::vector<std::thread> threads;

	for (const auto &way : ways) {
		if (argc > 3 && !strcmp(argv[1], way.name))
			escape = way.escape;
	}
	if (!escape) {
		fputs("usage: escapes WAY ROUNDS RARITY [THREADS]\n", stderr);
		return 2;
	}

	rounds = atoi(argv[2]);
	rarity = atoi(argv[3]);
	signal(SIGUSR1, on_signal);

	for (int i = 1; argc > 4 && i < atoi(argv[4]); i++)
		threads.emplace_back(work);
	work();
	for (auto &thread : threads)
		thread.join();

	printf("%u\n", sum);
	return 0;
}
