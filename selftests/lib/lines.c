// SPDX-License-Identifier: GPL-2.0
/*
 * A program whose lines run a known number of times. The tests find a line by the
 * word in the comment at its end.
 */
#define ROUNDS 1000

volatile int sink;

__attribute__((cold, noinline)) static void complain(int i)
{
	sink = -i;
}

static inline void inner(int i)		/* inner */
{
	sink += i;			/* inner-all */
	if (i % 4 == 0)			/* inner-test */
		sink = 3;		/* inner-quarter */
}

static inline void outer(int i)		/* outer */
{
	inner(i);			/* outer-call */
	sink--;
}

static void often(void)
{
	sink = 1;
}

static void seldom(void)
{
	sink = 2;
}

void (*volatile targets[])(void) = { often, often, often, often, seldom };

/* It is only called with a constant, so GCC makes a clone of it. */
__attribute__((noinline)) static void cloned(int step, int i)	/* cloned */
{
	sink += step * i;		/* cloned-all */
}

/* Its loop starts at its first instruction. */
__attribute__((noinline)) void spin(void)	/* spin */
{
	do
		asm volatile("" ::: "memory");
	while (--*(volatile int *)&sink > 0);
}

__attribute__((noinline)) void work(int i)	/* work */
{
	outer(i);			/* work-inline */
	targets[i % 5]();		/* work-indirect */
	cloned(7, i);			/* work-clone */
	if (i % 100 == 0) {
		complain(i);		/* work-cold */
		sink = 5;
	}
	if (i == -1)
		sink = 6;		/* work-never */
}

int main(void)
{
	for (int i = 0; i < ROUNDS; i++)
		work(i);

	sink = 50;
	spin();
	return 0;
}
