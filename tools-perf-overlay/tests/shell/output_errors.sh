#!/bin/bash
# No command loses its output, or its input, in silence
# SPDX-License-Identifier: GPL-2.0

err=0
dir=$(mktemp -d /tmp/__perf_test.output_errors.XXXXX) || exit 2
trap 'rm -rf "$dir"' EXIT
trap 'exit 1' TERM INT

if ! perl -e 'exit(pack("S", 1) ne "\1\0")' 2>/dev/null ||
   ! perf record -qe cpu-clock -o /dev/null true; then
	echo "Skip: this needs perl on a little-endian host, and permission to record"
	exit 2
fi

# expect CASE REGEX: in an empty directory, that function prints a line that matches.
expect() {
	mkdir "$dir/$1"
	(cd "$dir/$1" && "test_$1") </dev/null >"$dir/log" 2>&1
	if ! grep -Eq -- "$2" "$dir/log"; then
		echo "FAIL: $1 printed nothing like '$2':"
		cat "$dir/log"
		err=1
	fi
}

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
	perl -e 'print pack "a8Q LSSLLx16Qx32Q LSSQ3 LSSQx20llx4 CQSCQCx3",
		"PERFILE2",16, 64,0,80,8,64,0x10001,1, 70,0,32,4,8,0,
		71,0,48,24,7,-1, 0xb0,0x401000,0x4a,0xb1,0x402000,1' >spe.pipe
	perf script -i spe.pipe --itrace=bM --per-event-dump &>/dev/null
	find . -name '*.dump' -size +0
}
expect dump_name 'branch.dump'

test_dump_of_deferred_callchain() {
	perl -e 'print pack "a8Q LSSLLx16Qx8Qx24 LSSQQQ", "PERFILE2",16,
		64,0,80,1,64,0x21,1<<18, 22,2,32,7,1,0x1000' >in
	perf script -i in --per-event-dump --no-merge-callchains; echo $?
}
expect dump_of_deferred_callchain '^0$'

test_dumps_of_one_name() {
	perf record -qe cpu-clock,cpu-clock true
	perf script --per-event-dump >/dev/null
	find . -name '*.dump' | wc -l
}
expect dumps_of_one_name '^2$'

exit $err
