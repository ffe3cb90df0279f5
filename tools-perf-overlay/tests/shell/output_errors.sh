#!/bin/bash
# No command loses its output, or its input, in silence
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=lib/cases.sh
. "$(dirname "$0")/lib/cases.sh"
# shellcheck source=lib/arm_spe_data.sh
. "$(dirname "$0")/lib/arm_spe_data.sh"

skip_unless_can_record

test_own_input() {
	perf record -qe cpu-clock perf test -w noploop
	perf inject -i perf.data -o perf.data
	perf evlist
}
expect own_input '^cpu-clock'

test_json_over_input() {
	perf record -qe cpu-clock perf test -w noploop
	perf data convert --force --to-json perf.data
	perf evlist
}
expect json_over_input '^cpu-clock'

test_json_disk_full() {
	perf record -qe dummy true
	perf data convert --force --to-json /dev/full; echo $?
}
expect json_disk_full 'write failure'

test_closed_stdout() {
	perf record -qe cpu-clock perf test -w noploop
	perf report --stdio >&-; echo $?
}
expect closed_stdout 'write failure'

test_dump_with_slash() {
	perf record -qe cpu-clock/period=100000/ true
	perf script --per-event-dump >/dev/null
	find . -name '*.dump'
}
expect dump_with_slash 'cpu-clock_period'

test_dump_name() {
	spe_file "$(spe_branch 0x401000 0x402000)" >spe.pipe
	perf script -i spe.pipe --itrace=bM --per-event-dump &>/dev/null
	find . -name '*.dump' -size +0
}
expect dump_name 'branch.dump'

test_dump_of_deferred_callchain() {
	(data_pipe; data_attr ip callchain sample_id_all
	 data_record callchain_deferred 2 "$(data_fields cookie=7 nr=1 ip=0x1000)") >in
	perf script -i in --per-event-dump --no-merge-callchains; echo $?
}
expect dump_of_deferred_callchain '^0$'

test_dumps_of_one_name() {
	perf record -qe cpu-clock,cpu-clock true
	perf script --per-event-dump >/dev/null
	find . -name '*.dump' | wc -l
}
expect dumps_of_one_name '^2$'

cases_done
