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

# by_line: text with just the largest count of each line, as GCC 11 and 12 need it
by_line() {
	awk '$2 != "calls" { gsub(/\.[0-9]+/, "", $1); if ($2 >= most[$1]) most[$1] = $2 }
		END { for (key in most) print key, most[key] }' | sort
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
read -r shared different < <(join <(gcov_text af/autofdo | by_line) <(text_of af | by_line) | awk '
	{
		shared++
		different += $2 - $3 > 1 + $2 / 50 || $3 - $2 > 1 + $2 / 50
	}
	END { print shared + 0, different + 0 }')
is "over 100 lines agree with AutoFDO's" "$((shared > 100)) $different" "1 0"

run "$PERF" data convert -i af/autofdo --to-gcov again.gcov --gcc-version 11
is "AutoFDO's file keeps its counts, one to a line" \
	"$(gcov_text again.gcov | awk '$2 != "calls" { print $1, $2 }' | sort)" \
	"$(gcov_text af/autofdo | by_line)"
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
cat >blocks.c <<-EOF
	volatile int v, z;
	__attribute__((noipa)) void rare(void) { v++; }
	__attribute__((noipa)) void hot(void) { v++; }
	static inline void inlined(void) { v += 2; }
	__attribute__((noipa)) void work(int i) {
		if (i & 3) {
			hot(); if (z) rare();
		}
		if (z) rare(); else if (i & 1) inlined();
	}
	int main(void) { for (int i = 0; i < 1000; i++) work(i); return 0; }
EOF

# count_at GCC PROFILE SOURCE TEXT: the count that it gives the first block with that text
count_at() {
	rm -rf dumps && mkdir dumps
	"$1" -x c -O2 -g -c -o dumps/out.o -fauto-profile="$2" -fdump-tree-optimized "$3" || return
	awk -v text="$4" '/<bb / { count = $NF + 0 } index($0, text) { print count; exit }' \
		dumps/*optimized
}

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

	mkdir blocks$version && "$gcc" -x c -O2 -g -static -o blocks$version/program blocks.c
	record_all blocks$version
	run "$PERF" data convert -i blocks$version/perf.data --to-gcov blocks$version/gcov
	((version > 12)) || is "and the hot block of a line that has a cold one too" \
		"$(count_at "$gcc" blocks$version/gcov blocks.c "hot ();")" 750
done

if [ -d 14 ]; then
	run "$PERF" data convert -i blocks14/gcov --to-gcov folded.gcov --gcc-version 11
	is "a profile that is rewritten for GCC 11 has no discriminators" \
		"$(gcov_text folded.gcov | awk '/^work:/ { n++ } /^work:[0-9]*\./ { dots++ }
			END { print (n > 0), dots + 0 }')" "1 0"
	is "and is like one that was made for it" "$(gcov_text folded.gcov)" "$(text_of blocks14)"
	run "$PERF" data convert -i folded.gcov blocks14/gcov --to-gcov sum.gcov --gcc-version 11
	text=$(gcov_text sum.gcov)
	counts "the two add up" "work:4/inlined:0" 1000
else
	skip "a profile for GCC 14, rewritten" "selftests/lib/get-tools.sh has not fetched it"
fi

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
	is "and none lands on another line" \
		"$(grep -c '^fill:2 ' <<<"$text") $(grep -cE '^fill:([4-9]|[0-9]{2})' <<<"$text")" "1 0"

	mkdir twins
	for name in often seldom never; do
		cat >twins/$name.c <<-EOF
			void mark(void);
			static __attribute__((noipa)) void step(int i) {
				if (i & 1)
					mark();
			}
			void $name(int n) { while (n--) step(n); }
		EOF
	done
	cat >twins/main.c <<-EOF
		void often(int), seldom(int);
		void mark(void) {}
		int main(void) { often(3000); seldom(400); return 0; }
	EOF
	"${gcc%++}cc" -O2 -g -static -o twins/program twins/*.c
	record_all twins

	# marks PROFILE: how often GCC takes each of the three to call mark()
	marks() {
		for name in often seldom never; do
			"$gcc" -x c -O2 -g -c -o twins/out.o -fauto-profile="$1" \
				-fdump-ipa-afdo-details=twins/dump twins/$name.c
			awk '/in stmt: mark / { n = $2 } END { print n + 0 }' twins/dump
			rm twins/dump
		done | xargs
	}

	run "$PERF" data convert -i twins/perf.data --to-gcov twins/gcov
	is "GCC 16: static functions of one name have their own counts" \
		"$(marks twins/gcov)" "1500 200 0"
	run "$PERF" data convert -i twins/gcov twins/gcov --to-gcov sum.gcov
	is "a sum keeps them apart" "$(marks sum.gcov)" "3000 400 0"
	for input in perf.data gcov; do
		run "$PERF" data convert -i twins/$input --to-gcov sum.gcov --gcc-version 15
		like "for an older GCC they are named, from $input" "$err" \
			"called step share their counts, in .*often.c and .*seldom.c"
	done
else
	skip "the discriminators of GCC 16" "selftests/lib/get-tools.sh has not fetched it"
fi

done_testing
