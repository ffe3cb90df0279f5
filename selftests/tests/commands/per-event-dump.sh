#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf script --per-event-dump gives each event a file of its own.
# bases: 6.12 mainline 6.1
# groups: faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

for format in file pipe; do
	gen $format format=$format <<-EOF
	task 100 app
	branch 0x401000 0x401100
	load 0x402000 0x1000
	EOF
	run "$PERF" script -i $format --per-event-dump --itrace=bM -F ip
	is "a $format: each synthesized event has its samples" \
		"$status $(cat $format.branch.dump $format.memory.dump | xargs)" "0 401000 402000"
done

is "a '/' in a name becomes '_'" "$(echo file.arm_spe*.dump)" file.arm_spe_0__.dump

run "$PERF" script -i - --per-event-dump --itrace=b -F ip <pipe
is "those of standard input are named for perf.data" "$status $(xargs <perf.data.branch.dump)" "0 401000"

done_testing
