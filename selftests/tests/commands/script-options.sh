#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf script needs no --itrace for branches, and prints what its options say.
# groups: decoding faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

mixed() {
	gen "$@" <<-EOF
	task 100 app
	mmap 0x400000 0x10000 /synthetic/app
	branch 0x401000 0x402000 cond latency=7 pbt=0x400ff0
	load 0x402000 0x7000 events=0x16 pbt=0x402000
	branch 0x402004 0x402008 cond not-taken miss latency=9
	EOF
}

# same_as NAME "OPTIONS" "OTHER OPTIONS": on $input, both succeed and print the same.
same_as() {
	# shellcheck disable=SC2086 # the options are lists of words
	if "$PERF" script -i "$input" $2 >got <mixed.pipe 2>errors &&
	   "$PERF" script -i "$input" $3 >expected <mixed.pipe 2>errors; then
		same_files "$1" got expected
	else
		fail "$1" "$(<errors)"
	fi
}

mixed perf.data
mixed mixed.pipe format=pipe
mixed callchains.data callchains=yes

first="0x401000/0x402000/P/-/-/7/COND/- 0x0/0x400ff0/-/-/-/0//-"
second=0x402004/0x402008/MN/-/-/9/COND/-
# Without the binary: the range up to the first, and the second alone
ranges="0x401000/0x402000/P/-/-/0/COND/- 0x1/0x400ff0/-/-/-/0//-
	0x402004/0x402008/M/-/-/0/COND/-"
prints "-F brstack needs no --itrace" "$ranges" "$PERF" script -F brstack
for input in perf.data -; do
	for fields in brstack brstacksym brstackoff hw:ip,brstack ip,brstackinsn; do
		same_as "-i $input -F $fields implies --itrace=R" \
			"-F $fields" "-F $fields --itrace=R"
	done
	same_as "-i $input: so it does with a bare --itrace" \
		"-F brstack --itrace" "-F brstack --itrace=R"
done
run "$PERF" script -F +brstack
is "-F +brstack keeps every sample, and adds the stacks" \
	"$(awk '{ print $6, $0 ~ "/COND/" }' <<<"$out" | xargs)" \
	"branch: 1 instructions: 0 l1d-access: 0 tlb-access: 0 memory: 0 instructions: 0 branch: 1 instructions: 0"
prints "events named with --itrace win" "memory:" "$PERF" script --itrace=M -F event,brstack

for input in callchains.data -; do
	prints "-i $input adds no columns to -F" "100 $first
		100 $second" "$PERF" script -i $input --itrace=bl -F pid,brstack <mixed.pipe
done
run "$PERF" script -i - --itrace=bl -F +brstack <mixed.pipe
like "the default columns of a pipe stay" "$out" '401000 \[unknown\] \(/synthetic/app\)'

prints "a pipe needs no -i" "$ranges" "$PERF" script -F brstack < <(cat mixed.pipe)

prints "--itrace=b has period 1" $'1\n1' "$PERF" script --itrace=b -F period
prints "--itrace=M has period 1" 1 "$PERF" script --itrace=M -F period
input=perf.data
for options in il i0il i0nsl; do
	same_as "--itrace=$options is i1il" "--itrace=$options -F period,ip,brstack" \
		"--itrace=i1il -F period,ip,brstack"
done
prints "a period thins out all events, and weighs them" "3 branch: 402004
	3 instructions: 402004" "$PERF" script --itrace=bi3i -F period,event,ip
refuses "a period in time is refused" "only use i \(instructions\)" \
	"$PERF" script --itrace=i100us

gen perf.data <<EOF
task 100 app
branch 0x1000 0x2000 call
branch 0x1010 0x2000 call indirect
branch 0x1020 0x2000 return indirect
branch 0x1030 0x2000 jump indirect
branch 0x1040 0x2000 jump cond
EOF
prints "--itrace=c gives calls" $'1000\n1010' "$PERF" script --itrace=c -F ip
silent "... without a warning"
prints "--itrace=r gives returns" 1020 "$PERF" script --itrace=r -F ip
prints "--itrace=cr gives both" $'1000\n1010\n1020' "$PERF" script --itrace=cr -F ip
for options in "" --itrace; do
	run "$PERF" script $options -F event
	is "perf script $options prints every branch" "$(grep -c branch: <<<"$out")" 5
done

gen perf.data <<EOF
task 100 app
branch 0x1000 0x2000
branch 0x1010 0x2000 indirect
EOF
for option in c r; do
	run "$PERF" script --itrace=$option -F ip
	is "--itrace=$option guesses nothing without call/return bits, and says so once" \
		"$status$out $(grep -c 'does not tell calls and returns' <<<"$err")" "0 1"
done

gen perf.data <<EOF
task 100 app
branch 0x1000 0x2000 cond transaction
branch 0x1010 0x2000 cond transaction miss
EOF
run "$PERF" script --itrace=b -F flags,ip
is "-F flags shows a transaction, in one column" "$out" "\
  jcc               (x)              1000
  jcc/miss/         (x)              1010"
prints "... and needs no other field" $'jcc (x)\njcc/miss/ (x)' "$PERF" script --itrace=b -F flags

gen perf.data spe=no branch-stacks=yes endian=big <<EOF
task 100 app
sample 0x1000 0x1000/0x1004/predicted/not_taken
EOF
prints "not_taken survives the byte swap" "0x1000/0x1004/PN/-/-/0//-" "$PERF" script -F brstack

done_testing
