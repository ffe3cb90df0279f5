#!/bin/bash
# perf script and report show the flags of synthetic branches
# SPDX-License-Identifier: GPL-2.0

err=0
dir=$(mktemp -d /tmp/__perf_test.branch_flags.XXXXX) || exit 2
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

test_transaction() {
	perl -e 'print pack "a8Q LSSLLx16Qx32Q LSSQ3 LSSQx20llx4 CQCLSCQCx6",
		"PERFILE2",16, 64,0,80,8,64,0x10001,1, 70,0,32,4,8,0,
		71,0,48,32,7,-1, 0xb0,0x401000,0x62,0x10002,0x4a,
		0xb1,0x402000,1' >in
	perf script -i in --itrace=b -F flags,ip 2>/dev/null
}
expect transaction '\(x\)'

test_only_flags() {
	perl -e 'print pack "a8Q LSSLLx16Qx32Q LSSQ3 LSSQx20llx4 CQSCQCx3",
		"PERFILE2",16, 64,0,80,8,64,0x10001,1, 70,0,32,4,8,0,
		71,0,48,24,7,-1, 0xb0,0x401000,0x4a,0xb1,0x402000,1' >spe.pipe
	perf script -i spe.pipe --itrace=b -F flags 2>/dev/null
}
expect only_flags 'jmp'

test_mispredict() {
	perl -e 'print pack "a8Q LSSLLx16Qx40", "PERFILE2",16,
		64,0,80,1,64,0x901;
		print pack "LSSQ6", 9,2,56,0x1000,1,1,0x1000,0x1004,$_
		for 1, 1, 0' >in
	perf report -qi in -b -s mispredict --stdio 2>/dev/null
}
expect mispredict '33.33% +N/A'

test_cycles() {
	perl -e 'print pack "a8Q LSSLLx16Qx40", "PERFILE2",16,
		64,0,80,1,64,0x901;
		print pack "LSSQ6", 9,2,56,0x1000,1,1,0x1000,0x1004,$_
		for 65535<<4' >in
	perf report -qi in -b -s cycles --stdio 2>/dev/null
}
expect cycles '65535'

test_sort_by_flag() {
	perl -e 'print pack "a8Q LSSLLx16Qx40", "PERFILE2",16,
		64,0,80,1,64,0x901;
		print pack "LSSQ6", 9,2,56,0x1000,1,1,0x1000,0x1004,$_
		for (0, 1, 2) x 4' >in
	perf report -qni in -b -s mispredict --stdio 2>/dev/null | grep -c %
}
expect sort_by_flag '^3$'

test_no_source() {
	perl -e 'print pack "a8Q LSSLLx16Qx40 LSSQ8", "PERFILE2",16,
		64,0,80,1,64,0x801, 9,2,72,0x1000,2,0x1000,0x2000,2,0,0xff0,0' >in
	perf report -qni in -b -s cycles --stdio 2>/dev/null
}
expect no_source '% +1 '

test_not_taken() {
	perl -e 'print pack "a8Q LSSLLx16Qx40", "PERFILE2",16,
		64,0,80,1,64,0x901;
		print pack "LSSQ6", 9,2,56,0x1000,1,1,0x1000,0x1004,$_
		for 1<<20, 1<<20|1<<33' >in
	perf report -i in -b --stdio 2>/dev/null | grep COND_FWD
}
expect not_taken '50.0%'

test_statistics() {
	perl -e 'print pack "a8Q LSSLLx16Qx40", "PERFILE2",16,
		64,0,80,1,64,0x901;
		print pack "LSSQ6", 9,2,56,0x1000,1,1,0x1000,0x1004,$_
		for 4<<20, (6<<20) x 3' >in
	perf report -i in -b --stdio 2>/dev/null | grep 'CALL\|RET'
}
expect statistics 'RET: +75.0%'

test_flags_of_one_type() {
	perl -e 'print pack "a8Q LSSLLx16Qx32Q LSSQ3 LSSQx20llx4 CQSCQCx3",
		"PERFILE2",16, 64,0,80,8,64,0x10001,1, 70,0,32,4,8,0,
		71,0,48,24,7,-1, 0xb0,0x401000,0x4a,0xb1,0x402000,1' >in
	perf script -i in --itrace=b -F hw:flags 2>/dev/null
}
expect flags_of_one_type 'jmp'

exit $err
