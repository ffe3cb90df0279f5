#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tests that the topics add to tools/perf/tests/shell pass.
# bases: mainline
# groups: perf-test

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

mkdir bin
ln -s "$PERF" bin/perf
for name in reader_errors interrupt pipe_options byte_order newer_files output_errors \
	inject_copies cut_files branch_flags spe_samples script_arm_spe script_arm_spe_mark; do
	PATH=$TMP/bin:$PATH run "$TOP/tools-perf-overlay/tests/shell/$name.sh"
	if [ "$status" = 2 ]; then
		skip "$name" "$out"
	else
		is "$name" "$status $out" "0 "
	fi
done

done_testing
