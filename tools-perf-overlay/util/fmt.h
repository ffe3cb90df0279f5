/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Formatting for text that is printed for every sample, where printf()
 * would take most of the time.
 *
 * fmt_hex() and fmt_dec() write at @p and return the end of their text, which
 * they do not terminate. They store whole words, so FMT_NUM_SIZE bytes must be
 * free at @p however short the text. Widths are at most 16.
 */
#ifndef __PERF_FMT_H
#define __PERF_FMT_H

#include <stdio.h>
#include <string.h>
#include <linux/compiler.h>
#include <linux/kernel.h>
#include <linux/types.h>

#define FMT_NUM_SIZE	32

typedef u64 fmt_u64x2 __attribute__((vector_size(16)));
typedef s8 fmt_s8x16 __attribute__((vector_size(16)));

static inline char *fmt_pad(char *p, int len, int width)
{
	if (!width)
		return p;

	memset(p, ' ', 16);
	return p + (len < width ? width - len : 0);
}

/* "%*llx" */
static inline char *fmt_hex(char *p, u64 val, int width)
{
	unsigned int zeros = __builtin_clzll(val | 1) / 4;
	fmt_u64x2 bytes = { cpu_to_be64(val << zeros * 4) };
	fmt_s8x16 high = (fmt_s8x16)(bytes >> 4), low = (fmt_s8x16)bytes;
	/* Interleave them here, since i386 without SSE cannot pass a vector. */
#ifdef __clang__
	fmt_s8x16 digits = __builtin_shufflevector(high, low, 0, 16, 1, 17, 2, 18, 3, 19,
						   4, 20, 5, 21, 6, 22, 7, 23);
#else
	const fmt_s8x16 order = { 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23 };
	fmt_s8x16 digits = __builtin_shuffle(high, low, order);
#endif

	digits &= 0xf;
	digits += '0' + ((digits > 9) & ('a' - '0' - 10));
	p = fmt_pad(p, 16 - zeros, width);
	memcpy(p, &digits, sizeof(digits));
	return p + 16 - zeros;
}

/* "%*d" */
static inline char *fmt_dec(char *p, int val, int width)
{
	unsigned int zeros;
	u64 x, high;

	if (unlikely(val < 0 || val > 99999999))
		return p + snprintf(p, FMT_NUM_SIZE, "%*d", width, val);

	/*
	 * Split eight digits into two groups, then four, then eight, the first
	 * in the lowest byte. One multiplication divides all the groups.
	 */
	x = (u32)val / 10000 | (u64)((u32)val % 10000) << 32;
	high = (x * 5243 >> 19) & 0x0000007f0000007fULL;
	x = high | (x - high * 100) << 16;
	high = (x * 103 >> 10) & 0x000f000f000f000fULL;
	x = high | (x - high * 10) << 8;

	zeros = __builtin_ctzll(x | 1ULL << 56) / 8;
	x = cpu_to_le64((x | 0x3030303030303030ULL) >> zeros * 8);
	p = fmt_pad(p, 8 - zeros, width);
	memcpy(p, &x, sizeof(x));
	return p + 8 - zeros;
}

/* "%s". The compiler turns a short literal into a store. */
static inline char *fmt_str(char *p, const char *str)
{
	size_t len = strlen(str);

	memcpy(p, str, len);
	return p + len;
}

#endif /* __PERF_FMT_H */
