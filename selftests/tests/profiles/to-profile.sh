#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf data convert --to-profile: the files, from each kind of input and binary.
# groups: code external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"

# convert ARGUMENT...: into a new directory "out"
convert() {
	rm -rf out
	run "$PERF" data convert --to-profile out "$@"
}

# has NAME FILE EXPECTED: the last conversion succeeded, and wrote those lines.
has() {
	is "$1" "$status $(xargs <"out/$2")" "0 $3" || diag "$out" "$err"
}

# same_profiles NAME ARGUMENT...: the conversion gives the files in "first".
same_profiles() {
	convert "${@:2}"
	ok "$1" diff -r first out || diag "$out" "$err"
}

# calls PREFIX: at that load address, a branch not taken, a call and its return
calls() {
	echo "branch ${1}1004 ${1}1008 cond not-taken pbt=${1}1000"
	echo "branch ${1}100c ${1}1040 miss pbt=${1}1000"
	echo "branch ${1}100c ${1}1040 pbt=${1}1000"
	echo "branch ${1}1048 ${1}1010 indirect pbt=${1}1040"
}

cat >description <<EOF
build-id $TMP/app $APP_ID
task 100 app
$APP
$LIB
$(calls 0x40)
branch 0x401010 0x701040 indirect
branch 0x701048 0x401014 indirect
branch 0x401018 0x401000 not-retired
branch 0x401018 0x401000 exception not-retired
load 0x401000 0x1234
EOF
gen perf.data <description
convert
is "three files for each binary" "$(cd out && echo .[!.]* *)" \
	".[!.]* app.afdo app.bolt app.llvm lib.so.afdo lib.so.bolt lib.so.llvm"
has "BOLT's has the linked addresses, and the edges into ranges" app.bolt \
	"B 0 401014 1 0 B 40100c 401040 2 1 B 401010 0 1 0 B 401048 401010 1 0 \
F 401004 40100c 1 F 40100c 401010 1 F 401010 401014 1 F 401040 401048 2"
has "llvm-profgen's has offsets, and branches from elsewhere" app.llvm \
	"4 1008-100c:1 1010-1010:1 1014-1014:1 1040-1048:2 \
3 ffffffffffc00000->1014:1 100c->1040:2 1048->1010:1"
has "AutoFDO's has the sampled addresses too" app.afdo \
	"4 1008-100c:1 1010-1010:1 1014-1014:1 1040-1048:2 \
4 1004:1 100c:2 1010:1 1048:1 2 100c->1040:2 1048->1010:1"
has "a library has its own addresses" lib.so.bolt "B 0 1040 1 0 B 1048 0 1 0 F 1040 1048 1"
is "the table" "$(squeeze <<<"$out" | head -n 7)" "Samples Ranges Enough Binary
5 100.0% no, needs 200x $TMP/app
perf2bolt $TMP/app --pa -p out/app.bolt -o out/app.fdata
llvm-profgen --binary=$TMP/app --unsymbolized-profile=out/app.llvm --output=out/app.prof
create_gcov --binary=$TMP/app --profiler=text --profile=out/app.afdo --gcov=out/app.autofdo --gcov_version=1
perf data convert -i out/app.autofdo --to-gcov out/app.gcov
1 100.0% no, needs 1000x $TMP/lib.so"
silent "there is no progress but on a terminal"
mv out first || bail_out "there are no profiles"

for form in format=pipe endian=big mode=per-thread compress=1 index=no; do
	gen form.data $form <description
	same_profiles "$form" -i form.data
done
gen pipe.data format=pipe <description
rm -r out && "$PERF" data convert -i - --to-profile out <pipe.data >/dev/null
ok "standard input" diff -r first out

grep -v exception description | gen retired.data
for itrace in R bl ibl; do
	"$PERF" inject -i retired.data --itrace=$itrace --strip -o injected.data 2>/dev/null
	same_profiles "the output of perf inject --itrace=$itrace" -i injected.data
done
grep -v retired description | gen retired.data
"$PERF" inject -i retired.data --itrace=b -o injected.data 2>/dev/null
convert -i injected.data
like "that of --itrace=b gets a warning" "$err" "may have branches that did not run"
same_files "and the same counts where all retired" out/app.afdo first/app.afdo

printf '%s\n' "task 100 app" "$APP" "$LIB" "branch 0x401010 0x701040 indirect" | gen caller.data
printf '%s\n' "task 100 app" "$APP" "$LIB" "branch 0x70100c 0x701040" | gen callee.data
convert -i caller.data
is "a binary that is only a target gets no profile" "$status $(cd out && echo *.bolt)" "0 app.bolt"
convert -i caller.data -i callee.data
like "but the call counts if another recording has samples of it" "$(<out/lib.so.bolt)" "^B 0 1040 1 "
cp lib.so alias.so
printf '%s\n' "task 100 app" "$APP" "${LIB/lib.so/alias.so}" "branch 0x401010 0x701040 indirect" |
	gen caller.data
convert -i caller.data -i callee.data
is "such a copy does not name the profile" "$status $(cd out && echo *.bolt)" "0 app.bolt lib.so.bolt"

mkdir empty
printf '%s\n' "task 100 app" "$APP" "$(calls 0x40)" | gen pbt.data
"$PERF" inject -i pbt.data --itrace=R --symfs empty -o injected.data 2>/dev/null
convert -i injected.data
has "ranges from PBT, if perf inject had no binary" app.llvm \
	"2 1000-100c:2 1040-1048:1 2 100c->1040:2 1048->1010:1"

gen lbr.data spe=no branch-stacks=yes <<EOF
task 100 app
$APP
$LIB
sample 0x701040 0x401010/0x701040 0x401048/0x401010 0x40100c/0x401040/mispred 0x401018/0x401000
EOF
convert -i lbr.data
has "the hardware's stacks" app.bolt "B 40100c 401040 1 1 B 401010 0 1 0 B 401018 401000 1 0 \
B 401048 401010 1 0 F 401000 40100c 1 F 40100c 401010 1 F 401040 401048 1"

# On x86, a branch to 4 bytes further on was taken like any other.
if printf '%s\n' '.globl _start' '_start: nop' 'jmp 1f' 'nop' 'nop' '1: nop' 'jmp _start' |
	clang-22 --target=x86_64-linux-gnu -fuse-ld=lld -nostdlib -static -Wl,-Ttext=0x401000 \
		-x assembler -o x86 - 2>/dev/null; then
	printf '%s\n' "task 100 x86" "mmap 0x401000 0x1000 $TMP/x86 offset=0x1000" \
		"sample 0x401000 0x401006/0x401000 0x401001/0x401005" |
		gen x86.data spe=no branch-stacks=yes
	convert -i x86.data
	has "LBR" x86.bolt "B 401001 401005 1 0 B 401006 401000 1 0 F 401005 401006 1"
else
	skip "LBR" "clang-22 or lld-22 is not installed"
fi

# Two processes have the library at two addresses, and a third has it by another name.
cp lib.so copy.so
gen bases.data <<EOF
task 100 app
$LIB
branch 0x70100c 0x701040
task 200 other
mmap 0x901000 0x2000 $TMP/lib.so offset=0x1000
branch 0x90100c 0x901040 time=2000000000
task 300 third
mmap 0x700000 0x3000 $TMP/copy.so
mmap 0x700000 0x3000 //anon
branch 0x70100c 0x701040 time=3000000000
EOF
convert -i bases.data
is "addresses, paths and moved text give one profile" "$(cat out/*.bolt | xargs)" \
	"B 100c 1040 3 0 F 1040 1048 3"
convert -i bases.data -i perf.data -i bases.data
is "several recordings add up" "$(grep -h ^F out/*.so.bolt)" "F 1040 1048 7"

# selects EXPECTED ARGUMENT...: how many of those three branches count
selects() {
	convert -i bases.data "${@:2}"
	is "${*:2}" "$(grep -h ^F out/*.bolt)" "F 1040 1048 $1"
}

selects 2 --pid 100,300
selects 1 --comms other
selects 2 --time 1.5,
selects 1 --time 1.5,2.5
selects 2 --dsos lib.so
convert --dsos lib.so
is "--dsos leaves out other binaries" "$(echo out/*.bolt)" out/lib.so.bolt
same_files "but not their branches into it" out/lib.so.bolt first/lib.so.bolt

mkdir -p "root$TMP" other && mv app lib.so "root$TMP"
same_profiles "--symfs" --symfs root
mv "root$TMP"/* .

link other/lib.so $OTHER_ID 0x1000 -shared
printf '%s\n' "task 100 app" "$LIB" "mmap 0x800000 0x3000 $TMP/other/lib.so" \
	"branch 0x70100c 0x701040" "branch 0x801018 0x801000" | gen namesakes.data
convert -i namesakes.data
is "two binaries of one name get a file each" "$(grep -h ^B out/lib.so-*.bolt | sort | xargs)" \
	"B 100c 1040 1 0 B 1018 1000 1 0"

# As lld links: the code is not in the first segment, nor as far into the file as into memory.
cat >script.ld <<EOF
PHDRS { head PT_LOAD FILEHDR PHDRS FLAGS(4); code PT_LOAD FLAGS(5); }
SECTIONS { . = 0x200000 + SIZEOF_HEADERS; .note : { *(.note*) } :head
	   . = 0x211230; .text : { *(.text) } :code }
EOF
aarch64-linux-gnu-gcc -nostdlib -static -o skewed "$SELFTESTS/lib/flow.S" -Wl,-T,script.ld
printf '%s\n' "task 100 app" "mmap 0x210000 0x3000 $TMP/skewed" "branch 0x21123c 0x211270" |
	gen skewed.data
convert -i skewed.data
has "code in a later segment: BOLT" skewed.bolt "B 21123c 211270 1 0 F 211270 211278 1"
has "llvm-profgen" skewed.llvm "1 270-278:1 1 23c->270:1"
has "AutoFDO" skewed.afdo "1 11270-11278:1 1 1123c:1 1 1123c->11270:1"

# The kernel ran 0x200000 above where it was linked.
link vmlinux $OTHER_ID 0xffff800080001000 -static
tee kernel.txt <<EOF | gen kernel.data
build-id [kernel.kallsyms] $OTHER_ID kernel
kernel 0xffff800080201000 0x2000
task 100 app
branch 0xffff80008020100c 0xffff800080201040
EOF
KERNEL_PROFILE="B ffff80008000100c ffff800080001040 1 0 F ffff800080001040 ffff800080001048 1"
convert -i kernel.data -k "$TMP/vmlinux"
has "a relocated kernel" vmlinux.bolt "$KERNEL_PROFILE"
mv vmlinux elsewhere && convert -i kernel.data && mv elsewhere vmlinux
like "without -k, that is asked for" "$out" "Give the kernel's with -k"

mkdir -p with-kcore/kcore_dir
cp kernel.data with-kcore/data
link with-kcore/kcore_dir/kcore $OTHER_ID 0xffff800080201000 -static
aarch64-linux-gnu-nm -n with-kcore/kcore_dir/kcore | grep -i ' t ' >with-kcore/kcore_dir/kallsyms
: >with-kcore/kcore_dir/modules
convert -i with-kcore -k "$TMP/vmlinux"
has "code from kcore, addresses from vmlinux" vmlinux.bolt "$KERNEL_PROFILE"

grep -v build-id kernel.txt | gen with-kcore/data
convert -i with-kcore -k "$TMP/vmlinux"
like "which without a build-id cannot be checked" "$err" "Cannot tell whether $TMP/vmlinux"
sed '/build-id/d; s/20100c/201008/' kernel.txt | gen kernel.data
convert -i kernel.data -k "$TMP/vmlinux"
like "a vmlinux that lacks the branches gets no profile" "$out" "the vmlinux that ran was not found"

run "$PERF" test "Profiles from sampled branches"
like "perf test" "$out$err" "sampled branches *: Ok"

done_testing
