#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The manual's way to compare two programs counts what each of them ran.
# bases: mainline
# groups: vm

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/guest.sh
. "$SELFTESTS/lib/guest.sh"
# shellcheck source=selftests/lib/profile.sh
. "$SELFTESTS/lib/profile.sh"
# shellcheck source=selftests/lib/recipes.sh
. "$SELFTESTS/lib/recipes.sh"

build_tools truth.so || bail_out "cannot build the plugin"
use_workload 30
copy_sources
gcc -O0 -o program ./*.c && gcc -O2 -o program.new ./*.c && emulate . before && run_new ||
	bail_out "cannot build the programs"

vm --user "$(recipe "Checking the result")"
mapfile -t counted < <(awk '$2 == "instructions:u" { print $1 }' <<<"$err")
runs=(before after)
for i in 0 1; do
	exact=$(total "${runs[i]}" instructions)
	like "perf stat has the instructions ${runs[i]}, within 5%" \
		$((100 * ${counted[i]:-0} / exact)) '^(9[5-9]|10[0-4])$' || diag "$err"
done

done_testing
