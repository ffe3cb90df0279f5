#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A recording cut at any byte gives exactly its whole records, and one warning.
# groups: faults property

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/property.sh
. "$SELFTESTS/lib/property.sh"

# Addresses rise with time. There is one sample before each buffer, so that
# each compressed record holds one.
samples=(401000 402000 403000)
cat >description <<EOF
recording cpus=2 cycles=yes
task 100 app
mmap 0x400000 0x10000 /synthetic/app
sample 0x${samples[0]}
buffer cpu=0
branch 0x401010 0x401020 cond
branch 0x401020 0x401030 pbt=0x401018
sample 0x${samples[1]}
buffer cpu=1
branch 0x402010 0x402020
branch 0x402020 0x402030 cond not-taken
round
sample 0x${samples[2]}
buffer cpu=0
branch 0x403010 0x403020
branch 0x403020 0x403030 indirect
round
EOF

# read_layout: where each address's record ends, and where a pipe could end.
read_layout() {
	local kind end detail sample=0

	start=$(place layout data 0)
	ends=() boundaries=(["$start"]=1)
	while read -r kind _ end detail; do
		case $kind:$detail in
		record:*) ends[$(printf %x "$detail")]=$end ;;
		event:9 | event:81 | event:83) ends[${samples[sample++]}]=$end ;;
		esac
		[[ $kind != @(event|trace) || $kind:$detail == event:71 ]] || boundaries[$end]=1
	done <layout
}

# check_cut LENGTH: sets $problem.
check_cut() {
	local address whole=0 warnings=1

	printf %b "${bytes:0:4*$1}" >part
	if [[ $form == *pipe* ]]; then
		capped script --itrace=b -F ip -i - <part
		# One that ends between events looks whole.
		[ -z "${boundaries[$1]:-}" ] || warnings=0
	else
		capped script --itrace=b -F ip -i part
	fi
	[ -z "$problem" ] || return

	for address in "${!ends[@]}"; do
		((${ends[$address]} <= $1)) || continue
		whole=$((whole + 1))
		[[ ${lines[*]} == *$address* ]] || problem="$address is missing"
	done
	((${#lines[@]} == whole)) || problem="$whole records are whole, but got: ${lines[*]}"

	(($1 >= start)) || return
	((status == 0)) || problem="status $status"
	[[ $err != *WARNING* ]] || warnings=$((warnings - 1))
	[[ $warnings == 0 && $err != *WARNING*WARNING* ]] || problem="a wrong number of warnings"
}

declare -A ends boundaries
for form in format=file killed=yes format=pipe endian=big "endian=big format=pipe" \
	"mode=per-thread killed=yes" compress=2 "compress=1 killed=yes" "compress=2 format=pipe"; do
	if [[ $form == *compress=1* ]] && has_sanitizer; then
		skip "$form" "that format's records are not aligned, which UBSan reports"
		continue
	fi

	read -ra settings <<<"$form"
	gen whole -l layout "${settings[@]}" <description
	bytes=$(escapes whole)
	read_layout
	((${#ends[@]} == 9)) || bail_out "the layout of $form is not as expected"
	[ -n "$("$PERF" script -i whole --itrace=b 2>/dev/null)" ] || bail_out "$form has no samples uncut"

	tried=0
	for length in $(cases $((${#bytes} / 4)) 100); do
		check_cut "$length"
		[ -z "$problem" ] || break
		tried=$((tried + 1))
	done
	if [ -z "$problem" ]; then
		ok "$form: $tried cuts" test $tried -gt 0
	else
		fail "$form" "cut to $length bytes: $problem" "$err"
	fi
done

done_testing
