#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf data convert --to-pprof: what the real pprof shows, against the exact counts.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/lines.sh
. "$SELFTESTS/lib/lines.sh"

"$SELFTESTS/lib/get-tools.sh" go-1.24 >&2 || bail_out "cannot fetch pprof"

pprof() {
	"$TOP/build/tools/go-1.24/bin/pprof" -nodefraction=0 -edgefraction=0 -nodecount=0 "$@" 2>&1
}

# convert DIR: makes DIR/pprof. Every branch was recorded, so balancing could only blur the counts.
convert() {
	run "$PERF" data convert -i "$1/perf.data" --to-pprof "$1/pprof" --sampled "${@:2}"
}

# top TYPE NAME ARGUMENT...: the flat and the cumulative runs in that row of -top
top() {
	pprof -top -sample_index="$1" "${@:3}" | awk -v name="$2" -v unit=$UNIT '
		{ row = $0; sub(/^.*% +/, "", row); sub(/ \(.*inline\)$/, "", row) }
		row == name { print $1 / unit, $4 / unit }'
}

# sum TYPE FILE
sum() {
	pprof -top -sample_index="$1" "$2" | awk -v unit=$UNIT '/^Showing/ { print $(NF - 1) / unit }'
}

# listed TYPE FUNCTION WORD: the flat runs that -list shows for a line of lines.c
listed() {
	pprof -list "^$2\$" -sample_index="$1" c/pprof |
		awk -v word="/* $3 */" -v unit=$UNIT 'index($0, word) { print $1 / unit }'
}

build c -g
record_all c

# Every second run of the branch that tests inner()'s argument is mispredicted.
branch=$(awk '$2 + $3 == 1000 && ($2 == 250 || $3 == 250) { print $1 }' c/program.conditionals)
taken=$(awk -v branch="$branch" '$1 == branch { print $2 }' c/program.conditionals)
describe c | awk -v branch="0x$branch" '$2 == branch && ++runs % 2 { $0 = $0 " miss" } 1' |
	gen c/perf.data period=$UNIT
convert c

is "the sample types, with Go's first" "$(pprof -raw c/pprof | grep -A 1 '^Samples:' | tail -n 1)" \
	"samples/count instructions/count[dflt] branches/count taken/count mispredictions/count"
is "all branches" "$(sum branches c/pprof)" "$(grep -c ^branch c/samples)"
is "all that were taken" "$(sum taken c/pprof)" "$(total c taken)"

# What follows a system call has no branch before it.
missed=$(($(total c instructions) - $(sum instructions c/pprof)))
ok "over 99% of the instructions, and no more than ran" \
	test $missed -ge 0 -a $((100 * missed)) -lt "$(total c instructions)"
size=$($CROSS-nm -S c/program | awk '$4 == "often" { print "0x" $2 }')
is "those of one function" "$(top instructions often c/pprof)" "$((200 * size)) $((200 * size))"

is "an inlined function has its mispredictions" "$(top mispredictions inner c/pprof)" "500 500"
is "and its caller has them below it" "$(top mispredictions work c/pprof)" "0 500"
is "-list shows their line" "$(listed mispredictions inner inner-test)" 500
is "how often that branch ran" "$(listed branches inner inner-test)" 1000
is "and was taken" "$(listed taken inner inner-test)" "$taken"

is "a call is the callee and the call's line" \
	"$(pprof -traces -lines -sample_index=samples -focus '^seldom$' c/pprof |
		sed -n '/^ *0 /d; /^---/,$s/.*lines\.c:/&/p' | sed 's|/.*/||' | squeeze)" \
	"$((200 * UNIT)) seldom lines.c:$(($(grep -n 'void seldom' "$LINES_C" | cut -d : -f 1) + 2))
work lines.c:$(line work-indirect)"
like "a function has its first line, for Go" "$(pprof -raw c/pprof)" " work .* s=$(line work)$"
is "a jump back to the start is no call" "$(top samples spin c/pprof)" "1 1"
is "a function without lines has its symbol" "$(top samples exit c/pprof | cut -d ' ' -f 1)" 1

build slow -g -O0
record_all slow
convert slow
before=$(top instructions often slow/pprof)
is "-diff_base shows what a rebuild changed" \
	"$(top instructions often -diff_base slow/pprof c/pprof | cut -d ' ' -f 1)" \
	$((200 * size - ${before% *}))

mkdir shared
$CROSS-g++ -O2 -g -shared -fPIC -fno-devirtualize -Dmain=library_main -o shared/liblines.so \
	"$LINES_CC"
echo 'int library_main(); int main() { return library_main(); }' |
	$CROSS-g++ -x c++ - -o shared/program -Lshared -llines "-Wl,-rpath,\$ORIGIN"
record_all shared
convert shared
is "a library is in the same profile, with C++'s names" \
	"$(top branches Base::method shared/pprof)" "1202 1202"
is "and so is the program" "$(top samples main shared/pprof | cut -d ' ' -f 1)" 1
convert shared --dsos program
is "--dsos leaves it out" "$(top samples main shared/pprof | cut -c 1)$(
	top branches Base::method shared/pprof)" 1

build c -g -gsplit-dwarf && rm c/*.dwo
convert c
like "a missing .dwo file gets a warning" "$err" "Cannot find .*lines\.dwo"
is "and the symbols stand in" "$(top mispredictions work c/pprof)" "500 500"
refuses "but not with --strict" "because of --strict" \
	"$PERF" data convert -i c/perf.data --to-pprof strict --strict

name=$'a "b\e[m'
mkdir odd && cp "$LINES_C" "odd/$name.c"
$CROSS-gcc -O2 -g -static -o odd/program "odd/$name.c"
record_all odd
convert odd
ok "a file's name stays as it is" grep -qaF "$TMP/odd/$name.c" <(zcat odd/pprof)

cp c/perf.data kept
refuses "it spares a file of another kind" "-f overwrites" \
	"$PERF" data convert -i c/perf.data --to-pprof kept
refuses "and checks the output first" "Cannot write none/out" \
	"$PERF" data convert -i absent --to-pprof none/out

# A stack from the hardware: back to the start twice, past a branch that is not taken.
if command -v clang >/dev/null; then
	mkdir x86
	# The newest entry does not count if it is the same as the next.
	entry=0x401008/0x401000
	clang --target=x86_64-linux-gnu -nostdlib -static -fuse-ld=lld -o x86/program -x assembler - \
		-Wl,--build-id=0x$LINES_ID,--image-base=0x400000,-Ttext=0x401000 <<-EOF
		.globl _start; .type _start, @function
		_start: nop; add \$1000, %eax; je 1f; jmp _start; 1: ret
		.size _start, . - _start
	EOF
	offset=$(llvm-readelf -lW x86/program | awk '/LOAD.* R E/ { print $2 }')
	gen x86/perf.data spe=no branch-stacks=yes arch=x86_64 <<-EOF
		build-id $TMP/x86/program $LINES_ID
		task 100 program
		mmap 0x401000 0x1000 $TMP/x86/program offset=$offset
		sample 0x401000 $entry $entry $entry period=768
	EOF
	convert x86
	taken=$(sum taken x86/pprof)
	is "x86: instructions, and branches that a range passes over" \
		"$(awk -v taken="${taken:-1}" '{ print 2 * $1 / taken, 2 * $2 / taken }' \
			<<<"$(sum instructions x86/pprof) $(sum branches x86/pprof)")" "4 3"
else
	skip "x86" "clang is not installed"
fi

done_testing
