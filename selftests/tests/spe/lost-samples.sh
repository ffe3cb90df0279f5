#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every whole record becomes a sample, and nothing else does.
# bases: 6.12 mainline 6.1
# groups: decoding faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# shellcheck source=selftests/lib/forms.sh
. "$SELFTESTS/lib/forms.sh"

script_options=(--itrace=b -F "cpu,ip")

in_forms "a CPU that was idle for some rounds" "[000] 1000
	[001] 1010
	[001] 1020
	[001] 1030
	[001] 1040
	[000] 1050
	[002] 1060" format=file index=no format=pipe "format=pipe mode=system-wide" <<EOF
task 100 app
buffer cpu=0
branch 0x1000 0x2000
round
buffer cpu=1
branch 0x1010 0x2000
round
branch 0x1020 0x2000
round
branch 0x1030 0x2000
round
branch 0x1040 0x2000
round
buffer cpu=0
branch 0x1050 0x2000
round
buffer cpu=2
branch 0x1060 0x2000
round
EOF

script_options=(--itrace=b -F ip)
in_forms "a buffer with no whole record does not end its CPU" "1000
	1010" format=file index=no format=pipe <<EOF
task 100 app
bytes zeros=64
round
comm one
round
buffer
buffer
branch 0x1000 0x2000
round
branch 0x1008 0x2000 cut=20
round
comm two
round
comm three
round
branch 0x1010 0x2000
EOF

in_forms "time that runs backwards" "1000
	1010
	1020
	1030" format=file format=pipe <<EOF
task 100 app
branch 0x1000 0x2000 time=5000
branch 0x1010 0x2000 time=4000
round
comm one time=6000
round
comm two
round
branch 0x1020 0x2000 time=3000
branch 0x1030 0x2000 timestamp=none
EOF

in_forms "the least and the greatest timestamp" "1000
	1010
	1020" format=file format=pipe <<EOF
task 100 app
branch 0x1000 0x2000 timestamp=0
branch 0x1010 0x2000 timestamp=0xffffffffffffffff
branch 0x1020 0x2000
EOF

script_options=(--itrace=i1i -F ip)
in_forms "without timestamps, no sample comes before the first record" "1000
	1010
	1020" mode=per-thread "mode=per-thread format=pipe" timestamps=no <<EOF
task 100 app
branch 0x1000 0x2000
load 0x1010 0x7000
other 0x1020
exit
EOF

in_forms "without timestamps, data may follow the task's exit" "1000
	1010" mode=per-thread "mode=per-thread index=no" "mode=per-thread format=pipe" <<EOF
task 100 app
other 0x1000
exit
other 0x1010
EOF

random="random 3000 tasks=6 slice=40 per-buffer=25 tied=10 backward=10 exits=yes"
gen perf.data <<<"$random"
"$PERF" script --itrace=bl -F brstack | sort >expected
is "random records: all of them" "$(wc -l <expected)" 3000
for form in index=no format=pipe mode=per-thread "mode=per-thread timestamps=yes" \
	"mode=per-thread format=pipe" "format=pipe context=no mode=system-wide"; do
	read -ra settings <<<"$form"
	gen perf.data "${settings[@]}" <<<"$random"
	"$PERF" script --itrace=bl -F brstack -i perf.data 2>/dev/null | sort >got
	same_files "... and the same with $form" got expected
done

done_testing
