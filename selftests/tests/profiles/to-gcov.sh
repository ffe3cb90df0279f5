#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf data convert --to-gcov: the counts, against the source, AutoFDO and each GCC.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/lines.sh
. "$SELFTESTS/lib/lines.sh"
need create_gcov dump_gcov profile_merger

# text_of DIR: what its recording gives, as text
text_of() {
	rm -f "$1/v1.gcov"
	checked "$PERF" data convert -i "$1/perf.data" --to-gcov "$1/v1.gcov" --gcc-version 11 \
		>/dev/null && gcov_text "$1/v1.gcov"
}

# counts NAME KEY EXPECTED: that line of $text
counts() {
	is "$1" "$(awk -v key="$2 " 'index($0, key) == 1' <<<"$text")" "$2 $3"
}

version_of() {
	od -An -tu4 -j4 -N4 "$1" | squeeze
}

# hot_blocks GCC PROFILE FLAG...: the counts that it gives the blocks of lines.cc
hot_blocks() {
	rm -rf dumps && mkdir dumps
	"$1" -O2 -g -c -o dumps/lines.o -fauto-profile="$2" -fdump-ipa-afdo-details-blocks \
		"${@:3}" "$LINES_CC" || return
	sed -nE 's/^(;; +basic block| Annotated bb) .* count (1[1-4]00)\b.*/\2/p' dumps/*afdo |
		sort -u | xargs
}

build c -g
record_all c
text=$(text_of c)
symbols=$($CROSS-nm c/program)
[[ $symbols = *work.cold* && $symbols = *cloned.constprop* ]] ||
	bail_out "GCC made no cold part, or no clone"

inner="$(at work work-inline)/$(at outer outer-call)"
counts "a function has its calls" "work calls" 1000
counts "a line in an inlined function in another" "$inner/$(at inner inner-all)" 1000
counts "and one that runs less often" "$inner/$(at inner inner-quarter)" 250
counts "an indirect call has its targets" "$(at work work-indirect)" "1000 often:800 seldom:200"
counts "a clone has the name of its original" "$(at cloned cloned-all)" 1000
counts "as a target too" "$(at work work-clone)" "1000 cloned:1000"
counts "a cold part is of its function" "$(at work work-cold)" "10 complain:10"
counts "a line that never ran has 0" "$(at work work-never)" 0
counts "a jump back to the start is no call" "spin calls" 1

build lto -g -flto
record_all lto
text=$(text_of lto)
counts "with LTO, an inlined line" "$inner/$(at inner inner-quarter)" 250
counts "and an indirect call" "$(at work work-indirect)" "1000 often:800 seldom:200"

# AutoFDO adds a cold part to the rest, and counts code without lines too.
use_workload 2
mkdir af && $CROSS-gcc -O2 -gdwarf-4 -static -o af/program "$main_source" "${library_sources[@]}"
record af af period=16 || bail_out "cannot record the workload"
run "$PERF" data convert -i af/perf.data --to-profile af
create_gcov --binary=af/program --profiler=text --profile=af/program.afdo --gcov=af/autofdo \
	--gcov_version=1 --sample_threshold_frac=0 2>/dev/null
read -r shared different < <(join <(gcov_text af/autofdo) <(text_of af) | awk '
	$2 != "calls" {
		for (i = 3; i < NF && $i ~ /:/; i++);
		shared++
		different += $2 - $i > 1 + $2 / 50 || $i - $2 > 1 + $2 / 50
	}
	END { print shared + 0, different + 0 }')
is "over 100 lines agree with AutoFDO's" "$((shared > 100)) $different" "1 0"

run "$PERF" data convert -i af/autofdo --to-gcov again.gcov --gcc-version 11
is "AutoFDO's file keeps its counts" "$(gcov_text again.gcov)" "$(gcov_text af/autofdo)"
run "$PERF" data convert -i af/autofdo --to-gcov again.gcov
is "and is for GCC 12 unless another is named" "$(version_of again.gcov)" 2

profile_merger --gcov_version=1 --output_file=merged c/v1.gcov c/v1.gcov 2>/dev/null
text=$(gcov_text merged)
counts "profile_merger reads the file for GCC 11" "$inner/$(at inner inner-quarter)" 500
run "$PERF" data convert -i c/perf.data --to-gcov v2.gcov --gcc-version 14
run "$PERF" data convert -i c/perf.data --to-gcov v3.gcov --gcc-version 16
run "$PERF" data convert -i c/v1.gcov v2.gcov v3.gcov --to-gcov sum.gcov --gcc-version 11
text=$(gcov_text sum.gcov)
counts "files of all three versions add up" "$(at work work-indirect)" "3000 often:2400 seldom:600"

arguments=()
"$SELFTESTS/lib/get-tools.sh" gcc-11 gcc-14 >&2 || bail_out "cannot fetch the compilers"
for version in 11 12 13 14 15 16; do
	gcc=$TOP/build/tools/gcc-$version/bin/g++
	[ $version != 12 ] || gcc=$CROSS-g++
	if ! command -v "$gcc" >/dev/null; then
		skip "GCC $version" "selftests/lib/get-tools.sh has not fetched it"
		continue
	fi

	mkdir $version && "$gcc" -O2 -g -static -o $version/program "$LINES_CC"
	record_all $version
	run "$PERF" data convert -i $version/perf.data --to-gcov $version/gcov
	like "GCC $version is known by its debug information" "$out" "^For GCC $version: "

	# GCC 16.2 loses the counts of an inlined constructor, by whichever name.
	expected="1100 1200 1300 1400"
	[ $version != 16 ] || expected=${expected#* }
	is "and finds a constructor, a method, a local function and a lambda" \
		"$(hot_blocks "$gcc" $version/gcov)" "$expected"
done

if [ -d 16 ]; then
	mkdir unrolled && "$gcc" -O3 -g -static -o unrolled/program -x c - <<-EOF
		int numbers[4096];
		__attribute__((noipa)) void fill(int n) {
			for (int i = 0; i < n; i++)
				numbers[i] += i;
		}
		int main(void) { fill(4003); return 0; }
	EOF
	record_all unrolled
	text=$(text_of unrolled)
	like "GCC 16: the copies of a vectorised line add up" "$text" '^fill:2 4003$'
	unlike "and none lands on another line" "$text" '^fill:([4-9]|[0-9]{2})'
else
	skip "the discriminators of GCC 16" "selftests/lib/get-tools.sh has not fetched it"
fi

done_testing
