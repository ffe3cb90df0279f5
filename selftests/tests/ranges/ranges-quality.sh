#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Profiles from --itrace=R come near the exact one: bench/quality.sh, small and seeded.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/profile.sh
. "$SELFTESTS/lib/profile.sh"

need "${PROFILE_COMMANDS[@]}" create_gcov
build_tools truth.so || bail_out "cannot build the plugin"
use_workload 50

# between NAME LOW VALUE HIGH
between() {
	ok "$1" awk -v low="$2" -v value="$3" -v high="$4" \
		'BEGIN { exit !(value != "" && low <= value + 0 && value + 0 <= high) }'
}

# percent PART WHOLE
percent() {
	awk -v part="$1" -v whole="$2" 'BEGIN { if (part != "" && whole) print 100 * part / whole }'
}

# near_exact TITLE RUN NAME [INJECT-OPTION]...
near_exact() {
	local hot error
	quietly "$PERF" inject -i "$2/perf.data" --itrace=R --strip -o "$3.data" "${@:4}" &&
		[ -s "$3.data" ] || bail_out "cannot inject"
	convert "${PEER:-$PERF}" "$binary" "$3.data" "$3"
	between "$1: edge overlap" 95 "$(edge_overlap "$2/exact.fdata" "$3.fdata" inner)" 100
	between "$1: similarity" 95 "$(similarity "$2/exact.prof" "$3.prof")" 100

	# With a fifth of the benchmark's samples, chance alone is over twice as wide.
	read -r hot error < <(rate_error "$2/${binary##*/}.conditionals" 3 "$PERF" \
		-i "$3.data" --dsos "${binary##*/}")
	between "$1: there are hot branches" 5 "$hot" 33
	between "$1: their taken rates" 0 "$error" 4
}

# as_good TITLE instructions|taken: ours.run against exact.run and the original's run.
as_good() {
	same_files "$1 prints the same" ours.run/printed run/printed
	between "$1: $2 within 1% of the exact profile's" 99 \
		"$(percent "$(total ours.run "$2")" "$(total exact.run "$2")")" 101
	between "$1: fewer taken branches than before" 0 \
		"$(percent "$(total ours.run taken)" "$(total run taken)")" 95
}

mkdir static shared empty
cd static || exit
binary=built/program
compile built static && record built run period=1,seed=7 && exact_profiles $binary run ||
	bail_out "cannot profile the static program"
near_exact "static, no PBT" run ours

compile clang-ours static -fprofile-sample-use=ours.prof && emulate clang-ours ours.run
compile clang-exact static -fprofile-sample-use=run/exact.prof && emulate clang-exact exact.run
as_good clang instructions
rm -r ours.run exact.run
bolt built bolt-ours program ours.fdata && emulate bolt-ours ours.run
bolt built bolt-exact program run/exact.fdata && emulate bolt-exact exact.run
as_good BOLT taken

quietly create_gcov --binary=$binary --profile=ours.data --gcov=ours.gcov --gcov_version=1 \
	--logtostderr --minloglevel=2
like "create_gcov finds the hot functions" "$(dump_gcov --gcov_version=1 ours.gcov 2>&1)" \
	"^count_words total:[1-9][0-9]{4}"

# The measure itself must be able to fail: one entry of bl has no ranges.
with_perf "$PERF" perf2bolt $binary --spe -p run/perf.data -o bl.fdata
between "bl falls short on the same samples" 50 "$(edge_overlap run/exact.fdata bl.fdata inner)" 95

cd ../shared || exit
binary=built/libwork.so
compile built shared && record built run period=1,seed=8,pbt=yes,call-return=yes &&
	exact_profiles $binary run || bail_out "cannot profile the shared library"
near_exact "shared, PBT" run ours
near_exact "shared, PBT and no binary" run blind --symfs ../empty

# library_share DATA: the percentage of the instructions in its ranges that are the library's.
library_share() {
	local start size
	read -r _ start size _ < <(grep libwork.so run/samples)
	"$PERF" script -i "$1" -F brstack | perl -sne '
		while (m{0x(\w+)/\S+ +(?=0x\w+/0x(\w+))}g) {
			($first, $bytes) = (hex $2, hex($1) - hex($2) + 4);
			$all += $bytes;
			$in += $bytes if $first >= $start && $first < $start + $size;
		}
		END { print 100 * $in / $all }' -- -start=$((start)) -size=$((size))
}

mkdir -p "only$PWD/built" && cp built/program "only$PWD/built"
quietly "$PERF" inject -i run/perf.data --itrace=R --strip -o mixed.data --symfs only
truth=$(perl -ne '$n += ((hex($2) - hex($1)) / 4 + 1) * $3 if /^(\w+)-(\w+):(\d+)/;
		  END { print $n }' run/libwork.so.profgen)
truth=$(percent "$truth" "$(total run instructions)")
for data in ours mixed; do
	between "$data: the library has its true weight" 98 \
		"$(percent "$(library_share $data.data)" "$truth")" 102
done

done_testing
