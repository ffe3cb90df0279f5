#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: PERF=... PEER=... selftests/bench/quality.sh [lua|sqlite|ways|large|cost]...
#
#   lua, sqlite  how near --to-profile comes to the exact profile, balanced and as sampled
#   ways         the same for --itrace=R and unpatched mainline, and what Lua gains from each
#   large        the time and memory that balancing takes
#   cost         the time that R takes
#
# Documentation/quality.rst explains the columns.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../../scripts/lib/common.sh"
# shellcheck source=selftests/lib/profile.sh
. "$TOP/selftests/lib/profile.sh"

# With the shortest period, each of these gives about 300,000 samples.
LUA_ROUNDS=19
SQLITE_SIZE=2

# The plugin's options for each run. It adds 127.5 to the period, on average.
declare -A SAMPLING=(
	[all]=period=1
	[tenth]=period=1153
	[hundredth]=period=12723
	[uneven]='period=1,uneven=yes'
	[pbt]='period=1,pbt=yes,call-return=yes'
)

HOT_PERCENT=1
COST_RUNS=5

# count DIR instructions|taken: runs a rebuilt program, which must print as before.
count() {
	emulate "$1" "$1.run"
	cmp -s "$1.run/printed" all/printed || die "$PWD/$1 prints something else"
	total "$1.run" "$2"
}

# rebuilt NAME, bolted NAME: the cost of the program that is made from that profile
rebuilt() {
	compile "$1-clang" static -fprofile-sample-use="$1.prof"
	count "$1-clang" instructions
}

bolted() {
	bolt built "$1-bolt" program "$1.fdata"
	count "$1-bolt" taken
}

# excess COUNT REFERENCE
excess() {
	awk -v count="$1" -v reference="$2" 'BEGIN { printf "%+.2f%%", 100 * (count / reference - 1) }'
}

# nearness NAME: the overlap of NAME.fdata and the similarity of NAME.prof
nearness() {
	echo "$(edge_overlap all/exact.fdata "$1.fdata")% $(similarity all/exact.prof "$1.prof")%"
}

# counted RUN NAME [OPTION]: makes NAME.fdata, NAME.prof and NAME.table.
counted() {
	"$PERF" data convert -i "$1/perf.data" --to-profile "$2" "${@:3}" >"$2.table" 2>log ||
		die "$(cat log)"
	from_counts built/program "$2" "$2"
}

# prepare PROGRAM: enters its folder, which has the runs and their profiles.
prepare() {
	local run
	case $1 in
	lua) use_lua "$LUA_ROUNDS" ;;
	sqlite) use_sqlite "$SQLITE_SIZE" ;;
	esac

	mkdir -p "$SCRATCH/$1"
	cd "$SCRATCH/$1"
	[ ! -d built ] || return 0

	compile built static
	for run in all tenth hundredth uneven; do
		record built "$run" "${SAMPLING[$run]}"
		counted "$run" "$run-sampled" --sampled
		counted "$run" "$run-balanced"
	done
	exact_profiles built/program all
}

size_columns() {
	printf '%-10s %8s  %-9s %8s %11s  %s\n' "$@"
}

# sizes PROGRAM
sizes() {
	local run counts overlap similarity
	prepare "$1"
	echo
	size_columns "$1" samples counts overlap similarity enough
	for run in all tenth hundredth uneven; do
		for counts in sampled balanced; do
			read -r overlap similarity < <(nearness "$run-$counts")
			size_columns "$run" "$(grep ^branch "$run/samples" | grep -vc not-retired)" \
				"$counts" "$overlap" "$similarity" \
				"$(grep -Eo -m 1 '\<(yes|no, needs [0-9]+x)' "$run-$counts.table")"
		done
	done
}

way_columns() {
	printf '%-28s %8s %11s %13s %8s\n' "$@"
}

# way TITLE NAME: judges NAME.fdata and NAME.prof.
way() {
	local overlap similarity instructions taken
	read -r overlap similarity < <(nearness "$2")
	instructions=$(rebuilt "$2")
	taken=$(bolted "$2")
	way_columns "$1" "$overlap" "$similarity" \
		"$(excess "$instructions" "$best_instructions")" "$(excess "$taken" "$best_taken")"
}

# mainline TITLE RUN
mainline() {
	with_perf "$PEER" perf2bolt built/program --spe -p "$2/perf.data" -o "$2-bl.fdata"
	"$PEER" script -i "$2/perf.data" --itrace=bl -F ip,brstack --show-mmap-events \
		>"$2-bl.script" 2>/dev/null
	quietly llvm-profgen --binary=built/program --perfscript="$2-bl.script" --format=text \
		--output="$2-bl.prof"
	# Without ranges the profile has no function, and both of its readers want one.
	[ -s "$2-bl.prof" ] || printf 'none:1:1\n 1: 1\n' >"$2-bl.prof"
	way "$1" "$2-bl"
}

# injected TITLE RUN [INJECT-OPTION]...: the converters read the file with the peer.
injected() {
	quietly "$PERF" inject -i "$2/perf.data" --itrace=R --strip -o "$2-R.data" "${@:3}"
	convert "$PEER" built/program "$2-R.data" "$2-R"
	way "$1" "$2-R"
}

ways() {
	local hot error
	prepare lua
	mkdir empty
	record built pbt "${SAMPLING[pbt]}"
	best_instructions=$(rebuilt all/exact)
	best_taken=$(bolted all/exact)

	echo
	way_columns lua overlap similarity instructions taken
	way_columns 'no profile' - - "$(excess "$(total all instructions)" "$best_instructions")" \
		"$(excess "$(total all taken)" "$best_taken")"
	mainline 'mainline, no PBT' all
	mainline 'mainline, PBT' pbt
	injected R all
	injected 'R, PBT and no binary' pbt --symfs empty
	way 'to-profile, sampled' all-sampled
	way 'to-profile' all-balanced
	way 'to-profile, tenth, sampled' tenth-sampled
	way 'to-profile, tenth' tenth-balanced

	read -r hot error < <(rate_error all/program.conditionals "$HOT_PERCENT" "$PERF" \
		-i all-R.data --dsos program)
	echo "perf annotate, after R: the taken rates of $hot hot branches are within $error points"
}

# A chain of conditional branches. Each has two edges, and each edge 1 to 3 samples.
large() (
	mkdir "$SCRATCH/large"
	cd "$SCRATCH/large"
	printf '%s\n' '.globl _start' '_start: .rept 1500000' 'cbz x0, . + 8' nop .endr ret >program.S
	aarch64-linux-gnu-gcc -nostdlib -static -o program program.S \
		-Wl,--build-id,-Ttext=0x401000,-Ttext-segment=0x400000

	printf '\n%8s  %-9s %8s %9s\n' edges counts CPU memory
	for edges in 1000000 3000000; do
		{
			echo "build-id \"$PWD/program\" $(build_id program)"
			printf '%s\n' 'task 100 program' "mmap 0x400000 0x1000000 \"$PWD/program\""
			awk -v edges=$edges -v start=$((0x401000)) 'BEGIN {
				srand(1)
				for (i = 0; i < edges; i++) {
					from = start + 8 * int(i / 2)
					for (n = int(3 * rand()); n >= 0; n--)
						printf "branch %d %d cond%s\n", from,
						       from + (i % 2 ? 4 : 8), i % 2 ? " not-taken" : ""
					if (i % 2048 == 0)
						print "round"
				}
			}'
		} | "$SPE_GEN" -o perf.data

		for option in --sampled ''; do
			rm -f cost
			quietly "$TOOLS/measure" cost "$PERF" data convert --strict --to-profile out $option
			read -r seconds kb <cost
			counts=${option:+sampled}
			printf '%8d  %-9s %6.1f s %6d MB\n' $edges "${counts:-balanced}" "$seconds" \
				$((kb / 1024))
		done
	done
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
	use_lua "$LUA_ROUNDS"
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
[ $# -gt 0 ] || set -- lua sqlite ways large cost
make_scratch
private_home "$SCRATCH/home"
build_tools truth.so measure

for part; do
	case $part in
	lua | sqlite) sizes "$part" ;;
	ways | large | cost) "$part" ;;
	*) usage ;;
	esac
done
