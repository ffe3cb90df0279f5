# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # run, of tap.sh, sets status and err
#
# For tests that record on the emulated server, and compare what perf reads with
# what the core wrote. Builds vm/steps.c as the programs A, B and C, at 0x10000000,
# 0x20000000 and 0x30000000, so that an address in the log tells which one ran.

VM=${VM:-$TOP/build/vm}
GUEST_PERF=${GUEST_PERF:-$TOP/build/$BASE/arm64/perf}
GUEST_PEER=${GUEST_PEER:-$TOP/build/mainline/arm64-unpatched/perf}
export VM

need aarch64-linux-gnu-gcc
[[ -f $VM/emulator/qemu-system-aarch64 && -f $GUEST_PERF ]] || skip_all "run 'make vm BASE=$BASE' first"

# build_steps FILE FLAG...
build_steps() {
	aarch64-linux-gnu-gcc -O2 -D_GNU_SOURCE -Wall -Wextra -Werror -o "$1" \
		"$SELFTESTS/vm/steps.c" "${@:2}" || bail_out "cannot build $1"
}

build_steps A -static -Wl,-Ttext-segment=0x10000000
build_steps B -static -Wl,-Ttext-segment=0x20000000
build_steps C -static -Wl,-Ttext-segment=0x30000000

# vm [OPTION]... COMMAND: runs it in the guest, and sets what run sets.
vm() {
	RUN_TIMEOUT=900 run "$SELFTESTS/vm/run" --timeout 800 --perf "$GUEST_PERF" "$@"
}

# in_guest [OPTION]... <SCRIPT: runs it in one boot. Each "record NAME ARGUMENT..." in it
# makes NAME.data, NAME.log, and NAME.err from perf's messages. The variable
# $perf replaces the command, $as goes before it, and $spe replaces the event.
in_guest() {
	cat - <(echo "mark end") >script.sh <<<"$(declare -f record; cat)"
	vm --log whole-log "$@" 'bash -e script.sh'
	[ "$status" = 0 ] || bail_out "status $status from the guest: $err"
	grep -qv '^#' whole-log || bail_out "the core wrote no record"
	awk '/^# / { close(file); file = $2 ".log"; printf "" >file; next } { print >file }' whole-log
}

# shellcheck disable=SC2086 # $as may be several words
record() {
	mark "$1"
	${as:-} "${perf:-perf}" record -o "$1.data" -e "${spe:-arm_spe/branch_filter=1,jitter=1/u}" \
		-c 1024 "${@:2}" 2>"$1.err" || { echo "$1: $(<"$1.err")" >&2; return 1; }
}

# Both of these print the branches of A, B and C, each thread's in order, as
# "TID COMM DSO FROM TO FLAGS LATENCY".

# written NAME: from the log
written() {
	awk -v folder="$TMP" 'length($6) == 8 && $6 ~ /^[123]0/ && $5 ~ /jump|call|cond|return/ {
		program = substr("ABC", substr($6, 1, 1), 1)
		sub(/-/, "", $9)
		print $3, program, folder "/" program, $6, $7, $9, $10
	}' "$1.log" | sort -s -n -k 1,1
}

BRANCH_FIELDS=(--itrace=bl1 -F "comm,tid,ip,dso,brstack")

# parsed <TEXT: from perf script's output with BRANCH_FIELDS
parsed() {
	sed -E 's/ \(([^ ]*)\)\//\//g; s/[()]//g; s/0x//g' | awk 'length($3) == 8 && $3 ~ /^[123]0/ {
		split($5, entry, "/")
		print $2, $1, $4, entry[1], entry[2], entry[3], entry[6]
	}' | sort -s -n -k 1,1
}

# decoded NAME: from the host's perf. Its messages go to NAME.messages.
decoded() {
	"$PERF" script -i "$1.data" "${BRANCH_FIELDS[@]}" 2>"$1.messages" | parsed
}

# matches TEST NAME [FILTER...]: perf gives just the branches that the core wrote.
matches() {
	local filter=("${@:3}")
	written "$2" | "${filter[@]:-cat}" >"$2.written"
	decoded "$2" | "${filter[@]:-cat}" >"$2.decoded"
	same_files "$1" "$2.decoded" "$2.written"
}
