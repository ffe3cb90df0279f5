#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf report finds SPE's branches by itself, and counts real branches only.
# groups: decoding faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# rows OPTION...: the table of perf report.
rows() {
	"$PERF" report --stdio "$@" 2>/dev/null | grep -Ev '^#|^$|^ *[A-Z_0-9]+: ' | squeeze
}

# statistics OPTION...: its branch statistics.
statistics() {
	"$PERF" report --stdio "$@" 2>/dev/null | grep -E '^ *[A-Z_0-9]+: ' | squeeze
}

cat >kallsyms <<EOF
ffff800080000000 T _text
ffff800080001000 T loop
ffff800080002000 T other
ffff800080003000 T _etext
EOF
k=0xffff80008000
loop() {
	gen "$@" <<-EOF
	kernel ${k}0000 0x3000
	task 100 app
	branch ${k}1040 ${k}1000 cond latency=2 pbt=${k}2000
	branch ${k}1040 ${k}1000 cond latency=2 pbt=${k}2000
	load ${k}1010 0x7000 pbt=${k}2000
	branch ${k}1040 ${k}1044 cond not-taken miss latency=2 pbt=${k}2000
	branch ${k}1020 ${k}1030 cond latency=2 pbt=${k}2000
	EOF
}
loop perf.data
loop loop.pipe format=pipe

for input in perf.data -; do
	for mode in -b --branch-history; do
		"$PERF" report --stdio -i $input $mode <loop.pipe >got 2>/dev/null
		"$PERF" report --stdio -i $input $mode --itrace=bl <loop.pipe >expected 2>/dev/null
		same_files "-i $input $mode implies --itrace=bl" got expected
	done
done
printf "task 100 app\nload 0x1000 0x8000\nbranch 0x1004 0x2000\n" | gen loads.data
for mode in --branch-history --total-cycles; do
	run "$PERF" report --stdio -i loads.data --mem-mode $mode
	like "--mem-mode $mode keeps the memory samples" "$out" "of event 'memory'"
done

is "--itrace=b gives rows a weight" "$(rows --itrace=b -s comm)" "100.00% app"
is "a bare --itrace works" "$(rows --itrace -s comm | sort -u)" "100.00% app"

bl=(--kallsyms kallsyms --itrace=bl)
is "PBT entries are no rows" "$(rows "${bl[@]}" -n -s symbol_from,symbol_to | cut -d' ' -f1-6)" \
	"100.00% 4 [k] loop [k] loop"
is "... nor those of other operations" "$(rows --itrace=i1il -n -s comm)" "100.00% 4 app"
for key in dso_from dso_to symbol_from symbol_to addr_from addr_to srcline_from srcline_to \
	   mispredict abort in_tx cycles; do
	is "-s $key counts four branches" \
		"$(rows "${bl[@]}" -n -s $key | awk '{ n += $2 } END { print n }')" 4
done
run "$PERF" report --stdio "${bl[@]}"
is "the header counts them too" "$(grep -E '^# (Samples|Event count)' <<<"$out" | squeeze)" "\
# Samples: 4 of event 'branch'
# Event count (approx.): 4"

run "$PERF" report --stdio "${bl[@]}" --branch-history
like "--branch-history has the branches" "$out" 'loop \+64 \(cycles:2\)'
out=$(grep -v '^#' <<<"$out")
omits "... and neither end of a PBT entry" 'other|^[- |]*0$'

directions="COND_FWD: 25.0%
COND_BWD: 50.0%
COND: 100.0%"
is "a branch not taken has no direction" "$(statistics "${bl[@]}" -s addr_from,addr_to)" "$directions"
is "the statistics do not depend on the sort keys" "$(statistics "${bl[@]}" -s comm)" "$directions"

is "--total-cycles adds up the latencies" \
	"$(rows --kallsyms kallsyms --total-cycles | cut -d' ' -f1,2)" $'75.00% 6\n25.00% 2'

gen perf.data spe=no branch-stacks=yes <<EOF
task 100 app
sample 0x1000 0x1000/0x2000/mispred 0x1000/0x2000/mispred 0x1010/0x2000/cycles:65535
EOF
is "-s mispredict shows no stale value" "$(rows -s mispredict)" $'66.67% Y\n33.33% N/A'
is "-s cycles is unsigned" "$(rows -s cycles)" $'66.67% -\n33.33% 65535'

for _ in 1 2 3 4; do
	for from in 0x10{0..7}0; do
		echo "branch $from 0x2000 cond"
		echo "branch $from 0x2000 cond miss transaction"
	done
done | gen perf.data
for key in mispredict in_tx; do
	is "-s $key gives one row for each value" \
		"$(rows --itrace=bl -n -s addr_from,$key | cut -d' ' -f2 | uniq -c | squeeze)" "16 4"
done

gen perf.data spe=no <<EOF
task 100 app
sample 0x1000
EOF
run "$PERF" report --stdio -b
like "-b still says when there are no branches" "$err" "no branch data"

done_testing
