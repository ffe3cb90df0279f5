#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A failed write stops perf at once, with a message and a non-zero status.
# groups: faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

gen big.pipe format=pipe <<<"random 40000 per-buffer=100"
gen perf.data features=no <<<"random 2000"
gen small.data <<<"random 3"

# failed NAME STATUS REGEX: by no signal, and with that message in the file "errors".
failed() {
	if (($2 == 0 || ($2 > 128 && $2 < 160))); then
		fail "$1" "status $2" "$(<errors)"
	else
		like "$1" "$(<errors)" "$3"
	fi
}

# closed_pipe COMMAND...: its output is a pipe with no reader, and SIGPIPE is ignored.
closed_pipe() (
	trap '' PIPE
	mkfifo fifo
	# shellcheck disable=SC2094 # the reader is only there so that the open returns
	exec 3<>fifo >fifo 3<&-
	rm fifo
	exec "$@"
)

# limited KIB COMMAND...: no file can grow beyond that size, as on a full disk.
limited() (
	trap '' XFSZ
	ulimit -f "$1"
	exec "${@:2}"
)

# stops_early NAME COMMAND...: it fails to write, and leaves most of its input unread.
stops_early() {
	local status left
	{
		"${@:2}" 2>errors >/dev/full
		status=$?
		left=$(wc -c)
	} <big.pipe
	failed "$1 fails" $status "write failure on" || return
	ok "... at once" test "$left" -gt $(($(wc -c <big.pipe) * 9 / 10))
}

stops_early "script to a full disk" "$PERF" script -i - --itrace=bl -F brstack
stops_early "script to a closed pipe" closed_pipe "$PERF" script -i - --itrace=bl -F brstack
stops_early "report -D to a full disk" "$PERF" report -i - -D
"$PERF" report -D --disable-order 2>&1 >/dev/full | head -n 100 >errors
is "... and it does not start a file again" "$(grep -c 'write failure' errors)" 1

closed_pipe "$PERF" inject --itrace=bl -i perf.data 2>errors
failed "inject to a closed pipe fails" $? "write"
limited 32 "$PERF" inject --itrace=bl -i perf.data -o out.data 2>errors
failed "inject to a full disk fails" $? "write failure on out.data: File too large"
is "... at the first write" "$(grep -c 'write failure' errors)" 1
echo random 2000 per-buffer=16 | gen buffers.data
limited 32 "$PERF" inject -i buffers.data -o out.data 2>errors
failed "... also when it only copies the trace" $? "write failure on out.data: File too large"

for command in "script" "script --itrace=e --show-mmap-events" "report --stdio"; do
	# shellcheck disable=SC2086 # a command and its options
	closed_pipe "$PERF" $command -i small.data 2>errors
	failed "a few lines of $command to a closed pipe" $? "write failure.*Broken pipe"
done
"$PERF" report --stdio -b >/dev/full 2>errors
failed "report to a full disk" $? "write failure"

limited 1 "$PERF" script --per-event-dump --itrace=b 2>errors >/dev/null
failed "--per-event-dump" $? "write failure on perf.data.*dump: File too large"

if "$PERF" check feature -q libpython; then
	echo 'def trace_end(): print("done")' >end.py
	env -u PYTHONUNBUFFERED "$PERF" script -i small.data -s end.py >/dev/full 2>errors
	failed "a Python script's last output" $? "No space left"
else
	skip "a Python script's last output" "perf is built without libpython"
fi

# Wherever the disk fills up, in the events or in the features after them.
gen features.data <<EOF
feature 3 string=$(printf '%03000d' 0)
random 30
EOF
"$PERF" inject -i features.data --itrace=bl -o whole.data
size=$(wc -c <whole.data)
for ((kib = 12; kib * 1024 < size; kib++)); do
	limited $kib "$PERF" inject -i features.data --itrace=bl -o cut.data 2>errors
	failed "inject with room for $kib KiB" $? "write failure on cut.data: File too large"
done

# The pipe's header is written at once, and its events when perf exits.
limited 1 "$PERF" inject -i small.data --itrace=bl >cut.pipe 2>errors
failed "the last events that inject writes to standard output" $? "write failure"

done_testing
