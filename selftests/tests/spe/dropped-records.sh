#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What was dropped is said once on standard error, and by --itrace=e in detail.
# bases: 6.12 mainline 6.1
# groups: decoding faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# Whole records are 64 bytes long, so that the offsets are plain to see.
cat >description <<EOF
task 100 app
buffer cpu=1
branch 0x1000 0x2000 size=64
branch 0x1010 0x2000 cut=16
buffer cpu=2
branch none 0x2000 size=64
branch 0x1020 none size=64
branch 0x1030 0x2000 cut=16
load 0x1040 0x7000 size=48
branch 0x1050 0x2000 size=64
round
buffer cpu=1
branch 0x1060 0x2000 size=64
branch 0x1070 0x2000 cut=16
EOF
summary="Arm SPE: dropped 5 of 8 records: 2 cut short, 1 without a PC,"
summary+=" 1 with a repeated packet, 1 without a branch target"

for form in format=file index=no format=pipe; do
	gen perf.data $form <description
	prints "standard output has only samples [$form]" "1000
		1050
		1060" "$PERF" script --itrace=b -F ip
	is "... and standard error one line, by cause" "$err" "$summary"

	run "$PERF" script --itrace=ble -F ip
	is "... and --itrace=ble an event for each piece of damage" \
		"$(sed -En 's/.* (cpu [0-9]+) .*: Record /\1 /p' <<<"$out" | sort)" "\
cpu 1 cut short at offset 0x40
cpu 1 cut short at offset 0x90
cpu 2 with a repeated packet at offset 0x80
cpu 2 without a PC at offset 0"
	is "... among the same samples" "$(grep -v Record <<<"$out" | xargs)" "1000 1050 1060"
done

gen perf.data <description
run "$PERF" script
omits "plain perf script prints no error events" "error"
like "... but has the summary" "$err" "^$summary\$"
run "$PERF" report --itrace=b --stdio
like "perf report has the summary" "$err" "^$summary\$"
run "$PERF" inject --itrace=bl -i perf.data -o injected.data
like "perf inject has the summary" "$err" "^$summary\$"

gen perf.data mode=per-thread <<<"branch none 0x2000"
run "$PERF" script --itrace=be
like "an error event names its thread" "$out" " tid 100 .*without a PC"

gen perf.data <<<"random 500 branches=50"
run "$PERF" script --itrace=ble -F brstack
silent "a sound recording gets no message"
omits "... and no error event" "error"

gen perf.data <<EOF
branch 0x1000 0x2000
bytes zeros=100
buffer
bytes zeros=8
EOF
prints "padding is no damage" 1000 "$PERF" script --itrace=be -F ip
silent "... and gets no message"

done_testing
