#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What perf inject writes reads back as the original does, file or pipe.
# groups: decoding faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

random="random 300 tasks=3 pbt=yes call-return=yes branches=70 not-retired=5 per-buffer=16"
gen in.file <<<"$random"
gen in.pipe format=pipe <<<"$random"

fields=comm,pid,tid,cpu,time,period,event,addr,weight,data_src,ip,dso,brstack

# inject INPUT OUTPUT OPTION...: from in.file or in.pipe to out.file or out.pipe.
inject() {
	local input=in.file
	[ "$1" = pipe ] && input=-
	rm -f out.*
	if [ "$2" = pipe ]; then
		"$PERF" inject -i $input -o - "${@:3}" <in.pipe >out.pipe
	else
		"$PERF" inject -i $input -o out.file "${@:3}" <in.pipe
	fi
}

for itrace in bl i1ibaMl1; do
	"$PERF" script -i in.file --itrace=$itrace --ns -F $fields | squeeze >expected
	for from in file pipe; do
		for to in file pipe; do
			for strip in "" --strip; do
				inject $from $to --itrace=$itrace $strip
				"$PERF" script -i out.$to --ns -F $fields | squeeze >got
				same_files "--itrace=$itrace $strip, $from to $to" got expected
			done
		done
	done
done

inject file file --itrace=blaM
run "$PERF" report -i out.file --header-only
like "the header says that there are stacks" "$out" "contains samples with branch stack"
run "$PERF" evlist -v -i out.file
is "only the branch event declares one" "$(grep BRANCH_STACK <<<"$out" | cut -d: -f1)" branch
"$PERF" report --stdio -i out.file >got 2>/dev/null
"$PERF" report --stdio -i in.file --itrace=blaM >expected 2>/dev/null
same_files "perf report shows branches, as for the original" got expected
run "$PERF" report --stdio -i out.file --mem-mode
like "--mem-mode shows the memory samples instead" "$out" "^# Samples: .* of event 'memory'"
run "$PERF" script -i out.file -F ip,brstackinsn
silent "brstackinsn is allowed" 'requires|Cannot'

inject file pipe --itrace=bl
run "$PERF" script -i out.pipe --header -F ip
like "a pipe describes the machine that recorded" "$out" "^# hostname : synthetic"

inject file file --itrace=bM
run "$PERF" report -i out.file --header-only
omits "without l, the header does not" "contains samples with branch stack"

# Of the two byte orders, one is foreign to any host.
for endian in little big; do
	gen in.file endian=$endian <<<"$random"
	gen in.pipe endian=$endian format=pipe <<<"$random"
	"$PERF" script -i in.file --itrace=bl -F $fields | squeeze >expected
	for from in file pipe; do
		for to in file pipe; do
			inject $from $to --itrace=bl 2>/dev/null
			"$PERF" script -i out.$to -F $fields | squeeze >got
			same_files "a $endian-endian $from to a $to" got expected
		done
	done

	inject file file --itrace=bl 2>>warnings
	run "$PERF" script -i out.file --show-mmap-events
	like "$endian-endian code is still executable" "$out" "PERF_RECORD_MMAP2 .*: r-xp "
done
is "inject warns of the other byte order alone" "$(grep -c 'other byte order' warnings)" 1

# That of 6.12 never copies them.
[ "$BASE" = 6.12 ] || for endian in little big; do
	printf "task 100 app\nmmap 0x1000 0x1000 /app\nbuild-id /app %040d\nsample 0x1000\n" 1234 |
		gen ordinary spe=no endian=$endian
	"$PERF" inject -i ordinary -o copy.$endian 2>/dev/null
	run "$PERF" buildid-list -i copy.$endian
	like "a copy of a $endian-endian file has its build IDs" "$out" "^0+1234 /app"
done

gen in.file <<<"$random"
if [ -n "$PEER" ]; then
	"$PEER" inject -i in.file -o old.data --itrace=i1ibMl
	"$PEER" script -i old.data -F event,ip,brstack >expected
	"$PERF" script -i old.data -F event,ip,brstack >got
	same_files "a file that unpatched perf injected still opens" got expected
else
	skip "a file that unpatched perf injected still opens" "PEER is not set"
fi

gen in.pipe format=pipe cycles=yes <<EOF
task 100 app
sample 0x1000
branch 0x2000 0x3000
EOF
inject pipe file --itrace=b --strip
prints "--strip drops the other samples of a pipe" 2000 "$PERF" script -i out.file -F ip

# Whether the topology goes on to dies is told by its size alone: no byte may be added.
cpu=40000000$(printf '30%0126d' 0)
gen in.pipe format=pipe spe=no cpus=2 <<EOF
feature 13 bytes=01000000${cpu}02000000$cpu${cpu}00000000000000000100000000000000
task 100 app
sample 0x1000
EOF
inject pipe file
prints "a pipe with a topology that has no dies" 1000 "$PERF" script -i out.file -F ip

done_testing
