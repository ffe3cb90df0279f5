#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Records find their place in a container, on another clock, without a time, late, or twice.
# bases: 6.12 mainline 6.1
# groups: decoding faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# shellcheck source=selftests/lib/forms.sh
. "$SELFTESTS/lib/forms.sh"

containers=(format=file index=no format=pipe)
tasks="task 200 other
task 100 app"
script_options=(--itrace=b -F "comm,tid,ip")

# contained NAME PID: the last record has that pid of the host.
contained() {
	in_forms "$1" "app 100 1000
		other 200 1010
		app 100 1020" "${containers[@]}" mode=system-wide <<-EOF
		$tasks
		switch 0 100 time=2000
		switch 100 200 time=3000
		switch 200 100 time=4000
		branch 0x1000 0x2000 time=2100 context=7100
		branch 0x1010 0x2000 time=3100 context=7200
		branch 0x1020 0x2000 time=4100 context=$2
	EOF
}

contained "in a container, context packets hold the host's pids" 7100
silent "... and there is no doubt"
contained "one of them is also a pid in the container" 200
like "... which lost events would explain too" "$err" "as in a container"

in_forms "... which nothing can mend without switch events" ":7100 7100 1000" switch-events=no <<EOF
$tasks
branch 0x1000 0x2000 context=7100
EOF
like "... but perf says so" "$err" "as in a container"

in_forms "one wild timestamp misplaces no other record" "app 100 1000
	other 200 1010
	other 200 1020
	app 100 1030" "${containers[@]/#/context=no }" <<EOF
$tasks
switch 0 100 time=1100
switch 100 200 time=2000
switch 200 100 time=3000
branch 0x1000 0x2000 time=1500
branch 0x1010 0x2000 timestamp=900000
branch 0x1020 0x2000 time=2500
branch 0x1030 0x2000 time=3500
EOF
like "... and the warning is about time" "$err" "no time that places them"

in_forms "one unknown context packet does not discredit the others" "app 100 1000
	app 100 1010
	other 200 1020" mode=system-wide <<EOF
$tasks
switch 0 100
branch 0x1000 0x2000 context=777
branch 0x1010 0x2000 context=100
branch 0x1020 0x2000 context=200
EOF

in_forms "the start of tracing names a task" "app 100 1000" "context=no switch-events=no" <<EOF
$tasks
event 12 words=0x6400000064 sample-id
branch 0x1000 0x2000
EOF
like "... but no later one, without switch events" "$err" "could be inaccurate"

gen perf.data context=no <<EOF
$tasks
switch 0 100
branch 0x1000 0x2000
aux 0x10000000 64
switch 100 200
branch 0x1010 0x2000
EOF
run "$PERF" script --itrace=b
like "an AUX event that belies the timestamps is cause for doubt" "$err" "could be inaccurate"

# As the driver does it for a task: an AUX event whenever the task leaves the CPU.
# Type 12 is PERF_RECORD_ITRACE_START.
turn() {
	cat <<-EOF
	event 12 words=$(($1 << 32 | $1)) sample-id pid=$1 time=$2
	switch 0 $1
	branch $3 0x2000 $4
	round
	EOF
}
for clock in "use-clockid=yes timestamp=5" "use-clockid=yes timestamp=900000" "ts-enable=no"; do
	read -r setting stamp <<<"$clock"
	in_forms "AUX events place records that have no time [$stamp]" "app 100 1000
		other 200 1010
		app 100 1020" "${containers[@]/#/context=no $setting }" <<-EOF
		$tasks
		$(turn 100 2000 0x1000 "$stamp")
		$(turn 200 3000 0x1010 "$stamp")
		$(turn 100 4000 0x1020 "$stamp")
	EOF
	silent "... beyond doubt"
done

gen perf.data use-clockid=yes <<EOF
task 100 app
mmap 0x1000 0x1000 /app time=5000
branch 0x1000 0x2000 timestamp=7
EOF
checked "$PERF" inject --itrace=b -i perf.data -o injected.data
prints "injected samples are on the clock of the events" "1000 (/app)" \
	"$PERF" script -i injected.data -F ip,dso

script_options=(--itrace=b -F "comm,ip")
first="task 100 first exec
mmap 0x1000 0x1000 /first"
second="comm second exec
mmap 0x1000 0x1000 /second"
untimed=(mode=per-thread "mode=per-thread timestamps=yes ts-enable=no" use-clockid=yes)
in_forms "records that are announced before an exec are the first program's" "first 1000
	second 1010" "${untimed[@]}" <<EOF
$first
branch 0x1000 0x2000
$second
branch 0x1010 0x2000
exit
EOF

script_options=(--itrace=b -F ip)
snapshot() {
	echo "buffer overwrite offset=$(($1 % 4 * 64))"
	for ((i = $1; i < $1 + 4; i++)); do
		echo "branch $((0x1000 + 16 * i)) 0x2000 size=64 time=$((2000 + i))"
	done
	echo round
}
in_forms "snapshots give each record once" "$(printf '10%x0\n' {1..8} {10..13})" \
	"${containers[@]}" mode=per-thread endian=big < <(for start in 1 2 2 5 10; do snapshot $start; done)

# The first is a record of 0xaaaab0401000 without its first four bytes.
in_forms "the rest of an overwritten record is no branch" 1000 "${containers[@]}" <<EOF
buffer overwrite offset=100
bytes b0aaaa0080 6564000000 4a01 6202000000 990000 980100 b1002040b0aaaa0080 71f203000000000000
branch 0x1000 0x2000
EOF

gen perf.data <<EOF
buffer truncated
branch 0x1000 0x2000
EOF
prints "a full buffer" 1000 "$PERF" script --itrace=b -F ip
like "... is told" "$err" "trace data was lost 1 time\."

script_options=(--itrace=bl -F brstack)
in_forms "a branch not taken leads to the next instruction, whatever its record says" \
	0x1010/0x1014/PN/-/-/1/COND/- format=file <<<"branch 0x1010 0x1800 cond not-taken"

# 6.1 has neither the warning about mappings nor the search for buffers.
[ "$BASE" != 6.1 ] || done_testing

doubt="name and code of a later exec or mapping"
script_options=(--itrace=b -F ip)
for form in "${untimed[@]}"; do
	in_forms "an exec among records without a time" 1000 "$form" <<-EOF
		$first
		$second
		branch 0x1000 0x2000
	EOF
	like "... is warned of" "$err" "$doubt"

	in_forms "the exec that starts the program" 1000 "$form" <<-EOF
		$first
		branch 0x1000 0x2000
	EOF
	silent "... is not"
done

in_forms "a mapping that encloses another, among records without a time" 11000 mode=per-thread <<EOF
task 100 app
mmap 0x11000 0x1000 /first.so
mmap 0x10000 0x4000 /second.so
branch 0x11000 0x11040
EOF
like "... is warned of" "$err" "$doubt"

run "$PERF" report --stats
silent "perf report --stats, which decodes nothing, misses no trace data" "No samples"

# late ADDRESS: a second library is mapped there, rounds before the trace comes.
late() {
	cat <<-EOF
	task 100 app
	mmap 0x1000 0x1000 /first.so time=1100
	mmap $1 0x1000 /second.so time=2000
	round
	comm app time=2100
	round
	comm app time=2200
	round
	branch 0x1000 0x2000 time=1500
	round
	EOF
}
script_options=(--itrace=b -F "ip,dso")
in_forms "a file gives late trace the mappings of its time" "1000 (/first.so)" \
	format=file index=no killed=yes < <(late 0x1000)
silent "... without doubt" "$doubt"
in_forms "a pipe cannot" "1000 (/second.so)" format=pipe < <(late 0x1000)
like "... and says so" "$err" "$doubt"
checked "$PERF" inject --itrace=b -i - -o injected.data < <(gen - format=pipe < <(late 0x1000))
prints "perf inject waits longer for a pipe's trace" "1000 (/first.so)" \
	"$PERF" script -i injected.data -F ip,dso
in_forms "a mapping that replaces nothing" "1000 (/first.so)" format=pipe < <(late 0x8000)
silent "... is no cause for doubt" "$doubt"

done_testing
