#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: PERF=... PEER=... selftests/bench/quality.sh [workload|lua|cost]...
#
# How near the profiles from --to-profile, --itrace=R and unpatched mainline come
# to the exact one, and what R costs. Documentation/quality.rst explains the columns.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../../scripts/lib/common.sh"
# shellcheck source=selftests/lib/profile.sh
. "$TOP/selftests/lib/profile.sh"

# With the shortest period, each of these gives about 300,000 samples.
WORKLOAD_ROUNDS=245
LUA_ROUNDS=19
HOT_PERCENT=1
COST_RUNS=5

use_lua() {
	local source
	[ -d "$BUILD/lua" ] || "$SELFTESTS/bench/get-source.sh" lua5.4 "$BUILD/lua" >&2
	main_source=$BUILD/lua/src/lua.c
	library_sources=()
	for source in "$BUILD"/lua/src/*.c; do
		[[ $source == */lua.c || $source == */luac.c ]] || library_sources+=("$source")
	done
	# Lua would seed its hashes from the time.
	program_flags=('-Dluai_makeseed(L)=0')
	arguments=("$SELFTESTS/workload/work.lua" "$LUA_ROUNDS")
}

# count DIR instructions|taken: runs a rebuilt program, which must print as before.
count() {
	emulate "$1" "$1.run"
	cmp -s "$1.run/printed" plain/printed || die "$PWD/$1 prints something else"
	total "$1.run" "$2"
}

# rebuilt PROF, bolted FDATA: the same profile needs no second build.
rebuilt() {
	local dir
	dir=clang-$(sha1sum <"$1" | cut -c1-12)
	[ -d "$dir" ] || compile "$dir" "$linkage" -fprofile-sample-use="$1"
	count "$dir" instructions
}

bolted() {
	local dir
	dir=bolt-$(sha1sum <"$1" | cut -c1-12)
	[ -d "$dir" ] || bolt built "$dir" "$subject" "$1"
	count "$dir" taken
}

# excess COUNT REFERENCE
excess() {
	awk -v count="$1" -v reference="$2" 'BEGIN { printf "%+.2f%%", 100 * (count / reference - 1) }'
}

columns() {
	printf '%-22s %8s %11s %13s %8s %9s\n' "$@"
}

# row TITLE NAME PERF ANNOTATE-ARGUMENT...: judges NAME.fdata and NAME.prof.
row() {
	local instructions taken error
	instructions=$(rebuilt "$2.prof")
	taken=$(bolted "$2.fdata")
	error=$(rate_error "plain/$subject.conditionals" "$HOT_PERCENT" "${@:3}" --dsos "$subject") ||
		error=none
	columns "$1" "$(edge_overlap plain/exact.fdata "$2.fdata")%" \
		"$(similarity plain/exact.prof "$2.prof")%" \
		"$(excess "$instructions" "$best_instructions")" "$(excess "$taken" "$best_taken")" \
		"${error#* }"
}

# mainline TITLE RUN
mainline() {
	with_perf "$PEER" perf2bolt "built/$subject" --spe -p "$2/perf.data" -o "$2-bl.fdata"
	"$PEER" script -i "$2/perf.data" --itrace=bl -F ip,brstack --show-mmap-events \
		>"$2-bl.script" 2>/dev/null
	quietly llvm-profgen --binary="built/$subject" --perfscript="$2-bl.script" --format=text \
		--output="$2-bl.prof"
	# Without ranges the profile has no function, and both of its readers want one.
	[ -s "$2-bl.prof" ] || printf 'none:1:1\n 1: 1\n' >"$2-bl.prof"
	row "$1" "$2-bl" "$PEER" -i "$2/perf.data" --itrace=bl
}

# ours TITLE RUN NAME [INJECT-OPTION]...: the converters read the file with the peer.
ours() {
	quietly "$PERF" inject -i "$2/perf.data" --itrace=R --strip -o "$3.data" "${@:4}"
	convert "$PEER" "built/$subject" "$3.data" "$3"
	row "$1" "$3" "$PERF" -i "$3.data"
}

# counted TITLE RUN
counted() {
	quietly "$PERF" data convert -i "$2/perf.data" --to-profile "$2-counts"
	from_counts "built/$subject" "$2-counts" "$2-counts"
	row "$1" "$2-counts" "$PERF" -i "$2/perf.data" --itrace=R
}

# compare PROGRAM LINKAGE
compare() (
	linkage=$2
	subject=$(subject "$linkage")
	mkdir -p "$SCRATCH/$1-$2/empty"
	cd "$SCRATCH/$1-$2"

	compile built "$linkage"
	record built plain period=1
	record built pbt period=1,pbt=yes,call-return=yes
	record built uneven period=1,uneven=yes
	exact_profiles "built/$subject" plain
	best_instructions=$(rebuilt plain/exact.prof)
	best_taken=$(bolted plain/exact.fdata)

	printf '\n%s, %s: %s samples\n' "$1" "$2" "$(grep -c ^branch plain/samples)"
	columns '' overlap similarity instructions taken annotate
	columns 'no profile' - - "$(excess "$(total plain instructions)" "$best_instructions")" \
		"$(excess "$(total plain taken)" "$best_taken")" -
	mainline 'mainline, no PBT' plain
	mainline 'mainline, PBT' pbt
	ours 'R, no PBT' plain r-plain
	ours 'R, PBT and no binary' pbt r-blind --symfs empty
	counted 'to-profile, no PBT' plain
	counted 'to-profile, PBT' pbt
	counted 'to-profile, uneven' uneven
	rm -r "$PWD"
)

# least RESULTS COLUMN
least() {
	cut -d ' ' -f "$2" "$1" | sort -n | sed -n 1p
}

# time_both TITLE PERF-ARGUMENT...
time_both() {
	local run itrace
	rm -f bl.times R.times
	for ((run = 0; run < COST_RUNS; run++)); do
		for itrace in bl R; do
			"$TOOLS/measure" "$itrace.times" "$PERF" "${@:2}" --itrace="$itrace" \
				>/dev/null 2>log || die "$(cat log)"
		done
	done
	awk -v title="$1" -v bl="$(least bl.times 1)" -v r="$(least R.times 1)" \
		-v kb="$(least R.times 2)" \
		'BEGIN { printf "%-38s %6.2f s %6.2f s %6.2f %6.1f MB\n", title, bl, r, r / bl, kb / 1024 }'
}

# repeat RUN TIMES: a longer recording of the same code.
repeat() {
	local i
	describe "$1"
	for ((i = 1; i < $2; i++)); do
		grep -E '^(branch|round)' "$1/samples"
	done
}

cost() (
	mkdir "$SCRATCH/cost"
	cd "$SCRATCH/cost"
	use_lua
	compile built shared
	printf '\n%-38s %8s %8s %6s %9s\n' 'CPU time on lua, shared' bl R ratio 'memory'
	for pbt in no yes; do
		emulate built "$pbt" "period=1,pbt=$pbt"
		for times in 1 10; do
			repeat "$pbt" "$times" | "$SPE_GEN" -o perf.data
			time_both "script, PBT $pbt, $times x the samples" script -F pid,brstack
		done
		time_both "inject, PBT $pbt, 10 x the samples" inject -i perf.data --strip -o lbr.data
	done
)

[[ -x ${PERF:-} && -x ${PEER:-} ]] || usage
PERF=$(realpath "$PERF") PEER=$(realpath "$PEER")
[ $# -gt 0 ] || set -- workload lua cost
make_scratch
private_home "$SCRATCH/home"
build_tools truth.so measure

for part; do
	case $part in
	workload) use_workload "$WORKLOAD_ROUNDS" ;;
	lua) use_lua ;;
	cost) cost; continue ;;
	*) usage ;;
	esac
	compare "$part" static
	compare "$part" shared
done
