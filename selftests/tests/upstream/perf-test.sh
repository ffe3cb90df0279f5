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

# passes NAME [NUMBER]
passes() {
	run "$PERF" test "${2:-$1}"
	results=$(sed -En 's/.*: (Ok|FAILED!|Skip).*/\1/p' <<<"$out"$'\n'"$err" | sort -u)
	is "$1" "$results" Ok || diag "$out" "$err"
}

for suite in "${suites[@]}"; do
	passes "$suite"
done

# By its number: given a name, 6.12 runs only the cases that have that name too.
[ "$BASE" = 6.1 ] || passes "Balanced profiles" \
	"$("$PERF" test list 2>&1 | sed -n 's/^ *\([0-9]*\): Balanced profiles$/\1/p')"

done_testing
