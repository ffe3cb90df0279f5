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

describe "" "" | gen perf.data spe=no
run "$PERF" script --ns
is "a plain sample" "$(head -n 1 <<<"$out" | squeeze)" \
	"child 200 [000] 0.000001040: 1 cycles: 401000 [unknown] (/synthetic/app)"
err=$(grep -v /synthetic/app <<<"$err")
silent "... and nothing on standard error but for the missing file"
same_as_peer "script" script
same_as_peer "script with side-band events" script --show-task-events --show-mmap-events
same_as_peer "script with filters" script --pid 200 --cpu 0,2 --time 0.000001500,0.000003000
same_as_peer "report" report --stdio -q -n -s comm,dso

describe yes "" | gen perf.data spe=no callchains=yes
same_as_peer "script with call chains" script
same_as_peer "script -F with call chains" script -F comm,ip,sym
describe yes yes | gen perf.data spe=no callchains=yes branch-stacks=yes format=pipe
same_as_peer "report --branch-history of a pipe" report --stdio -q --branch-history -s comm

describe "" yes | gen perf.data spe=no branch-stacks=yes
same_as_peer "script -F brstack" script -F ip,brstack
same_as_peer "script -F brstacksym" script -F ip,brstacksym
same_as_peer "script -F brstackoff" script -F ip,dso,brstackoff
# With a row for each branch, the peer's branch statistics are right too.
same_as_peer "report -b" report -b --stdio -q -n -s comm,addr_from,addr_to,cycles

"$PERF" script -F pid,time,ip,brstack >before
checked "$PERF" inject -i perf.data -o copy.data
"$PERF" script -i copy.data -F pid,time,ip,brstack >after
same_files "inject copies it unchanged" after before

done_testing
