/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIBRARY_H
#define LIBRARY_H

unsigned int fold(unsigned int value, unsigned int (*step)(unsigned int));
[[noreturn]] void throw_from_library(unsigned int value);

#endif
