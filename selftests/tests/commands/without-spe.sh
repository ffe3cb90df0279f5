#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A recording without SPE prints as it does on unpatched perf.
# bases: 6.12 mainline
# groups: peer

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

describe() {
	echo "task 100 app exec"
	echo "mmap 0x400000 0x10000 /synthetic/app"
	echo "fork 200"
	echo "comm child pid=200"
	for ((i = 0; i < 300; i++)); do
		local ip=$((0x401000 + i % 7 * 16)) to=$((0x402000 + i % 5 * 16))
		echo "sample $ip pid=$((i % 3 ? 100 : 200)) cpu=$((i % 4)) period=$((i + 1)) $(
			[ -z "$1" ] || echo "callers=$to,0x403000"
		) $([ -z "$2" ] || echo "$ip/$to/predicted/cycles:$i/type:$((i % 8 + 1))" \
			"$to/$ip/mispred/in_tx/spec:$((i % 4))")"
		((i % 50)) || echo round
	done
	echo "exit 200"
}

# as_before NAME ARGUMENT...
as_before() {
	if [ -z "$PEER" ]; then
		skip "$1" "PEER is not set"
		return
	fi
	"$PERF" "${@:2}" -i perf.data >ours 2>/dev/null || echo "status $?" >>ours
	"$PEER" "${@:2}" -i perf.data >peers 2>/dev/null
	# Rows of equal weight come in an order that differs between kernel versions.
	[ "$2" != report ] || { sort -o ours ours; sort -o peers peers; }
	same_files "$1" ours peers
}

describe "" "" | gen perf.data spe=no
run "$PERF" script --ns
is "a plain sample" "$(head -n 1 <<<"$out" | squeeze)" \
	"child 200 [000] 0.000001040: 1 cycles: 401000 [unknown] (/synthetic/app)"
err=$(grep -v /synthetic/app <<<"$err")
silent "... and nothing on standard error but for the missing file"
as_before "script" script
as_before "script with side-band events" script --show-task-events --show-mmap-events
as_before "script with filters" script --pid 200 --cpu 0,2 --time 0.000001500,0.000003000
as_before "report" report --stdio -q -n -s comm,dso

describe yes "" | gen perf.data spe=no callchains=yes
as_before "script with call chains" script
as_before "script -F with call chains" script -F comm,ip,sym
describe yes yes | gen perf.data spe=no callchains=yes branch-stacks=yes format=pipe
as_before "report --branch-history of a pipe" report --stdio -q --branch-history -s comm

describe "" yes | gen perf.data spe=no branch-stacks=yes
as_before "script -F brstack" script -F ip,brstack
as_before "script -F brstacksym" script -F ip,brstacksym
as_before "script -F brstackoff" script -F ip,dso,brstackoff
# With a row for each branch, the peer's branch statistics are right too.
as_before "report -b" report -b --stdio -q -n -s comm,addr_from,addr_to,cycles

"$PERF" script -F pid,time,ip,brstack >before
checked "$PERF" inject -i perf.data -o copy.data
"$PERF" script -i copy.data -F pid,time,ip,brstack >after
same_files "inject copies it unchanged" after before

done_testing
