#!/bin/bash
# perf reads what a later version has recorded
# SPDX-License-Identifier: GPL-2.0

err=0
dir=$(mktemp -d /tmp/__perf_test.newer_files.XXXXX) || exit 2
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

test_long_attr() {
	perl -e 'print pack "a8Q6x48 LLx16Qx184 LSSQ", "PERFILE2",
		104,216,104,216,320,16, 1,200,1, 9,2,16,0x401000' >in
	perf script -i in -F ip
}
expect long_attr '401000'

test_long_attr_in_pipe() {
	perl -e 'print pack "a8Q LSSLLx16Qx160QQ LSSQ", "PERFILE2",16,
		64,0,216,1,200,1,1,1, 9,2,16,0x401000' >in
	perf script -i in -F ip
}
expect long_attr_in_pipe 'only a later perf'

test_copy_of_long_attr() {
	perl -e 'print pack "a8Q LSSLLx16Qx160QQ LSSQ", "PERFILE2",16,
		64,0,216,1,200,1,1,1, 9,2,16,0x401000' >in
	perf inject -i in -o out && perf script -i out -F ip
}
expect copy_of_long_attr '401000'

test_unknown_features() {
	perf record -qe cpu-clock perf test -w noploop
	printf '\377' | dd of=perf.data bs=1 seek=80 conv=notrunc status=none
	perf inject -i perf.data -o out; echo $?
}
expect unknown_features '^0$'

test_unknown_records() {
	perf record -qe cpu-clock -o - perf test -w noploop >perf.pipe
	perl -e 'print pack "LSS", $_,0,8 for 100, 100, 60' >>perf.pipe
	perf script -i perf.pipe 2>&1 >/dev/null | head -3
}
expect unknown_records 'Found 3 unknown'

exit $err
