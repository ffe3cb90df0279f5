# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# For tests of --to-gcov and --to-pprof: builds lines.c and lines.cc, and records
# every branch that they run.

# shellcheck source=selftests/lib/profile.sh
. "$SELFTESTS/lib/profile.sh"

need aarch64-linux-gnu-gcc aarch64-linux-gnu-g++ qemu-aarch64 llvm-readelf
build_tools truth.so || bail_out "cannot build the plugin"

CROSS=aarch64-linux-gnu
LINES_C=$SELFTESTS/lib/lines.c
LINES_CC=$SELFTESTS/lib/lines.cc
LINES_ID=dd00000000000000000000000000000000000004
# With a clone and a cold part, but no copies of blocks, which would each have a part of a count
LINES_FLAGS=(-O2 -static -fipa-cp-clone -freorder-blocks-and-partition
	-fno-thread-jumps)
# The period at which a sample counts 1 in GCC's profile
UNIT=256
arguments=()

# build DIR [FLAG...]: lines.c as DIR/program, which has one build-id whatever the flags
build() {
	mkdir -p "$1"
	$CROSS-gcc "${LINES_FLAGS[@]}" -Wl,--build-id=0x$LINES_ID -o "$1/program" "$LINES_C" \
		"${@:2}" || bail_out "cannot build $1"
}

# record_all DIR: runs DIR/program, and makes DIR/perf.data, in which a run counts 1.
record_all() {
	emulate "$1" "$1" period=1,jitter=1 || bail_out "cannot run $1"
	describe "$1" | gen "$1/perf.data" period=$UNIT
}

# line WORD: the number of the line of lines.c that is marked with it
line() {
	grep -n "/\* $1 \*/" "$LINES_C" | cut -d : -f 1
}

# at FUNCTION WORD: FUNCTION:OFFSET, as GCC's profile has that line
at() {
	echo "$1:$(($(line "$2") - $(line "$1")))"
}

# gcov_text FILE: version 1 as AutoFDO reads it. A line is "CALLER:3/CALLEE:2 COUNT", with
# any targets as "NAME:COUNT" after it, or "FUNCTION calls COUNT".
gcov_text() {
	dump_gcov --gcov_version=1 "$1" 2>&1 | awk '
		{ match($0, /^ */); depth = RLENGTH / 2; sub(/:$/, "", $1) }
		!depth { path[0] = $1; sub(/head:/, "", $3); print $1, "calls", $3; next }
		$NF ~ /^total:/ { path[depth] = path[depth - 1] ":" $1 "/" $2; next }
		{ $1 = path[depth - 1] ":" $1; print }' | sort
}
