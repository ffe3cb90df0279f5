#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The quick ways through the stages give what the plain way gives.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# A record that has a buffer to itself is too near the end to be read by its layout.
samples() {
	gen perf.data cpus=1 <<<"random 3000 tasks=5 slice=7 branches=60 not-retired=10 $*"
	checked "$PERF" script --itrace=i1ibl --ns 2>/dev/null \
		-F tid,time,event,ip,addr,flags,brstack
	checked "$PERF" script --itrace=M 2>/dev/null -F ip,addr,data_src,weight
}

for core in pbt=no "pbt=yes call-return=yes"; do
	samples "$core" per-buffer=1 >parsed
	samples "$core" >learnt
	same_files "learnt layouts give the samples of the parser, $core" learnt parsed
done

need aarch64-linux-gnu-objdump shuf
"$SELFTESTS/bench/server.sh" /usr/aarch64-linux-gnu/lib/libc.so.6 20000 >server ||
	bail_out "cannot describe the server"

# counts OPTIONS SETTING...: a seed gives the same branches in every form of recording.
# Each process has its own address, so a record with the wrong task is not counted.
counts() {
	sed "\$s/tasks=48 slice=1000/$1/" server | gen perf.data "${@:2}"
	rm -rf out
	checked "$PERF" data convert -i perf.data --to-profile out --sampled >/dev/null 2>&1
	cat out/*.bolt
}

counts "tasks=1 per-buffer=1" cpus=1 >plain
busy="tasks=48 slice=5 per-buffer=40"
for form in context=yes context=no "context=no format=pipe" "context=no index=no" \
	"context=no aux-events=no"; do
	# shellcheck disable=SC2086 # a list of settings
	counts "$busy" $form >got
	same_files "runs on 64 CPUs give the counts of one, $form" got plain
done

# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"
# shellcheck source=selftests/lib/convert.sh
. "$SELFTESTS/lib/convert.sh"

link other.so $OTHER_ID 0x1000 -shared
CALL="branch 0x70100c 0x701040"

# calls FIRST LAST: one buffer of records with the same layout, of which half are to count.
calls() {
	local time
	for ((time = $1; time <= $2; time += 10)); do
		echo "$CALL time=$time"
		echo "$CALL not-retired time=$time"
	done
}

for format in file pipe; do
	{
		printf '%s\n' "task 100 app" "$LIB time=1000" \
			"mmap 0x700000 0x3000 $TMP/other.so time=5005"
		calls 2010 9000
	} | record perf.data "format=$format"
	convert --sampled
	has "a run ends at a new mapping, $format" lib.so.bolt "B 100c 1040 300 0 F 1040 1048 300"
	has "and the next one follows, $format" other.so.bolt "B 100c 1040 400 0 F 1040 1048 400"

	# In a pipe, the switch waits for the records.
	{
		printf '%s\n' "task 200 other" "mmap 0x700000 0x3000 $TMP/other.so" "task 100 app" \
			"$LIB" "switch 0 100 time=2000" "switch 100 200 time=5005" round round round
		calls 2010 9000
	} | record perf.data "format=$format" mode=system-wide context=no
	convert --sampled
	has "a run ends at a switch, $format" lib.so.bolt "B 100c 1040 300 0 F 1040 1048 300"
done

done_testing
