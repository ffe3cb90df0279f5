#!/bin/bash
# perf reads the whole records of a recording that is cut or damaged
# SPDX-License-Identifier: GPL-2.0

err=0
dir=$(mktemp -d /tmp/__perf_test.cut_files.XXXXX) || exit 2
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

test_buffer_past_end() {
	perl -e 'print pack "a8Q6x48 LLx16Qx8Qx16QQ LSSQ3 LSSQx32",
		"PERFILE2",104,80,104,80,184,80, 8,64,0x10001,1<<18,8,8,
		70,0,32,4,8,0, 71,0,48,1<<20' >in
	perf script -i in 2>err | head -100 | wc -l; grep offset err
}
expect buffer_past_end 'runs past the end'

test_wrong_index() {
	perl -e 'print pack "a8Q6x16Qx24 LLx16Qx8Qx16QQ LSSQ3 LSSQx20llx4
		CQSCQCx3 Q7", "PERFILE2",104,80,104,80,184,104,1<<18,
		8,64,0x10001,1<<18,8,8, 70,0,32,4,8,0, 71,0,48,24,7,-1,
		0xb0,0x401000,0x4a,0xb1,0x402000,1, 304,40,2,216,48,216,48' >in
	perf script -i in --itrace=b -F ip 2>&1 | grep -v 'NRCPUS\|metadata'
}
expect wrong_index 'does not match'

test_cut_pipe() {
	perl -e 'print pack "a8Q LSSLLx16Qx32Q LSSQ3 LSSQx20llx4 CQSCQCx3",
		"PERFILE2",16, 64,0,80,8,64,0x10001,1, 70,0,32,4,8,0,
		71,0,48,24,7,-1, 0xb0,0x401000,0x4a,0xb1,0x402000,1' >spe.pipe
	head -c -1 spe.pipe | perf script -i - --itrace=b -F ip 2>&1 |
		grep -v metadata
}
expect cut_pipe '401000'

test_cut_file() {
	perf record -qe cpu-clock perf test -w noploop
	truncate -s -1 perf.data
	perf script -F event | uniq
}
expect cut_file '^cpu-clock'

test_wrong_data_size() {
	perf record -qe cpu-clock perf test -w noploop
	perl -e 'print pack "Q", 8' | dd of=perf.data bs=1 seek=48 conv=notrunc status=none
	perf script
}
expect wrong_data_size 'no table of features'

test_lost_tracepoints() {
	perl -e 'print pack "a8Q6x16Qx24 LLx16Qx32Qx8 LSSQ", "PERFILE2",
		104,80,104,80,184,0,2, 2,64,1,8, 9,2,16,0x401000' >in
	perf timechart -i in -o out.svg; echo "status $?"
}
expect lost_tracepoints 'lost the formats|not a perf-command'

exit $err
