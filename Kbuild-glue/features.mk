# SPDX-License-Identifier: GPL-2.0
# What goes into perf. Left alone, its build takes whatever is installed; here
# a feature is either off, or on and insisted upon by scripts/build.

# The system's Python, not one that a version manager has put first on PATH.
PYTHON = /usr/bin/python3

# perf's own code warns under compilers newer than itself. CI sets WERROR=1.
WERROR ?= 0

FEATURES = PYTHON=$(PYTHON) LIBUNWIND=1 BUILD_BPF_SKEL=$(NO_SKELETONS_$(BASE)) \
	$(patsubst %,NO_%=1,$(UNWANTED))

# 6.1 asks whether the variable is set; later versions ask whether it is 1.
NO_SKELETONS_6.12 = 0
NO_SKELETONS_mainline = 0

UNWANTED = BABELTRACE2 CAPSTONE GTK2 JVMTI LIBAUDIT LIBBABELTRACE LIBBFD LIBBPF LIBCAP \
	LIBCRYPTO LIBLLVM LIBNUMA LIBPERL LIBPFM4 PERF_READ_VDSO32 \
	PERF_READ_VDSOX32 RUST SDT SHELLCHECK

# The tables of named PMU events are slow to make, and only arm64 records SPE.
TARGET_CPU = $(if $(TRIPLE),$(firstword $(subst -, ,$(TRIPLE))),$(shell uname -m))
UNWANTED += $(if $(filter aarch64,$(TARGET_CPU)),,JEVENTS)

# Also left out of the builds that only decode, or that must link statically.
LEAN = $(patsubst %,NO_%=1,LIBDEBUGINFOD LIBPYTHON LIBUNWIND LZMA SLANG) \
	$(if $(filter 6.1,$(BASE)),$(WITHOUT_LIBDW))

# libdw gives profiles their source lines. Its switch has two names.
WITHOUT_LIBDW = NO_DWARF=1 NO_LIBDW=1
