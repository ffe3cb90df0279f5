#!/bin/bash
# perf reads what a later version has recorded
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/cases.sh
. "$(dirname "$0")/lib/cases.sh"
# shellcheck source=lib/perf_data.sh
. "$(dirname "$0")/lib/perf_data.sh"

skip_unless_can_record

test_long_attr() {
	(data_pipe; data_attr ip size=200; data_sample ip=0x401000) |
		data_file >in
	perf script -i in -F ip
}
expect long_attr '401000'

test_long_attr_in_pipe() {
	(data_pipe; data_attr ip size=200 unknown; data_sample ip=0x401000) >in
	perf script -i in -F ip
}
expect long_attr_in_pipe 'only a later perf'

test_copy_of_long_attr() {
	(data_pipe; data_attr ip size=200 unknown; data_sample ip=0x401000) >in
	perf inject -i in -o out && perf script -i out -F ip
}
expect copy_of_long_attr '401000'

test_unknown_features() {
	perf record -qe cpu-clock perf test -w noploop
	data_toggle_features perf.data {64..71}
	perf inject -i perf.data -o out; echo $?
}
expect unknown_features '^0$'

test_unknown_records() {
	perf record -qe cpu-clock -o - perf test -w noploop >perf.pipe
	(data_blank 100; data_blank 100; data_blank 60) >>perf.pipe
	perf script -i perf.pipe 2>&1 >/dev/null | head -3
}
expect unknown_records 'Found 3 unknown'

cases_done
