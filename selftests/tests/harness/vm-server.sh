#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The emulated server runs commands, and its SPE does what the driver asks for.
# groups: vm harness

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/guest.sh
. "$SELFTESTS/lib/guest.sh"

mkdir "a folder, of mine" && cd "a folder, of mine" || exit
echo in >given
# shellcheck disable=SC2016 # for the guest
vm --user --no-spe 'echo $(id -un) $(uname -m); ls -d /sys/bus/event_source/devices/arm_spe_0
	mkdir new; sed s/in/out/ given >new/made; trap "" HUP TERM; sleep 1000 & exit 7'
is "the command's status comes back, though a process outlives it" "$status" 7
is "and its output" "$out" "user aarch64"
like "and its messages, here of a core without SPE" "$err" "arm_spe_0.*No such file"
is "and its files" "$(cat new/made)" out
cd ..

vm --timeout 2 'while :; do :; done'
is "a hang is a failure" "$status" 124

in_guest <<'END'
spe=arm_spe//u record all ./A spin=100
spe=arm_spe/load_filter=1,jitter=1/u record loads ./A spin=100
spe=arm_spe/store_filter=1,jitter=1/u record stores ./A spin=100
spe=arm_spe/min_latency=20,jitter=1/u record slow ./A spin=100
spe=arm_spe/event_filter=0x80,jitter=1/u record missed ./A spin=300
record branches ./A spin=100
END

# classes NAME: those of A's records
classes() {
	awk '$6 ~ /^10......$/ { print $5 }' "$1.log" | sort -u | xargs
}

like "without a filter there are all classes" "$(classes all)" "conditional .*load other .*store"
is "the load filter" "$(classes loads)" load
is "the store filter" "$(classes stores)" store
like "the branch filter" "$(classes branches)" "^((call|conditional|jump|return|indirect-[a-z]+) ?)+$"
ok "the latency filter" test "$(cut -d ' ' -f 10 slow.log | sort -n | head -n 1)" -ge 20
is "the event filter" "$(cut -d ' ' -f 9 missed.log | cut -c 1 | sort -u)" M
is "loads have their addresses" "$("$PERF" script -i loads.data --itrace=M -F addr | squeeze)" \
	"$(cut -d ' ' -f 7 loads.log)"

run "$PERF" report -D -i branches.data
like "root's records have a context" "$out" " CONTEXT "
omits "by default none has a previous target, or tells calls" " PBT |CR-"

in_guest --pbt --call-return <<<'record newer ./A spin=100'
is "--pbt gives previous targets" \
	"$("$PERF" script -i newer.data --itrace=bl -F brstack | awk '{ split($2, entry, "/"); print entry[2] }')" \
	"$(awk '$7 != "0" { print $8 == "0" ? "" : "0x" $8 }' newer.log)"
is "--call-return tells calls" "$("$PERF" script -i newer.data --itrace=bl1 -F brstack | grep -c /CALL/)" \
	"$(grep -c 'call ' newer.log)"

done_testing
