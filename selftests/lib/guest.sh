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

# build_service: two builds of a service, v1 and v2, and the plugins one.so and two.so.
# Each pair is loaded at one address, and has the same code there. The plugins lie below
# the service, since its heap starts anywhere in the gigabyte above.
build_service() {
	local service=(-no-pie -DPLUGINS "-Wl,-Ttext-segment=0x40000000,--build-id")
	local plugin=(-shared -fPIC "-Wl,-Ttext-segment=0x30000000,--build-id")
	build_steps v1 "${service[@]}" -DCOPY=0
	build_steps v2 "${service[@]}" -DCOPY=1
	build_steps one.so "${plugin[@]}" -DCOPY=0
	build_steps two.so "${plugin[@]}" -DCOPY=1
}

id_of() {
	aarch64-linux-gnu-readelf -n "$1" | sed -n 's/.*Build ID: //p'
}

# within BINARY REGEX <"FROM TO ...": the lines whose branch stays in those functions
within() {
	local start size
	aarch64-linux-gnu-nm -S "$1" | grep -E " $2\$" | while read -r start size _; do
		printf '%x %x\n' $((0x$start)) $((0x$start + 0x$size))
	done >"$TMP/.functions"
	awk 'function inside(address,  i) {
		for (i in ends)
			if (length(address) == length(i) && address "" >= i "" && address "" < ends[i] "")
				return 1
	}
	NR == FNR { ends[$1] = $2; next }
	inside($1) && inside($2)' "$TMP/.functions" -
}

# Both of these print "FROM TO SAMPLES" for the taken branches of a binary's spinning.

# logged NAME BINARY: from the log
logged() {
	local copy=0
	[[ $2 = v1 || $2 = one.so ]] || copy=1
	awk '$5 ~ /jump|cond/ && $9 !~ /N/ { samples[$6 " " $7]++ }
	     END { for (branch in samples) print branch, samples[branch] }' "$1.log" |
		within "$2" "spin_$copy" | sort
}

# profiled FOLDER BINARY PERIOD: from its profile, which has a count for 256 executions
profiled() {
	local origin
	origin=$(grep -ls "$(id_of "$2")" "$1"/*.origin) || return 0
	sed -E 's/[0-9a-f]+://g' "${origin%.origin}.bolt" |
		awk -v period="$3" '$1 == "B" { printf "%s %s %.0f\n", $2, $3, $4 * 256 / (period + 128) }' |
		within "$2" 'spin_[01]' | sort
}

# counts_match TEST NAME PERIOD BINARY...: the folder NAME has the counts of NAME.log.
counts_match() {
	local binary
	for binary in "${@:4}"; do
		logged "$2" "$binary" >"$2.$binary.logged"
		profiled "$2" "$binary" "$3" >"$2.$binary.profiled"
		same_files "$1: $binary" "$2.$binary.profiled" "$2.$binary.logged"
	done
}
