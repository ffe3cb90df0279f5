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
	checked "$PERF" data convert -i perf.data --to-profile out >/dev/null 2>&1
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

done_testing
