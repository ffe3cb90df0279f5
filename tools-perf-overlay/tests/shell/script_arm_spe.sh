#!/bin/bash
# Arm SPE decoding of small made-up recordings
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/arm_spe_data.sh
. "$(dirname "$0")/lib/arm_spe_data.sh"

set -o pipefail
err=0
data=$(mktemp /tmp/__perf_test.perf.data.XXXXX)
trap 'rm -f "$data"' EXIT
trap 'exit 1' INT TERM

# check NAME EXPECTED OPTION...: what perf script prints for the recording, spacing apart
check() {
	local got

	got=$(perf script -i "$data" "${@:3}" 2>/dev/null | xargs) || got="status $?"
	if [ "$got" != "$2" ]; then
		echo "$1 [Failed: got '$got', not '$2']"
		err=1
	fi
}

spe_file "$(spe_branch 0x1000 0 cond not_taken)" "$(spe_branch 0x1010 0 cond)" \
	"$(spe_branch 0x1020 0x2000 call not_taken)" >"$data"
check "Targets" "1004 1000 2000 1020" --itrace=b -F addr,ip
check "Calls" 1020 --itrace=c -F ip
check "No memory samples of branches" "" --itrace=M -F ip

{
	spe_file "$(spe_branch 0x1000 0x2000 | cut -c1-40)"
	spe_trace 20 "$(spe_load 0x1010 0x7000)" "$(spe_branch 0x1020 0x2000)"
} >"$data"
check "A record that is cut" 1020 --itrace=b -F ip

{
	spe_header
	spe_switch 100 200 2000
	spe_rounds
	spe_trace 0 "$(spe_branch 0x1000 0x2000 time=1500 no_context)" \
		"$(spe_branch 0x1010 0x2000 time=2500 no_context)"
} >"$data"
check "Trace data after its switches" "100 1000 200 1010" --itrace=b -F tid,ip

exit $err
