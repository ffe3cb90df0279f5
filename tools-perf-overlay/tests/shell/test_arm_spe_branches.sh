#!/bin/bash
# Check that perf record -b gives branch stacks by way of Arm SPE
# SPDX-License-Identifier: GPL-2.0

set -e

dir=$(mktemp -d /tmp/__perf_test.arm_spe_branches.XXXXX)
trap 'rm -rf "$dir"' EXIT

if ! perf record -b --dry-run true 2>&1 | grep -q "using Arm SPE"; then
	echo "Skip: needs a core with SPE and without BRBE"
	exit 2
fi

perf record -j any,u -o "$dir/perf.data" -- perf test -w noploop 1

echo "It is read as --itrace=R"
perf script -i "$dir/perf.data" -F brstack >"$dir/default"
perf script -i "$dir/perf.data" -F brstack --itrace=R >"$dir/ranges"
test -s "$dir/ranges"
cmp "$dir/default" "$dir/ranges"

echo "It has the branches of the workload"
perf script -i "$dir/perf.data" -F brstacksym | grep -q "noploop+[^ ]*/noploop+"

echo "A filter that SPE does not have is refused"
perf record -j any_call -o "$dir/perf.data" true 2>&1 | grep -q "'any_call'"
