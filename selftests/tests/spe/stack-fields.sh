#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# brstacksym, brstackoff, perf report -b and perf inject take SPE's stacks.
# bases: 6.12 mainline 6.1
# groups: decoding

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# Kernel symbols can come from text, so this needs no AArch64 compiler.
cat >kallsyms <<EOF
ffff800080000000 T _text
ffff800080001000 T caller
ffff800080002000 T callee
ffff800080003000 T _etext
EOF
gen perf.data <<EOF
kernel 0xffff800080000000 0x3000
task 100 app
branch 0xffff800080001010 0xffff800080002000 call pbt=0xffff800080001004
branch 0xffff800080002008 0xffff80008000200c cond not-taken jump
branch 0xffff800080001010 0xffff800080002000 call pbt=0xffff800080001004
branch 0xffff800080001010 0xffff800080002000 call miss not-retired
EOF
prints "brstacksym" "\
	caller+0x10/callee+0x0/P/-/-/1/CALL/- [unknown]/caller+0x4/-/-/-/0//-
	callee+0x8/callee+0xc/PN/-/-/1/COND/-
	caller+0x10/callee+0x0/P/-/-/1/CALL/- [unknown]/caller+0x4/-/-/-/0//-
	caller+0x10/callee+0x0/M/-/-/1/CALL/SPEC_WRONG_PATH" \
	"$PERF" script --kallsyms kallsyms --itrace=bl -F brstacksym

run "$PERF" report --kallsyms kallsyms --itrace=bl -b --stdio -q -n -s symbol_from,symbol_to
is "report -b counts each branch, and no PBT" "$(grep -o '^.*%.*callee' <<<"$out" | squeeze)" "\
75.00% 3 [k] caller [k] callee
25.00% 1 [k] callee [k] callee"

gen perf.data <<EOF
task 100 app
mmap 0x400000 0x10000 /synthetic/app offset=0x3000
branch 0x401000 0x401004 cond not-taken miss latency=9 pbt=0x400ff0
load 0x401004 0x7000 events=0x16 pbt=0x400ff0
branch 0x401008 0x402000 call transaction not-retired
EOF
prints "brstackoff" "0x4000/0x4004/MN/-/-/9/COND/- 0x0/0x3ff0/-/-/-/0//-
	0x4008/0x5000/P/X/-/1/CALL/SPEC_WRONG_PATH" "$PERF" script --itrace=bl -F brstackoff

first="0x401000/0x401004/MN/-/-/9/COND/- 0x0/0x400ff0/-/-/-/0//-"
second=0x401008/0x402000/P/X/-/1/CALL/SPEC_WRONG_PATH
for strip in "" --strip; do
	checked "$PERF" inject -i perf.data -o stacks.data --itrace=bl $strip
	prints "inject --itrace=bl $strip keeps every field" "100 0.000001020: 401000 $first
		100 0.000001040: 401008 $second" \
		"$PERF" script -i stacks.data --ns -F pid,time,ip,brstack
done

checked "$PERF" inject -i perf.data -o mixed.data --itrace=blM --strip
prints "inject with memory events too writes each sample in its own event's form" "branch: 401004 401000
	memory: 7000 401004
	branch: 402000 401008" "$PERF" script -i mixed.data -F hw:event,addr,ip
run "$PERF" evlist -v -i mixed.data
is "... and one event declares a stack" "$(grep -c BRANCH_STACK <<<"$out")" 1

checked "$PERF" inject -i perf.data -o plain.data --itrace=b --strip
prints "inject --itrace=b writes branches without stacks" "401004 401000
	402000 401008" "$PERF" script -i plain.data -F hw:addr,ip

done_testing
