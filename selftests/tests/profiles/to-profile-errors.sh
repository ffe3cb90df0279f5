#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf data convert --to-profile says what is wrong, and writes whole files or none.
# groups: code external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"
# shellcheck source=selftests/lib/convert.sh
. "$SELFTESTS/lib/convert.sh"

CALL="branch 0x40100c 0x401040"

# recording PATH [LINE]...: of a call in the program at that path, and one in the library
recording() {
	printf '%s\n' "task 100 app" "$LIB" "mmap 0x400000 0x3000 \"$1\"" "${@:2}" "$CALL" \
		"branch 0x70100c 0x701040" | record perf.data
}

files() {
	find out -mindepth 1 -printf '%f\n' 2>/dev/null | sort | xargs
}

# is_named NAME REGEX PROFILES: a warning, or with --strict an error and no files
is_named() {
	rm -rf out
	refuses "$1: an error with --strict" "$2" "${CONVERT[@]}" --strict
	is "$1: which writes nothing" "$(files) $(grep -c 'because of --strict' <<<"$err")" " 1"
	run "${CONVERT[@]}"
	like "$1: else a warning" "$err" "$2"
	is "$1: and the profiles that can be had" "$status $(cd out && echo *.bolt)" "0 $3"
}

recording "$TMP/copy" "build-id $TMP/copy $APP_ID"
is_named "a missing binary" "$TMP/copy: 1 sample left out: file not found" lib.so.bolt
like "the table has it, with its build-id" "$(xargs <<<"$out")" \
	" 1 - left out $TMP/copy file not found; build-id $APP_ID was recorded"
link copy $OTHER_ID 0x401000 -static
is_named "another build-id" "copy: 1 sample left out: the file has another build-id" lib.so.bolt

rm copy
aarch64-linux-gnu-objcopy --only-keep-debug app app.debug
"$PERF" buildid-cache --add app.debug
run "${CONVERT[@]}"
like "debug information in the cache: the way out is named" "$err" "buildid-cache --update"
"$PERF" buildid-cache --update app
run "${CONVERT[@]}" --strict
like "and works" "$out" "llvm-bolt .* out/copy.bolt"
link copy $OTHER_ID 0x401000 -static
run "${CONVERT[@]}" --strict
like "replaced, but in the cache: the commands name the copy" "$out" "llvm-bolt $HOME/.debug"
like "the table has its recorded name" "$out" "needs .* $TMP/copy\$"
rm -r "$HOME/.debug"

link copy $OTHER_ID 0x401008 -static
recording "$TMP/copy"
is_named "other code, and no build-id" "copy: 1 sample left out: the file lacks the code" lib.so.bolt
head -c 6000 app >copy
is_named "a binary that is cut" "copy: 1 sample left out: the file is cut short" lib.so.bolt
printf '%s\n' "task 100 app" "$APP build-id=$APP_ID" "$CALL" "branch 0x401008 0x401040" |
	record perf.data
is_named "code that changed as it ran" "$TMP/app: 1 sample left out" app.bolt
like "the table says how much" "$(xargs <<<"$out")" " 1 - left out $TMP/app the code was patched"
recording "$TMP/app" "buffer collision"
is_named "collisions" "perf.data: samples collided.* in 1 buffer" "app.bolt lib.so.bolt"
recording "$TMP/app" "buffer truncated"
is_named "lost trace data" "perf.data: trace data was lost 1 time" "app.bolt lib.so.bolt"
recording "$TMP/app" "$CALL cut=5" buffer
is_named "a damaged record" "perf.data: 1 damaged record" "app.bolt lib.so.bolt"

recording "$TMP/app" "event 13 words=7 sample-id"
is_named "lost samples" "perf.data: 7 lost samples" "app.bolt lib.so.bolt"
recording "$TMP/app" "branch 0x5000 0x5010"
is_named "lost mappings" "1 of 3 sampled branches have no mapping" "app.bolt lib.so.bolt"
refuses "also with --dsos" "1 of 3 .* no mapping" "${CONVERT[@]}" --strict --dsos app
printf '%s\n' "task 100 app" "$APP" "$CALL"{,,,,}{,,,,} | record whole.data
refuses "and beside a good recording" "perf.data: 1 of 3 .* no mapping" \
	"${CONVERT[@]}" --strict -i whole.data -i perf.data
printf '%s\n' "task 100 app" "$APP" "$CALL" | record untimed.data mode=per-thread
refuses "--time without times" "--time drops 1 sample" \
	"${CONVERT[@]}" -i untimed.data --time 500,600
"$PERF" inject -i untimed.data --itrace=R -o stacks.data 2>/dev/null
refuses "and in samples" "for want of an exact time" "${CONVERT[@]}" -i stacks.data --time 500,
printf '%s\n' "task 100 app" "$APP" "$CALL" | record perf.data killed=yes
is_named "a killed recording" "never finished" app.bolt
size=$(stat -c %s perf.data)
printf '%s\n' "task 100 app" "$APP" "$CALL" buffer "$CALL" | record perf.data
truncate -s "$size" perf.data
is_named "a file that is cut" "cut short" app.bolt
printf '%s\n' "task 100 app" "$APP" "$CALL size=64"{,,} | record pipe.data -l layout format=pipe
head -c "$(awk '$1 == "record" { print $3; exit }' layout)" pipe.data >perf.data
is_named "a pipe that is cut between two records" "cut short" app.bolt
printf '%s\n' "task 100 app" "$APP" "$CALL" "aux 4096 64" | record perf.data format=pipe
is_named "or before a buffer that was announced" "trace data was lost 1 time" app.bolt

for filter in event-filter=0x82 min-latency=12; do
	printf '%s\n' "task 100 app" "$APP" "$CALL" | record biased.data $filter
	name=${filter%=*}
	refuses "$filter is refused" "The filter ${name/-/_} has kept branches out" \
		"${CONVERT[@]}" -i biased.data
done
"$PERF" inject -i biased.data --itrace=bl --strip -o stacks.data 2>/dev/null
refuses "after perf inject too" "The filter min_latency" "${CONVERT[@]}" -i stacks.data
printf '%s\n' "task 100 app" "$APP" "event 70 words=1" | record pt.data spe=no
refuses "a full trace is for perf inject" "perf inject --itrace" "${CONVERT[@]}" -i pt.data

recording //anon "mmap 0x500000 0x1000 [vdso]" "branch 0x500000 0x500010"
run "${CONVERT[@]}" --strict
is "code that has no file is listed, and is no fault" "$status $(grep -c 'left out' <<<"$out")" "0 2"
like "moved text has a remedy" "$out" "If this is moved text, record from"

recording "$TMP/app" "$CALL" "mmap 0x400000 0x3000 //anon" "branch 0x40100"{0,4,8}" 0x401044"
run "${CONVERT[@]}" --strict
is "generated code in a binary's place leaves its profile" "$status $(head -n 1 out/app.bolt)" \
	"0 B 40100c 401040 1 0"
like "and counts as anonymous" "$out" "^ +4 .*\[anonymous\]"

recording "$TMP/gone/app"
run "${CONVERT[@]}"
like "an old file of a binary that is now missing is set aside" "$err" "is now out/app.bolt.old"
is "so that no script takes it" "$(cd out && echo app.bolt*)" app.bolt.old
recording "$TMP/app" && echo old >out/app.llvm && run "${CONVERT[@]}"
is "as is one in the form of an earlier release" "$(cd out && echo app.llvm*)" app.llvm.old
mkdir a && link a/app $OTHER_ID 0x401000 -static
recording "$TMP/app" "mmap 0x500000 0x3000 $TMP/a/app" "branch 0x50100c 0x501040"
run "${CONVERT[@]}"
like "and of one that now has a namesake" "$err" "is now out/app.bolt.old"

aarch64-linux-gnu-strip -o a/app app
run "${CONVERT[@]}"
like "of two copies, the commands name the one with symbols" "$out" "llvm-bolt $TMP/app "
recording "$TMP/a/app" "build-id $TMP/a/app $APP_ID"
convert --dsos app
like "a stripped binary is said to be" "$out" "^ +stripped: the tools need"
omits "and gets no command" llvm-bolt
"$PERF" buildid-cache --add app
convert --dsos app
like "unless the cache has it whole" "$out" "llvm-bolt $HOME/.debug/"
rm -r "$HOME/.debug"

cp app ppc && printf '\025' | dd of=ppc bs=1 seek=18 conv=notrunc status=none
recording "$TMP/ppc"
is_named "a binary that cannot be checked" "ppc: 1 sample left out: nothing shows" lib.so.bolt

# commands NAME EXPECTED COMPILER...: the tools that are named for a program from that compiler
commands() {
	echo 'int main(void) { return 0; }' >built.c
	"${@:3}" -static -o built built.c || bail_out "cannot build with $3"
	main=0x$(aarch64-linux-gnu-nm built | awk '$3 == "main" { print $1 }')
	printf '%s\n' "task 100 app" "mmap 0x400000 0x100000 $TMP/built" \
		"branch $((main + 4)) 0x5000 indirect" | record perf.data
	convert
	is "$1" "$(awk '/^    [a-z]/ { print $1 }' <<<"$out" | xargs)" "$2"
}

commands "a program from GCC has no command for clang" "llvm-bolt perf" aarch64-linux-gnu-gcc -O2 -g
commands "nor one for GCC without line numbers" "llvm-bolt no" aarch64-linux-gnu-gcc -O2
like "BOLT moves functions only with relocations" "$out" "ext-tsp\$"
commands "which the linker can keep" "llvm-bolt no" aarch64-linux-gnu-gcc -O2 -Wl,--emit-relocs
like "and then it does" "$out" "ext-tsp --reorder-functions"
if command -v clang-22 >/dev/null; then
	commands "one from clang has none for GCC" "llvm-bolt llvm-profgen" \
		clang-22 --target=aarch64-linux-gnu -O2 -g
else
	skip "a program from clang" "clang-22 is not installed"
fi

name=$'-a b\'$(touch gotcha)\e[m;'
cp app "./$name"
recording "$TMP/$name"
rm -r out
run "${CONVERT[@]}"
ok "a name is kept" test -s "out/$name.bolt"
is "but sends no control character" "$(grep -c gotcha <<<"$out") $(grep -c $'\e' <<<"$out")" "2 0"
eval "words=($(grep -m 1 'llvm-bolt.*gotcha' <<<"$out"))"
# shellcheck disable=SC2154 # set above
is "and stays text in the command" "${words[1]:-} ${words[4]:-}" "$TMP/$name out/$name.bolt"

recording "$TMP/app"
rm -r out && mkdir out && echo old >out/app.bolt
# shellcheck disable=SC2016 # for the inner shell
message=$(bash -c 'ulimit -f 0; trap "" XFSZ; exec "$@" 2>&1' - "${CONVERT[@]}")
like "a file that cannot be written is an error" "$? $message" "^[1-9].*Cannot write out/.*too large"
is "which leaves what was there" "$(files) $(<out/app.bolt)" "app.bolt old"
cp app out/lib.so.bolt
refuses "a program is not overwritten" "out/lib.so.bolt is a program" "${CONVERT[@]}"
is "nor then is anything else" "$(files) $(<out/app.bolt)" "app.bolt lib.so.bolt old"

rm -r out
refuses "one bad recording spoils all" "absent" "${CONVERT[@]}" -i perf.data -i absent
refuses "a directory that cannot be made" "Cannot make the directory app/x" \
	"$PERF" data convert --to-profile app/x
mkfifo silent && exec 7<>silent
# shellcheck disable=SC2016 # for the inner shell
refuses "an output is checked before the input is read" "Cannot write app: Not a directory" \
	bash -c '"$0" data convert -i - --to-profile app <silent' "$PERF"
exec 7<&-
refuses "filters that pass nothing" "No sampled branch passes" "${CONVERT[@]}" --dsos lib.so.1
refuses "two formats" "cannot go with" "${CONVERT[@]}" --to-json out.json
refuses "a filter for another format" "only for profiles" \
	"$PERF" data convert --to-json out.json --pid 100
printf '%s\n' "task 100 app" "sample 0x401000" | record cycles.data spe=no
refuses "a recording without branches" "no sampled branches" "${CONVERT[@]}" -i cycles.data
printf '%s\n' "task 100 app" "sample 0x401000" | record cycles.data spe=no format=pipe
run "${CONVERT[@]}" < <(cat cycles.data)
like "a pipe has a name" "$err" "^- has no sampled branches"

{
	printf '%s\n' "task 100 app" "$APP"
	for ((i = 0; i < 1000; i++)); do echo "$CALL"; done
} | record perf.data
run "${CONVERT[@]}"
like "enough samples" "$out" "^ +1000 +100.0% +yes "
exec 7<out && flock 7 && rm out/*
"${CONVERT[@]}" >/dev/null 7<&- &
for ((i = 0; i < 600; i++)); do
	! grep -q -- "-> FLOCK .*:$(stat -c %i out) " /proc/locks && kill -0 $! 2>/dev/null || break
	sleep 0.1
done
before=$(files)
exec 7<&-
wait $!
is "a conversion waits for another that writes the folder" "$before, $(cd out && echo *.bolt)" ", app.bolt"
like "a terminal shows progress" "$(script -qec "${CONVERT[*]@Q}" /dev/null)" "Counting branches"

done_testing
