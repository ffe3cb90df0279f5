#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: PERF=... selftests/round-trip.sh [--server] [workload|sqlite [RECIPE]...]
#
# Takes a program from a recording to better binaries, by the commands of the
# manual. qemu stands in for the Arm machine: it samples, and counts the result.
# With --server, perf record itself runs, on the emulated server of "make vm".
# The recipes: BOLT clang GCC-12 GCC-14 clang+BOLT Rust

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../scripts/lib/common.sh"
# shellcheck source=selftests/lib/profile.sh
. "$TOP/selftests/lib/profile.sh"
# shellcheck source=selftests/lib/recipes.sh
. "$TOP/selftests/lib/recipes.sh"

columns() {
	printf '%-11s %13s %13s %7s  %13s %13s %7s\n' "$@"
}

# change instructions|taken
change() {
	echo "$(total before "$1") $(total after "$1")" |
		awk '{ printf "%d %d %+.1f%%", $1, $2, 100 * ($2 / $1 - 1) }'
}

# cost RUN: a taken branch takes about as long as two more instructions.
cost() {
	echo $(($(total "$1" instructions) + 2 * $(total "$1" taken)))
}

round_trip() (
	title=$1
	mkdir "$SCRATCH/$1"
	cd "$SCRATCH/$1"
	copy_sources
	case $1 in
	GCC-*) title=GCC GCC_VERSION=${1#GCC-} ;;
	clang+BOLT) title="clang, then BOLT" ;;
	Rust) cp "$SELFTESTS/workload/main.rs" . && arguments=(20) ;;
	esac
	[[ $1 != GCC-14 && $1 != Rust || -d $COMPILERS ]] ||
		"$SELFTESTS/lib/get-compilers.sh" "$COMPILERS"

	printf '\n== %s\n' "$1"
	follow "$title"
	run_new
	cmp -s after/printed before/printed || die "the program from $1 prints something else"
	# shellcheck disable=SC2046 # three columns each
	columns "$1" $(change instructions) $(change taken) >>../results
	[ "$(cost after)" -lt "$(cost before)" ] ||
		die "$(tail -n 1 ../results)" "the program from $1 is no faster"
)

[ -x "${PERF:-}" ] || usage
PERF=$(realpath "$PERF")
if [ "${1:-}" = --server ]; then
	SERVER=("$SELFTESTS/vm/run" --user)
	shift
fi
case ${1:-workload} in
workload) use_workload 100 ;;
sqlite) use_sqlite 5 ;;
*) usage ;;
esac
recipes=("${@:2}")
[ $# -gt 1 ] || recipes=(BOLT clang GCC-12 GCC-14 clang+BOLT Rust)

make_scratch
private_home "$SCRATCH/home"
build_tools truth.so
for name in "${recipes[@]}"; do
	round_trip "$name"
done

printf '\n== Each program prints what it did before\n'
columns '' instructions after '' 'taken' after ''
cat "$SCRATCH/results"
