#!/bin/bash
# perf reads the whole records of a recording that is cut or damaged
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/cases.sh
. "$(dirname "$0")/lib/cases.sh"
# shellcheck source=lib/arm_spe_data.sh
. "$(dirname "$0")/lib/arm_spe_data.sh"

skip_unless_can_record

test_buffer_past_end() {
	(spe_header; data_auxtrace $((1 << 20))) | data_file >in
	perf script -i in 2>err | head -100 | wc -l; grep offset err
}
expect buffer_past_end 'runs past the end'

test_wrong_index() {
	spe_file "$(spe_branch 0x401000 0x402000)" |
		data_file auxtrace 504 504 >in
	perf script -i in --itrace=b -F ip 2>&1 | grep -v 'NRCPUS\|metadata'
}
expect wrong_index 'does not match'

test_cut_pipe() {
	spe_file "$(spe_branch 0x401000 0x402000)" >spe.pipe
	head -c -1 spe.pipe | perf script -i - --itrace=b -F ip 2>&1 |
		grep -v metadata
}
expect cut_pipe '401000'

test_cut_file() {
	perf record -qe cpu-clock perf test -w noploop
	truncate -s -1 perf.data
	perf script -F event | uniq
}
expect cut_file '^cpu-clock'

test_wrong_data_size() {
	perf record -qe cpu-clock perf test -w noploop
	data_set_size perf.data 8
	perf script
}
expect wrong_data_size 'no table of features'

test_lost_tracepoints() {
	(data_pipe; data_attr type=2 ip; data_sample ip=0x401000) | data_file tracing_data >in
	data_set_size in 0
	perf timechart -i in -o out.svg; echo "status $?"
}
expect lost_tracepoints 'lost the formats|not a perf-command'

cases_done
