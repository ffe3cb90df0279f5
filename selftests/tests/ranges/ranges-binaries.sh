#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --itrace=R reads the code that ran, wherever perf can find it, and no other.
# groups: code external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"

FROM_CODE="401048/1 40100c/401040 CALL"
FROM_PBT="40100c/401040 1/401000"

# one_call PATH [LINE]: a recording of the program at that path.
one_call() {
	gen perf.data <<-EOF
		task 100 app
		${2:-}
		mmap 0x400000 0x3000 $1
		branch 0x40100c 0x401040 pbt=0x401000
	EOF
}

# falls_back NAME REASON
falls_back() {
	is "$1: PBT is used" "$(stacks --itrace=R)" "$FROM_PBT"
	like "$1: it is named" "$(<summary)" "1 in $TMP/copy: $2"
}

one_call "$TMP/copy" "build-id $TMP/copy $APP_ID"
falls_back "a missing binary" "file not found"
link copy $OTHER_ID 0x401000 -static
falls_back "another build-id" "the file has another build-id"
aarch64-linux-gnu-objcopy --only-keep-debug app copy
falls_back "debug information alone" "the file has no code"
head -c 4100 app >copy
falls_back "a file cut short" "the file is cut short"
aarch64-linux-gnu-strip -o copy app
is "a binary without symbols will do" "$(stacks --itrace=R)" "$FROM_CODE"
# No section headers: e_shoff, then e_shnum and e_shstrndx
cp app copy
head -c 8 /dev/zero | dd of=copy bs=1 seek=40 conv=notrunc status=none
head -c 4 /dev/zero | dd of=copy bs=1 seek=60 conv=notrunc status=none
is "so will one without section headers" "$(stacks --itrace=R)" "$FROM_CODE"
prints "whose build-id is found" $APP_ID "$PERF" buildid-list -i copy

one_call "$TMP/copy"
cp "$PERF" copy && printf '\076' | dd of=copy bs=1 seek=18 conv=notrunc status=none
falls_back "another architecture" "the file (lacks the code that ran|has no code)"
rm copy && mkfifo copy
falls_back "a pipe by that name" "file not found"
rm copy

link copy $OTHER_ID 0x401000 -static
one_call "$TMP/copy build-id=$APP_ID"
falls_back "another build-id than in the mmap event" "the file has another build-id"

printf '%s\n' "task 100 app" "$APP" "branch 0x401048 0x40104c cond not-taken" | gen perf.data
is "a return in the file confirms no branch that was not taken" "$(stacks --itrace=R)" \
	"401048/40104c COND"

mkdir -p "root$TMP" && cp app "root$TMP/copy"
printf '%s\n' "task 100 app" "mmap 0x400000 0x3000 $TMP/copy" "sample 0x401000" | gen perf.data spe=no
"$PERF" inject -b --symfs root -i perf.data -o ids.data
prints "perf inject -b heeds --symfs" "$APP_ID $TMP/copy" "$PERF" buildid-list -i ids.data
one_call "$TMP/copy"
"$PERF" inject -b --symfs root -i perf.data -o ids.data
prints "also for a trace" "$APP_ID $TMP/copy" "$PERF" buildid-list -i ids.data

gen pipe.data format=pipe <<EOF
task 100 app
build-id $TMP/copy $APP_ID
mmap 0x400000 0x3000 $TMP/copy
branch 0x40100c 0x401040 pbt=0x401000
EOF
"$PERF" inject -i pipe.data --itrace=R --strip -o lbr.data 2>/dev/null
is "perf inject heeds the build-ids in a pipe" "$(stacks -i lbr.data)" "$FROM_PBT"

one_call //anon
is "anonymous code: PBT is used" "$(stacks --itrace=R)" "$FROM_PBT"
one_call "[vdso]"
stacks --itrace=R >/dev/null
like "the vDSO goes by its own name" "$(<summary)" '1 in \[vdso\]: '

one_call $'/gone\e'
stacks --itrace=R >/dev/null
like "a name sends no control character" "$(<summary)" '1 in /gone\\033: '

mkdir -p root/opt && cp app root/opt/app
one_call /opt/app "build-id /opt/app $APP_ID"
is "--symfs" "$(stacks --itrace=R --symfs root)" "$FROM_CODE"
"$PERF" inject -i perf.data --itrace=R --strip --symfs root -o lbr.data 2>/dev/null
is "--symfs in perf inject" "$(stacks -i lbr.data)" "$FROM_CODE"

one_call "$TMP/copy" "build-id $TMP/copy $APP_ID"
"$PERF" buildid-cache --add app
is "the build-id cache, when the file has changed" "$(stacks --itrace=R)" "$FROM_CODE"
rm -r "$HOME/.debug"

gen perf.data <<EOF
task 100 app
$APP
branch 0x40100c 0x401040 pbt=0x401000
fork 300
task 200 other
mmap 0x400000 0x1000 $TMP/lib.so offset=0x1000
mmap 0x401000 0x1000 /gone
branch 0x40000c 0x400040 pbt=0x400000
branch 0x40100c 0x401040 pbt=0x401000
task 300
branch 0x40100c 0x401040 pbt=0x401000
mmap 0x401000 0x1000 /gone
branch 0x40100c 0x401040 pbt=0x401000
task 100/101
branch 0x40100c 0x401040 pbt=0x401000 context=100
EOF
is "each process has its own mappings, and they change" "$(stacks --itrace=R)" "$FROM_CODE
400048/1 40000c/400040 CALL
$FROM_PBT
$FROM_CODE
$FROM_PBT
$FROM_CODE"

# moved NAME EXPECTED LINE...: the stack of a call that follows those lines
moved() {
	printf '%s\n' "task 100 app" "${@:3}" "branch 0x40100c 0x401040 pbt=0x401000" | gen perf.data
	is "$1" "$(stacks --itrace=R)" "$2"
}

ANON="mmap 0x400000 0x3000 //anon"
moved "text moved to anonymous memory is read from its file" "$FROM_CODE" "$APP" "$ANON"
moved "also if that was data first" "$FROM_CODE" "$APP" "$ANON data" "$ANON"
moved "or is a huge page that begins before it" "$FROM_CODE" \
	"$APP" 'mmap 0x200000 0x203000 "/anon_hugepage (deleted)"'
for name in "/memfd:text (deleted)" "[anon:text]" "/dev/hugepages/libhugetlbfs.tmp.x (deleted)"; do
	moved "or is called $name" "$FROM_CODE" "$APP" "mmap 0x400000 0x3000 \"$name\""
done
moved "the last file there counts" "$FROM_PBT" "$APP" "mmap 0x401000 0x1000 /gone" "$ANON"
moved "but only where it was" "$FROM_CODE" "$APP" "mmap 0x400000 0x1000 /gone" "$ANON"
moved "and in a child" "$FROM_CODE" "$APP" "$ANON" "fork 300" "task 300"
moved "but not after an exec" "$FROM_PBT" "$APP" "$ANON" "comm other exec" "$ANON"
moved "nor in another process" "$FROM_PBT" "$APP" "$ANON" "task 200 other" "$ANON"
moved "a part moved before the recording is known by the rest" "$FROM_CODE" \
	"mmap 0x401000 0x1000 //anon" "mmap 0x402000 0x1000 $TMP/app offset=0x2000"
moved "anonymous memory beside the text is not" "$FROM_PBT" \
	"mmap 0x3fe000 0x3000 $TMP/app" "mmap 0x401000 0x1000 //anon"

# The kernel ran 0x200000 above where it was linked.
link vmlinux $OTHER_ID 0xffff800080001000 -static
gen perf.data <<EOF
build-id [kernel.kallsyms] $OTHER_ID kernel
kernel 0xffff800080201000 0x2000
task 100 app
$APP
branch 0xffff80008020100c 0xffff800080201040 pbt=0xffff800080201000
branch 0xffff800080201030 0x401028 indirect pbt=0xffff800080201030
EOF
from_vmlinux="ffff800080201048/1 ffff80008020100c/ffff800080201040 CALL
401028/1 ffff800080201030/401028 ERET"
is "a relocated kernel, with vmlinux" "$(stacks --itrace=R -k "$TMP/vmlinux")" "$from_vmlinux"
"$PERF" inject -i perf.data --itrace=R --strip -k "$TMP/vmlinux" -o lbr.data 2>/dev/null
is "in perf inject too" "$(stacks -i lbr.data)" "$from_vmlinux"
"$PERF" buildid-cache --add vmlinux && rm vmlinux
is "vmlinux in the build-id cache" "$(stacks --itrace=R)" "$from_vmlinux"
rm -r "$HOME/.debug"
is "the kernel without vmlinux" "$(stacks --itrace=R)" \
	"ffff80008020100c/ffff800080201040 1/ffff800080201000
401028/1 ffff800080201030/401028 1/ffff800080201030"
like "is named" "$(<summary)" "2 in .kernel.kallsyms.*: file not found"

# A call to a global symbol has no offset in a module's file.
printf '%s\n' '.globl work' '.type work, %function' 'work: nop' 'bl work' 'nop' 'ret' \
	'.size work, 16' | aarch64-linux-gnu-as -o module.ko
gen perf.data <<EOF
kernel 0xffff800080201000 0x2000
kernel 0xffff800070000000 0x1000 $TMP/module.ko
task 100 app
branch 0xffff800070000004 0xffff800070000000
EOF
is "a kernel module" "$(stacks --itrace=R)" \
	"ffff800070000004/1 ffff800070000004/ffff800070000000 CALL"

{
	echo "task 100 app"
	for i in {10..21}; do
		echo "mmap 0x${i}0000 0x1000 /gone$i"
		echo "branch 0x${i}0000 0x${i}0010"
	done
} | gen perf.data
stacks --itrace=R >/dev/null
is "the summary names ten binaries" "$(grep -c ' in /gone' summary)" 10
like "and counts the rest" "$(<summary)" "in 2 more binaries"
stacks --itrace=R -v >/dev/null
is "-v names all" "$(grep -c ' in /gone' summary)" 12

done_testing
