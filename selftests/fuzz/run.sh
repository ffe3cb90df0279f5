#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [FUZZ_SEED=N] selftests/fuzz/run.sh SOURCE SECONDS
#
# Fuzzes the SPE decoder of SOURCE, a patched mainline tree, under ASan and
# UBSan. An input that fails is left in build/fuzz/.

set -eu -o pipefail

[ $# = 2 ] || { sed -n '3s/^# //p' "$0" >&2; exit 2; }
source=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
out=$here/../../build/fuzz
tools=$source/tools
util=$tools/perf/util

rm -rf "$out/corpus"
mkdir -p "$out/corpus" "$out/include/asm"
cd "$out"
awk -f "$source/arch/arm64/tools/gen-sysreg.awk" "$source/arch/arm64/tools/sysreg" \
	>include/asm/sysreg-defs.h

clang-22 -std=gnu11 -O1 -g -D_GNU_SOURCE -funsigned-char -fno-strict-aliasing \
	-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	-Iinclude -I"$util" -I"$util/include" -I"$tools/perf" -I"$tools/include" \
	-I"$tools/include/uapi" -I"$tools/lib" -I"$tools/lib/perf/include" \
	-idirafter "$tools/arch/arm64/include" -idirafter "$tools/arch/x86/include" \
	"$here/decoder.c" "$util"/arm-spe-decoder/*.c "$util"/arm-spe/{layouts,metadata}.c \
	"$tools"/lib/{zalloc,vsprintf}.c -o fuzz-decoder

# To start from: a branch with a previous target, and metadata for one CPU.
word() {
	local value
	for value; do
		printf '%b\0\0\0\0\0\0\0' "\\x$value"
	done
}
{
	printf '\xb0%b\x4a\x01\x42\x42' '\x10\x10\x40\0\0\0\0\x80'
	printf '\xb1' && word 20
	printf '\xb4' && word 30
	printf '\x71' && word 40
} >corpus/branch
# A layout serves only where more records follow.
cat corpus/{branch,branch,branch,branch} >corpus/branches
word 02 04 08 01 10 00 04 41 08 10 00 >corpus/metadata

./fuzz-decoder -seed="${FUZZ_SEED:-1}" -max_total_time="$2" -max_len=512 -timeout=10 \
	-verbosity=0 -print_funcs=0 -print_final_stats=1 corpus 2>&1 |
	sed '/Recommended dictionary/,/End of recommended dictionary/d'
