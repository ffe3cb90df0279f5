#!/bin/bash
# perf fails on damaged input, and on SIGINT, with a message and a status
# SPDX-License-Identifier: GPL-2.0

err=0
dir=$(mktemp -d /tmp/__perf_test.reader_errors.XXXXX) || exit 2
trap 'rm -rf "$dir"' EXIT
trap 'exit 1' TERM INT

if ! command -v perl >/dev/null || ! perf record -qe cpu-clock -o /dev/null true; then
	echo "Skip: this needs perl, and permission to record"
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

test_stat_round() {
	perl -e 'print pack "a8Q LSSLLx64 LSSx16", "PERFILE2",16,
		64,0,80,1,64, 77,0,24' >in
	perf script -i in
}
expect stat_round 'no counts'

test_no_attr() {
	perl -e 'print pack "a8Q LSSx120", "PERFILE2",16, 9,2,128' >in
	perf script -i in
}
expect no_attr 'before any event attribute'

test_no_time_conv() {
	perl -e 'print pack "a8Q LSSLLx16Qx8Qx24 LSSQ3 LSSLLa8x8QQ",
		"PERFILE2",16, 64,0,80,8,64,0x10006,1<<18, 70,0,32,4,8,0,
		3,0,48,1,1,"app",5,0' >in
	perf script -i in 2>/dev/null; echo $?
}
expect no_time_conv '^0$'

test_attrs_disagree() {
	perl -e 'print pack "a8Q (LSSLLx16Qx32Q)2 LSSQQ", "PERFILE2",16,
		64,0,80,1,64,0x10001,1, 64,0,80,1,64,0x41,2,
		9,2,24,2,0x401000' >in
	perf script -i in -F ip
}
expect attrs_disagree 'attributes disagree'

test_report_status() {
	perf record -qe cpu-clock -o - perf test -w noploop >perf.pipe
	perl -e 'print pack "LSSx", 9,0,9' >>perf.pipe
	perf report --stdio -i perf.pipe >/dev/null 2>&1; echo $?
}
expect report_status '^234$'

test_interrupt() {
	perf record -qe cpu-clock -o - perf test -w noploop >perf.pipe
	(cat perf.pipe; sleep 2) | timeout --preserve-status -s INT 1 \
		perf script -i - >/dev/null; echo $?
}
expect interrupt '^130$'

exit $err
