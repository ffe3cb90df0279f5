#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The manual's recipes that "make round-trip" does not run, and the commands that perf prints.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/profile.sh
. "$SELFTESTS/lib/profile.sh"
# shellcheck source=selftests/lib/recipes.sh
. "$SELFTESTS/lib/recipes.sh"

need "${PROFILE_COMMANDS[@]}"
build_tools truth.so || bail_out "cannot build the plugin"
use_go 1.24 >&2 || bail_out "cannot fetch pprof"
use_workload 20

mkdir bin && ln -s "$PERF" bin/perf
PATH=$TMP/bin:$PATH
export TRUTH=$TOOLS/truth.so QEMU_LD_PREFIX=$SYSROOT

fresh() {
	mkdir "$TMP/$1" && cd "$TMP/$1" && copy_sources
}

# is_faster NAME: the new program does the same with fewer taken branches.
is_faster() {
	checked run_new
	same_files "$1: the new program prints the same" after/printed before/printed
	ok "$1: and takes fewer branches" \
		test "$(total after taken)" -lt $(($(total before taken) * 97 / 100))
}

# improves TITLE
improves() {
	ok "$1" follow "$1"
	is_faster "$1"
}

# sample DIR OUT DATA PERIOD: a recording that knows its period, and so what its samples weigh
sample() {
	emulate "$1" "$2" "period=$4" && describe "$2" | gen "$3" "period=$4" jitter=yes
}

# near NAME GOT EXPECTED: within 5%
near() {
	ok "$1" awk -v got="$2" -v expected="$3" \
		'BEGIN { exit !(expected > 0 && got > 0.95 * expected && got < 1.05 * expected) }'
}

# as_printed TOOL: converts, and runs the command that perf prints for that tool.
# shellcheck disable=SC2317 # called through ok
as_printed() {
	obey < <(perf data convert --to-profile "my profiles" --dsos program | grep "^ *$1 ")
}

fresh kernel
improves "The kernel"
LINK_FLAGS=()
fresh library
improves "A shared library"

fresh bolt
improves BOLT
rm program.new
ok "the printed llvm-bolt" as_printed llvm-bolt
mv "my profiles/program.new" .
is_faster "the printed llvm-bolt"

ok "Tools that want a recording" follow "Tools that want a recording"
perf2bolt program --pa -p run/program.bolt -o exact.fdata >/dev/null
like "which gives the same edges" "$(edge_overlap inject.fdata exact.fdata inner)" '^9[5-9]\.'

rm program.new; mkdir live
improves "A binary that BOLT has rewritten"
perf2bolt live/program --pa -p run/program.bolt -o exact.fdata >/dev/null 2>&1
like "whose profile is near the exact one" "$(edge_overlap live.fdata exact.fdata inner)" '^9[5-9]\.'

# Every function that the program spends its time in gets another branch.
edit_source() {
	sed -i -E '/^(static )?(u32|void) (compress|calculate|count_words|sort)\(/,/^$/{
		s/^$/\tif (*(volatile char *)"") __builtin_trap();/ }' work.c
	! cmp -s work.c "$SELFTESTS/workload/work.c" || bail_out "cannot edit the program"
}

mkdir yesterday && mv program profiles/program.bolt yesterday && rm program.new
edit_source
obey < <(recipe BOLT | head -n 1) >/dev/null && emulate . before
improves "Using yesterday's profile"
like "for which BOLT has matched the changed functions" "$(<log)" "inferred profile for [1-9]"

fresh clang
improves clang
ok "the printed llvm-profgen" as_printed llvm-profgen
is "which gives the recipe's profile" "$(similarity "my profiles/program.prof" program.prof)" 100.0
ok "Check your own hardware" follow "Check your own hardware"
like "which comes out well" "$(similarity exact.prof program.prof)" '^9[5-9]\.'
edit_source
obey < <(recipe clang | sed -n '1p;$p') >/dev/null && emulate . before
is_faster "clang with yesterday's profile"

# Each of these prints the sum of the counts in a profile.
sum_fdata() {
	awk '{ sum += $8 } END { print sum + 0 }' "$1"
}

sum_bolt() {
	awk '$1 == "B" { sum += $4 } END { print sum + 0 }' "$1"
}

sum_prof() {
	llvm-profdata merge --sample --text -o - "$1" |
		awk -F : '/^[^ ]/ { sum += $2 } END { print sum + 0 }'
}

# Two hosts do the same work, and one takes a third as many samples as the other.
fresh fleet
use_workload 40
gcc -O2 -g -Wl,--emit-relocs -o program ./*.c
for period in 256 1024; do
	mkdir -p hosts/$period && sample . before hosts/$period/perf.data $period
done
follow "A fleet"
is "A fleet" "$? $(cd fleet && echo program*.bolt)" "0 program.bolt"
near "a count is 256 branches, whatever the period" \
	$((256 * $(sum_bolt fleet/program.bolt))) $((2 * $(total before taken)))
ok "Merging profiles" follow "Merging profiles"
near "merge-fdata weighs the hosts by what ran" \
	"$(sum_fdata fleet.fdata)" $((2 * $(sum_fdata hosts/256/program.fdata)))
near "so does llvm-profdata" "$(sum_prof fleet.prof)" $((2 * $(sum_prof hosts/256/program.prof)))
gcc -O2 -g -fauto-profile=fleet.gcov -o program.new ./*.c
is_faster "GCC with the merged profile"

# The core mispredicts one branch whenever it is taken, and no other.
fresh branches
clang -O2 -g -fuse-ld=lld -no-pie -o program ./*.c && emulate . run period=1
branch=$(awk '$4 == "cond" && NF == 4 { print $2 }' run/samples | sort | uniq -c | sort -nr |
	awk '{ print $2 }' | llvm-addr2line -a -f -e program | grep -m 1 -B 1 -x compress | head -n 1)
describe run | sed "/^branch $branch [^ ]* cond$/s/\$/ miss/" | gen perf.data
line=$(llvm-addr2line -e program "$branch" | grep -oE 'work.c:[0-9]+')
ok "Finding mispredictions" follow "Finding mispredictions"
like "pprof blames that branch's line" "$(<log)" " 100% .* compress .*$line\b"
like "and shows its source" "$(<log)" "^ +[1-9][0-9]* +[0-9]+ +${line#*:}:"

sample . run old.data 256
mkdir slow && clang -O0 -g -fuse-ld=lld -o slow/program ./*.c
sample slow slow new.data 256
: >log
ok "Comparing two builds" follow "Comparing two builds"
near "pprof shows how many more instructions a build runs" \
	"$(awk '$2 ~ /%$/ && $3 ~ /%$/ { sum += $1 } /^Type: taken/ { exit } END { print sum }' log)" \
	$(($(total slow instructions) - $(total run instructions)))

# llvm-profgen cannot decode SVE or LSE, and from perf's text drops ranges that start there.
fresh sve
cat >main.c <<EOF
int sums[4096], atom;
__attribute__((noinline)) void add(int *restrict to, int n) { while (n--) *to++ += n; }
__attribute__((noinline)) void spin(int *p) { while (__atomic_fetch_add(p, 1, 0) % 512); }
int main(void) { for (int i = 0; i < 1000; i++) { add(sums, 4096); spin(&atom); } }
EOF
clang -O2 -g -mcpu=neoverse-v1 -fuse-ld=lld -o program main.c
[[ $(llvm-objdump -d --disassemble-symbols=add,spin program |
	grep -oE '\b(st1w|str.z|ldadd)' | sort -u | xargs) = "ldadd st"* ]] ||
	bail_out "the program lacks SVE or LSE"
perf record -b -- ./program 20 && perf data convert --to-profile out >/dev/null
from_counts program out sampled && exact_profiles program run
like "a program with SVE and LSE keeps its samples" \
	"$(similarity run/exact.prof sampled.prof)" '^(9[5-9]|100)\.'

done_testing
