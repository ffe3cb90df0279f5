#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# One wrong byte in an event's header: no crash, no hang, no failure without a message.
# groups: faults property

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/property.sh
. "$SELFTESTS/lib/property.sh"

cat >description <<EOF
recording cpus=2 cycles=yes context=no
task 100 app
mmap 0x400000 0x10000 /synthetic/app
switch 0 100
sample 0x401000
buffer cpu=0
branch 0x401010 0x401020 cond
branch 0x401020 0x401030 pbt=0x401018
buffer cpu=1
branch 0x402010 0x402020
exit
round
EOF

expected="401000 401010 401020 402010"
branches="script --itrace=b -F ip"
commands=("script --itrace=bl -F pid,brstack" "report --stdio" "script -D" "inject -o copy"
	"inject --itrace=bl -o copy" "script --show-task-events --show-mmap-events -C 0")

# changes TYPE FIRST LAST LOW...: "offset, bits to flip" for those bytes of each such event.
# The LOW bytes of types and sizes take every value; in the others, each bit flips, and all.
changes() {
	awk -v type="^$1\$" -v first="$2" -v last="$3" -v low=" ${*:4} " '
		$1 == "event" && $4 ~ type {
			for (i = first; i <= last; i++) {
				for (flip = 1; flip < 255; flip += index(low, " " i " ") ? 1 : flip)
					print $2 + i, flip
				print $2 + i, 255
			}
		}' layout
}

# check_change PART OFFSET FLIP: sets $problem, $value and $command.
check_change() {
	local words address

	command=$branches
	[ "$1" = buffers ] || command=${commands[($2 + $3 + PROPERTY_SEED) % ${#commands[@]}]}
	read -ra words <<<"$command"
	printf -v value %02x $((0x${bytes:4*$2+2:2} ^ $3))
	printf %b "${bytes:0:4*$2+2}$value${bytes:4*$2+4}" >changed
	if [[ $form == *pipe* ]]; then
		capped "${words[@]}" -i - <changed
	else
		capped "${words[@]}" -i changed
	fi

	[ "$1" = buffers ] || return
	for address in "${lines[@]}"; do
		[[ " $expected " == *" ${address// } "* ]] || problem="$address never ran"
	done
}

# property PART USUAL <CHANGES
property() {
	local list tried=0 n offset flip

	mapfile -t list
	for n in $(cases ${#list[@]} "$2"); do
		read -r offset flip <<<"${list[n]}"
		check_change "$1" "$offset" "$flip"
		[ -z "$problem" ] || break
		tried=$((tried + 1))
	done
	if [ -z "$problem" ]; then
		ok "$form: $tried changes to $1" test $tried -gt 0
	else
		fail "$form: $1" "byte $offset set to 0x$value: perf $command: $problem" "$err"
	fi
}

for form in format=file format=pipe endian=big "compress=2 killed=yes"; do
	read -ra settings <<<"$form"
	gen whole -l layout "${settings[@]}" <description
	bytes=$(escapes whole)
	read -ra words <<<"$branches"
	capped "${words[@]}" -i whole
	is "$form: unchanged" "$(sort out | xargs)" "$expected" || continue

	type=0 size=6 trace_size=8
	[ "$form" != endian=big ] || type=3 size=7 trace_size=15
	property headers 200 < <(changes '.*' 0 7 $type $size)
	property buffers 50 < <(changes 71 8 47 $trace_size)
done

done_testing
