#!/bin/bash
# perf script and report show the flags of synthetic branches
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/cases.sh
. "$(dirname "$0")/lib/cases.sh"
# shellcheck source=lib/arm_spe_data.sh
. "$(dirname "$0")/lib/arm_spe_data.sh"

test_transaction() {
	spe_file "$(spe_branch 0x401000 0x402000 in_tx)" >in
	perf script -i in --itrace=b -F flags,ip 2>/dev/null
}
expect transaction '\(x\)'

test_only_flags() {
	spe_file "$(spe_branch 0x401000 0x402000)" >spe.pipe
	perf script -i spe.pipe --itrace=b -F flags 2>/dev/null
}
expect only_flags 'jmp'

test_mispredict() {
	data_branches mispredicted mispredicted none >in
	perf report -qi in -b -s mispredict --stdio 2>/dev/null
}
expect mispredict '33.33% +N/A'

test_cycles() {
	data_branches most_cycles >in
	perf report -qi in -b -s cycles --stdio 2>/dev/null
}
expect cycles '65535'

test_sort_by_flag() {
	local turn=(none mispredicted predicted)

	data_branches "${turn[@]}" "${turn[@]}" "${turn[@]}" "${turn[@]}" >in
	perf report -qni in -b -s mispredict --stdio 2>/dev/null | grep -c %
}
expect sort_by_flag '^3$'

test_no_source() {
	(data_pipe; data_attr ip branch
	 data_sample ip=0x1000 branch=0x1000:0x2000:predicted,0:0xff0:none) >in
	perf report -qni in -b -s cycles --stdio 2>/dev/null
}
expect no_source '% +1 '

test_not_taken() {
	data_branches cond cond+not_taken >in
	perf report -i in -b --stdio 2>/dev/null | grep COND_FWD
}
expect not_taken '50.0%'

test_statistics() {
	data_branches call return return return >in
	perf report -i in -b --stdio 2>/dev/null | grep 'CALL\|RET'
}
expect statistics 'RET: +75.0%'

test_flags_of_one_type() {
	spe_file "$(spe_branch 0x401000 0x402000)" >in
	perf script -i in --itrace=b -F hw:flags 2>/dev/null
}
expect flags_of_one_type 'jmp'

cases_done
