#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Writes the recordings that perf record cannot be asked for: damaged ones, and
# those of other machines and versions. Here is a pipe with one sample:
#
#   (data_pipe; data_attr ip tid; data_sample ip=0x401000 tid=7/7) >perf.data
#
# They are little-endian, unless DATA_ORDER is "big". Fields are passed around as
# hexadecimal text; whole records are written as bytes.

declare -gA DATA_TYPES=(
	[mmap]=1 [comm]=3 [exit]=4 [fork]=7 [sample]=9 [mmap2]=10 [switch]=14
	[callchain_deferred]=22 [attr]=64 [finished_round]=68 [auxtrace_info]=70
	[auxtrace]=71 [cpu_map]=74 [stat_round]=77 [event_update]=78 [time_conv]=79
	[feature]=80 [compressed]=81
)

declare -gA DATA_FEATURES=(
	[tracing_data]=1 [hostname]=3 [arch]=6 [nrcpus]=7 [numa_topology]=14
	[branch_stack]=15 [auxtrace]=18 [compressed]=27 [e_machine]=33
)

# The bits of sample_type
declare -gA DATA_FIELDS=(
	[ip]=0 [tid]=1 [time]=2 [callchain]=5 [id]=6 [cpu]=7 [period]=8 [branch]=11
	[regs]=12 [identifier]=16
)

# The offset, width and value of each in struct branch_flags
declare -gA DATA_BRANCH_FLAGS=(
	[none]="0 1 0" [mispredicted]="0 1 1" [predicted]="1 1 1" [most_cycles]="4 16 65535"
	[cond]="20 4 1" [call]="20 4 4" [return]="20 4 6" [not_taken]="33 1 1"
)

# data_int SIZE VALUE...: each value as SIZE bytes
data_int() {
	local value i byte

	for value in "${@:2}"; do
		for ((i = 0; i < $1; i++)); do
			[ "${DATA_ORDER:-}" = big ] && byte=$(($1 - 1 - i)) || byte=$i
			printf %02x $((value >> 8 * byte & 255))
		done
	done
}

# data_bits OFFSET WIDTH VALUE: a bit field's share of its 64-bit word
data_bits() {
	if [ "${DATA_ORDER:-}" = big ]; then
		echo $(($3 << (64 - $1 - $2)))
	else
		echo $(($3 << $1))
	fi
}

data_hex() {
	od -An -v -tx1 | tr -d ' \n'
}

# data_zeros SIZE
data_zeros() {
	head -c "$1" /dev/zero | data_hex
}

# data_string TEXT: with its NUL, padded to 8 bytes
data_string() {
	printf %s "$1" | data_hex
	data_zeros $((8 - ${#1} % 8))
}

# data_get HEX OFFSET SIZE: the number that is there
data_get() {
	# Writing the digits out as a number swaps them, where they need it.
	echo $((0x$(data_int "$3" $((0x${1:2 * $2:2 * $3})))))
}

# data_bytes HEX...
data_bytes() {
	printf %b "$(sed 's/ //g; s/../\\x&/g' <<<"$*")"
}

# data_record TYPE MISC HEX: TYPE is a name or a number. DATA_SIZE gives it a wrong size.
data_record() {
	data_bytes "$(data_int 4 "${DATA_TYPES[$1]:-$1}")" \
		"$(data_int 2 "$2" "${DATA_SIZE:-$((8 + ${#3} / 2))}")" "$3"
}

# data_blank TYPE [SIZE]: a record with that many zeros after its header
data_blank() {
	data_record "$1" 0 "$(data_zeros "${2:-0}")"
}

data_magic() {
	data_int 8 0x32454c4946524550	# "PERFILE2"
}

data_pipe() {
	data_bytes "$(data_magic)$(data_int 8 16)"
}

# An event whose samples have those fields. Its last bytes are set with "unknown".
# data_attr [FIELD]... [sample_id_all] [type=N] [id=N] [size=N] [unknown]
data_attr() {
	local type=1 id=1 size=96 fields=0 flags=0 regs=0 last=0 word

	for word; do
		case $word in
		sample_id_all) flags=$(data_bits 18 1 1) ;;
		unknown) last=1 ;;
		type=* | id=* | size=*) local "${word?}" ;;
		*) fields=$((fields | 1 << DATA_FIELDS[$word])) ;;
		esac
		[ "$word" != regs ] || regs=1
	done

	data_record attr 0 "$(data_int 4 "$type" "$size")$(
		data_int 8 0 0 $fields 0 "$flags" 0 0 0 0 $regs)$(
		data_zeros $((size - 96)))$(data_int 8 $last "$id")"
}

# data_branch FROM:TO:FLAG[+FLAG]...
data_branch() {
	local from to flags flag word=0

	IFS=: read -r from to flags <<<"$1"
	for flag in ${flags//+/ }; do
		# shellcheck disable=SC2086 # three words
		word=$((word | $(data_bits ${DATA_BRANCH_FLAGS[$flag]})))
	done
	data_int 8 "$from" "$to" $word
}

# The fields come in the order of a sample. Most are one number, but for
# tid=PID/TID and branch=FROM:TO:FLAGS[,FROM:TO:FLAGS]...
# data_fields FIELD=VALUE...
data_fields() {
	local word value entries entry

	for word; do
		value=${word#*=}
		case $word in
		tid=*) data_int 4 "${value%/*}" "${value#*/}" ;;
		cpu=*) data_int 4 "$value" 0 ;;
		regs=*) data_int 8 2 "$value" ;;	# PERF_SAMPLE_REGS_ABI_64
		branch=*)
			IFS=, read -ra entries <<<"$value"
			data_int 8 ${#entries[@]}
			for entry in "${entries[@]}"; do
				data_branch "$entry"
			done
			;;
		*) data_int 8 "$value" ;;
		esac
	done
}

# data_sample FIELD=VALUE...
data_sample() {
	data_record sample 2 "$(data_fields "$@")"
}

# data_branches FLAGS...: a whole pipe, with a sample of the same branch for each
data_branches() {
	local flags

	data_pipe
	data_attr ip period branch
	for flags; do
		data_sample ip=0x1000 period=1 branch="0x1000:0x1004:$flags"
	done
}

# data_comm TID NAME [FIELD=VALUE]...
data_comm() {
	data_record comm 0 "$(data_int 4 "$1" "$1")$(data_string "$2")$(data_fields "${@:3}")"
}

# data_fork PID TID: the process starts a thread
data_fork() {
	data_record fork 0 "$(data_int 4 "$1" "$1" "$2" "$1" 0 0)"
}

# data_mmap PID ADDRESS SIZE FILE [FIELD=VALUE]...: private, readable and executable
data_mmap() {
	data_record mmap2 2 "$(data_int 4 "$1" "$1")$(data_int 8 "$2" "$3" 0 0 0 0)$(
		data_int 4 5 2)$(data_string "$4")$(data_fields "${@:5}")"
}

# data_event_name ID NAME
data_event_name() {
	data_record event_update 0 "$(data_int 8 2 "$1")$(data_string "$2")"
}

# data_auxtrace_info arm_spe|vpa_dtl: for the event of type 8
data_auxtrace_info() {
	local -A kinds=([arm_spe]=4 [vpa_dtl]=7)

	data_record auxtrace_info 0 "$(data_int 4 "${kinds[$1]}" 0)$(data_int 8 8 0)"
}

# data_auxtrace SIZE [OFFSET]: what comes before that much trace of CPU 0 and the task 100
data_auxtrace() {
	data_record auxtrace 0 "$(data_int 8 "$1" "${2:-0}" 0)$(data_int 4 0 100 0 0)"
}

# data_compressed <RECORDS: in a zstd frame with one raw block, of less than 256 bytes
data_compressed() {
	local hex size

	hex=$(data_hex)
	size=$((${#hex} / 2))
	data_record compressed 0 "28b52ffd20$(DATA_ORDER=little data_int 1 $size)$(
		DATA_ORDER=little data_int 3 $((size << 3 | 1)))$hex"
}

# data_section FEATURE [VALUE]
data_section() {
	case $1 in
	hostname | arch) data_int 4 $((${#2} / 8 * 8 + 12)) && data_string "$2" && data_zeros 4 ;;
	nrcpus) data_int 4 "$2" "$2" ;;
	compressed) data_int 4 0 1 1 1 4096 0 ;;	# zstd, from buffers of 4096 bytes
	*) data_int 8 "${@:2}" ;;
	esac
}

# data_feature FEATURE [VALUE]: FEATURE is a name or a number
data_feature() {
	data_record feature 0 "$(data_int 8 "${DATA_FEATURES[$1]:-$1}")$(data_section "$@")"
}

# Turns a pipe that starts with its only attr into a file, with at most one feature.
# The values of "auxtrace" are the offsets of the buffers that its index lists.
# data_file [FEATURE [VALUE]...] <PIPE
# shellcheck disable=SC2120 # the feature is optional
data_file() {
	local pipe attr_size attr id data data_at features=0 section='' offset

	pipe=$(data_hex)
	attr_size=$(data_get "$pipe" 28 4)
	attr=${pipe:2 * 24:2 * attr_size}
	id=${pipe:2 * (24 + attr_size):2 * 8}
	data=${pipe:2 * (32 + attr_size)}
	data_at=$((128 + attr_size))

	[ $# = 0 ] || features=$((1 << DATA_FEATURES[$1]))
	if [ "${1:-}" = auxtrace ]; then
		section=$(data_int 8 $(($# - 1)))
		for offset in "${@:2}"; do
			section+=$(data_int 8 "$offset" 48)
		done
	elif [ $# -gt 1 ]; then
		section=$(data_section "$@")
	fi

	data_bytes "$(data_magic)$(data_int 8 104 $((attr_size + 16)) 112 $((attr_size + 16)))" \
		"$(data_int 8 $data_at $((${#data} / 2)) 0 0 $features 0 0 0)" \
		"$id$attr$(data_int 8 104 8)$data"
	[ -z "$section" ] || data_bytes \
		"$(data_int 8 $((data_at + ${#data} / 2 + 16)) $((${#section} / 2)))$section"
}

# data_write FILE OFFSET HEX
data_write() {
	data_bytes "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# data_set_size FILE SIZE: of the data, in the file's header
data_set_size() {
	data_write "$1" 48 "$(data_int 8 "$2")"
}

# data_toggle_features FILE FEATURE...: in the file's header, by name or number
data_toggle_features() {
	local feature at word

	for feature in "${@:2}"; do
		feature=${DATA_FEATURES[$feature]:-$feature}
		at=$((72 + 8 * (feature >> 6)))
		word=$(data_get "$(head -c 104 "$1" | data_hex)" $at 8)
		data_write "$1" $at "$(data_int 8 $((word ^ 1 << feature % 64)))"
	done
}
