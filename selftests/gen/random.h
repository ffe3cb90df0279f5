/* SPDX-License-Identifier: GPL-2.0 */
/* Any number of well-formed records from a seed, in bounded memory. */
#ifndef GEN_RANDOM_H
#define GEN_RANDOM_H

#include "line.h"

void site_directive(struct line *line);
void random_directive(struct line *line);

#endif
