#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf annotate and brstackinsn put SPE's branches beside the right instructions.
# groups: external faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

need aarch64-linux-gnu-gcc aarch64-linux-gnu-objdump

cat >loop.S <<EOF
	.globl	_start
	.type	_start, %function
_start:	nop
	cbz	x0, 1f
	nop
1:	subs	x1, x1, #1
	b.ne	_start
	ret
	.size	_start, . - _start
EOF

# record FILE LOAD_ADDRESS PBT [SETTING=VALUE]...: cbz is taken one time in four, b.ne always.
record() {
	local start=$(($2 + 0x1000)) pbt=
	[ "$3" = yes ] && pbt=pbt=$start
	{
		echo "task 100 app"
		echo "mmap $2 0x2000 $TMP/loop"
		echo "branch $((start + 4)) $((start + 12)) cond latency=4 $pbt"
		echo "branch $((start + 4)) $((start + 12)) cond latency=4 not-retired $pbt"
		echo "load $start 0x7000 $pbt"
		for miss in "" "" miss; do
			echo "branch $((start + 4)) $((start + 8)) cond not-taken latency=4 $pbt"
			echo "branch $((start + 16)) $start cond latency=2 $miss $pbt"
		done
	} | gen "$1" "${@:4}"
}

link() {
	aarch64-linux-gnu-gcc -nostdlib -Wl,--build-id=none -o loop loop.S "$@" ||
		bail_out "cannot link the program"
}

# rates OPTION...: each annotated instruction, and its comment.
rates() {
	checked "$PERF" annotate --stdio "$@" | sed -En 's/.*[0-9a-f]: +([a-z.]+) .*\t# /\1 /p' | sort -u
}

# columns OPTION...: the percentage and cycles of each branch.
columns() {
	checked "$PERF" annotate --stdio2 "$@" | awk '/cbz|b\.ne/ && n++ < 2 { print $1, $2, $4 }'
}

rates="b.ne -100.00% (p:66.67%)
cbz -25.00% (p:100.00%)"

link -static -Wl,-Ttext=0x401000
record perf.data 0x400000 yes
is "taken rates with PBT" "$(rates --itrace=bl)" "$rates"
is "... need no --itrace" "$(rates)" "$rates"
record perf.data 0x400000 no
is "taken rates without PBT" "$(rates --itrace=bl)" "$rates"

link -shared -Wl,-Ttext=0x1000
record perf.data 0x550000 yes
is "taken rates in a shared object" "$(rates --itrace=bl)" "$rates"

columns=$'62.50 4 cbz\n37.50 2 b.ne'
is "--stdio2 shows latencies, and no IPC" "$(columns --itrace=bl)" "$columns"
"$PERF" inject -i perf.data -o injected.data --itrace=blM
is "the same after perf inject" "$(columns -i injected.data)" "$columns"
is "... as are the rates" "$(rates -i injected.data)" "$rates"

"$PERF" inject -i perf.data -o - --itrace=bl >injected.pipe
run "$PERF" annotate --stdio -i injected.pipe
like "the event has its name in a pipe" "$out" "Disassembly of .* for branch "
run env PATH=/nonexistent "$PERF" annotate -D -i injected.pipe
like "dumping a pipe needs no objdump" "$status $(grep -c RECORD_SAMPLE <<<"$out")" '^0 [1-9]'

gen never.data <<EOF
task 100 app
mmap 0x550000 0x2000 $TMP/loop
branch 0x551004 0x551008 cond not-taken
EOF
is "a branch that was never taken" "$(rates -i never.data)" "cbz -0.00%"

record both.data 0x550000 yes branch-stacks=yes
run "$PERF" annotate --stdio2 -i both.data --itrace=M
like "samples without a stack, in a file that has stacks" "$out" '100\.00.*nop'

run "$PERF" script --itrace=bl -F ip,brstackinsn
is "brstackinsn walks from PBT to the branch" "$(head -n 4 <<<"$out" | squeeze)" "\
551004
_start:
0000000000551000 insn: 1f 20 03 d5
0000000000551004 insn: 40 00 00 b4 # PRED 4 cycles [4]"
like "... and marks one not taken" "$out" 'PRED NOT_TAKEN 4 cycles \[4\]$'
expected=${out:-no output}
record perf.pipe 0x550000 yes format=pipe
prints "... from a pipe too" "$expected" "$PERF" script -i - --itrace=bl -F ip,brstackinsn <perf.pipe

done_testing
