#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf data convert --to-profile: the files, from each kind of input and binary.
# groups: code external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"
# shellcheck source=selftests/lib/convert.sh
. "$SELFTESTS/lib/convert.sh"

# same_profiles NAME ARGUMENT...: the conversion gives the files in "first".
same_profiles() {
	convert "${@:2}"
	ok "$1" diff -r -x "*.origin" first out || diag "$out" "$err"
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
record perf.data <description
convert
is "four files for each binary" "$(cd out && echo .[!.]* *)" \
	".[!.]* $(echo {app,lib.so}.{afdo,bolt,origin,profgen})"
has "BOLT's has the linked addresses, and the edges into ranges" app.bolt \
	"B 0 401014 1 0 B 40100c 401040 2 1 B 401010 0 1 0 B 401048 401010 1 0 \
F 401004 40100c 1 F 40100c 401010 1 F 401010 401014 1 F 401040 401048 2"
has "so has llvm-profgen's, and branches from elsewhere" app.profgen \
	"4 401008-40100c:1 401010-401010:1 401014-401014:1 401040-401048:2 \
3 0->401014:1 40100c->401040:2 401048->401010:1"
has "AutoFDO's has the sampled addresses too" app.afdo \
	"4 1008-100c:1 1010-1010:1 1014-1014:1 1040-1048:2 \
4 1004:1 100c:2 1010:1 1048:1 2 100c->1040:2 1048->1010:1"
is "a library has its own addresses, after its build-id" "$(<out/lib.so.bolt)" "B 0 $LIB_ID:1040 1 0
B $LIB_ID:1048 0 1 0
F $LIB_ID:1040 $LIB_ID:1048 1"
like "a program's have none" "$(xargs <out/app.bolt)" "^B [^:]+\$"
is "the folder says which build, and how it was recorded" "$(<out/app.origin)" "binary $TMP/app
build-id $APP_ID
recording perf.data: Arm SPE, one operation in 256: 5 samples"
is "the table" "$(squeeze <<<"$out")" "Samples Ranges Enough Binary
5 100.0% no, needs 200x $TMP/app
llvm-bolt $TMP/app --pa -p out/app.bolt -o out/app.new --reorder-blocks=ext-tsp
1 100.0% no, needs 1000x $TMP/lib.so
llvm-bolt $TMP/lib.so --pa -p out/lib.so.bolt -o out/lib.so.new --reorder-blocks=ext-tsp"
silent "there is no progress but on a terminal"
mv out first || bail_out "there are no profiles"

for form in format=pipe endian=big mode=per-thread compress=1 index=no; do
	record form.data $form <description
	same_profiles "$form" -i form.data
done
record pipe.data format=pipe <description
rm -r out && "$PERF" data convert -i - --to-profile out <pipe.data >/dev/null
ok "standard input" diff -r -x "*.origin" first out

grep -v exception description | record retired.data
for itrace in R bl ibl; do
	"$PERF" inject -i retired.data --itrace=$itrace --strip -o injected.data 2>/dev/null
	same_profiles "the output of perf inject --itrace=$itrace" -i injected.data
done
"$PERF" inject -i retired.data --itrace=b -o injected.data 2>/dev/null
refuses "that of --itrace=b may have branches that did not run" "inject with --itrace=bl" \
	"${CONVERT[@]}" -i injected.data

printf '%s\n' "task 100 app" "$APP" "$LIB" "branch 0x401010 0x701040 indirect" | record caller.data
printf '%s\n' "task 100 app" "$APP" "$LIB" "branch 0x70100c 0x701040" | record callee.data
convert -i caller.data
is "a binary that is only a target gets no profile" "$status $(cd out && echo *.bolt)" "0 app.bolt"
convert -i caller.data -i callee.data
like "but the call counts if another recording has samples of it" "$(counts out/lib.so.bolt)" "^B 0 1040 1 "
cp lib.so alias.so
printf '%s\n' "task 100 app" "$APP" "${LIB/lib.so/alias.so}" "branch 0x401010 0x701040 indirect" |
	record caller.data
convert -i caller.data -i callee.data
is "such a copy does not name the profile" "$status $(cd out && echo *.bolt)" "0 app.bolt lib.so.bolt"

mkdir empty
printf '%s\n' "task 100 app" "$APP" "$(calls 0x40)" | record pbt.data
"$PERF" inject -i pbt.data --itrace=R --symfs empty -o injected.data 2>/dev/null
convert -i injected.data
has "ranges from PBT, if perf inject had no binary" app.profgen \
	"2 401000-40100c:2 401040-401048:1 2 40100c->401040:2 401048->401010:1"

# Two processes have the library at two addresses, and a third has it by another name.
cp lib.so copy.so
record bases.data <<EOF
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
is "addresses, paths and moved text give one profile" "$(counts out/*.bolt)" \
	"B 100c 1040 3 0 F 1040 1048 3"
convert -i bases.data -i perf.data -i bases.data
is "several recordings add up" "$(grep -h ^F out/*.so.bolt | counts)" "F 1040 1048 7"
convert -i bases.data perf.data bases.data
is "also after one -i, as from a glob" "$(grep -h ^F out/*.so.bolt | counts)" "F 1040 1048 7"

# selects EXPECTED ARGUMENT...: how many of those three branches count
selects() {
	convert -i bases.data "${@:2}"
	is "${*:2}" "$(grep -h ^F out/*.bolt | counts)" "F 1040 1048 $1"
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
	"branch 0x70100c 0x701040" "branch 0x801018 0x801000" | record namesakes.data
convert -i namesakes.data
is "two binaries of one name get a file each" "$(grep -h ^B out/lib.so-*.bolt | counts)" \
	"B 100c 1040 1 0 B 1018 1000 1 0"

# As lld links: the code is not in the first segment, nor as far into the file as into memory.
cat >script.ld <<EOF
PHDRS { head PT_LOAD FILEHDR PHDRS FLAGS(4); code PT_LOAD FLAGS(5); }
SECTIONS { . = 0x200000 + SIZEOF_HEADERS; .note : { *(.note*) } :head
	   . = 0x211230; .text : { *(.text) } :code }
EOF
aarch64-linux-gnu-gcc -nostdlib -static -o skewed "$SELFTESTS/lib/flow.S" -Wl,-T,script.ld
printf '%s\n' "task 100 app" "mmap 0x210000 0x3000 $TMP/skewed" "branch 0x21123c 0x211270" |
	record skewed.data
convert -i skewed.data
has "code in a later segment: BOLT" skewed.bolt "B 21123c 211270 1 0 F 211270 211278 1"
has "llvm-profgen" skewed.profgen "1 211270-211278:1 1 21123c->211270:1"
has "AutoFDO" skewed.afdo "1 11270-11278:1 1 1123c:1 1 1123c->11270:1"

# The kernel ran 0x200000 above where it was linked.
link vmlinux $OTHER_ID 0xffff800080001000 -static
tee kernel.txt <<EOF | record kernel.data
build-id [kernel.kallsyms] $OTHER_ID kernel
kernel 0xffff800080201000 0x2000
task 100 app
branch 0xffff80008020100c 0xffff800080201040
EOF
KERNEL_PROFILE="B ffff80008000100c ffff800080001040 1 0 F ffff800080001040 ffff800080001048 1"
convert -i kernel.data -k "$TMP/vmlinux"
has "a relocated kernel" vmlinux.bolt "$KERNEL_PROFILE"
mv vmlinux elsewhere && convert -i kernel.data && mv elsewhere vmlinux
like "without -k, that is asked for" "$err" "Give it with -k, or leave the kernel out"

mkdir -p with-kcore/kcore_dir
cp kernel.data with-kcore/data
link with-kcore/kcore_dir/kcore $OTHER_ID 0xffff800080201000 -static
aarch64-linux-gnu-nm -n with-kcore/kcore_dir/kcore | grep -i ' t ' >with-kcore/kcore_dir/kallsyms
: >with-kcore/kcore_dir/modules
if has_sanitizer; then
	skip "code from kcore" "perf itself cannot load a kcore with AddressSanitizer"
else
	convert -i with-kcore -k "$TMP/vmlinux"
	has "code from kcore, addresses from vmlinux" vmlinux.bolt "$KERNEL_PROFILE"

	grep -v build-id kernel.txt | record with-kcore/data
	convert -i with-kcore -k "$TMP/vmlinux"
	like "which without a build-id cannot be checked" "$status $err" \
		"^[1-9].*nothing shows that the file"
fi
sed '/build-id/d; s/20100c/201008/' kernel.txt | record kernel.data
convert -i kernel.data -k "$TMP/vmlinux"
like "a vmlinux that lacks the branches gets no profile" "$(xargs <<<"$out")" \
	"left out $TMP/vmlinux the file lacks the code that ran"

# weighs NAME EXPECTED SETTING...: the count of ten samples
weighs() {
	{ printf '%s\n' "task 100 app" "$APP"; repeat 10 "branch 0x40100c 0x401040"; } |
		gen perf.data "${@:3}"
	convert
	has "$1" app.bolt "B 40100c 401040 $2 0 F 401040 401048 $2"
}

weighs "a count is 256 executions" 400 period=10240
weighs "the hardware has no use for a period's low byte" 390 period=10007
weighs "jitter lengthens the interval" 45 period=1024 jitter=yes
"$PERF" inject -i perf.data --itrace=R --strip -o injected.data 2>/dev/null
convert -i injected.data
has "perf inject keeps the period" app.bolt "B 40100c 401040 45 0 F 401040 401048 45"
weighs "a long period" $((10 << 30)) period=$((1 << 38))
has "is scaled down for clang" app.profgen "1 401040-401048:$((10 << 26)) 1 40100c->401040:$((10 << 26))"
like "by a weight that the folder has" "$(<out/app.origin)" "^profgen-weight 16\$"

for suite in "Places of addresses over time" "Profiles from sampled branches"; do
	run "$PERF" test "$suite"
	like "perf test: $suite" "$out$err" "$suite *: Ok"
done

done_testing
