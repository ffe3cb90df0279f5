# SPDX-License-Identifier: GPL-2.0
# The front door. "make help" lists the targets; scripts/ does the work.

ifneq ($(words $(CURDIR)),1)
$(error perf's own build cannot work under a path with spaces: move "$(CURDIR)")
endif

BASE ?= 6.12
VARIANT = native
PREFIX ?= /usr/local
FUZZ_SECONDS = 1200
SUITE = trixie
LAST_RELEASE = e61ebf0
SUITES = $(if $(filter file,$(origin BASE)),$(BASES) vm sanitize project,$(BASE))

include Kbuild-glue/bases.mk Kbuild-glue/features.mk Kbuild-glue/variants.mk

ifndef RELEASE_$(BASE)
$(error no base "$(BASE)": the bases are $(BASES))
endif

# Users' text reaches the scripts through the environment, and so stays text.
$(foreach name,KERNEL PREFIX DESTDIR REROLL SIGNOFF SINCE SUITE AGAINST, \
	$(eval override export $(name) := $$(value $(name))))

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.SILENT:

# KERNEL is the source of BASE alone.
MAINLINE = $(MAKE) BASE=mainline $(if $(filter mainline,$(BASE)),,KERNEL=)
UNDER_TEST = PERF=$(CURDIR)/$(OUT)/perf BASE=$(BASE)

all: $(if $(filter %unpatched,$(VARIANT)),pristine,source) $(if $(TRIPLE),sysroot)
	scripts/build $(SRC) $(OUT) "prefix=$$PREFIX" $(FLAGS)

pristine:
	scripts/get-source $(BASE) "$$KERNEL"

source: pristine
	scripts/apply $(BASE)

sysroot: deps-$(CROSS)
	scripts/make-sysroot $(CROSS)

peer:
	$(MAINLINE) VARIANT=unpatched
	mkdir -p build/peer
	ln -sf ../mainline/unpatched/perf build/peer/perf

vm: deps-build+arm64+vm
	selftests/vm/build
	$(MAKE) VARIANT=arm64

selftests:
	$(MAKE) -s -C selftests

deps: deps-build

deps-%:
	scripts/install-packages $(subst +, ,$*)

demo: deps-build all
	$(UNDER_TEST) selftests/demo.sh

check: deps-tests source
	BASE=$(BASE) scripts/check $(SUITES)

check-tools: deps-tests all selftests
	$(UNDER_TEST) selftests/check-tools.sh $(TOOLS)

bench: bench-speed bench-profiles bench-quality bench-source

bench-speed: deps-tests all peer selftests
	before=$$([ "$$AGAINST" = none ] || scripts/build-revision $(BASE) "$${AGAINST:-$(LAST_RELEASE)}") && \
		BEFORE=$$before $(UNDER_TEST) PEER=$(CURDIR)/build/peer/perf selftests/bench/speed.sh

bench-profiles bench-quality bench-source: bench-%: deps-tests all peer selftests
	$(UNDER_TEST) PEER=$(CURDIR)/build/peer/perf selftests/bench/$*.sh

bench-gains: deps-tests all vm selftests
	$(UNDER_TEST) selftests/round-trip.sh lua
	$(UNDER_TEST) selftests/round-trip.sh sqlite clang clang-PGO GCC-12 GCC-12-PGO
	$(UNDER_TEST) selftests/round-trip.sh --server lua GCC-12 GCC-16
	$(UNDER_TEST) selftests/round-trip.sh --server gofmt Go-1.27

vm-round-trip: deps-tests all vm selftests
	$(UNDER_TEST) selftests/round-trip.sh --server workload BOLT clang GCC-12
	$(UNDER_TEST) selftests/round-trip.sh --server gofmt

round-trip: deps-tests all selftests
	$(UNDER_TEST) selftests/round-trip.sh

fuzz: deps-build+fuzz
	$(MAINLINE) source
	selftests/fuzz/run.sh $(CURDIR)/build/mainline/src $(FUZZ_SECONDS)

man: deps-build+man source
	scripts/build-man $(BASE)

install: deps-build+man
	scripts/as-user $(MAKE) man all
	scripts/install $(BASE) $(OUT) "$$DESTDIR$$PREFIX"

deb rpm: %: deps-% man
	$(MAKE) PREFIX=/usr/lib/perf-spe
	scripts/make-$@ $(BASE)

dist: man
	$(MAKE) VARIANT=arm64
	scripts/make-dist $(BASE)

refresh:
	scripts/refresh $(BASE)

carry:
	scripts/carry $(BASE) $(TO)

mails: deps-mails source
	scripts/make-mails $(BASE)

checkpatch: deps-mails
	$(MAINLINE) pristine
	cd patches/$(BASE) && grep '\.patch$$' series | xargs ../../scripts/checkpatch

each-patch each-topic: each-%: deps-build source
	scripts/build-each $* $(BASE) $(FEATURES) $(COMPILER) $(PERF_FLAGS)

check-root: deps-root
	scripts/check-root "$$SUITE"

check-releases:
	scripts/check-releases

html: deps-docs
	$(PYTHON) -m sphinx -q -W --keep-going -E Documentation build/html
	echo "The manual is build/html/index.html"

clean:
	scripts/clean

define HELP
make               build/BASE/perf
make deps          install the packages that it needs, with apt or dnf
make demo          build, make a recording, and print its branch stacks
make round-trip    from a profile to a faster binary, under emulation
make vm-round-trip the same from "perf record -b", on the emulated server
make install       perf and its man pages, into DESTDIR and PREFIX (/usr/local)
make deb           a Debian package that installs beside linux-perf
make rpm           the same as an RPM package
make dist          a static arm64 perf, as a tarball
make html          the manual

make check         the tests; SUITES= picks from those of scripts/check
make check-tools   the recipes with each BOLT, llvm-profgen and GCC of Debian;
                   TOOLS=released leaves out unstable and experimental
make bench         all of bench-speed, bench-profiles, bench-quality and bench-source
make bench-gains   what Lua, SQLite and gofmt gain with each compiler
make fuzz          fuzz the decoder for FUZZ_SECONDS (1200)
make peer          unpatched mainline, as build/peer/perf
make vm            an emulated Arm server with SPE, for selftests/vm/run 'COMMAND'

make source        the work tree build/BASE/src: a commit a patch
make refresh       write its commits back to patches/ and tools-perf-overlay/
make carry         repeat its new work in the other bases, or in TO=; refresh all
make mails         each topic as a series to mail; REROLL=2, SIGNOFF=1
make checkpatch    mainline's checkpatch.pl --strict on the patches
make each-patch    build after every patch, with warnings as errors
make each-topic    build every topic on just those that its cover letter names
make check-root    demo and check in a fresh Debian root; SUITE=trixie
make check-releases  apply the series to each point release that Debian has;
                   BUILD_ENDS=1 builds and tests the oldest and the newest
make clean         remove what was built; keep sources and work trees

BASE=              one of: $(BASES) (default 6.12)
KERNEL=            a Linux tree or tarball (default: download one)
VARIANT=           one of: $(VARIANTS)
CC=, JOBS=, WERROR=1, PERF_FLAGS=   for perf's own build
endef

help:
	$(info $(HELP)) :

.PHONY: all pristine source sysroot peer selftests deps demo check bench bench-speed \
	bench-profiles bench-quality bench-source bench-gains check-tools \
	vm vm-round-trip round-trip fuzz man install deb rpm dist \
	refresh carry mails checkpatch each-patch each-topic check-root check-releases html clean help
