#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Writes small Arm SPE recordings, in the pipe format, on any host. Records are
# passed around as hexadecimal text; whole events are written as bytes. For example:
#
#   spe_file "$(spe_branch 0x1000 0x2000 cond)" >perf.data

# spe_le SIZE VALUE...: each value as SIZE little-endian bytes
spe_le() {
	local value i

	for value in "${@:2}"; do
		for ((i = 0; i < $1; i++)); do
			printf %02x $((value >> 8 * i & 255))
		done
	done
}

spe_bytes() {
	printf %b "$(sed 's/ //g; s/../\\x&/g' <<<"$*")"
}

# spe_event TYPE MISC HEX
spe_event() {
	spe_bytes "$(spe_le 4 "$1")$(spe_le 2 "$2" $((8 + ${#3} / 2)))$3"
}

# spe_id TID TIME: the sample ID of an event on CPU 0
spe_id() {
	spe_le 4 "$1" "$1"
	spe_le 8 "$2" 0 1
}

# A record of the task 100.
# spe_branch PC TARGET [cond|indirect|call|return|jump|not_taken|unretired]...
#	[time=N] [prev=TARGET] [no_context]
spe_branch() {
	local kind=0 events=2 time=1000 context=6464000000 prev='' word

	for word in "${@:3}"; do
		case $word in
		cond) kind=$((kind | 0x01)) ;;
		indirect) kind=$((kind | 0x02)) ;;
		call) kind=$((kind | 0x08)) ;;
		return) kind=$((kind | 0x10)) ;;
		jump) kind=$((kind | 0x18)) ;;
		not_taken) events=$((events | 0x40)) ;;
		unretired) events=$((events & ~0x02)) ;;
		time=*) time=${word#*=} ;;
		no_context) context='' ;;
		prev=*) prev=b4$(spe_le 8 "${word#*=}") ;;
		esac
	done

	echo "b0$(spe_le 8 "$1")4a$(spe_le 1 $kind)b1$(spe_le 8 "$2")42$(spe_le 1 $events)\
980100${prev}${context}71$(spe_le 8 "$time")"
}

# spe_load PC ADDRESS
spe_load() {
	echo "b0$(spe_le 8 "$1")4900b2$(spe_le 8 "$2")4202646400000071$(spe_le 8 1000)"
}

# spe_comm TID TIME: the task is named "old"
spe_comm() {
	spe_event 3 0 "$(spe_le 4 "$1" "$1" 0x646c6f 0)$(spe_id "$1" "$2")"
}

# spe_exec TID TIME: the task runs the program "new"
spe_exec() {
	spe_event 3 0x2000 "$(spe_le 4 "$1" "$1" 0x77656e 0)$(spe_id "$1" "$2")"
}

# spe_exit TID TIME
spe_exit() {
	spe_event 4 0 "$(spe_le 4 "$1" 1 "$1" 1 "$2" 0)$(spe_id "$1" "$2")"
}

# spe_mmap TID TIME: code at 0x1000, from the file /code
spe_mmap() {
	spe_event 10 2 "$(spe_le 4 "$1" "$1")$(spe_le 8 0x1000 0x2000 0 0 0 0)\
$(spe_le 4 5 2)2f636f6465000000$(spe_id "$1" "$2")"
}

# spe_switch FROM TO TIME
spe_switch() {
	spe_event 14 0x2000 "$(spe_id "$1" "$3")"
	spe_event 14 0 "$(spe_id "$2" "$3")"
}

# Enough rounds for perf to deliver all events so far, as it does before late trace data
spe_rounds() {
	local time

	for time in 8000 9000; do
		spe_event 68 0 ""
		spe_comm 900 $time
	done
	spe_event 68 0 ""
}

# Up to the first event of the task 100. These variables damage it:
# SPE_METADATA, the words of the metadata; SPE_MULT, the clock's multiplier.
# SPE_BRANCH_TYPE is the event's branch_sample_type.
spe_header() {
	local metadata=${SPE_METADATA:-2 4 8 1 0x1010101010101010 0 4 0x410fd0c0 8 256 0}

	printf PERFILE2
	spe_bytes "$(spe_le 8 16)"
	# The attr: PMU 8; IP, TID, TIME, CPU and IDENTIFIER; sample_id_all. Its ID is 1.
	spe_event 64 0 "$(spe_le 4 8 80)$(spe_le 8 1 4096 0x10087 0 0x40000 0 0 0)\
$(spe_le 8 "${SPE_BRANCH_TYPE:-0}" 1)"
	spe_event 79 0 "$(spe_le 8 0 "${SPE_MULT:-1}" 0 0 0 0)"
	# shellcheck disable=SC2086 # a list of words
	spe_event 70 0 "$(spe_le 8 4 $metadata)"
	spe_comm 100 1
	spe_switch 0 100 2
}

# spe_trace OFFSET RECORD...: a buffer of CPU 0, padded as perf record does
spe_trace() {
	local data

	printf -v data %s "${@:2}"
	while ((${#data} % 16)); do
		data+=00
	done
	spe_event 71 0 "$(spe_le 8 $((${#data} / 2)) "$1" 0)$(spe_le 4 0 100 0 0)"
	spe_bytes "$data"
}

# spe_file RECORD...: a whole recording with one buffer
spe_file() {
	spe_header
	spe_trace 0 "$@"
}

# spe_string TEXT: with its NUL, padded to 8 bytes
spe_string() {
	printf %s "$1" | od -An -v -tx1 | tr -d ' \n'
	spe_le $((8 - ${#1} % 8)) 0
}

# spe_map CPUMODE PID ADDRESS SIZE FILE
spe_map() {
	spe_event 1 "$1" "$(spe_le 4 "$2" "$2")$(spe_le 8 "$3" "$4" 0)\
$(spe_string "$5")$(spe_id 100 3)"
}

# The features HEADER_ARCH and HEADER_E_MACHINE of an arm64 machine
spe_arch() {
	spe_event 80 0 "$(spe_le 8 6)$(spe_le 4 12)$(spe_string aarch64)00000000"
	spe_event 80 0 "$(spe_le 8 33 183)"
}

# spe_elf INSTRUCTION...: an executable with these as main(), at 0x1000
spe_elf() {
	local size=$((4 * $#))

	# The header, and one segment
	spe_bytes "7f454c4602010100$(spe_le 8 0)$(spe_le 2 2 183)$(spe_le 4 1)" \
		"$(spe_le 8 0x1000 64 192)$(spe_le 4 0)$(spe_le 2 64 56 1 64 4 3)" \
		"$(spe_le 4 1 5)$(spe_le 8 0 0 0 0x2000 0x2000 0x1000)"
	# The symbols, and the strings
	spe_bytes "$(spe_le 8 0 0 0)$(spe_le 4 1 0x10012)$(spe_le 8 0x1000 $size)"
	printf '\0main\0.text\0.symtab\0\0\0\0\0'
	# The sections: none, code, symbols, strings
	spe_bytes "$(spe_le 8 0 0 0 0 0 0 0 0)" \
		"$(spe_le 4 6 1)$(spe_le 8 6 0x1000 0x1000 $size 0 4 0)" \
		"$(spe_le 4 12 2)$(spe_le 8 0 0 120 48)$(spe_le 4 3 1)$(spe_le 8 8 24)" \
		"$(spe_le 4 0 3)$(spe_le 8 0 0 168 24 0 1 0)"
	head -c $((0x1000 - 448)) /dev/zero
	spe_bytes "$(spe_le 4 "$@")"
}

# A whole recording of nop, cbz, nop, ret, which it writes to the file "code".
# The cbz is taken in one of its four records.
spe_file_with_code() {
	local not_taken

	not_taken=$(spe_branch 0x1004 0x1008 cond not_taken prev=0x1000)
	spe_elf 0xd503201f 0xb4000040 0xd503201f 0xd65f03c0 >code
	spe_header
	spe_arch
	spe_map 2 100 0 0x2000 "$PWD/code"
	spe_trace 0 "$not_taken" "$not_taken" "$not_taken" \
		"$(spe_branch 0x1004 0x100c cond prev=0x1000)"
}
