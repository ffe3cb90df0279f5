#!/bin/bash
# Options that work on a file work on a pipe
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/cases.sh
. "$(dirname "$0")/lib/cases.sh"
# shellcheck source=lib/perf_data.sh
. "$(dirname "$0")/lib/perf_data.sh"

skip_unless_can_record

test_no_name() {
	perf record -qe cpu-clock -o - perf test -w noploop >perf.pipe
	cat perf.pipe | perf script >/dev/null; echo $?
}
expect no_name '^0$'

test_elf_machine() {
	(data_pipe; data_attr ip regs; data_feature arch aarch64
	 data_sample ip=0x401000 regs=5) >in
	perf script -i in -F uregs
}
expect elf_machine 'x0:0x5'

test_build_ids() {
	perf record -qe dummy -o - true >perf.pipe
	data_blank auxtrace 40 >>perf.pipe
	perf buildid-list -i perf.pipe | grep -c /true
}
expect build_ids '^1$'

cases_done
