#!/bin/bash
# perf script, report and inject stop on SIGINT, and say so
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/cases.sh
. "$(dirname "$0")/lib/cases.sh"
# shellcheck source=lib/perf_data.sh
. "$(dirname "$0")/lib/perf_data.sh"

# interrupt ARG...: perf is interrupted while it waits for a pipe.
interrupt() {
	mkfifo fifo
	perf "$@" -i - <fifo >/dev/null &
	exec 3>fifo
	(data_pipe; data_attr ip; data_sample ip=0x401000) >&3
	# More than a pipe holds, so that perf has begun to read when it is written
	data_blank finished_round 60000 >filler
	for _ in {1..20}; do
		cat filler >&3
	done
	kill -INT $!
	exec 3>&-
	wait $!
	echo "status $?"
}

test_script() {
	interrupt script
}
expect script '^status 130$'

test_report() {
	interrupt report --stdio
}
expect report 'the output is incomplete'

test_inject() {
	interrupt inject -o out
	perf script -i out -F ip
}
expect inject '401000'

cases_done
