#!/bin/bash
# perf reads big-endian recordings on any host
# SPDX-License-Identifier: GPL-2.0

err=0
dir=$(mktemp -d /tmp/__perf_test.byte_order.XXXXX) || exit 2
trap 'rm -rf "$dir"' EXIT
trap 'exit 1' TERM INT

if ! command -v perl >/dev/null; then
	echo "Skip: this needs perl"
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

test_not_taken() {
	perl -e 'print pack "a8(Q6x16Qx24 LLx16Qx48 LSSQ5 QQLx4)>",
		"2ELIFREP",104,80,104,80,184,48,1<<3, 1,64,0x801,
		9,2,48,0x1000,1,0x1000,0x1004,1<<62|1<<30, 248,8,4' >in
	perf script -i in -F brstack 2>/dev/null
}
expect not_taken '/PN/'

test_pipe_sample() {
	perl -e 'print pack "a8(Q LSSLLx16Qx40 LSSL4)>", "2ELIFREP",16,
		64,0,80,1,64,0x82, 9,2,24,200,201,1,0' >in
	perf script -i in -F pid,tid,cpu
}
expect pipe_sample '200/201 +\[001\]'

test_protection() {
	perl -e 'print pack "a8(Q LSSLLx64 LSSLLQQx32LLa8)>", "2ELIFREP",16,
		64,0,80,1,64, 10,2,80,1,1,0x400000,0x1000,5,2,"/a"' >in
	perf script -i in --show-mmap-events | grep -o '.... /a'
}
expect protection 'r-xp'

exit $err
