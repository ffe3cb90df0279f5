#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Damaged SPE metadata gets a message, and longer or shorter metadata is read.
# bases: 6.12 mainline 6.1
# groups: decoding faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

records="task 100 app
branch 0x1000 0x2000"

# 2 CPUs with 4 parameters each make 18 words.
for damage in metadata-header-size={0,3,19,0x65000000,-1} metadata-cpus={3,0x7fffffff,0x100000002,-1} \
	metadata-words={2,2\,4\,8} metadata-words=2,4,8,1,0x1010101010101010,0,{2,0x10000000,-1},0; do
	gen perf.data cpus=2 "$damage" <<<"$records"
	refuses "$damage" "Arm SPE: bad metadata: ." "$PERF" script --itrace=bl -F brstack
	refuses "... with -D too" "Arm SPE: bad metadata: ." "$PERF" script -D
done

for params in 1 3 6 100; do
	gen perf.data metadata-params=$params <<<"$records"
	prints "$params parameters for each CPU" 0x1000/0x2000/P/-/-/1//- \
		"$PERF" script --itrace=bl -F brstack
done

# The generator gives each unknown parameter its number for a value.
gen perf.data cpus=2 metadata-params=100 <<<"$records"
run "$PERF" report -D
silent "-D succeeds on longer metadata" metadata
is "... and prints each unknown parameter by number" \
	"$(grep -Eic 'param.* [0-9]+ *: *0x(63|4)$' <<<"$out")" 4

for damage in time-mult=0 time-shift=64; do
	gen perf.data $damage <<<"$records"$'\nexit'
	run "$PERF" script --itrace=bl -F brstack
	like "$damage loses no branch" "$status$out" '^0 *0x1000/0x2000/'
	like "... and gets a message" "$err" "Arm SPE: .*(clock|time)"
done

gen perf.data metadata-pmu-type=85 <<<"$records"
run "$PERF" script --itrace=bl -F brstack
like "no event of the metadata's PMU: a message in place of samples" "${out:-$err}" \
	"no samples: no event has the PMU type 85"

for form in format=file format=pipe mode=per-thread; do
	gen perf.data $form <<<"task 100 app"
	run "$PERF" script --itrace=bl -F brstack
	like "no trace data [$form]: a message that says so" "$err" "no samples: .*no trace data"
done

gen perf.data <<<"$records"
run "$PERF" script --no-itrace --show-task-events
silent "--no-itrace does not say so" "no trace data"

done_testing
