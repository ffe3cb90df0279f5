# SPDX-License-Identifier: GPL-2.0
#
# Builds the programs that the tests use into $(OUT). To add one, list it in
# PROGRAMS and name its sources; give it CFLAGS or LDLIBS of its own if needed.

OUT ?= ../build/selftests

CFLAGS ?= -O2 -g
BASE_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Wall -Wextra -Werror

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

PROGRAMS += spe-gen
$(OUT)/spe-gen: $(wildcard gen/*.[ch])
$(OUT)/spe-gen: CFLAGS += -flto

PROGRAMS += truth.so
$(OUT)/truth.so: $(wildcard truth/*.[ch])
$(OUT)/truth.so: BASE_CFLAGS += -shared -fPIC -Wl,-Bsymbolic -flto

PROGRAMS += totals.so
$(OUT)/totals.so: bench/totals.c truth/qemu.h
$(OUT)/totals.so: BASE_CFLAGS += -shared -fPIC

PROGRAMS += measure
$(OUT)/measure: bench/measure.c

TARGETS := $(addprefix $(OUT)/,$(PROGRAMS))

.PHONY: all clean $(PROGRAMS)
all: $(TARGETS)
$(PROGRAMS): %: $(OUT)/%

# The rename keeps a half-written program from a test run that is under way.
$(TARGETS):
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@.$$$$ $(filter %.c,$^) $(LDLIBS) && mv $@.$$$$ $@

clean:
	$(RM) $(TARGETS)
