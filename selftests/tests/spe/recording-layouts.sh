#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The same records give the same stacks in every form of recording.
# bases: 6.12 mainline 6.1
# groups: decoding

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

cat >description <<EOF
task 100 app
mmap 0x400000 0x10000 /synthetic/app
branch 0x401000 0x402000 cond miss latency=300 pbt=0x400ff0
load 0x402000 0x7000
round
branch 0xffff800080001000 0x402004 indirect return
bytes b0 0820400000000080  4a 01  42 42  b1 0c20400000000080
packet 0x71 2000
round
EOF
expected="100 0x401000/0x402000/M/-/-/300/COND/- 0x0/0x400ff0/-/-/-/0//-
	100 0xffff800080001000/0x402004/P/-/-/1/RET/-
	100 0x402008/0x40200c/PN/-/-/0/COND/-"

for mode in per-cpu system-wide per-thread; do
	for endian in little big; do
		for metadata in 1 2; do
			form=("mode=$mode" "endian=$endian" "metadata=$metadata")
			gen perf.data "${form[@]}" <description
			prints "${form[*]}" "$expected" "$PERF" script --itrace=bl -F pid,brstack
		done
	done
done

for form in timestamps=no context=no index=no aux-events=no features=no cpus=192 attr-size=112; do
	gen perf.data $form <description
	prints $form "$expected" "$PERF" script --itrace=bl -F pid,brstack
done

# An unpatched perf adds columns for a pipe; that has a test of its own.
for form in mode=per-cpu mode=system-wide mode=per-thread metadata=1; do
	gen perf.pipe format=pipe $form <<<"$(grep -v round description)"
	run "$PERF" script -i - --itrace=bl -F pid,brstack <perf.pipe
	is "format=pipe $form" "$(sed -E 's/^( *[0-9]+) +[0-9a-f]+ [^ /]+ /\1 /' <<<"$out" | squeeze)" \
		"$(squeeze <<<"$expected")"
done

gen perf.data time-shift=4 time-mult=640 time-zero=5000000000 <description
prints "counter ticks become nanoseconds" "5.000040800:
	5.000041600:
	5.000080000:" "$PERF" script --itrace=b --ns -F time

done_testing
