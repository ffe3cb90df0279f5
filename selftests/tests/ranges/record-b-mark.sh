#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A recording with the mark of perf record -b is read as --itrace=R. perf script gives
# the stacks of R for any other too.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"

# The first event is a cgroup, which --strip drops only with R.
cat >description <<EOF
event 19 words=1,47 sample-id
task 100 app
$APP build-id=$APP_ID
branch 0x401004 0x401008 cond not-taken pbt=0x401000 latency=1
branch 0x40100c 0x401040 pbt=0x401000 latency=2
branch 0x401048 0x401000 indirect pbt=0x401040 latency=3
branch 0x401004 0x401020 cond miss pbt=0x401000 latency=4
EOF
gen plain.data <description
gen marked.data marked=yes <description
gen pipe.data marked=yes format=pipe <description

stacks -i plain.data --itrace=R >ranges
like "R makes ranges" "$(cat ranges)" "^40100c/1 401004/401008 COND$"

for form in format=file format=pipe killed=yes endian=big compress=2 metadata=1 features=no \
	mode=per-thread; do
	gen form.data marked=yes "$form" <description
	stacks -i form.data >got
	same_files "script reads it as R [$form]" got ranges
done
stacks -i - < <(cat pipe.data) >got
same_files "and from standard input" got ranges

# output FILE ARGUMENT...
output() {
	"$PERF" "${@:2}" -i "$1" 2>/dev/null
}

# as_plain OPTION ARGUMENT...: the marked file gives what the plain one does with the option.
as_plain() {
	output marked.data "${@:2}" >got
	output plain.data "${@:2}" "$1" >expected
	same_files "${*:2} is as with $1" got expected
}

as_plain --itrace=R script
as_plain --itrace=R script -F pid,event,addr,ip
as_plain --itrace=R report --stdio
as_plain --itrace=R report --stdio -b
as_plain --itrace=R report --stdio --no-branch-stack
as_plain --itrace=R report --stdio --branch-history
as_plain --itrace=R annotate --stdio --objdump=aarch64-linux-gnu-objdump -d app
as_plain --itrace=bl1 script -F brstack --itrace=bl1
as_plain --itrace=i script --itrace=i
as_plain --itrace=b report --stdio --itrace=b
as_plain --itrace=bl report --stdio --itrace=bl --total-cycles
as_plain -b report --stdio -n --sort mispredict
as_plain -b report --stdio -n --fields sample,cycles
as_plain -b report --stdio --total-cycles
as_plain --no-itrace script --show-mmap-events --no-itrace

output plain.data script --itrace=R >expected
output marked.data script --itrace >got
same_files "a bare --itrace is R too" got expected

output plain.data report --stdio -q --itrace=R >expected
output - report --stdio -q -b < <(cat pipe.data) >got
same_files "report -b reads a pipe as R" got expected

run "$PERF" report --stdio -i pipe.data
like "without -b it says what to add" "$err" "add -b"

for input in marked.data pipe.data; do
	output "$input" inject -o copy.data
	stacks -i copy.data >got
	same_files "a plain inject of $input reads as R" got ranges

	output "$input" inject -o - | stacks -i - >got
	same_files "so does one to a pipe" got ranges

	output "$input" inject --buildid-all -o copy.data
	stacks -i copy.data >got
	same_files "another job keeps the mark" got ranges
	like "and the trace" "$(stacks -i copy.data --itrace=bl1)" "^401004/401008/PN/"

	output "$input" inject --itrace --strip -o lbr.data
	stacks -i lbr.data >got
	same_files "inject --itrace decodes $input as R" got ranges
	run "$PERF" report --stats -i lbr.data
	omits "and strips as with R" "CGROUP|AUXTRACE"
done

output marked.data inject -o decoded.data
run "$PERF" report --stats -i decoded.data
omits "a plain inject decodes a file" "AUXTRACE"

output marked.data inject --strip -o stripped.data
stacks -i stripped.data >got
same_files "inject --strip implies R" got ranges
run "$PERF" report --stats -i stripped.data
omits "and leaves no trace" "CGROUP|AUXTRACE"

echo kept >kept.data
refuses "but not for a file without the mark" "requires --itrace" \
	"$PERF" inject --strip -i plain.data -o kept.data &&
	is "whose output is left alone" "$(cat kept.data)" kept

for file in plain marked; do
	output $file.data inject --itrace=b -o - | output - inject -o $file-b.data
	output $file-b.data report --stdio >$file.report
done
same_files "a mark that outlives its trace does nothing" marked.report plain.report

# No branch leads to leaf(), which has the first.
cat >misses <<EOF
task 100 app
$APP build-id=$APP_ID
branch 0x401048 0x700000 indirect latency=6
branch 0x401004 0x401008 cond not-taken miss latency=1
branch 0x401004 0x401008 cond not-taken miss latency=1
branch 0x401004 0x401020 cond miss latency=2
EOF
for format in file pipe; do
	gen misses.data marked=yes format=$format <misses
	is "report counts the misses of branches not taken [$format]" \
		"$(output misses.data report --stdio -q -b -n --sort mispredict | awk '$3 == "Y" { print $2 }')" 3
done
gen misses.data marked=yes <misses
is "--total-cycles has a function that no branch leads to, and both sums are whole" \
	"$(output misses.data report --stdio -q --total-cycles | awk '/^ *[0-9]/ { print $1, $2, $3 }')" \
	$'60.00% 6 85.71%\n40.00% 4 14.29%'

for form in format=file format=pipe; do
	gen form.data $form <description
	stacks -i form.data >got
	same_files "script gives the stacks of R without the mark [$form]" got ranges
done
run "$PERF" script -i plain.data -F pid,brstack
silent "and no advice" "perf inject|poor"

gen loads.data <<EOF
task 100 app
$APP build-id=$APP_ID
load 0x401000 0x7000 events=0x16
branch 0x401004 0x401008 cond not-taken
EOF
output loads.data script --itrace=fmtMabi >expected
run "$PERF" script -i loads.data
printf '%s\n' "$out" >got
same_files "without stacks, such a recording keeps its loads" got expected
silent "and has no summary of R" "ranges"
is "it keeps them beside the stacks too" \
	"$(output loads.data script -F +brstack | awk '{ print $6 ($0 ~ "/0x1[^0-9a-f]" ? "range" : "") }' | xargs)" \
	"l1d-access: tlb-access: memory: instructions: branch:range instructions:"

for form in format=file format=pipe killed=yes; do
	gen form.data "$form" <description
	prints "buildid-list --with-hits finds the build-ids of mappings [$form]" \
		"$APP_ID $TMP/app" "$PERF" buildid-list --with-hits -i form.data
done

if [ -n "$PEER" ]; then
	PERF=$PEER output plain.data script >expected
	PERF=$PEER output marked.data script >got
	same_files "unpatched perf ignores the mark" got expected
else
	skip "unpatched perf ignores the mark" "there is no peer"
fi

done_testing
