#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --to-profile of the hardware's stacks counts no branch and no range that did not run.
# groups: external code

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"
# shellcheck source=selftests/lib/convert.sh
. "$SELFTESTS/lib/convert.sh"

# stack MAPPING ENTRY...: converts one sample, whose newest entry comes first.
stack() {
	printf '%s\n' "task 100 app" "$LIB" "$1" "sample 0x401000 ${*:2}" |
		gen perf.data spe=no branch-stacks=yes
	convert --strict
}

stack "$APP" 0x401010/0x701040 0x401048/0x401010 0x40100c/0x401040/mispred 0x401018/0x401000
has "BRBE" app.bolt "B 40100c 401040 1 1 B 401010 0 1 0 B 401018 401000 1 0 \
B 401048 401010 1 0 F 401000 40100c 1 F 40100c 401010 1 F 401040 401048 1"
like "the folder names the event" "$(<out/app.origin)" "branch stacks of cycles, period 100000"

stack "$APP" 0x401048/0x401010 0x401018/0x401000
has "a gap, as at a signal, is no range" app.bolt "B 401018 401000 1 0 B 401048 401010 1 0"

stack "$APP" 0x401048/0x401010 0x40100c/0x401040 period=5120
has "the entries share the period" app.bolt \
	"B 40100c 401040 10 0 B 401048 401010 10 0 F 401040 401048 10"

{
	printf '%s\n' "task 100 app" "$APP build-id=$APP_ID"
	repeat 128 "sample 0x401000 0x401048/0x401010 0x40100c/0x401040 period=4"
	echo "sample 0x401000 0x401018/0x401000 0x401008/0x401040"
} | gen perf.data spe=no branch-stacks=yes
convert
has "a short one too; and a stack with an entry that the file lacks is left out" app.bolt \
	"B 40100c 401040 1 0 B 401048 401010 1 0 F 401040 401048 1"

command -v clang-22 >/dev/null || { skip "LBR" "clang-22 is not installed"; done_testing; }

clang-22 --target=x86_64-linux-gnu -fuse-ld=lld -nostdlib -static -Wl,-Ttext=0x401000 \
	-x assembler -o x86 - <<EOF || bail_out "cannot build for x86"
	.globl _start
leaf:	ret		# 401000
never:	nop
	ret
_start:	jz cold		# 401003
	call leaf	# 401005
	jmp 1f		# 40100a, which is taken though it leads just 4 bytes on
	nop
	nop
1:	jmp _start	# 40100e
cold:	ud2		# 401010
EOF
X86="mmap 0x401000 0x1000 $TMP/x86 offset=0x1000"
CALL=0x401005/0x401000 RETURN=0x401000/0x40100a SKIP=0x40100a/0x40100e LOOP=0x40100e/0x401003

stack "$X86" $LOOP $SKIP $RETURN
has "LBR: a range after a return starts at the call" x86.bolt "B 401000 40100a 1 0 \
B 40100a 40100e 1 0 B 40100e 401003 1 0 F 401005 40100a 1 F 40100e 40100e 1"

ONE_CALL="B 401005 401000 1 0 B 40100e 401003 1 0 F 401003 401005 1"
stack "$X86" $CALL $CALL $LOOP
has "the newest entry counts once, if it is repeated" x86.bolt "$ONE_CALL"
stack "$X86" $CALL 0x401003/0x401010/spec:1 $LOOP
has "an entry of a wrong path does not count" x86.bolt "$ONE_CALL"

stack "$X86" 0xffffffff81001230/0x401005 0xffffffff81001100/0xffffffff81001200 \
	0x401005/0xffffffff81001000 $LOOP
has "an interrupt is no branch, and a hidden kernel no loss" x86.bolt \
	"B 0 401005 1 0 B 40100e 401003 1 0 F 401003 401005 1"

stack "$X86" 0x401001/0x401003 $CALL
like "another x86 file is found out" "$status $err" "^[1-9].*the file lacks the code that ran"

done_testing
