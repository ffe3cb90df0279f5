#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: PERF=... selftests/bench/source.sh
#
# The CPU time from a recording of SQLite to GCC's profile, with --to-gcov and by way
# of AutoFDO; and what more debug information costs, if its code was not sampled.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../../scripts/lib/common.sh"
# shellcheck source=selftests/lib/profile.sh
. "$TOP/selftests/lib/profile.sh"

RUNS=${RUNS:-5}
CROSS=aarch64-linux-gnu
PROGRAMS=$BUILD/source-bench

# timed NAME COMMAND...
timed() {
	"$TOOLS/measure" "$1.times" "${@:2}" >/dev/null 2>log || die "$(cat log)"
}

# least NAME: of the seconds
least() {
	cut -d ' ' -f 1 "$1.times" | sort -n | sed -n 1p
}

# most NAME: of the kilobytes, as a short peak may be missed
most() {
	cut -d ' ' -f 2 "$1.times" | sort -n | tail -n 1
}

# debug_size FILE [SECTION]: but for that section
debug_size() {
	$CROSS-size -A "$1" | awk -v but="${2:-}" '/^\.debug_/ && $1 != but { size += $2 }
		END { print size }'
}

# AutoFDO 0.19 needs DWARF 4.
build_sqlite() {
	mkdir sqlite
	quietly $CROSS-gcc -O2 -gdwarf-4 -static "${program_flags[@]}" -o sqlite/program \
		"$main_source" "${library_sources[@]}"
}

# One C++ program, alone and with units that never run. Those are copies of its own
# unit with other symbols, up to ten times the debug information of SQLite.
build_cxx() {
	local copies i
	mkdir small large
	quietly $CROSS-g++ -O2 -g -c -o words.o "$TOP/selftests/bench/words.cc"
	$CROSS-nm --defined-only words.o | awk '{ print $3 }' | sort -u >symbols

	# The linker merges their strings.
	copies=$((10 * $(debug_size sqlite/program) / $(debug_size words.o .debug_str) + 1))
	for ((i = 0; i < copies; i++)); do
		$CROSS-objcopy --redefine-syms <(sed "s/.*/& &_$i/" symbols) words.o "copy-$i.o"
	done
	quietly $CROSS-g++ -static -o small/program words.o
	quietly $CROSS-g++ -static -o large/program copy-*.o words.o
}

# row TITLE PROGRAM
row() {
	printf '%-22s %7.1f MB' "$1" "$(debug_size "$PROGRAMS/$2/program")e-6"
	for format in profile gcov pprof; do
		printf ' %7.3f s %5.1f MB' "$(least "$2-$format")" "$(most "$2-$format")e-3"
	done
	echo
}

[[ $# -eq 0 && -x ${PERF:-} ]] || usage
PERF=$(realpath "$PERF")
make_scratch
private_home "$SCRATCH/home"
build_tools truth.so measure
use_sqlite 10
cd "$SCRATCH"

if [ ! -d "$PROGRAMS" ]; then
	build_sqlite
	build_cxx
	mkdir programs && mv sqlite small large programs
	replace programs "$PROGRAMS"
fi

record "$PROGRAMS/sqlite" sqlite period=256
arguments=()
record "$PROGRAMS/small" small period=256
record "$PROGRAMS/large" large period=256

for ((run = 0; run < RUNS; run++)); do
	for program in sqlite small large; do
		for format in profile gcov pprof; do
			timed $program-$format "$PERF" data convert -i $program/perf.data \
				--to-$format $program/$format
		done
	done
	timed autofdo create_gcov --binary="$PROGRAMS/sqlite/program" --profiler=text \
		--profile=sqlite/profile/program.afdo --gcov=autofdo --gcov_version=1
	timed rewrite "$PERF" data convert -i autofdo --to-gcov theirs.gcov
done

printf '\nSQLite, %d samples: CPU time, the least of %d runs\n' \
	"$(grep -c ^branch sqlite/samples)" "$RUNS"
awk -v profile="$(least sqlite-profile)" -v autofdo="$(least autofdo)" \
	-v rewrite="$(least rewrite)" -v ours="$(least sqlite-gcov)" 'BEGIN {
	theirs = profile + autofdo + rewrite
	printf "--to-profile, create_gcov, --to-gcov: %.3f + %.3f + %.3f = %.3f s\n",
		profile, autofdo, rewrite, theirs
	printf "--to-gcov alone: %.3f s, %.1f times as fast\n", ours, theirs / ours
}'

printf '\nCPU time and anonymous memory\n%-22s %10s %18s %18s %18s\n' '' DWARF \
	--to-profile --to-gcov --to-pprof
row SQLite sqlite
row "C++" small
row "C++ with idle units" large
