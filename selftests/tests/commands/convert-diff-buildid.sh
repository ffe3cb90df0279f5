#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf data convert, diff and buildid-list leave no SPE samples out in silence.
# groups: faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# recording FILE FIRST SECOND [SETTING]: that many branches in each of two libraries, and a load.
recording() {
	gen "$1" "${@:4}" <<-EOF
	task 100 app
	mmap 0x400000 0x1000 /first.so build-id=0123456789abcdef0123456789abcdef01234567
	mmap 0x500000 0x1000 /second.so
	$(yes "branch 0x400010 0x400020" | head -n "$2")
	$(yes "branch 0x500010 0x500020" | head -n "$3")
	load 0x500030 0x1000
	EOF
}

recording old.data 1 2
recording new.data 3 0
recording old.pipe 1 2 format=pipe

for input in old.data old.pipe; do
	run "$PERF" data convert --force -i $input --to-json out.json
	is "JSON has each record of $input once" \
		"$status $(grep -o '0x[45]000[0-9]*' out.json | xargs)" \
		"0 0x400010 0x500010 0x500010 0x500030"
done
refuses "JSON on a full disk" "write failure on /dev/full" \
	"$PERF" data convert --force -i old.data --to-json /dev/full
gen damaged.data <<<"event 9 size=4"
refuses "JSON of a damaged file" "0x" "$PERF" data convert -i damaged.data --to-json damaged.json

run "$PERF" diff -s dso old.data new.data
is "diff compares the records" "$status $(grep '\.so' <<<"$out" | squeeze | sort | xargs)" \
	"0 25.00% +50.00% first.so 75.00% -50.00% second.so"
refuses "diff -c cycles says what it needs" "need branch stacks" \
	"$PERF" diff -c cycles old.data new.data

# The first word after the header is the kind of trace: 1 is Intel PT.
gen other.data metadata=no <<<"event 70 words=1"
run "$PERF" diff other.data other.data
like "diff says that it leaves another trace out" "$err" "trace is left out"

prints "buildid-list -H of a pipe" "0123456789abcdef0123456789abcdef01234567 /first.so
	/second.so" \
	"$PERF" buildid-list -H -i old.pipe

done_testing
