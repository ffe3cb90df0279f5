#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A branch counts for the build that was mapped when it ran, or is left out.
# groups: external code

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"
# shellcheck source=selftests/lib/convert.sh
. "$SELFTESTS/lib/convert.sh"

# The same code, so that only the recording can tell the two apart.
link other.so $OTHER_ID 0x1000 -shared
OTHER="mmap 0x700000 0x3000 $TMP/other.so"
CALL="branch 0x70100c 0x701040"
CALLED="B 100c 1040 1 0 F 1040 1048 1"
JUMP="branch 0x701018 0x701000"
JUMPED="B 1018 1000 1 0 F 1000 1004 1"

# late LINE...: a pipe in which those events come between two branches, and before both.
late() {
	printf '%s\n' "task 100 app" "$LIB time=1000" "comm app time=3000" "$@" round round round \
		"task 100" "$CALL time=2000" "$JUMP time=5000" "buffer cpu=1" "other 0x1000" |
		record perf.data format=pipe mode=system-wide
	convert
}

late "$OTHER"
has "late trace data: the library that was unloaded" lib.so.bolt "$CALLED"
has "and the one in its place" other.so.bolt "$JUMPED"
is "R gives no stack that would be taken for the other's" "$(stacks --itrace=R)" \
	"701004/1 701018/701000 UNCOND"
late "comm other exec" "$OTHER"
has "before an exec" lib.so.bolt "$CALLED"
convert --comms other
is "--comms goes by the name of that time" "$(counts out/*.bolt)" "$JUMPED"
late exit "task 1 init" "fork 100" "task 100" "$OTHER"
has "before the pid was used again" lib.so.bolt "$CALLED"
has "and after" other.so.bolt "$JUMPED"

printf '%s\n' "task 100 app" "$APP" "$LIB" "$OTHER" "$CALL" "branch 0x40100c 0x401040" |
	record perf.data mode=per-thread
convert
like "a record without a time is left out if its code changed" "$(xargs <<<"$out")" \
	" 1 - left out .unknown. the code at these addresses changed"
is "but not if it stayed" "$(cd out && echo *.bolt)" app.bolt

"$PERF" buildid-cache --add other.so
printf '%s\n' "task 100 app" "$LIB build-id=$LIB_ID" "$CALL" \
	"task 200 container" "$LIB build-id=$OTHER_ID" "$JUMP" | record perf.data
convert --strict
has "two builds at one path: the one that is there" "lib.so-$LIB_ID.bolt" "$CALLED"
has "and the one in the cache" "lib.so-$OTHER_ID.bolt" "$JUMPED"

DELETED="mmap 0x700000 0x3000 \"$TMP/lib.so (deleted)\""
printf '%s\n' "task 100 app" "$DELETED build-id=$OTHER_ID" "$JUMP" | record perf.data
convert --strict
has "a deleted file keeps its name" lib.so.bolt "$JUMPED"
like "and its build" "$(<out/lib.so.origin)" "build-id $OTHER_ID"
rm -r "$HOME/.debug"
printf '%s\n' "task 100 app" "$DELETED" "$JUMP" | record perf.data
refuses "without a build-id, what took its place will not do" "file not found" "${CONVERT[@]}"

# The pid is that of this script, which has mapped no such file.
mkdir -p root/opt && cp lib.so root/opt
printf '%s\n' "task $$ app" "mmap 0x700000 0x3000 /opt/lib.so build-id=$LIB_ID" "$CALL" |
	record perf.data
convert --symfs root
has "a live process with the recorded pid hides nothing" lib.so.bolt "$CALLED"

printf '%s\n' "task 100 app" "$APP" "$LIB" "$CALL" "mmap 0x700000 0x3000 //anon" \
	"branch 0x401014 0x701000 indirect" "branch 0x701004 0x701008 cond not-taken" |
	record perf.data
convert --strict
has "generated code where a library lay is not the library's" lib.so.bolt "$CALLED"

printf '%s\n' "task 100 app" "$APP" "$LIB" "$CALL" "branch 0x401018 0x40101c cond not-taken" |
	record perf.data
convert
is "a file that has a jump where a branch was not taken is found out" \
	"$(cd out && echo *.bolt)" lib.so.bolt

# lost LINE...: the lines follow lost events, which may have been an exec of any program.
lost() {
	printf '%s\n' "task 100 app" "$LIB" "$CALL" "task 200 other" "$LIB" "switch 0 200" \
		"event 2 words=1,5 sample-id" "$@" | record perf.data mode=system-wide
	convert
}

lost "$CALL"
has "after lost events, branches that the file bears out count" lib.so.bolt \
	"B 100c 1040 2 0 F 1040 1048 2"
lost "$CALL" "branch 0x701008 0x701040"
has "but none if some are not the file's" lib.so.bolt "$CALLED"
like "and the table says so" "$(xargs <<<"$out")" " 2 - left out $TMP/lib.so the task or its mappings"
lost "branch 0x701004 0x701008 cond not-taken"
has "nor those that any code could have" lib.so.bolt "$CALLED"

lost "$CALL" "$OTHER"
has "nor any if another binary has had that place" lib.so.bolt "$CALLED"
lost "$APP" "event 2 words=1,5 sample-id" "branch 0x40100c 0x401040"
is "or in a program at a fixed address, where any build would be" "$(cd out && echo *.bolt)" lib.so.bolt
lost "fork 300" "task 300" "$CALL" "fork 301" "task 301" "branch 0x701004 0x701008 cond not-taken"
has "processes prove it together, so that no outcome is favoured" lib.so.bolt \
	"B 100c 1040 2 0 F 1004 100c 1 F 1040 1048 2"

printf '%s\n' "task 100 app" "$LIB" "task 200 other" "$LIB" "branch 0x701048 0x701010 indirect" |
	record perf.data context=no
"$PERF" inject --itrace=R -i perf.data -o stacks.data 2>summary
like "perf inject makes no sample of a guess" "$(<summary)" "1 dropped: the task or its mappings"

printf '%s\n' "task 100 app" "$LIB" "mmap 0x701000 0x1000 //anon" "$CALL" \
	"branch 0x702008 0x701010 indirect" | record perf.data
convert
like "a branch into the moved part of a text stays whole" "$(counts out/lib.so.bolt)" " B 2008 1010 1 0 "

printf '%s\n' "task 100 app" "$LIB" "$CALL" "branch 0x5000 0x701010 indirect" | record perf.data
convert
like "only a return shows that the call before its target ran" "$(counts out/lib.so.bolt)" " F 1010 1010 1 "

# Below --symfs there is no such file, but in the root of this script there is.
printf '%s\n' "task 4000001 gone" "mmap 0x700000 0x3000 $TMP/lib.so build-id=$LIB_ID" "$CALL" \
	"task $$ live" "mmap 0x700000 0x3000 $TMP/lib.so build-id=$LIB_ID" "$CALL" | record perf.data
convert --symfs root
has "a live process leads to a file that a dead one did not" lib.so.bolt "$CALLED"

# endless: a pipe, and then the file "fed" once the reader must have had some of it.
endless() {
	printf '%s\n' "task 100 app" "mmap 0x700000 0x3000 $TMP/service build-id=$LIB_ID"
	for ((i = 0; ; i++)); do
		printf '%s\n' round "$CALL size=64"{,,,,,,,,,}{,,,,,,,,,} || return
		((i != 200)) || touch fed
		[ ! -e fed ] || sleep 0.1
	done
}

cp lib.so service && rm -rf out
set -m
"${CONVERT[@]}" -i - < <(endless 2>/dev/null | "$SPE_GEN" format=pipe) >table 2>messages &
set +m
while [ ! -e fed ] && kill -0 $! 2>/dev/null; do sleep 0.1; done
cp other.so new && mv new service
kill -INT $! 2>/dev/null
wait $!
like "Ctrl-C on a pipe gives the profile so far" "$? $(counts out/service.bolt)" "^0 B 100c 1040 [1-9]"
like "and says so" "$(<messages)" "Interrupted: this is the profile so far"
like "a build that is gone by then gets no command" "$(<table)" "^ +replaced: the tools need"

done_testing
