# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A transcript is commands, each on a line that starts with "$ ", and after each
# what it printed and its status. Messages are not in it: their words may change.

perf() {
	timeout -k 5 60 "$PERF" "$@"
}

# The tip at the end of a report is chosen at random.
report() {
	perf report --stdio --symfs . "$@" | sed '/^# (/d'
}

# Keeps the figures of each instruction, and leaves out objdump's operands.
annotate() {
	perf annotate --objdump=aarch64-linux-gnu-objdump --symfs . "$@" |
		sed -E '/^ *[0-9]+\.[0-9]{2} /!d; s/ ([a-z]+) +[^#]*(#[^ ]*)?/ \1 /' | squeeze
}

# transcribe <COMMANDS: the messages go to standard error, under their commands.
transcribe() {
	local command
	while IFS= read -r command; do
		echo "\$ $command"
		echo "\$ $command" >&2
		eval "$command" </dev/null
		echo "status $?"
	done
}
