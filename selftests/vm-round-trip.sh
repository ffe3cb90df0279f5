#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: PERF=... [BASE=...] selftests/vm-round-trip.sh
#
# Follows the x86 recipes of BOLT and clang on the emulated Arm server, from
# "perf record -b" to binaries that take fewer branches, and fails if they do not.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../scripts/lib/common.sh"
# shellcheck source=selftests/lib/profile.sh
. "$TOP/selftests/lib/profile.sh"

step() {
	printf '\n== %s\n' "$1"
}

show() {
	echo "\$ $*"
	quietly "$@"
}

# row DIR: runs the program in it, and counts.
row() {
	emulate "$1" "$1.run"
	printf '%-12s %14s %16s\n' "$1" "$(total "$1.run" instructions)" "$(total "$1.run" taken)"
}

[[ $# -eq 0 && -x ${PERF:-} ]] || usage
make_scratch
mkdir "$SCRATCH"/{bin,work}
ln -s "$(realpath "$PERF")" "$SCRATCH/bin/perf"
PATH=$SCRATCH/bin:$PATH
private_home "$SCRATCH/home"
cd "$SCRATCH/work"
build_tools truth.so
use_workload 20

step "Build selftests/workload, and record it in the guest as an ordinary user"
compile original static
command="perf record -b -- original/program 200"
echo "\$ $command"
"$TOP/selftests/vm/run" --user "$command" 2>&1

step "Print its branch stacks"
echo "\$ perf script --itrace=bl1 -F brstack"
perf script --itrace=bl1 -F brstack </dev/null >stacks
head -n 5 stacks
echo "... $(wc -l <stacks) in all"

step "Give the same file to clang"
show llvm-profgen --binary=original/program --perfdata=perf.data --output=program.prof
compile clang static -fprofile-sample-use=program.prof

step "And to BOLT"
show perf2bolt original/program -p perf.data -o program.fdata
bolt original bolt program program.fdata

step "Run all three"
printf '%-12s %14s %16s\n' '' instructions 'taken branches'
row original
for better in clang bolt; do
	row $better
	cmp -s $better.run/printed original.run/printed ||
		die "the program from $better prints something else"
	(($(total $better.run taken) * 100 < $(total original.run taken) * 95)) ||
		die "the program from $better saves less than 5% of the taken branches"
done
