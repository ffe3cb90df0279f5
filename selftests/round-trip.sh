#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: PERF=... selftests/round-trip.sh [--server] [workload|sqlite|gofmt [RECIPE]...]
#
# Takes a program from a recording to better binaries, by the commands of the
# manual. qemu stands in for the Arm machine: it samples, and counts the result.
# With --server, perf record itself runs, on the emulated server of "make vm".
#
# The recipes for workload and sqlite:
#   BOLT  clang  GCC-N       N is a version in lib/tools.txt
#   clang-lines              clang with line numbers in place of pseudo-probes
#   clang+BOLT               one after the other
#   cargo                    on a Rust program of its own
#   clang-PGO  GCC-N-PGO     the compiler's instrumentation, in place of perf
# And for gofmt: Go-N

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../scripts/lib/common.sh"
# shellcheck source=selftests/lib/profile.sh
. "$TOP/selftests/lib/profile.sh"
# shellcheck source=selftests/lib/recipes.sh
. "$TOP/selftests/lib/recipes.sh"

columns() {
	printf '%-12s %13s %13s %7s  %13s %13s %7s\n' "$@"
}

# change RUN instructions|taken
change() {
	echo "$(total before "$2") $(total "$1" "$2")" |
		awk '{ printf "%d %d %+.1f%%", $1, $2, 100 * ($2 / $1 - 1) }'
}

# row NAME RUN
row() {
	# shellcheck disable=SC2046 # three columns each
	columns "$1" $(change "$2" instructions) $(change "$2" taken) | tee -a ../results
}

# cost RUN: a taken branch takes about as long as two more instructions.
cost() {
	echo $(($(total "$1" instructions) + 2 * $(total "$1" taken)))
}

optimise() {
	case $1 in
	Go-*) use_gofmt "${1#Go-}" ;;
	cargo) use_rust ;;
	*) copy_sources ;;
	esac
	[[ $1 != GCC-* ]] || use_gcc "${1//[!0-9]/}"

	case $1 in
	clang-PGO) instrument clang ;;
	GCC-*-PGO) instrument gcc ;;
	clang-lines) obey < <(recipe clang | sed s/-fpseudo-probe-for/-fdebug-info-for/) ;;
	clang+BOLT)
		obey < <(recipe clang | sed '$s/-o program.new/-Wl,--emit-relocs -o program/'
			 recipe BOLT | sed 1d)
		;;
	*) follow "${1%-*}" ;;
	esac
}

round_trip() (
	mkdir "$SCRATCH/$1"
	cd "$SCRATCH/$1"
	printf '\n== %s\n' "$1"
	optimise "$1"
	run_new
	cmp -s after/printed before/printed || die "the program from $1 prints something else"
	row "$1" after
	[ ! -d during ] || row '  recording' during
	[ "$(cost after)" -lt "$(cost before)" ] || die "the program from $1 is no faster"
)

[ -x "${PERF:-}" ] || usage
PERF=$(realpath "$PERF")
if [ "${1:-}" = --server ]; then
	SERVER=("$SELFTESTS/vm/run" --user --timeout 1800)
	shift
fi
recipes=(BOLT clang clang-lines GCC-12 GCC-14 clang+BOLT cargo)
case ${1:-workload} in
workload) use_workload 100 ;;
sqlite) use_sqlite 5 ;;
gofmt) recipes=(Go-1.24) ;;
*) usage ;;
esac
[ $# -le 1 ] || recipes=("${@:2}")

make_scratch
private_home "$SCRATCH/home"
build_tools truth.so
for name in "${recipes[@]}"; do
	round_trip "$name"
done

printf '\n== Each program prints what it did before\n'
columns '' instructions after '' 'taken' after ''
cat "$SCRATCH/results"
