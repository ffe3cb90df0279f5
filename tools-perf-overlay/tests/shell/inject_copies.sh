#!/bin/bash
# perf inject writes a faithful copy of pipes and directories
# SPDX-License-Identifier: GPL-2.0

err=0
dir=$(mktemp -d /tmp/__perf_test.inject_copies.XXXXX) || exit 2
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

test_directory() {
	perf record -qe cpu-clock --threads perf test -w noploop
	mkdir perf.data/kcore_dir; touch perf.data/kcore_dir/modules
	perf inject -i perf.data -o out
	perf script -i out >/dev/null; echo $?
}
expect directory '^0$'

test_big_endian_file() {
	perl -e 'print pack "a8(Q6x16Qx24 LLx72 LSS QQ La8)>", "2ELIFREP",
		104,80,104,80,184,8,1<<3, 1,64, 68,0,8, 208,12, 8,"server"' >in
	perf inject -i in -o out 2>/dev/null
	perf report -i out --header-only 2>&1 | grep 'server\|format'
}
expect big_endian_file 'server'

test_big_endian_pipe() {
	perl -e 'print pack "a8(Q LSSLLx64 LSSQLa12)>", "2ELIFREP",16,
		64,0,80,1,64, 80,0,32,3,12,"server"' >in
	perf inject <in 2>/dev/null | perf script -i - --header 2>&1 | tail -1
}
expect big_endian_pipe 'server'

test_event_names() {
	perl -e 'print pack "a8Q LSSLLx16Qx32Q LSSQ3 LSSQx20llx4 CQSCQCx3",
		"PERFILE2",16, 64,0,80,8,64,0x10001,1, 70,0,32,4,8,0,
		71,0,48,24,7,-1, 0xb0,0x401000,0x4a,0xb1,0x402000,1' >spe.pipe
	perf inject --itrace=b -i spe.pipe 2>/dev/null |
		perf script -i - -F event
}
expect event_names 'branch:'

exit $err
