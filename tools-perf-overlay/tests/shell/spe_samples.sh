#!/bin/bash
# perf diff and data convert use the records of Arm SPE
# SPDX-License-Identifier: GPL-2.0

err=0
dir=$(mktemp -d /tmp/__perf_test.spe_samples.XXXXX) || exit 2
trap 'rm -rf "$dir"' EXIT
trap 'exit 1' TERM INT

if ! perl -e 'exit(pack("S", 1) ne "\1\0")' 2>/dev/null; then
	echo "Skip: this needs perl on a little-endian host"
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

test_json() {
	perl -e 'print pack "a8Q6x48 LLx16Qx8Qx16QQ LSSQ3 LSSQx20llx4
		CQSCQCx3", "PERFILE2",104,80,104,80,184,104,
		8,64,0x10001,1<<18,8,8, 70,0,32,4,8,0,
		71,0,48,24,7,-1, 0xb0,0x401000,0x4a,0xb1,0x402000,1' >in
	perf data convert -i in --to-json out 2>/dev/null; grep '"ip"' out
}
expect json '0x401000'

test_diff() {
	perl -e 'print pack "a8Q6x48 LLx16Qx8Qx16QQ LSSQ3 LSSQx20llx4
		CQSCQCx3", "PERFILE2",104,80,104,80,184,104,
		8,64,0x10001,1<<18,8,8, 70,0,32,4,8,0,
		71,0,48,24,7,-1, 0xb0,0x401000,0x4a,0xb1,0x402000,1' >in
	perf diff -s dso in in 2>/dev/null | grep %
}
expect diff '100.00%'

exit $err
