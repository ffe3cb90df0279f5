#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The recipes of Documentation/optimising.rst that "make round-trip" does not run.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/profile.sh
. "$SELFTESTS/lib/profile.sh"

need "${PROFILE_COMMANDS[@]}" create_gcov
build_tools truth.so || bail_out "cannot build the plugin"
use_workload 20
# shellcheck source=selftests/lib/recipes.sh
. "$SELFTESTS/lib/recipes.sh"

mkdir bin && ln -s "$PERF" bin/perf
PATH=$TMP/bin:$PATH
export TRUTH=$TOOLS/truth.so

fresh() {
	mkdir "$TMP/$1" && cd "$TMP/$1" && copy_sources
}

# improves TITLE: the recipe works, and its program does the same with fewer taken branches.
improves() {
	ok "$1" follow "$1"
	run_new
	same_files "$1: the new program prints the same" after/printed before/printed
	ok "$1: and takes fewer branches" \
		test "$(total after taken)" -lt $(($(total before taken) * 97 / 100))
}

# counts FDATA: their sum
counts() {
	awk '{ sum += $8 } END { print sum + 0 }' "$1"
}

fresh library
improves "A shared library"
fresh kernel
improves "The kernel"

fresh program
improves BOLT
for host in a b; do
	mkdir -p hosts/$host && cp perf.data hosts/$host
done
ok "A fleet" follow "A fleet"
is "the hosts' counts add up" "$(counts fleet.fdata)" $((2 * $(counts program.fdata)))

ok "Through perf inject" follow "Through perf inject"
like "which gives the same edges" "$(edge_overlap inject.fdata program.fdata inner)" '^(9[89]|100)\.'
ok "Check your own hardware" follow "Check your own hardware"
like "which comes out well" "$(similarity exact.prof program.prof)" '^9[5-9]\.'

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
perf record && perf data convert --to-profile out >/dev/null
from_counts program out sampled && exact_profiles program run
like "a program with SVE and LSE keeps its samples" "$(similarity run/exact.prof sampled.prof)" '^(9[5-9]|100)\.'

fresh gcc
ok GCC follow GCC
head -c 60 program.autofdo >cut.autofdo
refuses "--to-gcov refuses a file that is cut" "ends within" \
	"$PERF" data convert -i cut.autofdo --to-gcov bad.gcov
refuses "one that it wrote" "gcov_version=1" "$PERF" data convert -i program.gcov --to-gcov bad.gcov
refuses "a recording" "no profile from create_gcov" "$PERF" data convert -i perf.data --to-gcov bad.gcov
printf '0\n0\n0\n' >none.afdo
create_gcov --binary=program --profiler=text --profile=none.afdo --gcov=none --gcov_version=1
refuses "and an empty profile" "gdwarf-4" "$PERF" data convert -i none --to-gcov bad.gcov

done_testing
