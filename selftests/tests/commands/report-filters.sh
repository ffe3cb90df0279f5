#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A filter of perf report counts what it lets through, whatever the sort keys.
# bases: 6.12 mainline 6.1
# groups: decoding

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# Each address is first reached by another task.
gen perf.data <<EOF
task 200 second
task 100 first
branch 0x1000 0x3000
task 200
branch 0x1000 0x3000
branch 0x1000 0x3000
branch 0x2000 0x3000
task 100
branch 0x2000 0x3000
EOF

# counts OPTION...: the samples and the address of each row.
counts() {
	"$PERF" report --stdio -n "$@" 2>/dev/null |
		awk '$1 ~ /%$/ { sub(/0x0*/, "", $4); print $2, $4 }' | xargs
}

for filter in --pid=200 --tid=200 --comms=second; do
	is "report -b $filter" "$(counts --itrace=bl -b -s symbol_from $filter)" "2 1000 1 2000"
	is "report $filter" "$(counts --itrace=i1i -s symbol $filter)" "2 1000 1 2000"
done

done_testing
