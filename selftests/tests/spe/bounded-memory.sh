#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A recording twice the size of perf's memory is decoded whole.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

records=1000000

# lines INPUT: how many stacks perf prints within 32 MB of private memory.
lines() {
	ulimit -d 32768
	"$PERF" script -i "$1" --itrace=bl -F pid,brstack 2>/dev/null | wc -l
}

piped() {
	gen - cpus=16 format=pipe <<<"random $records tasks=16 pbt=yes $1" 2>/dev/null
}

gen perf.data cpus=192 <<<"random $records tasks=192 pbt=yes"
is "a file" "$(lines perf.data)" $records
is "a pipe with regular rounds" "$(lines - < <(piped rounds=yes))" $records
unlimited=$("$PERF" script -i - --itrace=b -F tid < <(piped rounds=no) | wc -l)
limited=$(lines - < <(piped rounds=no))
is "the limit holds: a pipe without rounds does not fit" "$unlimited $((limited < records))" "$records 1"

# injected: how many stacks perf inject makes of its standard input. Writing them, and
# reading them back, have the same limit.
injected() {
	(ulimit -d 32768 && checked "$PERF" inject -i - --itrace=bl --strip -o injected.data 2>/dev/null)
	(ulimit -d 32768 && checked "$PERF" script -i injected.data -F brstack | wc -l)
}

is "inject of a pipe" "$(injected < <(piped rounds=yes))" $records
is "also where many CPUs switch tasks" "$(injected < <(
	gen - cpus=64 format=pipe mode=system-wide \
		<<<"random $records tasks=128 slice=8 per-buffer=256 switches=yes"
))" $records

done_testing
