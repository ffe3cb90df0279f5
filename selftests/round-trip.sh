#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: PERF=... selftests/round-trip.sh [--server] [workload|lua|sqlite|gofmt [RECIPE]...]
#
# Takes a program from a recording to better binaries, by the commands of the
# manual. qemu stands in for the Arm machine: it samples, and counts the result.
# With --server, perf record itself runs, on the emulated server of "make vm".
#
# The recipes for workload, lua and sqlite:
#   BOLT  clang  GCC-N       N is a version in lib/tools.txt
#   clang-lines              clang with line numbers in place of pseudo-probes
#   GCC-N-AutoFDO            AutoFDO's create_gcov, in place of perf's own writer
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
	printf '%-14s %13s %13s %7s  %13s %13s %7s\n' "$@"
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

# from_plain clang|gcc: a recipe whose first build has flags that change the code is judged
# against a plain build.
from_plain() {
	[ -d before ] || { quietly "$1" -O2 -o program ./*.c && emulate . before; }
}

# AutoFDO 0.19 reads only DWARF 4, and writes only the format of GCC 11.
by_autofdo() {
	recipe GCC | sed -n '1s/ -g / -gdwarf-4 /p; 2p'
	echo "perf data convert --to-profile profiles"
	echo "create_gcov --binary=program --profiler=text --profile=profiles/program.afdo" \
		"--gcov=autofdo --gcov_version=1"
	recipe GCC | sed '1,2d; s/--to-gcov/-i autofdo --gcc-version '"$1"' &/'
}

optimise() {
	case $1 in
	Go-*) use_gofmt "${1#Go-}" ;;
	cargo) use_rust ;;
	*) copy_sources ;;
	esac
	[[ $1 != GCC-* ]] || use_gcc "${1//[!0-9]/}"
	[[ $1 != clang* ]] || from_plain clang

	case $1 in
	clang-PGO) instrument clang ;;
	GCC-*-PGO) from_plain gcc; instrument gcc ;;
	GCC-*-AutoFDO) obey < <(by_autofdo "${1//[!0-9]/}") ;;
	clang-lines) obey < <(recipe clang | sed s/-fpseudo-probe-for/-fdebug-info-for/) ;;
	clang+BOLT)
		obey < <(recipe clang | sed '$s/-o program.new/-Wl,--emit-relocs -o program/'
			 recipe BOLT | sed 1d)
		;;
	*) follow "${1%-*}" ;;
	esac
}

# compiler_of RECIPE
compiler_of() {
	case $1 in
	BOLT | clang*) echo clang ;;
	*) cut -d- -f1,2 <<<"$1" ;;
	esac
}

round_trip() (
	plain=$SCRATCH/plain-$(compiler_of "$1")
	mkdir "$SCRATCH/$1"
	cd "$SCRATCH/$1"
	[ ! -d "$plain" ] || cp -r "$plain" before
	printf '\n== %s\n' "$1"
	optimise "$1"
	[ -d "$plain" ] || cp -r before "$plain"
	run_new
	cmp -s after/printed before/printed || die "the program from $1 prints something else"
	row "$1" after
	[ ! -d during ] || row '  recording' during
	[ "$(cost after)" -lt "$(cost before)" ] || echo "$1" >>../slower
)

[ -x "${PERF:-}" ] || usage
PERF=$(realpath "$PERF")
if [ "${1:-}" = --server ]; then
	SERVER=("$SELFTESTS/vm/run" --user --timeout 1800 --add "$SELFTESTS/workload")
	[ -z "${GUEST_PERF:-}" ] || SERVER+=(--perf "$GUEST_PERF")
	shift
fi
recipes=(BOLT clang clang-lines clang-PGO GCC-12 GCC-12-AutoFDO GCC-12-PGO GCC-16)
case ${1:-workload} in
workload) use_workload 100; recipes=(BOLT clang clang-lines clang+BOLT GCC-12 GCC-14 cargo) ;;
lua) use_lua 19; LINK_FLAGS+=(-lm) ;;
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
[ ! -e "$SCRATCH/slower" ] || die "these programs are no faster: $(xargs <"$SCRATCH/slower")"
