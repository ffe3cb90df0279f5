#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For a test that is a list of small cases, each a function:
#
#   test_version() {
#           perf version
#   }
#   expect version '^perf version'
#
#   cases_done

cases_err=0
cases_dir=$(mktemp -d /tmp/__perf_test.cases.XXXXX) || exit 2
trap 'rm -rf "$cases_dir"' EXIT
trap 'exit 1' TERM INT

# Cases add little-endian records to what perf record wrote, so it has to write the same.
skip_unless_can_record() {
	if [ "$(perf record -qe cpu-clock -o - true | head -c 8)" != PERFILE2 ]; then
		echo "Skip: this needs a little-endian host, and permission to record"
		exit 2
	fi
}

# expect CASE REGEX: in an empty directory, test_CASE prints a line that matches.
expect() {
	mkdir "$cases_dir/$1"
	(cd "$cases_dir/$1" && "test_$1") </dev/null >"$cases_dir/log" 2>&1
	if ! grep -Eq -- "$2" "$cases_dir/log"; then
		echo "FAIL: $1 printed nothing like '$2':"
		cat "$cases_dir/log"
		cases_err=1
	fi
}

cases_done() {
	exit $cases_err
}
