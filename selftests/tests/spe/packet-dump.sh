#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf report -D names the kind of a branch, its events and its PBT.
# bases: 6.12 mainline 6.1
# groups: decoding

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# packets RECORD: the text of its packets, one a line.
packets() {
	gen perf.data <<<"$1"
	"$PERF" report -D 2>/dev/null | sed -En 's/^\.  [0-9a-f]{8}: ( [0-9a-f]{2})+ +//p' | squeeze
}

# named OPTIONS TEXT
named() {
	like "$2" "$(packets "branch 0x1000 0x2000 $1")" "^$2\$"
}

named ""			"B"
named "cond"			"B COND"
named "indirect"		"B IND"
named "call"			"B CR-BL"
named "indirect return"		"B IND CR-RET"
named "cond jump"		"B COND CR-NON-BL-RET"
named "indirect gcs call"	"B IND GCS CR-BL"
named ""			"EV RETIRED"
named "not-retired"		"EV"
named "not-retired exception"	"EV EXCEPTION-GEN"
named "not-taken miss"		"EV RETIRED NOT-TAKEN MISPRED"
named "transaction"		"EV RETIRED TXN"
named ""			"TGT 0x2000 el0 ns=1"
named "pbt=0xff0"		"PBT 0xff0 el0 ns=1"

done_testing
