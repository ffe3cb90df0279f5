#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# SPE bytes from other projects' test suites give those projects' results.
# bases: 6.12 mainline 6.1
# groups: decoding

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

bytes=${SPE_HARDWARE_BYTES:-$TOP/../shared/hardware}
[ -d "$bytes" ] || skip_all "no copy of other projects' SPE buffers (set SPE_HARDWARE_BYTES)"

# wrap BUFFER [SETTING]...
wrap() {
	gen perf.data "${@:2}" <<-EOF
	task 100 app
	bytes file="$bytes/$1.spe"
	EOF
}

for name in arm-spe-parser/spe-b1-ts0 arm-spe-parser/spe-b1-ts1; do
	IFS=, read -r _ op pc _ cond indirect event _ latency target _ _ _ _ time \
		< <(sed -n '2{s/\r//;p}' "$bytes/$name.csv")
	[ "$op $cond $indirect $event" = "B true false RETIRED" ] || bail_out "$name.csv has changed"
	wrap $name mode=per-thread
	prints "$name" "$pc/$target/P/-/-/$latency/COND/-" "$PERF" script --itrace=bl -F brstack
	if [ "$time" != 0 ]; then
		wrap $name
		prints "$name: its time" "${time%?????????}.${time: -9}:" \
			"$PERF" script --itrace=b --ns -F time
	fi
done

wrap quipper/two-records
run "$PERF" report -D
is "quipper: every packet" \
	"$(sed -En '/ARM SPE data/,/^$/s/^\.  [0-9a-f]{8}: ( [0-9a-f]{2})+ +//p' <<<"$out" | squeeze)" \
	"$(cat "$bytes/quipper/two-records.expected.txt")"
prints "quipper: its branch, with task and time" \
	"14 44.731164045: 0xffffba66edefb0e0/0xffffba66edefb0e4/PN/-/-/17/COND/-" \
	"$PERF" script --itrace=bl --ns -F tid,time,brstack

wrap hiperf/TestSpeDecoder mode=per-thread
prints "hiperf: two branches" "0x59f4f95468/0x59f4f9546c/PN/-/-/3/COND/-
	0xffffffc084202bb4/0xffffffc084355cac/P/-/-/3/RET/-" "$PERF" script --itrace=bl -F brstack

# These two were damaged at their source.
for mode in per-thread per-cpu; do
	wrap hiperf/TestSpeDumpRawData1 mode=$mode
	run "$PERF" script --itrace=bl -F brstack
	# 14 records are of the branch class, but two have a data address for a target.
	is "hiperf, damaged, $mode: whole branches are kept" "$(grep -c / <<<"$out")" 12
	like "... the others are counted" "$err" "dropped 2 of 29 records"
	omits "... and no entry has a zero address" '(^| |/)0x0/'

	wrap hiperf/TestSpeDumpRawData2 mode=$mode
	run "$PERF" script --itrace=bl -F brstack
	is "hiperf, a branch without its PC, $mode: no sample, but a message" \
		"$status $out $(grep -o "without a PC" <<<"$err")" "0  without a PC"
done

done_testing
