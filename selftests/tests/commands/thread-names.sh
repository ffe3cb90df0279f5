#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each thread keeps its own name, while thousands of names are added, shared and freed.
# groups: faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# An ID that is used again frees its thread. A name comes back every 700 threads:
# with few IDs it has been freed by then, and with many it is still in use.
for ids in 50 3000; do
	awk -v ids=$ids 'BEGIN {
		print "task 100 app"
		for (i = 0; i < 3000; i++) {
			tid = 1000 + i % ids
			print "task 100\nfork 100/" tid "\ntask 100/" tid " worker-" i % 700
			print "branch 0x401000 0x402000\nexit"
			print "worker-" i % 700, tid >"expected"
		}
	}' >description
	gen perf.data <description
	"$PERF" script --itrace=b -F comm,tid -i perf.data 2>/dev/null | squeeze >got
	same_files "3000 threads with $ids IDs" got expected
done

done_testing
