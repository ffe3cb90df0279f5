#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf2bolt turns an SPE recording of an AArch64 program into the right counts.
# bases: 6.12 mainline 6.1
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

need aarch64-linux-gnu-gcc aarch64-linux-gnu-nm perf2bolt-22

cat >program.S <<EOF
	.globl	_start
	.type	_start, %function
_start:	mov	x0, #100
1:	bl	step		// +0x4
	subs	x0, x0, #1
	b.ne	1b		// +0xc
	mov	x8, #93
	svc	#0
	ret
	.size	_start, . - _start

	.type	step, %function
step:	tbz	x0, #0, 1f
	add	x1, x1, #1
1:	ret			// +0x8
	.size	step, . - step
EOF
aarch64-linux-gnu-gcc -nostdlib -static -Wl,-q,--build-id=0x0123456789abcdef0123456789abcdef01234567 \
	-o program program.S || bail_out "cannot build the program"

address() {
	echo "0x$(aarch64-linux-gnu-nm program | sed -n "s/ . $1\$//p")"
}
start=$(address _start)
step=$(address step)

# repeat COUNT LINE
repeat() {
	for ((i = 0; i < $1; i++)); do
		echo "$2"
	done
}

# describe PBT: with "yes", the core records previous branch targets.
describe() {
	local loop=none entry=none
	[ "$1" = no ] || loop=$((start + 8)) entry=$step
	echo "task 100 program exec"
	echo "mmap 0x400000 0x1000 \"$TMP/program\""
	echo "build-id \"$TMP/program\" 0123456789abcdef0123456789abcdef01234567"
	repeat 11 "branch $((start + 4)) $step"
	repeat 7 "branch $((start + 12)) $((start + 4)) cond pbt=$loop"
	repeat 2 "branch $((start + 12)) $((start + 4)) cond miss pbt=$loop"
	repeat 5 "branch $step $((step + 8)) cond pbt=$entry"
	repeat 3 "branch $step $((step + 4)) cond not-taken pbt=$entry"
	repeat 4 "other $((step + 4))"
	echo "task 200 bystander exec"
	repeat 6 "branch $((start + 4)) $step"
}

# BOLT runs the first perf on PATH.
mkdir bin
printf '#!/bin/bash\nexec %q "$@"\n' "$PERF" >bin/perf
chmod +x bin/perf
PATH=$TMP/bin:$PATH

# profile NAME EXPECTED OPTION...
profile() {
	rm -f profile
	run perf2bolt-22 -p perf.data -o profile "${@:3}" program
	is "$1" "$status $(sort profile | squeeze)" "0 $(squeeze <<<"$2")" || diag "$out" "$err"
}

# A line is: 1 FUNCTION OFFSET 1 FUNCTION OFFSET MISPREDICTED COUNT.
edges="1 _start 4 1 step/1 0 0 11
	1 _start c 1 _start 4 2 9
	1 step/1 0 1 step/1 4 0 3
	1 step/1 0 1 step/1 8 0 5"
gen perf.data < <(describe no)
profile "--spe without PBT" "$edges" --spe
gen perf.data < <(describe yes)
# To BOLT, a PBT is a branch from outside the program.
profile "--spe with PBT" "0 [unknown] 0 1 _start 8 0 9
	0 [unknown] 0 1 step/1 0 0 8
	$edges" --spe

prints "brstacksym names the program's functions" "step+0x0/step+0x4/PN/-/-/1/COND/-" \
	bash -o pipefail -c "perf script --itrace=bl1 -F brstacksym | grep /PN/ | uniq"

"$PERF" inject -i perf.data -o samples.data --itrace=i1i --strip
mv samples.data perf.data
profile "--ba" "1 _start 4 11
	1 _start c 9
	1 step/1 0 8
	1 step/1 4 4
	no_lbr instructions:" --ba

done_testing
