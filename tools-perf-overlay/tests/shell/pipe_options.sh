#!/bin/bash
# Options that work on a file work on a pipe
# SPDX-License-Identifier: GPL-2.0

err=0
dir=$(mktemp -d /tmp/__perf_test.pipe_options.XXXXX) || exit 2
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

test_no_name() {
	perf record -qe cpu-clock -o - perf test -w noploop >perf.pipe
	cat perf.pipe | perf script >/dev/null; echo $?
}
expect no_name '^0$'

test_elf_machine() {
	perl -e 'print pack "a8Q LSSLLx16Qx48Qx16 LSSQLa12 LSSQ3",
		"PERFILE2",16, 64,0,112,1,96,0x1001,1, 80,0,32,6,12,"aarch64",
		9,2,32,0x401000,2,5' >in
	perf script -i in -F uregs
}
expect elf_machine 'x0:0x5'

test_build_ids() {
	perf record -qe dummy -o - true >perf.pipe
	perl -e 'print pack "LSSx40", 71,0,48' >>perf.pipe
	perf buildid-list -i perf.pipe | grep -c /true
}
expect build_ids '^1$'

exit $err
