#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Ctrl-C stops a command at once. What it wrote is right, and the status says that it is a part.
# bases: 6.12 mainline 6.1
# groups: faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# Only the switch events tell the task of a record.
records=300000
description="random $records tasks=8 slice=20 per-buffer=100"
gen perf.data context=no <<<"$description"
gen perf.pipe context=no format=pipe <<<"$description"
fields=(-F "pid,ip,dso")
"$PERF" script --itrace=b "${fields[@]}" -i perf.data >whole 2>/dev/null
is "without a signal, every record is printed" "$(wc -l <whole)" $records
# More than the two rounds of 4 MiB that perf inject holds back. It ends within a trace.
part=9000004
mkfifo fifo

# interrupt_writer OUTPUT ARGUMENT...: signals perf while it waits to write more.
interrupt_writer() {
	local pid

	"$PERF" "${@:2}" >fifo 2>errors &
	pid=$!
	{
		head -c 70000
		kill -INT $pid
		cat
	} <fifo >"$1"
	wait $pid
	status=$?
}

# interrupt_reader ARGUMENT...: signals perf while its input stays open, and silent.
interrupt_reader() {
	local pid

	"$PERF" "$@" -i - <fifo >output 2>errors &
	pid=$!
	{
		head -c $part perf.pipe
		kill -INT $pid
		timeout 20 tail --pid $pid -s 0.05 -f /dev/null >/dev/null || kill -KILL $pid
	} >fifo
	wait $pid
	status=$?
}

# stopped NAME: the status and the message.
stopped() {
	like "$1: the status says so" "$status $(grep Interrupted errors)" "^130 .*incomplete"
}

# is_start FILE: it has the first lines of the whole output, and not half of them.
is_start() {
	head -n "$(wc -l <"$1")" whole >start
	same_files "... all that was written is right" "$1" start
	ok "... and the rest was not decoded" test -s "$1" -a "$(wc -l <"$1")" -lt $((records / 2))
}

read_back() {
	"$PERF" script "${fields[@]}" -i "$1" >read-back 2>/dev/null
	is_start read-back
}

interrupt_writer output script --itrace=b "${fields[@]}" -i perf.data
stopped "script of a file"
is_start output
interrupt_writer injected inject --itrace=b -i perf.data
stopped "inject of a file"
read_back injected
interrupt_writer output report -D -i perf.data
stopped "report of a file"

interrupt_reader script --itrace=b "${fields[@]}"
stopped "script of a pipe"
is_start output
interrupt_reader report --stdio
stopped "report of a pipe"
interrupt_reader inject --itrace=b -o injected.data
stopped "inject of a pipe"
# 6.1 sorts all of a pipe before it writes any.
[ "$BASE" = 6.1 ] || read_back injected.data

interrupt_reader inject -b -o copied.data
stopped "inject -b of a pipe"
if [ "$BASE" != 6.1 ]; then
	run "$PERF" script --itrace=b -F comm -i copied.data
	omits "... writes the side band of the trace that it has copied" '^ *:'
fi

interrupt_writer output report --stdio --itrace=i1i -s pid,sym,time --time-quantum 1us -i perf.data
is "a report that is being printed is finished" "$status $(tail -n 4 output | grep -c '^# (Tip\|^# (Cannot')" "0 1"

done_testing
