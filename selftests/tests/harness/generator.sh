#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The generator refuses bad descriptions, and does what its options say.
# bases: 6.12 mainline 6.1
# groups: decoding harness

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# bad DESCRIPTION MESSAGE
bad() {
	refuses "refuses: $2" "^spe-gen: $2" "$SPE_GEN" -o bad.data <<<"$1"
}

bad $'round\nbrunch 1 2'		"line 2: unknown directive 'brunch'"
bad 'branch 1 2 cnod'			"line 1: unexpected 'cnod'"
bad 'branch 1'				"line 1: the target is missing"
bad 'branch 1 2z'			"line 1: '2z' is not a 64-bit number"
bad 'branch 1 2 latency=65536'		"line 1: 0x10000 does not fit"
bad 'bytes 123'				"line 1: '123' is not pairs"
bad 'task 1 "a b'			"line 1: a quote is not closed"
bad 'recording mode=all'		"mode cannot be 'all'"
bad 'recording cpu=2'			"unexpected 'cpu'"
bad $'round\nrecording cpus=2'		"line 2: 'recording' must come before"
refuses "reports a failed write" "cannot write" "$SPE_GEN" -o /dev/full format=pipe <<<"random 1000"

gen perf.data -l layout context=no <<<"branch 0x1000 0x2000 cond latency=6"
read -r _ start end pc < <(grep '^record' layout)
is "the layout finds a record, whose bytes are the architecture's" \
	"$pc $(od -An -v -tx1 -j "$start" -N $((end - start)) perf.data | tr -d ' \n')" \
	"4096 b000100000000000804a016202000000990300980600b1002000000000008071e803000000000000"

random="random 1001 tasks=5 slice=7 per-buffer=50 pbt=yes"
gen one.data <<<"$random seed=1"
gen again.data <<<"$random seed=1"
gen other.data <<<"$random seed=2"
same_files "a seed gives the same file again" again.data one.data
ok "another seed gives another" test "$(cksum <one.data)" != "$(cksum <other.data)"

run "$PERF" script -i one.data --itrace=bl --ns -F time,brstack
is "random writes as many records as asked" "$(grep -c '/ *.* 0x0/' <<<"$out")" 1001
ok "... in order of time" sort -cu -k1,1 <<<"$out"
run "$PERF" script -i one.data --itrace=b -F comm
is "... for every task" "$(squeeze <<<"$out" | sort -u | xargs)" "task0 task1 task2 task3 task4"

# Past 8 MiB, a buffer goes through a temporary file.
gen perf.data cpus=1 <<EOF
branch 0x1000 0x2000
bytes zeros=9000000
branch 0x3000 0x4000
EOF
prints "a long buffer keeps its start and its end" "1000
	3000" "$PERF" script --itrace=b -F ip

done_testing
