#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Records on the machine's own SPE, and checks the branches against one another.
# bases: 6.12 mainline 6.1
# groups: hardware

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

pmu=/sys/bus/event_source/devices/arm_spe_0
[ -d $pmu ] || skip_all "this machine has no SPE ($pmu is missing)"

# shellcheck disable=SC2016 # for the inner shell
run "$PERF" record -o perf.data -e arm_spe/branch_filter=1/u -- \
	bash -c 'for ((i = 0; i < 5000; i++)); do :; done; echo $$'
if [ "$status" -ne 0 ] && grep -Eqi 'permission|paranoid' <<<"$err"; then
	skip_all "this user may not record (see kernel.perf_event_paranoid)"
fi
is "perf record succeeds" "$status" 0 || diag "$err"
pid=$out

run "$PERF" script --itrace=bl1 -F pid,brstack
is "perf script succeeds" "$status" 0 || diag "$err"
ok "there are over 100 branches" test "$(grep -c / <<<"$out")" -gt 100
like "they belong to the command" "$out" "^ *$pid "
like "some are conditional and taken" "$out" '/[PM]/.*/COND/'
like "some are not taken" "$out" '/[PM]N/'
unlike "none has a zero address" "$out" '[ /]0x0/'

wrong=$(grep '/[PM]N/' <<<"$out" | while IFS=' /' read -r _ from to _; do
	((to == from + 4)) || echo "$from/$to"
done)
is "a branch not taken goes to the next instruction" "$wrong" ""

done_testing
