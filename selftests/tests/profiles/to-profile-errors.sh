#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf data convert --to-profile says what is wrong, and writes whole files or none.
# groups: code external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"

CONVERT=("$PERF" data convert --to-profile out)
CALL="branch 0x40100c 0x401040"

# recording PATH [LINE]...: of a call in the program at that path, and one in the library
recording() {
	printf '%s\n' "task 100 app" "$LIB" "mmap 0x400000 0x3000 \"$1\"" "${@:2}" "$CALL" \
		"branch 0x70100c 0x701040" | gen perf.data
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
is_named "a missing binary" "No profile for $TMP/copy: file not found" lib.so.bolt
link copy $OTHER_ID 0x401000 -static
is_named "another build-id" "copy: replaced: the file has another build-id" lib.so.bolt

rm copy
aarch64-linux-gnu-objcopy --only-keep-debug app app.debug
"$PERF" buildid-cache --add app.debug
run "${CONVERT[@]}"
like "debug information in the cache: the way out is named" "$out" "buildid-cache --update"
"$PERF" buildid-cache --update app
run "${CONVERT[@]}" --strict
like "and works" "$out" "perf2bolt .* out/copy.bolt"
link copy $OTHER_ID 0x401000 -static
is_named "replaced, but in the cache" "$TMP/copy was replaced: .* copy at $HOME/.debug" \
	"copy.bolt lib.so.bolt"
like "the table has its recorded name" "$out" "needs .* $TMP/copy\$"
rm -r "$HOME/.debug"

link copy $OTHER_ID 0x401008 -static
recording "$TMP/copy"
is_named "other code, and no build-id" "copy: replaced: the file lacks the code" lib.so.bolt
recording "$TMP/app" "$CALL" "branch 0x401008 0x401040"
is_named "some other code" "1 of 3 sampled branches are not in $TMP/app" "app.bolt lib.so.bolt"
recording "$TMP/app" "buffer truncated"
is_named "lost trace data" "perf.data: trace data was lost 1 time" "app.bolt lib.so.bolt"
recording "$TMP/app" "$CALL cut=5" buffer
is_named "a damaged record" "perf.data: 1 damaged record" "app.bolt lib.so.bolt"

recording "$TMP/app" "event 13 words=7 sample-id"
is_named "lost samples" "perf.data: 7 lost samples" "app.bolt lib.so.bolt"
recording "$TMP/app" "branch 0x5000 0x5010"
is_named "lost mappings" "1 of 3 sampled branches have no mapping" "app.bolt lib.so.bolt"
refuses "also with --dsos" "1 of 3 .* no mapping" "${CONVERT[@]}" --strict --dsos app
printf '%s\n' "task 100 app" "$APP" "$CALL"{,,,,}{,,,,} | gen whole.data
refuses "and beside a good recording" "perf.data: 1 of 3 .* no mapping" \
	"${CONVERT[@]}" --strict -i whole.data -i perf.data
printf '%s\n' "task 100 app" "$APP" "$CALL" | gen untimed.data mode=per-thread
refuses "--time without times" "without a time pass: 1" \
	"${CONVERT[@]}" --strict -i untimed.data --time 500,600
"$PERF" inject -i untimed.data --itrace=R -o stacks.data 2>/dev/null
refuses "and in samples" "without a time pass" "${CONVERT[@]}" --strict -i stacks.data --time 500,
recording "$TMP/app" "$CALL" "branch 0x401048 0x40104c cond not-taken"
refuses "a return is no branch that was not taken" "1 of 3 sampled branches are not in" \
	"${CONVERT[@]}" --strict
printf '%s\n' "task 100 app" "$APP" "$CALL" | gen perf.data killed=yes
is_named "a killed recording" "never finished" app.bolt
size=$(stat -c %s perf.data)
printf '%s\n' "task 100 app" "$APP" "$CALL" buffer "$CALL" | gen perf.data
truncate -s "$size" perf.data
is_named "a file that is cut" "cut short" app.bolt

recording //anon "mmap 0x500000 0x1000 [vdso]" "branch 0x500000 0x500010"
run "${CONVERT[@]}" --strict
is "code that has no file is listed, and is no fault" "$status $(grep -c 'no profile' <<<"$out")" "0 2"
like "moved text has a remedy" "$out" "If this is moved text, record from"

recording "$TMP/app" "$CALL" "mmap 0x400000 0x3000 //anon" "branch 0x40100"{0,4,8}" 0x401044"
run "${CONVERT[@]}" --strict
is "generated code in a binary's place leaves its profile" "$status $(head -n 1 out/app.bolt)" \
	"0 B 40100c 401040 2 0"
like "and counts as anonymous" "$out" "^ +3 .*\[anonymous\]"

recording "$TMP/gone/app"
run "${CONVERT[@]}"
like "an old file of a binary that is now missing is named" "$err" "out/app.bolt is old"
mkdir a && link a/app $OTHER_ID 0x401000 -static
recording "$TMP/app" "mmap 0x500000 0x3000 $TMP/a/app" "branch 0x50100c 0x501040"
run "${CONVERT[@]}"
like "and of one that now has a namesake" "$err" "out/app.bolt is old"

aarch64-linux-gnu-strip -o a/app app
run "${CONVERT[@]}"
like "of two copies, the commands name the one with symbols" "$out" "perf2bolt $TMP/app "

cp app x86 && printf '\076' | dd of=x86 bs=1 seek=18 conv=notrunc status=none
recording "$TMP/x86"
run "${CONVERT[@]}"
like "a binary that cannot be checked is named" "$err" "Cannot tell whether $TMP/x86 is the file"

# Version 1, with no names and one empty function
printf '%b' 'adcg\x01\0\0\0' '\0\0\0\0' '\0\0\0\xaa' '\0\0\0\0'{,} '\0\0\0\xac' '\0\0\0\0' \
	'\x01\0\0\0' '\0\0\0\0'{,,,,} '\0\0\0\xae' '\0\0\0\0'{,} >autofdo
GCOV=("$PERF" data convert -i autofdo --to-gcov)
refuses "--to-gcov takes one input" "one input" "${GCOV[@]}" gcov -i autofdo
refuses "and no option of another format" "cannot go with" "${GCOV[@]}" gcov --all
cp perf.data gcov
refuses "and spares a recording" "-f overwrites" "${GCOV[@]}" gcov
run "${GCOV[@]}" gcov -f
is "but for -f" "$(head -c 4 gcov)" adcg
mkfifo fifo && exec 7<>fifo
run "${GCOV[@]}" fifo
read -r -t 1 -N 4 -u 7 magic
is "it writes through a FIFO" "$(stat -c %F fifo) $magic" "fifo adcg"
exec 7<&-

name=$'-a b\'$(touch gotcha)\e[m;'
cp app "./$name"
recording "$TMP/$name"
rm -r out
run "${CONVERT[@]}"
ok "a name is kept" test -s "out/$name.bolt"
is "but sends no control character" "$(grep -c gotcha <<<"$out") $(grep -c $'\e' <<<"$out")" "5 0"
eval "words=($(grep -m 1 'perf2bolt.*gotcha' <<<"$out"))"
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
refuses "filters that pass nothing" "No sampled branch passes" "${CONVERT[@]}" --dsos lib.so.1
refuses "two formats" "cannot go with" "${CONVERT[@]}" --to-json out.json
refuses "a filter for another format" "only for --to-profile" \
	"$PERF" data convert --to-json out.json --pid 100
printf '%s\n' "task 100 app" "sample 0x401000" | gen cycles.data spe=no
refuses "a recording without branches" "no sampled branches" "${CONVERT[@]}" -i cycles.data
printf '%s\n' "task 100 app" "sample 0x401000" | gen cycles.data spe=no format=pipe
run "${CONVERT[@]}" < <(cat cycles.data)
like "a pipe has a name" "$err" "^- has no sampled branches"

{
	printf '%s\n' "task 100 app" "$APP"
	for ((i = 0; i < 1000; i++)); do echo "$CALL"; done
} | gen perf.data
run "${CONVERT[@]}"
like "enough samples" "$out" "^ +1000 +100.0% +yes "
like "a terminal shows progress" "$(script -qec "${CONVERT[*]@Q}" /dev/null)" "Counting branches"

done_testing
