#!/bin/bash
# perf fails on damaged input with a message and a status
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/cases.sh
. "$(dirname "$0")/lib/cases.sh"
# shellcheck source=lib/perf_data.sh
. "$(dirname "$0")/lib/perf_data.sh"

skip_unless_can_record

test_stat_round() {
	(data_pipe; data_attr; data_blank stat_round 16) >in
	perf script -i in
}
expect stat_round 'no counts'

test_no_attr() {
	(data_pipe; data_blank sample 120) >in
	perf script -i in
}
expect no_attr 'before any event attribute'

test_no_time_conv() {
	(data_pipe; data_attr type=8 tid time identifier sample_id_all
	 data_auxtrace_info arm_spe
	 data_comm 1 app tid=1 time=5 identifier=1) >in
	perf script -i in 2>/dev/null; echo $?
}
expect no_time_conv '^0$'

test_attrs_disagree() {
	(data_pipe; data_attr identifier ip id=1; data_attr ip id id=2
	 data_sample identifier=2 ip=0x401000) >in
	perf script -i in -F ip
}
expect attrs_disagree 'attributes disagree'

test_report_status() {
	perf record -qe cpu-clock -o - perf test -w noploop >perf.pipe
	data_blank sample 1 >>perf.pipe
	perf report --stdio -i perf.pipe >/dev/null 2>&1; echo $?
}
expect report_status '^234$'

cases_done
