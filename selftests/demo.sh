#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Makes a small synthetic SPE recording and prints its branch stacks.
# usage: [PERF=...] [BASE=...] demo.sh [RECORDING]

set -eu

here=$(realpath "$(dirname "$0")")
build=$(dirname "$here")/build
perf=${PERF:-$build/${BASE:-6.12}/perf}
data=${1:-$build/demo.data}

if [ ! -x "$perf" ]; then
	echo "$0: $perf is missing: run 'make demo'" >&2
	exit 1
fi
env -u MAKEFLAGS -u OUT make -s --no-print-directory -C "$here" spe-gen

# shellcheck source=selftests/lib/private.sh
. "$here/lib/private.sh"
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
private_home "$home"

"$build/selftests/spe-gen" -o "$data" <<EOF
task 4242 demo
mmap 0x400000 0x10000 /synthetic/demo
branch 0x401010 0x402000 call                     latency=4  pbt=0x401000
branch 0x402018 0x402004 cond jump                latency=7  pbt=0x402000
load   0x402008 0x7f0000                          latency=90 pbt=0x402004
branch 0x402018 0x40201c cond jump not-taken miss latency=21 pbt=0x402004
branch 0x402020 0x401014 indirect return          latency=5  pbt=0x402004
branch 0x401018 0x401000 jump                     latency=3  pbt=0x401014
EOF

command=("$perf" script -i "$data" --itrace=bl -F "flags,brstack")

cat <<EOF

This recording is synthetic: a generator wrote it, not SPE hardware.

\$ ${command[*]}
EOF
"${command[@]}"
cat <<EOF

An entry is FROM/TO/EVENT/X/A/CYCLES/TYPE/SPEC. The first on a line is the sampled
branch; the second is where the taken branch before it went, on cores that record it.
EVENT is P (predicted) or M (mispredicted), then N if the branch was not taken.

On an Arm server with SPE, record your own program, and turn the recording into
profiles for BOLT, clang and GCC:
  perf record -b -- ./program
  perf data convert --to-profile profiles
The conversion prints the commands that optimise the program. Without such a server,
"make vm-round-trip" does all of this on an emulated one.
EOF
