# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Sourced after tap.sh by the tests that give perf bad files: caps on time and
# memory, a seeded choice of cases, and ways to damage a file.

PROPERTY_SEED=${PROPERTY_SEED:-1}
cap_seconds=20
cap_megabytes=1024

# A sanitizer reserves terabytes of address space, so it has to cap itself.
ASAN_OPTIONS+=:allocator_may_return_null=0:hard_rss_limit_mb=$cap_megabytes:max_allocation_size_mb=$cap_megabytes
ulimit -c 0
has_sanitizer || ulimit -v $((cap_megabytes * 1024))

# capped ARGUMENT...: runs perf. Sets $status, $lines (its output), $err, and
# $problem, which is empty unless it crashed, hung or failed without a message.
# There are thousands of cases, so this and its callers start few processes.
# shellcheck disable=SC2034
capped() {
	timeout -s KILL $cap_seconds "$PERF" "$@" >out 2>messages
	status=$?
	mapfile -t lines <out
	read -rd '' err <messages

	problem=''
	if ((status > 128 && status < 160)); then
		problem="killed by signal $((status - 128))"
	elif ((status != 0)) && [ -z "$err" ]; then
		problem="status $status and no message"
	elif [[ $err = *"Cannot allocate"* ]]; then
		problem="out of memory"
	fi
} 2>/dev/null

# escapes FILE: its bytes for printf %b, in four characters each.
escapes() {
	od -An -v -tx1 "$1" | tr -d '\n' | sed 's/ /\\x/g'
}

# cases TOTAL USUAL: numbers below TOTAL; USUAL of them, unless PROPERTY_CASES says.
cases() {
	local count=${PROPERTY_CASES:-$2} state=$PROPERTY_SEED

	if [ "$count" = all ] || ((count >= $1)); then
		seq 0 $(($1 - 1))
		return
	fi
	# Not $RANDOM, whose sequence depends on the version of bash.
	while ((count--)); do
		state=$(((state * 48271 + $1) % 2147483647))
		echo $((state % $1))
	done
}

# poke FILE OFFSET BYTE...: overwrites bytes.
poke() {
	local bytes
	printf -v bytes '\\x%02x' "${@:3}"
	printf %b "$bytes" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# place LAYOUT KIND DETAIL [NTH]: where the NTH (or first) such thing starts.
place() {
	awk -v kind="$2" -v detail="$3" -v nth="${4:-1}" \
		'$1 == kind && $4 == detail && ++seen == nth { print $2 }' "$1"
}
