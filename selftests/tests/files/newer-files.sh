#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What later versions of perf record reads the same, and perf inject copies it.
# bases: 6.12 mainline 6.1
# groups: decoding

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# describe [DIRECTIVE]...: two samples and a branch, with those in between.
describe() {
	printf '%s\n' "recording cycles=yes" "task 100 app" "sample 0x401000" "$@" \
		"sample 0x402000" "branch 0x403000 0x403010" round
}
expected=$'401000\n402000\n403000'
addresses=("$PERF" script --itrace=b -F ip -i)

# reads NAME MESSAGE: ./new reads well, with that said once or nothing, and so does a copy.
reads() {
	prints "$1" "$expected" "${addresses[@]}" new
	if [ -n "$2" ]; then
		is "$1: said once" "$(grep -c "$2" <<<"$err")" 1
	else
		silent "$1: no message"
	fi

	run "$PERF" report --stdio --itrace=b -i new
	like "$1: report" "$out" "^# Samples: 2 "

	# That of 6.1 copies foreign compressed records without swapping them.
	[[ $BASE != 6.1 || $1 != *big*compress* ]] || return
	rm -f copy
	run "$PERF" inject -i new -o copy
	prints "$1: inject" "$expected" "${addresses[@]}" copy
}

for form in format={file,pipe}{," endian=big"}; do
	read -ra settings <<<"$form"

	for setting in attr-size=144 attr-size=152 compress=2; do
		describe | gen new "${settings[@]}" $setting
		reads "$form $setting" ""
	done

	describe | gen new "${settings[@]}" attr-size=160 attr-tail=01
	reads "$form, unknown attributes set" "only a later perf knows"

	describe "event 100 zeros=16" "event 101" "event 40 zeros=8 sample-id" |
		gen new "${settings[@]}"
	reads "$form, unknown events" "Found 3 unknown events"
	run "$PERF" script --itrace=b -F ip -i new
	silent "$form, unknown events: not each by itself" "[Uu]nsupported"

	describe "feature 60 words=1,2" "feature 200 string=later" | gen new "${settings[@]}"
	prints "$form, unknown features" "$expected" "${addresses[@]}" new
	run "$PERF" report --stdio --itrace=b -i new
	like "$form, unknown features: report" "$out" "^# Samples: 2 "
done

describe "feature 60 words=1,2" "feature 200 string=later" | gen new
reads "a file's unknown features" ""
run bash -c '"$0" inject -i new -o - | "$0" script --itrace=b -F ip -i -' "$PERF"
is "a file's unknown features: inject to a pipe" "$(squeeze <<<"$out")" "$expected"

describe "event 100 zeros=16" | gen new
run "$PERF" report --stats -i new
like "unknown events: report --stats says so" "$err" "unknown types, such as 100"

# An empty feature ends those of a pipe. Its number grows with the version of perf.
for mark in {29..36}; do
	describe "feature $mark" | gen new format=pipe
	prints "a pipe whose features end with $mark" "$expected" "${addresses[@]}" new
	silent "... and no message"
done

describe | gen new attr-size=8192
refuses "an attribute of two pages" "limit: 4096" "${addresses[@]}" new

done_testing
