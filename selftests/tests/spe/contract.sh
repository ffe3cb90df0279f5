#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every field of a branch sample and of its stack, row by row.
# bases: 6.12 mainline 6.1
# groups: decoding

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# entry NAME RECORD STACK [ITRACE]
entry() {
	gen perf.data <<<"$2"
	prints "$1" "$3" "$PERF" script --itrace="${4:-bl}" -F brstack
}

# kind OPERATION TYPE [FLAGS]
kind() {
	entry "'$1' has type '$2'" "branch 0x1000 0x2000 $1" "0x1000/0x2000/P/-/-/1/$2/-"
	[ $# -lt 3 ] || flags "$1" "$3"
}

# flags OPERATION FLAGS
flags() {
	gen perf.data <<<"branch 0x1000 0x1004 $1"
	prints "'$1' has flags '$2'" "$2 1000" "$PERF" script --itrace=b -F flags,ip
}

kind "call"			CALL		call
kind "call indirect"		CALL		call
kind "call cond"		COND_CALL
kind "call indirect cond"	COND_CALL
kind "return"			RET		return
kind "return indirect"		RET		return
kind "return cond"		COND_RET
kind "return indirect cond"	COND_RET
kind "jump"			UNCOND		jmp
kind "jump cond"		COND		jcc
kind "jump indirect"		IND		jmp
kind "jump indirect cond"	COND		jcc
kind ""				""		jmp
kind "cond"			COND		jcc
kind "indirect"			RET		return
kind "indirect cond"		COND_RET
kind "call gcs"			CALL		call
kind "return indirect gcs"	RET		return

flags "cond miss"		"jcc/miss/"
flags "cond not-taken"		"jcc/not_taken/"
flags "cond miss not-taken"	"jcc/miss,not_taken/"
flags "call miss"		"call/miss/"
flags "jump not-taken"		"jmp"

b="branch 0x1000"
entry "EVENT: mispredicted" "$b 0x2000 cond miss" 0x1000/0x2000/M/-/-/1/COND/-
entry "EVENT: not taken" "$b 0x1004 cond not-taken" 0x1000/0x1004/PN/-/-/1/COND/-
entry "EVENT: both" "$b 0x1004 cond not-taken miss" 0x1000/0x1004/MN/-/-/1/COND/-
entry "EVENT: no N if unconditional" "$b 0x2000 not-taken" 0x1000/0x2000/P/-/-/1//-
entry "TO: PC+4 for a zero target" "$b 0 cond not-taken" 0x1000/0x1004/PN/-/-/1/COND/-
entry "TO: PC+4 for no target" "$b none cond not-taken" 0x1000/0x1004/PN/-/-/1/COND/-
entry "TO: no sample without a known target" "$b none cond
	$b 0 cond
	$b none not-taken
	$b 0x2000" 0x1000/0x2000/P/-/-/1//-
entry "X: in a transaction" "$b 0x2000 transaction" 0x1000/0x2000/P/X/-/1//-
entry "CYCLES: the total latency" "$b 0x2000 latency=300" 0x1000/0x2000/P/-/-/300//-
entry "CYCLES: the greatest" "$b 0x2000 latency=65535" 0x1000/0x2000/P/-/-/65535//-
entry "CYCLES: not recorded" "$b 0x2000 latency=none" 0x1000/0x2000/P/-/-/0//-
entry "SPEC: not retired" "$b 0x2000 not-retired" 0x1000/0x2000/P/-/-/1//SPEC_WRONG_PATH
entry "SPEC: an exception" "$b 0x2000 not-retired exception" 0x1000/0x2000/P/-/-/1//-
entry "SPEC: no Events packet" "$b 0x2000 events=none" 0x1000/0x2000/P/-/-/1//-

k=0xffff800080010000
entry "kernel addresses at EL1" "branch $k $k pbt=$k" "$k/$k/P/-/-/1//- 0x0/$k/-/-/-/0//-"
entry "kernel addresses at EL2" "branch $k 0x2000 el=2" "$k/0x2000/P/-/-/1//-"
entry "packets in any order" "packet 0xb4 0x8000000000000ff0
	packet 0x98 9
	packet 0xb1 0x8000000000002000
	packet 0x42 0x82
	packet 0x4a 1
	packet 0xb0 0x8000000000001000
	packet 0x71 1000" "0x1000/0x2000/M/-/-/9/COND/- 0x0/0xff0/-/-/-/0//-"
entry "addresses 6 and 7 are ignored" \
	"$b 0x2000 extra=b61111111111110080b72222222222220080" 0x1000/0x2000/P/-/-/1//-

gen perf.data <<EOF
task 100 app
branch 0x1000 0x2000 pbt=0xff0
load   0x2010 0x7000 pbt=0x2000
branch 0x2020 0x3000 miss
other  0x3010
EOF
first=0x1000/0x2000/P/-/-/1//-
second=0x2020/0x3000/M/-/-/1//-
pbt1=0x0/0xff0/-/-/-/0//-
pbt2=0x0/0x2000/-/-/-/0//-

prints "b: a sample for every branch" "1 branch: 2000 1000
	1 branch: 3000 2020" "$PERF" script --itrace=b -F event,period,ip,addr
prints "bl1: the branch alone" "$first
	$second" "$PERF" script --itrace=bl1 -F brstack
prints "l1 on instructions: a record that is no branch has its PBT" "1000 $first
	2010 $pbt2
	2020 $second
	3010" "$PERF" script --itrace=i1il1 -F ip,brstack
for size in "" 2 64; do
	prints "bl$size: the branch, then its PBT" "$first $pbt1
		$second" "$PERF" script --itrace="bl$size" -F brstack
	prints "l$size on instructions" "1000 $first $pbt1
		2010 $pbt2
		2020 $second
		3010" "$PERF" script --itrace="i1il$size" -F ip,brstack
done

done_testing
