#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Writes small Arm SPE recordings, in the pipe format, on any host. SPE records are
# passed around as hexadecimal text; perf's own are written as bytes. For example:
#
#   spe_file "$(spe_branch 0x1000 0x2000 cond)" >perf.data

# shellcheck source=perf_data.sh
. "$(dirname "${BASH_SOURCE[0]}")/perf_data.sh"

# spe_id TID TIME: the sample ID of an event on CPU 0
spe_id() {
	data_fields tid="$1" time="$2" cpu=0 identifier=1
}

# A record of the task 100.
# spe_branch PC TARGET [cond|indirect|call|return|jump|not_taken|unretired]...
#	[mispredicted] [in_tx] [time=N] [prev=TARGET] [no_context]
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
		mispredicted) events=$((events | 0x80)) ;;
		in_tx) events=$((events | 0x10000)) ;;
		time=*) time=${word#*=} ;;
		no_context) context='' ;;
		prev=*) prev=b4$(data_int 8 "${word#*=}") ;;
		esac
	done

	((events < 256)) && events=42$(data_int 1 $events) || events=62$(data_int 4 $events)
	echo "b0$(data_int 8 "$1")4a$(data_int 1 $kind)b1$(data_int 8 "$2")${events}\
980100${prev}${context}71$(data_int 8 "$time")"
}

# spe_load PC ADDRESS
spe_load() {
	echo "b0$(data_int 8 "$1")4900b2$(data_int 8 "$2")4202646400000071$(data_int 8 1000)"
}

# spe_comm TID TIME: the task is named "old"
spe_comm() {
	data_record comm 0 "$(data_int 4 "$1" "$1")$(data_string old)$(spe_id "$1" "$2")"
}

# spe_exec TID TIME: the task runs the program "new"
spe_exec() {
	data_record comm 0x2000 "$(data_int 4 "$1" "$1")$(data_string new)$(spe_id "$1" "$2")"
}

# spe_exit TID TIME
spe_exit() {
	data_record exit 0 "$(data_int 4 "$1" 1 "$1" 1 "$2" 0)$(spe_id "$1" "$2")"
}

# spe_mmap TID TIME: code at 0x1000, from the file /code
spe_mmap() {
	data_mmap "$1" 0x1000 0x2000 /code tid="$1" time="$2" cpu=0 identifier=1
}

# spe_switch FROM TO TIME
spe_switch() {
	data_record switch 0x2000 "$(spe_id "$1" "$3")"
	data_record switch 0 "$(spe_id "$2" "$3")"
}

# Enough rounds for perf to deliver all events so far, as it does before late trace data
spe_rounds() {
	local time

	for time in 8000 9000; do
		data_blank finished_round
		spe_comm 900 $time
	done
	data_blank finished_round
}

# Up to the first event of the task 100. These variables damage it:
# SPE_METADATA, the words of the metadata; SPE_MULT, the clock's multiplier.
# SPE_BRANCH_TYPE is the event's branch_sample_type.
spe_header() {
	local metadata=${SPE_METADATA:-2 4 8 1 0x1010101010101010 0 4 0x410fd0c0 8 256 0}

	data_pipe
	# The attr: PMU 8; IP, TID, TIME, CPU and IDENTIFIER; sample_id_all. Its ID is 1.
	data_record attr 0 "$(data_int 4 8 80)$(data_int 8 1 4096 0x10087 0 0x40000 0 0 0)\
$(data_int 8 "${SPE_BRANCH_TYPE:-0}" 1)"
	data_record time_conv 0 "$(data_int 8 0 "${SPE_MULT:-1}" 0 0 0 0)"
	# shellcheck disable=SC2086 # a list of words
	data_record auxtrace_info 0 "$(data_int 8 4 $metadata)"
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
	data_auxtrace $((${#data} / 2)) "$1"
	data_bytes "$data"
}

# spe_file RECORD...: a whole recording with one buffer
spe_file() {
	spe_header
	spe_trace 0 "$@"
}

# spe_map CPUMODE PID ADDRESS SIZE FILE
spe_map() {
	data_record mmap "$1" "$(data_int 4 "$2" "$2")$(data_int 8 "$3" "$4" 0)\
$(data_string "$5")$(spe_id 100 3)"
}

# The features HEADER_ARCH and HEADER_E_MACHINE of an arm64 machine
spe_arch() {
	data_feature arch aarch64
	data_feature e_machine 183
}

# spe_elf INSTRUCTION...: an executable with these as main(), at 0x1000
spe_elf() {
	local size=$((4 * $#))

	# The header, and one segment
	data_bytes "7f454c4602010100$(data_int 8 0)$(data_int 2 2 183)$(data_int 4 1)" \
		"$(data_int 8 0x1000 64 192)$(data_int 4 0)$(data_int 2 64 56 1 64 4 3)" \
		"$(data_int 4 1 5)$(data_int 8 0 0 0 $((0x1000 + size)) $((0x1000 + size)) 0x1000)"
	# The symbols, and the strings
	data_bytes "$(data_int 8 0 0 0)$(data_int 4 1 0x10012)$(data_int 8 0x1000 $size)"
	printf '\0main\0.text\0.symtab\0\0\0\0\0'
	# The sections: none, code, symbols, strings
	data_bytes "$(data_int 8 0 0 0 0 0 0 0 0)" \
		"$(data_int 4 6 1)$(data_int 8 6 0x1000 0x1000 $size 0 4 0)" \
		"$(data_int 4 12 2)$(data_int 8 0 0 120 48)$(data_int 4 3 1)$(data_int 8 8 24)" \
		"$(data_int 4 0 3)$(data_int 8 0 0 168 24 0 1 0)"
	head -c $((0x1000 - 448)) /dev/zero
	data_bytes "$(data_int 4 "$@")"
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
