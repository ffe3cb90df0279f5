#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# selftests/run counts what a script reports, and a broken script as a failure.
# bases: 6.12
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

export SPE_GEN

# script NAME COMMANDS
script() {
	printf '#!/bin/bash\n%s\n' "$2" >"$1.sh"
	chmod +x "$1.sh"
}

# counts NAME COMMANDS STATUS TOTAL
counts() {
	script case "$2"
	run "$SELFTESTS/run" ./case.sh
	is "$1" "$status: ${out##*$'\n'}" "$3: $4"
}

one="echo 'ok 1 - a'"
counts "a pass" "$one; echo 1..1" 0 "1 passed, 0 failed, 0 skipped"
counts "a skip" "echo 'ok 1 - a # SKIP why'; echo 1..1" 0 "0 passed, 0 failed, 1 skipped"
counts "a skipped script" "echo '1..0 # SKIP why'" 0 "0 passed, 0 failed, 1 skipped"
counts "a failure" "echo 'not ok 1 - a'; echo 1..1; exit 1" 1 "0 passed, 1 failed, 0 skipped"
like "... is named again beside the total" "$out" '^FAILED: case .*: not ok 1 - a$'
counts "no plan" "$one" 1 "1 passed, 1 failed, 0 skipped"
counts "a short run" "echo 1..2; $one" 1 "1 passed, 1 failed, 0 skipped"
counts "no test" "echo 1..0" 1 "0 passed, 1 failed, 0 skipped"
counts "a bad status" "$one; echo 1..1; exit 1" 1 "1 passed, 1 failed, 0 skipped"
counts "a crash" "$one; echo 1..1; kill -KILL \$\$" 1 "1 passed, 1 failed, 0 skipped"
TEST_TIMEOUT=0.2 counts "a hang" "exec sleep 30" 1 "0 passed, 1 failed, 0 skipped"

tap=". '$SELFTESTS/lib/tap.sh'"
counts "an expected failure" "$tap; todo fault is a 1 2; is b 1 1; done_testing" \
	0 "1 passed, 0 failed, 0 skipped, 1 failed as expected"
counts "... excuses no other" "$tap; todo fault is a 1 2; is b 1 2; done_testing" \
	1 "0 passed, 1 failed, 0 skipped, 1 failed as expected"
counts "an unexpected pass" "$tap; todo fault is a 1 1; done_testing" \
	1 "0 passed, 1 failed, 0 skipped"
like "... says what to do" "$out" "# TODO fault .*remove the mark"

counts "each assertion can fail" ". '$SELFTESTS/lib/tap.sh'
	: >empty
	ok a false
	is b 1 2
	like c one two
	unlike d one one
	same_files e empty empty
	prints f one echo two
	prints g '' false
	refuses h '' true
	refuses i '' bash -c 'kill -KILL \$\$'
	refuses j cause false
	is k \"\$(checked false)\" ''
	run true; omits l one; silent m
	run echo one; omits n one
	run sh -c 'echo one; echo two >&2'; silent o
	echo ERROR: a leak >.sanitizer.1
	done_testing" 1 "0 passed, 16 failed, 0 skipped"

# A perf that says what it has of the user's.
script perf "echo \"has: \${PERF_BUILDID_DIR:-}\$(ls -d ~/.debug 2>/dev/null)\$(cat \"\$PERF_CONFIG\")\""
script case ". '$SELFTESTS/lib/tap.sh'; is a \"\$(\$PERF)\" 'has: '; done_testing"
mkdir -p user/.debug
echo '[buildid] dir = /mine' >user/.perfconfig
user=(env "HOME=$TMP/user" "PERF_CONFIG=$TMP/user/.perfconfig" PERF_BUILDID_DIR=/mine "PERF=$TMP/perf.sh")
ok "the user's build-id cache and configuration reach no test" "${user[@]}" "$SELFTESTS/run" ./case.sh
run "${user[@]}" "$SELFTESTS/demo.sh" demo.data
like "nor the demo" "$out" '^has: $'

script old $'# bases: 6.1\n# groups: one two\necho ok 1; echo 1..1'
script new $'# groups: two\necho not ok 1; echo 1..1'
BASE=6.1 prints "a base chooses tests" old "$SELFTESTS/run" --list ./old.sh ./new.sh
BASE=6.12 prints "... 6.12 is not 6.1" new "$SELFTESTS/run" --list ./old.sh ./new.sh
BASE=6.1 prints "a group chooses tests" old "$SELFTESTS/run" --list -g two ./old.sh
BASE=6.1 refuses "to choose none is an error" "none of" "$SELFTESTS/run" -x one ./old.sh
refuses "so is an unknown group" "no test is in the group 'tow'" "$SELFTESTS/run" -x tow ./new.sh

BASE=6.1 run "$SELFTESTS/run" --tally tally ./old.sh
BASE=6.12 run "$SELFTESTS/run" --tally tally ./new.sh
run "$SELFTESTS/run" --total tally
is "one total over two runs" "$status: ${out##*$'\n'}" "1: 1 passed, 1 failed, 0 skipped"

done_testing
