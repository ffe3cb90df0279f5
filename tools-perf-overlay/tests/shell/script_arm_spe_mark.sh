#!/bin/bash
# Arm SPE recordings with the mark of perf record -b are read as --itrace=R
# SPDX-License-Identifier: GPL-2.0

set -e -o pipefail

# shellcheck source=lib/arm_spe_data.sh
. "$(dirname "$0")/lib/arm_spe_data.sh"

dir=$(mktemp -d /tmp/__perf_test.arm_spe_mark.XXXXX)
trap 'rm -rf "$dir"' EXIT
trap 'echo "Failed at line $LINENO"; cat err' ERR
cd "$dir"

# same_stacks INPUT: it has those of --itrace=R
same_stacks() {
	perf script -i "$1" -F brstack 2>err | cmp - ranges
}

spe_file_with_code >plain.pipe
SPE_BRANCH_TYPE=0x408 spe_file_with_code >marked.pipe
perf script -i plain.pipe -F brstack --itrace=R >ranges 2>err
test -s ranges

# perf script needs no mark
same_stacks plain.pipe
same_stacks marked.pipe

# perf inject copies a pipe, and decodes a file
perf inject -i marked.pipe -o marked.data 2>err
same_stacks marked.data
perf inject --strip -i marked.data -o stripped.data 2>err
same_stacks stripped.data
perf report -i stripped.data --stats 2>err | grep "SAMPLE events: *4 " >/dev/null

# Another job leaves the trace, so there is nothing to strip
perf inject --strip -b -i marked.data -o stripped.data 2>err || true
grep -q "requires --itrace" err

# What decodes nothing has nothing to say
perf report -i marked.data --stats >/dev/null 2>err
test "$(grep -c itrace err)" = 0

# A file that was made from a pipe has no feature that tells of its trace
perf script -i marked.data -F ip,brstackinsn --itrace=bl 2>err | grep "insn: 1f" >/dev/null
