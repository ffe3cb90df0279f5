#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --to-profile needs no memory for tasks that have exited, or inputs that it has read.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"
# shellcheck source=selftests/lib/convert.sh
. "$SELFTESTS/lib/convert.sh"

TASKS=50000
CALL="branch 0x40100c 0x401040"

# fits NAME COUNT LIMIT KB ARGUMENT...: all the calls are counted under that ulimit.
fits() {
	rm -rf out
	(ulimit "$3" "$4" && exec "${CONVERT[@]}" "${@:5}" >/dev/null)
	is "$1" "$? $(head -n 1 out/app.bolt)" "0 B 40100c 401040 $2 0"
}

# farm FORMAT: that life, in which %d is the task's number, for each of many tasks.
farm() {
	printf '%s\n' "task 100 make" "$APP"
	awk -v n=$TASKS -v life="$1" 'BEGIN {
		for (i = 1000; i < 1000 + n; i++)
			printf "task 100\n" life "round\nround\nexit\n", i, i, i, i, i
	}'
}

fits "short processes through a pipe" $TASKS -d 24576 -i - < <(
	farm "fork %d\ntask %d cc1 exec\n$APP\nmmap 0x700000 0x3000 /tmp/test%d.so\n$CALL\n" |
		record - format=pipe mode=system-wide)
fits "and through a compressed one" $TASKS -d 24576 -i - < <(
	farm "fork %d\ntask %d cc1 exec\n$APP\n$CALL\n" | record - format=pipe compress=1)
fits "an exec from a thread" $TASKS -d 24576 -i - < <(
	farm "fork %d\ntask %d\nfork %d/9%d\ntask %d cc1 exec\n$APP\n$CALL\n" |
		record - format=pipe mode=system-wide)
fits "threads with a name each" $TASKS -d 24576 -i - < <(
	farm "fork 100/%d\ntask 100/%d pool-%d\n$CALL\n" | record - format=pipe)

printf '%s\n' "task 100 app" "$APP" "$CALL" "bytes zeros=$((8 << 20))" | record perf.data
mapfile -t inputs < <(repeat 100 perf.data)
fits "inputs that are larger together than the address space" 100 -v 400000 -i "${inputs[@]}"

done_testing
