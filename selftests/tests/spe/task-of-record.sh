#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Samples go to the task that ran, with and without context packets.
# bases: 6.12 mainline 6.1
# groups: decoding faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# shellcheck source=selftests/lib/forms.sh
. "$SELFTESTS/lib/forms.sh"

script_options=(--itrace=b -F "comm,pid,tid,ip")

forms=()
for context in no yes; do
	for mode in per-cpu system-wide; do
		for container in format=file index=no format=pipe endian=big "format=pipe endian=big"; do
			forms+=("context=$context mode=$mode $container")
		done
	done
done

expected="app 100/100 1000
	app 100/100 1010
	other 200/200 1020
	worker 200/201 1030
	app 100/100 1040"
tasks="task 200 other
task 200/201 worker
task 100 app"
switches="switch 0 100 time=2000
switch 100 200 time=3000
switch 200 200/201 time=4000
switch 200/201 0 time=5000
switch 0 100 time=6000"
# CONTEXT is a context packet where the form has them.
records="branch 0x1000 0x2000 time=2100 CONTEXT100
branch 0x1010 0x2000 time=2200 CONTEXT100
branch 0x1020 0x2000 time=3100 CONTEXT200
branch 0x1030 0x2000 time=4100 CONTEXT201
branch 0x1040 0x2000 time=6100 CONTEXT100"

# in_all_forms NAME EXPECTED DESCRIPTION
in_all_forms() {
	local form packet
	for form in "${forms[@]}"; do
		packet='#'
		[[ $form == context=no* ]] || packet=context=
		in_forms "$1" "$2" "$form" <<<"${3//CONTEXT/$packet}"
	done
}

in_all_forms "tasks take turns" "$expected" "$tasks
$switches
$records
round"

# perf record drains the trace far less often than the events about tasks.
in_all_forms "the trace comes rounds after its switches" "$expected" "$tasks
${switches//$'\n'/$'\nround\n'}
round
comm app time=7000
round
comm app
round
$records
round"

in_all_forms "two CPUs, and a task that moves" "app 100/100 1000
	other 200/200 1010
	other 200/200 1020
	app 100/100 1030" "$tasks
switch 0 100 cpu=0 time=2000
switch 100 200 cpu=0 time=3010
switch 0 200 cpu=1 time=2000
switch 200 0 cpu=1 time=3000
switch 0 100 cpu=1 time=3020
buffer cpu=0
branch 0x1000 0x2000 time=2100 CONTEXT100
branch 0x1020 0x2000 time=3100 CONTEXT200
buffer cpu=1
branch 0x1010 0x2000 time=2200 CONTEXT200
branch 0x1030 0x2000 time=3200 CONTEXT100
round"

in_all_forms "a task that has exited by the time its trace comes" "child 300/300 1000
	app 100/100 1010" "task 100 app
fork 300
comm child pid=300 exec
switch 100 300 time=2000
exit 300 time=3000
switch 300 100
round
comm app time=4000
round
comm app
round
branch 0x1000 0x2000 time=2100 CONTEXT300
branch 0x1010 0x2000 time=4100 CONTEXT100
round"

in_all_forms "before the first switch, the task that leaves" "other 200/200 1000
	app 100/100 1010" "$tasks
switch 200 100 time=3000
branch 0x1000 0x2000 time=2100 CONTEXT200
branch 0x1010 0x2000 time=3100 CONTEXT100
round"

# Type 12 is PERF_RECORD_ITRACE_START; both halves of its word are 200.
in_all_forms "with no switch, the task that started the trace" "other 200/200 1000" "$tasks
event 12 words=0xc8000000c8 sample-id pid=200 time=2000
branch 0x1000 0x2000 time=2100 CONTEXT200
round"

in_forms "records without a context packet among those with one" "other 200/200 1000
	app 100/100 1010" mode=per-cpu mode=system-wide <<EOF
$tasks
switch 0 200 time=2000
switch 200 100 time=3000
branch 0x1000 0x2000 time=2100 context=200
branch 0x1010 0x2000 time=3100 context=none
EOF

in_forms "per CPU without timestamps, context packets name the task" "app 100/100 1000
	other 200/200 1010" timestamps=no "timestamps=no mode=system-wide" <<EOF
$tasks
branch 0x1000 0x2000 context=100
branch 0x1010 0x2000 context=200
EOF

forms=()
for context in no yes; do
	for timestamps in no yes; do
		for container in format=file format=pipe; do
			forms+=("mode=per-thread context=$context timestamps=$timestamps $container")
		done
	done
done
in_forms "per thread, and each thread exits" "worker 100/101 1000
	app 100/100 1010" "${forms[@]}" <<EOF
task 100 app
task 100/101 worker
branch 0x1000 0x2000
exit
task 100
branch 0x1010 0x2000
exit
EOF

# Context packets are the truth that switch events must lead to.
random="random 4000 tasks=9 slice=13 per-buffer=60"
gen perf.data <<<"$random"
"$PERF" script --itrace=b -F cpu,tid,ip >expected
for mode in per-cpu system-wide; do
	for container in format=file index=no format=pipe; do
		gen perf.data context=no mode=$mode $container <<<"$random"
		"$PERF" script --itrace=b -F cpu,tid,ip >got 2>/dev/null
		same_files "random switches agree with context packets [$mode $container]" got expected
	done
done

script_options=(--itrace=b -F "tid,ip")
in_forms "the first switch of a CPU comes rounds after its records" "100 1000
	200 1010" "mode=system-wide context=no" <<EOF
task 200 other
task 100 app
branch 0x1000 0x2000
$(printf 'comm app cpu=1\nround\n%.0s' 1 2 3 4)
switch 100 200
branch 0x1010 0x2000
EOF

script_options=(--itrace=b -F "ip,dso")
in_forms "a module lies below the kernel's text, and is the kernel's" \
	"ffff80007a000100 ([foo])" format=file <<EOF
kernel 0xffff800080000000 0x1000000
kernel 0xffff80007a000000 0x10000 /lib/modules/none/foo.ko
task 100 app
branch 0xffff80007a000100 0xffff80007a000200
EOF

script_options=(--itrace=b -F "tid,ip")
# A task that is only a guess must be called one.
for timestamp in 1020 none 0x100000000; do
	gen perf.data context=no <<-EOF
		task 200 other
		task 100 app
		switch 0 100 time=900
		branch 0x1000 0x2000 time=1020 timestamp=$timestamp
		branch 0x1010 0x2000
		switch 100 200
		branch 0x1020 0x2000
	EOF
	run "$PERF" script --itrace=b -F tid
	name="whether tasks are called inaccurate [timestamp=$timestamp]"
	if [ "$timestamp" = 1020 ]; then
		silent "$name" "could be inaccurate"
	else
		like "$name" "$err" "could be inaccurate"
	fi
done

{
	printf 'task 200 other\ntask 100 app\nswitch 0 100 time=500\n'
	printf 'switch 100 200\nswitch 200 100\n%.0s' {1..20000}
	printf 'round\ncomm app\nround\nround\nbranch 0x1000 0x2000 timestamp=505\n'
} >switches
in_forms "40000 switches wait for their trace data" "100 1000" \
	"mode=system-wide context=no index=no" <switches

# The events that told of task 300 were lost, and so were the switches to it and to 200.
lost="event 2 words=1,5 sample-id"
in_forms "lost events are not taken for a container" "300 1000
	200 1010" mode=system-wide "mode=system-wide format=pipe" <<EOF
task 200 other
task 100 app
switch 0 100
$lost
branch 0x1000 0x2000 context=300
branch 0x1010 0x2000 context=200
EOF

# lost_at TIME: a record of CPU 0 at that time, which loses events between 3000 and 5000.
lost_at() {
	gen perf.data mode=system-wide context=no "format=$format" <<-EOF
		task 100 app
		switch 0 100 time=2000
		comm app time=3000
		comm app time=4500 cpu=1
		$lost time=5000
		switch 200 100 time=6000
		branch 0x1000 0x2000 time=$1
	EOF
	run "$PERF" script --itrace=b -F tid
}

for format in file pipe; do
	for time in 2500 6500; do
		lost_at $time
		silent "a loss casts no doubt on a record at $time [$format]" "could be inaccurate"
	done
	for time in 4000 5500; do
		lost_at $time
		like "a loss casts doubt on a record at $time [$format]" "$err" \
			"switches may have been lost"
	done
done

done_testing
