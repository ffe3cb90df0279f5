#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf data convert --to-gcov: finding the binary and its debug information, and the errors.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/lines.sh
. "$SELFTESTS/lib/lines.sh"

GCOV=("$PERF" data convert --to-gcov out.gcov)

# same NAME ARGUMENT...: the conversion gives the first profile again.
same() {
	rm -f out.gcov
	run "${GCOV[@]}" "${@:2}"
	same_files "$1" out.gcov first.gcov || diag "$err"
}

# refused NAME REGEX ARGUMENT...
refused() {
	rm -f out.gcov
	refuses "$1" "$2" "${GCOV[@]}" "${@:3}"
	[ ! -e out.gcov ] || fail "and nothing is written"
}

# separate FILE: moves the program's debug information there.
separate() {
	mkdir -p "$(dirname "$1")"
	$CROSS-objcopy --only-keep-debug c/program "$1" && $CROSS-strip c/program
}

build c -g
cp c/program whole
record_all c
mv c/perf.data .
run "$PERF" data convert --to-gcov first.gcov
like "it says what the profile is of" "$out" "^For GCC 12: 7 functions of $TMP/c/program, with "

for flags in -gdwarf-4 -g1 "-g -gz" "-g -gz=zlib-gnu" "-g -gsplit-dwarf" "-gdwarf-4 -gsplit-dwarf"; do
	# shellcheck disable=SC2086 # a list of flags
	build c $flags
	same "built with $flags"
done
rm c/*.dwo
refused "a missing .dwo file is named" "Cannot find .*lines\.dwo"

$CROSS-objcopy -R .debug_aranges whole c/program
same "without .debug_aranges"

separate c/program.dbg
refused "a stripped binary: how to build it" "has no line numbers .* with -g"
$CROSS-objcopy --add-gnu-debuglink=c/program.dbg c/program
same "a debug link"
mv c/program.dbg debug
build other -g -O1 -Wl,--build-id=sha1
cp other/program c/program.dbg
refused "but not to another build" "has no line numbers"

mkdir -p "root$TMP/c" "root/usr/lib/debug/.build-id/${LINES_ID:0:2}"
mv c/program "root$TMP/c"
cp debug "root/usr/lib/debug/.build-id/${LINES_ID:0:2}/${LINES_ID:2}.debug"
same "by build-id below --symfs" --symfs root
rm -r root/usr && cp debug "root$TMP/c/program.dbg"
same "a debug link below --symfs" --symfs root/

cp "root$TMP/c/program" c && cp debug c/program.dbg
run "$PERF" buildid-cache --add c/program
cached=$HOME/.debug/.build-id/${LINES_ID:0:2}/${LINES_ID:2}
rm -f c/program* "$cached/debug" && cp debug "$cached/debug"
same "the build-id cache"
rm -r "$HOME/.debug"

build bare -g -Wl,--build-id=none
$CROSS-objcopy --only-keep-debug bare/program bare/debug
$CROSS-objcopy --strip-all --add-gnu-debuglink=bare/debug bare/program
emulate bare bare period=1,jitter=1 && gen bare.data period=$UNIT <bare/samples
same "without a build-id, a debug link with the right checksum" -i bare.data
echo >>bare/debug
refused "but not with another" "has no line numbers" -i bare.data

if command -v dwz >/dev/null; then
	cp whole c/program && cp whole twin
	dwz -m shared.debug -M /shared.debug c/program twin
	refused "the file that dwz shares is missed" "Cannot find /shared.debug"
	cp c/program "root$TMP/c" && mv shared.debug root
	same "and found below --symfs" --symfs root
else
	skip "a file that dwz shares" "dwz is not installed"
fi

cp whole c/program
gen pipe.data format=pipe period=$UNIT <c/samples
same "a pipe" -i - <pipe.data

# Which binary
record_all other
with_other() {
	describe c
	describe other | sed 's/^task 100 program/task 200 other/' | head -n "$1"
}
cp other/program helper
with_other 30 | sed "s|$TMP/other/program|$TMP/helper|" | gen two.data period=$UNIT
same "a program that hardly ran does not count" -i two.data
with_other 100000 | gen two.data period=$UNIT
refused "of two programs, it lists one" "samples in $TMP/c/program" -i two.data
like "and the other" "$err" "samples in $TMP/other/program"
same "--dsos chooses" -i two.data --dsos "$TMP/c/program"
same "and so does --comms" -i two.data --comms program
rm other/program
refused "a missing program is not passed over" "is for one binary" -i two.data

# Two builds at one path, of which one hardly ran
cp helper other/program
run "$PERF" buildid-cache --add other/program
describe other | awk '!/^branch/ || ++n % 200 == 0' |
	sed "s|$TMP/other/program|$TMP/c/program|" | gen old.data period=$UNIT
both=(-i perf.data old.data)
refused "of two builds, neither is the obvious one" "program: --dsos $(build_id helper)" "${both[@]}"
same "--dsos takes a build-id" "${both[@]}" --dsos $LINES_ID
run "${GCOV[@]}" "${both[@]}" --dsos "$(build_id helper)"
like "of the lesser build too" "$out" "^For GCC 12: .* with [0-9]{1,2} samples"
run "$PERF" data convert "${both[@]}" --to-profile builds
like "--to-profile prints that" "$out" "--dsos $LINES_ID --to-gcov builds/program-$LINES_ID"
rm -r "$HOME/.debug"

# Code that ran and has no lines
echo 'volatile int v; void work(int i) { if (i & 3) v++; }' >work.c
echo 'void work(int); int main(void) { for (int i = 0; i < 999; i++) work(i); }' >main.c
mkdir part && $CROSS-gcc -O2 -c work.c && $CROSS-gcc -O2 -g -static -o part/program main.c work.o
record_all part
run "${GCOV[@]}" -i part/perf.data
like "a unit without -g gets a warning" "$status $err" "^0 [0-9.]+% of the samples .* without line"
refused "which --strict makes an error" "because of --strict" -i part/perf.data --strict

mkdir dropped
{
	echo 'void unused(void) {'
	echo 'asm(".skip 65536");'
	echo '}' && cat work.c
} >dropped.c
$CROSS-gcc -O2 -g -static-pie -ffunction-sections -Wl,--gc-sections -o dropped/program main.c dropped.c
record_all dropped
refused "so are lines that those of dropped code overlap" "without --gc-sections" -i dropped/perf.data

if command -v clang >/dev/null; then
	mkdir clang && clang --target=$CROSS -O2 -g -static -fuse-ld=lld -Wl,--build-id=sha1 \
		-o clang/program "$LINES_C"
	record_all clang
	refused "another compiler's binary" "is not from GCC: --gcc-version" -i clang/perf.data
	run "${GCOV[@]}" -i clang/perf.data --gcc-version 14
	like "needs the version" "$out" "^For GCC 14: "
else
	skip "another compiler's binary" "clang is not installed"
fi

# Options and the output
refused "a GCC that is too old" "from 11 to 16" --gcc-version 10
refused "or too new" "from 11 to 16" --gcc-version 17
refused "another format" "cannot go with" --to-pprof pprof
refused "an option of another format" "cannot go with" --all
refuses "--gcc-version alone" "only for --to-gcov" "$PERF" data convert --to-profile p --gcc-version 12
refuses "the output is checked before the input" "Cannot write none/out" \
	"$PERF" data convert -i absent --to-gcov none/out
cp perf.data out.gcov
refuses "it spares a file of another kind" "-f overwrites" "${GCOV[@]}"
run "${GCOV[@]}" -f
same_files "but for -f" out.gcov first.gcov
printf 'adcg*22B\0\0\0\0' >x.gcda
refuses "and the data of --coverage" "-f overwrites" "$PERF" data convert --to-gcov x.gcda
ln -sf out.gcov link && : >out.gcov
run "$PERF" data convert --to-gcov link
same_files "it writes through a link" out.gcov first.gcov
"$PERF" data convert --to-gcov /dev/stdout | cat >piped
same_files "and to a pipe, without the table" piped first.gcov

echo old >kept
refuses "a write that fails" "Cannot write kept" \
	bash -c 'trap "" XFSZ; ulimit -f 1; exec "$@"' - "$PERF" data convert --to-gcov kept -f
is "leaves the old file, and no draft" "$(cat kept*) $(grep -c 'Cannot write' <<<"$err")" "old 1"

# Damaged profiles
run "$PERF" data convert --to-gcov v1 --gcc-version 11
modules=$(($(stat -c %s v1) - 128 * 12 - 8 - 4))
refused "a filter cannot go with a profile" "only for recordings" -i v1 --dsos program
refused "nor can --sampled" "only for recordings" -i v1 --sampled
cat v1 v1 >bad
refused "two profiles in one file" "bad goes on after the profile" -i bad
refused "a recording cannot go with a profile" "perf.data is no profile for GCC" -i v1 perf.data
head -c $((modules - 40)) v1 >bad
refused "a profile that is cut" "bad ends within the profile" -i bad
cp v1 bad && printf '\x09' | dd of=bad bs=1 seek=$modules conv=notrunc status=none
refused "one with modules, which GCC would crash on" "bad is damaged" -i bad
cp v1 bad && printf '\x02' | dd of=bad bs=1 seek=4 conv=notrunc status=none
refused "AutoFDO's idea of version 2" "--gcov_version=1" -i bad

# sweep FILE OFFSET SIZE STEP COMMAND...: spoils every STEPth byte in turn, and prints how
# often the command then failed with a message, and how often in any other way.
sweep() {
	local at errors=0 others=0 bytes=('\xff' '\x00' '\x7f')
	cp "$1" unspoilt
	for ((at = $2; at < $2 + $3; at += $4)); do
		printf %b "${bytes[at % 3]}" | dd of="$1" bs=1 seek=$at conv=notrunc status=none
		run "${@:5}"
		if ((status == 124 || (status > 128 && status < 160))) || [[ $status != 0 && ! $err ]]; then
			others=$((others + 1))
			diag "byte $at: status $status" >&2
		fi
		errors=$((errors + (status != 0)))
		cp unspoilt "$1"
	done
	echo "$((errors > 0)) $others"
}

is "a spoilt profile gets errors, and never a crash" \
	"$(sweep v1 4 $modules $((modules / ${SWEEP:-40} | 1)) "${GCOV[@]}" -i v1)" "1 0"

for section in info abbrev line rnglists; do
	read -r offset size < <($CROSS-objdump -h whole |
		awk -v name=.debug_$section '$2 == name { print "0x" $6, "0x" $3 }')
	is "nor does a spoilt .debug_$section" "$(sweep c/program $((offset)) $((size)) \
		$((size / ${SWEEP:-40} | 1)) "${GCOV[@]}")" "1 0"
done

head -c 200 /dev/zero | tr '\0' '\377' >junk
$CROSS-objcopy --update-section .debug_info=junk whole c/program
refused "the error names the file" "The debug information in $TMP/c/program is damaged"
refuses "for pprof too" "is damaged" "$PERF" data convert --to-pprof pprof
run "$PERF" data convert --to-profile folder
ok "--to-profile does not read it" test -s folder/program.bolt

done_testing
