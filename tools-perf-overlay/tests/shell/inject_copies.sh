#!/bin/bash
# perf inject writes a faithful copy of pipes and directories
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/cases.sh
. "$(dirname "$0")/lib/cases.sh"
# shellcheck source=lib/arm_spe_data.sh
. "$(dirname "$0")/lib/arm_spe_data.sh"

skip_unless_can_record

test_directory() {
	perf record -qe cpu-clock --threads perf test -w noploop
	mkdir perf.data/kcore_dir; touch perf.data/kcore_dir/modules
	perf inject -i perf.data -o out
	perf script -i out >/dev/null; echo $?
}
expect directory '^0$'

test_big_endian_file() {
	export DATA_ORDER=big
	(data_pipe; data_attr; data_blank finished_round) |
		data_file hostname server >in
	perf inject -i in -o out 2>/dev/null
	perf report -i out --header-only 2>&1 | grep 'server\|format'
}
expect big_endian_file 'server'

test_big_endian_pipe() {
	export DATA_ORDER=big
	(data_pipe; data_attr; data_feature hostname server) >in
	perf inject <in 2>/dev/null | perf script -i - --header 2>&1 | tail -1
}
expect big_endian_pipe 'server'

test_event_names() {
	spe_file "$(spe_branch 0x401000 0x402000)" >spe.pipe
	perf inject --itrace=b -i spe.pipe 2>/dev/null |
		perf script -i - -F event
}
expect event_names 'branch:'

cases_done
