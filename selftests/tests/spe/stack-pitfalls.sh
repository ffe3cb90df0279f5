#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On every base, stacks bring no false branches, extra columns or unreadable files.
# bases: 6.12 mainline 6.1
# groups: decoding faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

cat >kallsyms <<EOF
ffff800080000000 T _text
ffff800080001000 T loop
ffff800080002000 T other
ffff800080003000 T _etext
EOF
k=0xffff80008000
cat >description <<EOF
kernel ${k}0000 0x3000
task 100 app
branch ${k}1040 ${k}1000 cond latency=2 pbt=${k}2000
load ${k}1010 0x7000 pbt=${k}2000
round
branch ${k}1040 ${k}1044 cond not-taken latency=2 pbt=${k}2000
EOF
gen perf.data <description
gen saved.pipe format=pipe <description
gen callchains.data callchains=yes <description

report=("$PERF" report --stdio --kallsyms kallsyms)
for itrace in bl i1il; do
	run "${report[@]}" --itrace=$itrace -b -n -s symbol_to
	is "--itrace=$itrace -b: PBT entries are no rows" \
		"$(grep '%.*\[' <<<"$out" | squeeze | cut -d' ' -f1-4)" "100.00% 2 [k] loop"
done
run "${report[@]}" --itrace=bl -s addr_from,addr_to
like "the branch that was taken goes backward" "$out" "COND_BWD: +50.0%"
omits "... and the other has no direction" COND_FWD
run "${report[@]}" --itrace=bl --branch-history
like "--branch-history has the branches" "$out" 'loop \+64.*cycles:2'
out=$(grep -v '^#' <<<"$out")
omits "... and neither end of a PBT entry" 'other|^[- |]*0$'

gen brbe.data spe=no branch-stacks=yes <<EOF
task 100 app
sample 0x401000 0/0x401000/predicted/type:11 0x401100/0x401200/predicted
EOF
run "${report[@]}" -i brbe.data -b -s addr_to
is "a branch whose source is hidden, as BRBE's can be, is still a row" \
	"$(grep -c '^ *50.00%' <<<"$out")" 2

stacks="100 ${k}1040/${k}1000/P/-/-/2/COND/- 0x0/${k}2000/-/-/-/0//-
	100 ${k}1040/${k}1044/PN/-/-/2/COND/- 0x0/${k}2000/-/-/-/0//-"
script=("$PERF" script -F "pid,brstack" -i)
prints "callchains add no columns" "$stacks" "${script[@]}" callchains.data --itrace=bl
prints "a pipe adds no columns" "$stacks" "${script[@]}" - --itrace=bl < <(cat saved.pipe)
prints "a pipe that was saved to a file" "$stacks" "${script[@]}" saved.pipe --itrace=bl

for input in perf.data saved.pipe; do
	run "$PERF" inject --itrace=bl -i $input -o injected.data
	prints "inject from $input to a file" "$stacks" "${script[@]}" injected.data
	prints "... with the targets" "${k#0x}1000 ${k#0x}1040
		${k#0x}1044 ${k#0x}1040" "$PERF" script -F addr,ip -i injected.data
	rm -f injected.data
	prints "inject from $input to a pipe" "$stacks" "${script[@]}" - \
		< <("$PERF" inject --itrace=bl -i $input -o - 2>/dev/null)
done

if ! command -v aarch64-linux-gnu-gcc >/dev/null; then
	skip "perf annotate" "aarch64-linux-gnu-gcc is not installed"
	done_testing
fi

cat >loop.S <<EOF
	.globl	_start
	.type	_start, %function
_start:	ldr	x0, [x1]
	cbz	x0, _start
	b	_start
	.size	_start, . - _start
EOF
aarch64-linux-gnu-gcc -nostdlib -static -Wl,--build-id=none,-Ttext=0x401000 -o loop loop.S ||
	bail_out "cannot link the program"
gen perf.data <<EOF
task 100 app
mmap 0x400000 0x2000 $TMP/loop
load 0x401000 0x7000 pbt=0x401000
branch 0x401004 0x401008 cond not-taken latency=2 pbt=0x401000
EOF
annotate=("$PERF" annotate --objdump aarch64-linux-gnu-objdump)
run "${annotate[@]}" --stdio --itrace=bl
like "annotate puts the sample at its branch" "$out" '100.00 .*cbz'
omits "... and does not call it taken" '# .*-100.00%'
run "$PERF" inject --itrace=blM -i perf.data -o mixed.data
run "${annotate[@]}" --stdio2 -i mixed.data
like "annotate takes samples without a stack beside those with one" "$out" '100.00 .*ldr'

done_testing
