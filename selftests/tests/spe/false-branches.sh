#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# No branch is printed that did not run, whatever the trace data holds.
# bases: 6.12 mainline 6.1
# groups: decoding faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# shellcheck source=selftests/lib/forms.sh
. "$SELFTESTS/lib/forms.sh"

forms=(format=file format=pipe index=no mode=per-thread)
script_options=(--itrace=bl -F brstack)
first=0x1000/0x2000/P/-/-/1//-
last=0x1030/0x2030/P/-/-/1//-

# cuts BUFFER-OPTIONS: a record of 48 bytes, cut at each of them in turn.
cuts() {
	for ((cut = 1; cut < 48; cut++)); do
		cat <<-EOF
		buffer $1
		branch 0x1000 0x2000
		branch 0x1010 0x2010 cond miss pbt=0xabc latency=none size=48 cut=$cut
		buffer
		load 0x1020 0x7000
		branch 0x1030 0x2030
		round
		EOF
	done
}
whole=$(for ((cut = 1; cut < 48; cut++)); do printf '%s\n' $first $last; done)
in_forms "a record ends with its buffer, at any byte" "$whole" "${forms[@]}" < <(cuts "pad=no")
in_forms "... and when padding follows" "$whole" "${forms[@]}" < <(cuts "partial truncated")

in_forms "a cut record at the very end gives no sample" "$first" "${forms[@]}" <<EOF
branch 0x1000 0x2000
branch 0x1010 0x2010 cut=-1 timestamp=none
EOF

# Zeros that pad the buffer to 8 bytes stand in for the rest of the timestamp.
for cut in 1 2 3 4 5 6 7; do
	cat <<-EOF
	buffer partial truncated
	branch 0x1000 0x2000 size=64
	branch 0x1010 0x2010 size=64 cut=-$cut
	round
	EOF
done >padded
expected=$(for _ in 1 2 3 4 5 6 7; do echo $first; done)
in_forms "padding does not complete a cut packet" "$expected" \
	format=file format=pipe index=no mode=system-wide "mode=per-thread timestamps=yes" <padded

# The driver pads to the PMU's alignment before it starts again.
in_forms "... nor does the driver's padding" "$first
	$last" format=file format=pipe index=no <<EOF
aux 0 120 partial truncated time=1100
buffer aux=no
branch 0x1000 0x2000 size=64 time=1000
branch 0x1010 0x2010 size=64 cut=-8
bytes zeros=8
round
buffer
branch 0x1030 0x2030 time=1200
EOF

# perf copies all that the kernel has written, which may be several of its buffers.
in_forms "a cut in the middle of perf's buffer" "$first
	$last" format=file format=pipe index=no <<EOF
aux 0 80 partial truncated time=1100
aux 128 64 time=1200
buffer aux=no
branch 0x1000 0x2000 size=64 time=1000
branch 0x1010 0x2010 cut=16
bytes zeros=48
branch 0x1030 0x2030 size=64 time=1150
EOF

# perf reads the events before the trace, so the kernel can get between the two.
in_forms "the AUX event comes a round after its data" "$first" format=file format=pipe index=no <<EOF
comm app
round
buffer aux=no
branch 0x1000 0x2000 size=64
branch 0x1010 0x2010 size=64 cut=-3
round
aux 0 125 partial truncated
round
EOF

in_forms "a record that lost its end lends nothing to the next" "$last" "${forms[@]}" <<EOF
branch 0x1010 0x2010 timestamp=none cut=-1
other 0x1020 op=none
branch 0x1030 0x2030
EOF

in_forms "a partial buffer keeps its whole records" "$first
	$last" "${forms[@]}" <<EOF
buffer partial truncated
branch 0x1000 0x2000
branch 0x1030 0x2030
branch 0x1040 0x2040 cut=12
EOF

in_forms "a truncated buffer that is not partial loses nothing" "$first
	$last" "${forms[@]}" <<EOF
buffer truncated
branch 0x1000 0x2000
branch 0x1030 0x2030
EOF

# Their payloads would read as End, Timestamp or PC packets.
unknown=(02 1f 4401 540101 6071717171 70b0b0b0b0b0b0b0b0 f00101010101010101 c101 d70101
	 2044b0 21540101 3fc471 23b70101010101010101 209f0101)
expected=$(for _ in "${unknown[@]}"; do echo $first; done)
in_forms "an unknown packet is skipped by its size" "$expected" "${forms[@]}" \
	< <(printf 'branch 0x1000 0x2000 extra=%s\n' "${unknown[@]}")

in_forms "a record of a reserved class is no branch" "$first
	$last" "${forms[@]}" <<EOF
branch 0x1000 0x2000
branch 0x1010 0x2010 class=3
branch 0x1030 0x2030
EOF
silent "... and no error" "Get packet error"

in_forms "a record without a PC is no branch" "$last" "${forms[@]}" <<EOF
branch none 0x2000
packet 0x01
packet 0x71 1005
branch 0x1030 0x2030
EOF

in_forms "missing targets, and the wrong path" "\
	0x1000/0x2000/P/-/-/1/COND/-
	0x1010/0x2010/P/-/-/1/COND/SPEC_WRONG_PATH
	0x1030/0x1034/PN/-/-/1/COND/-
	0xffff800080001040/0xffff800080001044/PN/-/-/1/COND/-
	0x1060/0x2060/P/X/-/1/COND/-
	0x1070/0x1074/PN/-/-/1/COND/-" format=file <<EOF
branch 0x1000 0x2000 cond
branch 0x1010 0x2010 cond not-retired
branch 0x1020 none cond not-retired
branch 0x1030 none cond not-taken
branch 0xffff800080001040 0xff00000000000000 cond not-taken el=2
branch 0x1050 none cond not-retired exception
branch 0x1060 0x2060 cond transaction
branch 0x1070 0 cond not-taken
EOF

in_forms "a null PBT is no entry" "$first" format=file <<EOF
branch 0x1000 0x2000 pbt=0xff00000000000000
EOF

in_forms "an unconditional branch is always taken" "$first" format=file <<EOF
branch 0x1000 0x2000 not-taken
EOF

in_forms "an indirect jump is no return" 0x1000/0x2000/P/-/-/1/IND/- format=file <<EOF
branch 0x1000 0x2000 indirect jump
EOF

k=0xffff800080010000
in_forms "a kernel in Secure state" "$k/$k/P/-/-/1//- 0x0/$k/-/-/-/0//-" format=file <<EOF
branch $k $k pbt=$k secure
EOF

script_options=(--itrace=M -F ip)
in_forms "no kind of branch is a memory sample" 3000 format=file < <(
	for ((op = 0; op < 32; op++)); do
		echo "branch 0x1000 0x2000 op=$op"
	done
	echo "load 0x3000 0x7000"
)

done_testing
