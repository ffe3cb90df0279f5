#!/bin/bash
# perf diff and data convert use the records of Arm SPE
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/cases.sh
. "$(dirname "$0")/lib/cases.sh"
# shellcheck source=lib/arm_spe_data.sh
. "$(dirname "$0")/lib/arm_spe_data.sh"

test_json() {
	spe_file "$(spe_branch 0x401000 0x402000)" | data_file >in
	perf data convert -i in --to-json out 2>/dev/null; grep '"ip"' out
}
expect json '0x401000'

test_diff() {
	spe_file "$(spe_branch 0x401000 0x402000)" | data_file >in
	perf diff -s dso in ./in 2>/dev/null | grep %
}
expect diff '100.00%'

cases_done
