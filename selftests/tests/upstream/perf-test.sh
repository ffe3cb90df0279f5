#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf's own tests still pass: those that are quick and need no PMU or privilege.
# bases: 6.12 mainline 6.1
# groups: perf-test

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# All but ours, which come last, pass on every unpatched base.
suites=(
	"Test data source output"
	"Simple expression parser"
	"Match and link multiple hists"
	"Sample parsing"
	"Parse with no sample_id_all bit set"
	"Filter hist entries"
	"Share thread maps"
	"Sort output of hist entries"
	"Cumulate child hist entries"
	"kmod_path__parse"
	"Synthesize thread map"
	"Synthesize stat"
	"Synthesize attr update"
	"Session topology"
	"CPU map"
	"is_printable_array"
	"mem2node"
	"time utils"
	"Test api io"
	"Demangle Java"
	"Arm SPE decoder"
	"Arm SPE stages"
)
[ "$BASE" = 6.1 ] || suites+=("Balanced profiles")

for suite in "${suites[@]}"; do
	run "$PERF" test "$suite"
	results=$(sed -En 's/.*: (Ok|FAILED!|Skip).*/\1/p' <<<"$out"$'\n'"$err" | sort -u)
	is "$suite" "$results" Ok || diag "$out" "$err"
done

done_testing
