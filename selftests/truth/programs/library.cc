// SPDX-License-Identifier: GPL-2.0
/* The part of escapes.cc that can be a shared library. */
#include "library.h"

/* Control leaves the binary and comes back, by a call and by a tail call. */
unsigned int fold(unsigned int value, unsigned int (*step)(unsigned int))
{
	while (value % 3 == 0 && value)
		value = step(value / 3) / 2;
	return value & 16 ? step(value) : value;
}

void throw_from_library(unsigned int value)
{
	throw value;
}
