#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An arm64 recording without call chains is read without the unwinder, and without its warning.
# bases: 6.12 mainline 6.1
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

need aarch64-linux-gnu-gcc
aarch64-linux-gnu-gcc -shared -nostdlib -o program "$SELFTESTS/lib/functions.S" ||
	bail_out "cannot build the program"

for format in file pipe; do
	gen perf.data format=$format <<-EOF
	task 100 app
	mmap 0x400000 0x1000 $TMP/program offset=0x1000
	fork 200
	task 200
	branch 0x400000 0x400004
	EOF
	for command in "script -F ip,sym" "report --stdio -s sym"; do
		# shellcheck disable=SC2086 # a command and its options
		run "$PERF" $command --itrace=b
		is "$command of a $format" "$(grep -o 'unwind\|function_0' <<<"$err $out")" function_0
	done
done

done_testing
