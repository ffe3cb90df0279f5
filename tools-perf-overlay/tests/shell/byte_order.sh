#!/bin/bash
# perf reads big-endian recordings on any host
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/cases.sh
. "$(dirname "$0")/lib/cases.sh"
# shellcheck source=lib/perf_data.sh
. "$(dirname "$0")/lib/perf_data.sh"

export DATA_ORDER=big

test_not_taken() {
	(data_pipe; data_attr ip branch
	 data_sample ip=0x1000 branch=0x1000:0x1004:predicted+not_taken) |
		data_file hostname server >in
	perf script -i in -F brstack 2>/dev/null
}
expect not_taken '/PN/'

test_pipe_sample() {
	(data_pipe; data_attr tid cpu; data_sample tid=200/201 cpu=1) >in
	perf script -i in -F pid,tid,cpu
}
expect pipe_sample '200/201 +\[001\]'

test_protection() {
	(data_pipe; data_attr; data_mmap 1 0x400000 0x1000 /a) >in
	perf script -i in --show-mmap-events | grep -o '.... /a'
}
expect protection 'r-xp'

cases_done
