#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --itrace=R: the stacks, their types, what is left out, and the summary.
# groups: code external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"

# gives NAME EXPECTED RECORD...: with app at 0x400000, and a missing binary at 0x900000.
gives() {
	printf '%s\n' "task 100 app" "$APP" "$LIB" "mmap 0x900000 0x3000 /gone" "${@:3}" |
		gen perf.data
	is "$1" "$(stacks --itrace=R)" "$2"
}

gives "not taken: on to the next branch" "40100c/1 401004/401008 COND" \
	"branch 0x401004 0x401008 cond not-taken"
gives "not taken, with no target packet" "40100c/1 401004/401008 COND" \
	"branch 0x401004 none cond not-taken"
gives "a range ends at a trap" "401024/1 401004/401020 COND" "branch 0x401004 0x401020 cond"
gives "a call is known by its opcode" "401048/1 40100c/401040 CALL" "branch 0x40100c 0x401040"
gives "so is a jump" "401004/1 401018/401000 UNCOND" "branch 0x401018 0x401000"
gives "an indirect call" "401048/1 401010/401040 IND_CALL" "branch 0x401010 0x401040 indirect"
gives "an indirect jump" "401018/1 401014/401018 IND" "branch 0x401014 0x401018 indirect"
gives "a return" "401010/1 401048/401010 RET" "branch 0x401048 0x401010 indirect"
gives "an exception return" "401004/1 401030/401000 ERET" "branch 0x401030 0x401000 indirect"
gives "a range crosses a page" "402008/1 401014/401ff8 IND" "branch 0x401014 0x401ff8 indirect"
gives "it ends before UDF" "401028/1 401014/401028 IND" "branch 0x401014 0x401028 indirect"
gives "none starts at UDF" "401014/40101c IND" "branch 0x401014 0x40101c indirect"
gives "it ends with the code" "402010/1 401014/40200c IND" "branch 0x401014 0x40200c indirect"
gives "none starts past the code" "401014/402014 IND" "branch 0x401014 0x402014 indirect"
gives "or between instructions" "401014/401002 IND" "branch 0x401014 0x401002 indirect"
gives "or in nothing" "401014/5000 IND" "branch 0x401014 0x5000 indirect"
gives "a hole does not hide the mapping beside it" "401014/40f000 IND
401048/1 40100c/401040 CALL" "branch 0x401014 0x40f000 indirect" "branch 0x40100c 0x401040"
gives "into a library" "701048/1 401010/701040 IND_CALL" "branch 0x401010 0x701040 indirect"
gives "with the code, PBT is not needed" "401048/1 40100c/401040 CALL" \
	"branch 0x40100c 0x401040 pbt=0x401000"

gives "without the code, PBT is used" "90100c/901040 CALL 1/901000" \
	"branch 0x90100c 0x901040 call pbt=0x901000"
gives "but for a branch not taken" "90100c/901040 1/901000" \
	"branch 0x901004 0x901008 cond not-taken pbt=0x901000" "branch 0x90100c 0x901040 pbt=0x901000"
gives "a PBT after the branch is no range" "90100c/901040" "branch 0x90100c 0x901040 pbt=0x901010"
gives "nor is one in another mapping" "90100c/901040" "branch 0x90100c 0x901040 pbt=0x8ffff0"
gives "with neither, the branch stands alone" "901004/901008 COND" \
	"branch 0x901004 0x901008 cond not-taken"
gives "and is not guessed to be a return" "901048/901010" "branch 0x901048 0x901010 indirect"
prints "nor flagged as one" jmp "$PERF" script --itrace=R -F flags
gives "into readable code: both ranges" "401010/1 901048/401010 RET 1/901040" \
	"branch 0x901048 0x401010 indirect return pbt=0x901040"
gives "out of it: none" "401010/901040 IND_CALL" "branch 0x401010 0x901040 indirect pbt=0x401010"

wrong=("branch 0x40100c 0x401020 pbt=0x401000" "branch 0x401008 0x401040 pbt=0x401000")
right="branch 0x401048 0x401010 indirect pbt=0x401040"
gives "with a build-id in the mapping, each branch is judged by itself" "40100c/401020 1/401000
401008/401040 1/401000
401010/1 401048/401010 RET" "$APP build-id=$APP_ID" "${wrong[@]}" "$right"
like "and the binary is named" "$(<summary)" " 2 in $TMP/app: the file lacks the code that ran"
gives "without, a file that lacks branches gives no more ranges" "40100c/401020 1/401000
401008/401040 1/401000
401048/401010 1/401040" "${wrong[@]}" "$right"

gives "a branch that raised an exception and did not retire gives nothing" \
	"401004/1 401018/401000 UNCOND" \
	"branch 0x40100c 0x401040 exception not-retired" "branch 0x401018 0x401000 exception"
like "and is counted" "$(<summary)" " 1 dropped: raised an exception"

gives "wrong-path branches and other records give nothing" "401048/1 40100c/401040 CALL
901004/901020 COND 1/901000" \
	"branch 0x401018 0x401000 not-retired" "load 0x401000 0x1234 pbt=0x401000" \
	"branch 0x401014 none indirect" "branch 0x40100c 0x401040 miss latency=9" \
	"branch 0x901004 0x901020 cond pbt=0x901000" \
	"branch 0x901004 0x901008 cond not-taken pbt=0x901000" "branch 0x401018 0x401000 cut=5"
is "the summary counts each cause, and names the binary" \
	"$(sed -n '/^Arm SPE/,$p' summary | squeeze)" \
	"Arm SPE ranges: 7 records read, 2 used, 5 dropped; the core has PBT
1 used with a range from the code
1 used with a range from PBT
1 dropped: not a branch
1 dropped: wrong path
1 dropped: no target
1 dropped: not taken, and counted by the ranges from PBT
1 dropped: cut short
Branches whose code could not be read:
2 in /gone: file not found"
prints "every field of a sample" \
	"branch: call/miss/ 401040 40100c 0x401048/0x1/-/-/-/0//- 0x40100c/0x401040/M/-/-/0/CALL/-" \
	"$PERF" script --itrace=R -F event,flags,addr,ip,brstack --dsos app
run "$PERF" script --itrace=Ri -F event,brstack
is "other events have no stack beside it" "$(grep -c instructions <<<"$out") $(grep -c / <<<"$out")" "6 2"
stacks --itrace=Ri2i >/dev/null
like "records that a period skips are still read" "$(<summary)" "ranges: 7 records read"
like "and counted" "$(<summary)" " 3 dropped: skipped for the --itrace period"
refuses "R does not go with c" "cannot go with c or r" "$PERF" script --itrace=Rc

gives "a core without PBT" "401048/1 40100c/401040 CALL" "branch 0x40100c 0x401040"
like "is said to have none" "$(<summary)" "the core gave no PBT"

printf '%s\n' "task 100 app" "sample 0x401000" | gen cycles.data spe=no
run "$PERF" script -i cycles.data --itrace=R
like "R says so if there is no SPE data" "$err" "R has no effect: the recording has no Arm SPE"

for form in format=pipe endian=big mode=per-thread "mode=system-wide context=no"; do
	# shellcheck disable=SC2086 # settings
	gen perf.data $form <<-EOF
		task 100 app
		$APP
		switch 0 100
		branch 0x401004 0x401008 cond not-taken
		branch 0x40100c 0x401040
	EOF
	is "$form" "$(stacks --itrace=R)" "40100c/1 401004/401008 COND
401048/1 40100c/401040 CALL"
done

for suite in "A64 branch decoder" "Ranges of sampled A64 branches"; do
	run "$PERF" test "$suite"
	like "perf test: $suite" "$out$err" "$suite *: Ok"
done

done_testing
