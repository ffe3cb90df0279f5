# SPDX-License-Identifier: GPL-2.0
# The ways to build a base, all out of tree: SRC and FLAGS give OUT/perf.

VARIANTS = native unpatched sanitize arm64 arm64-unpatched s390x

SRC = build/$(BASE)/src
OUT = build/$(BASE)/$(VARIANT)
COMPILER = $(if $(filter-out default,$(origin CC)),CC='$(CC)')
FLAGS = $(FEATURES) $(COMPILER) $(VARIANT_FLAGS) $(PERF_FLAGS)

ifeq ($(VARIANT),native)
OUT = build/$(BASE)
VARIANT_FLAGS = WERROR=$(WERROR)
else ifeq ($(VARIANT),unpatched)
SRC = build/$(BASE)/base
# As upstream builds by default. With libunwind it loses the mappings of a
# recording of another architecture.
VARIANT_FLAGS = WERROR=0 NO_LIBUNWIND=1
else ifeq ($(VARIANT),sanitize)
# Two checks fire on good files: perf gives bsearch() NULL for an empty array,
# and reads events in place, though perf.data does not always align them.
SANITIZERS = -fsanitize=address,undefined -fno-sanitize=nonnull-attribute,alignment \
	-fno-sanitize-recover=all
VARIANT_FLAGS = WERROR=0 $(LEAN) NO_DEMANGLE=1 DEBUG=1 \
	EXTRA_CFLAGS='-Og -g1 -Wno-maybe-uninitialized $(SANITIZERS)'
else ifeq ($(VARIANT),arm64)
TRIPLE = aarch64-linux-gnu
VARIANT_FLAGS = ARCH=arm64 $(STATIC_CROSS) EXTRA_CFLAGS='$(CROSS_CFLAGS)'
else ifeq ($(VARIANT),arm64-unpatched)
# Built only to record on the emulated server.
SRC = build/$(BASE)/base
TRIPLE = aarch64-linux-gnu
VARIANT_FLAGS = ARCH=arm64 $(STATIC_CROSS) $(WITHOUT_LIBDW) $(UNOPTIMISED)
else ifeq ($(VARIANT),s390x)
# Built only to test a big-endian host and a perf without libdw, so not worth optimising.
TRIPLE = s390x-linux-gnu
VARIANT_FLAGS = ARCH=s390 $(STATIC_CROSS) $(WITHOUT_LIBDW) NO_DEMANGLE=1 $(UNOPTIMISED)
else
$(error no variant "$(VARIANT)": the variants are $(VARIANTS))
endif

ifdef TRIPLE
CROSS = $(VARIANT:-unpatched=)
SYSROOT = $(CURDIR)/build/sysroot/$(CROSS)
COMPILER =
CROSS_CFLAGS = -isystem $(SYSROOT)/usr/include
UNOPTIMISED = DEBUG=1 EXTRA_CFLAGS='$(CROSS_CFLAGS) -O0 -g0 -U_FORTIFY_SOURCE'
STATIC_CROSS = WERROR=0 $(LEAN) CROSS_COMPILE=$(TRIPLE)- \
	LDFLAGS='-static -L$(SYSROOT)/usr/lib/$(TRIPLE)' PKG_CONFIG=pkg-config \
	PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/$(TRIPLE)/pkgconfig
endif
