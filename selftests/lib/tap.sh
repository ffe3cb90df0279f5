# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Sourced by every test: TAP output, assertions and a private place to work.
# The test runs in the empty directory $TMP and ends with `done_testing`.

set -u -o pipefail
export LC_ALL=C

SELFTESTS=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
TOP=$(dirname "$SELFTESTS")
BASE=${BASE:-6.12}
PERF=$(realpath -ms "${PERF:-$TOP/build/$BASE/perf}")
PEER=${PEER:+$(realpath -ms "$PEER")}
SPE_GEN=$(realpath -ms "${SPE_GEN:-$TOP/build/selftests/spe-gen}")

TMP=$(mktemp -d) || exit
trap 'cd / && rm -rf "$TMP"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM
cd "$TMP" || exit

# shellcheck source=selftests/lib/private.sh
. "$SELFTESTS/lib/private.sh"
private_home "$TMP/.home"

# A sanitizer's report goes to a file, where done_testing finds it whatever the test checked.
export ASAN_OPTIONS=abort_on_error=1:allocator_may_return_null=1:log_path=$TMP/.sanitizer
export UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1:log_path=$TMP/.sanitizer
export LSAN_OPTIONS=suppressions=$SELFTESTS/lib/stock-leaks.txt:print_suppressions=0

# Without -i, perf reads standard input in place of perf.data if it is a pipe.
exec </dev/null

tap_count=0
tap_failed=0
tap_todo=

# diag TEXT...: comment lines, at most 40 of them.
diag() {
	printf '%s\n' "$@" | sed -n '1,40s/^/# /p'
}

# pass NAME
pass() {
	if [ -e "$TMP/.failed" ]; then
		fail "$1"
	else
		echo "ok $((++tap_count)) - $1$tap_todo"
	fi
}

# fail NAME [DETAIL...]
fail() {
	echo "not ok $((++tap_count)) - $1$tap_todo"
	[ -n "$tap_todo" ] || tap_failed=$((tap_failed + 1))
	[ $# -eq 1 ] || diag "${@:2}"
	[ ! -e "$TMP/.failed" ] || { diag "$(<"$TMP/.failed")"; rm "$TMP/.failed"; }
	return 1
}

has_sanitizer() {
	[[ $(ASAN_OPTIONS=help=1 "$PERF" --version 2>&1) = *AddressSanitizer* ]]
}

# todo FAULT ASSERTION...: a known fault makes it fail. If it passes, that is a failure.
todo() {
	local tap_todo=" # TODO $1"
	"${@:2}"
}

# skip NAME REASON
skip() {
	echo "ok $((++tap_count)) - $1 # SKIP $2"
}

# skip_all REASON: ends the script, before its first test.
skip_all() {
	echo "1..0 # SKIP $1"
	exit 0
}

# bail_out REASON: ends the script as a failure.
bail_out() {
	echo "Bail out! $1"
	exit 1
}

# need COMMAND...: skips the script unless all are installed.
need() {
	local command
	for command; do
		command -v "$command" >/dev/null || skip_all "$command is not installed"
	done
}

done_testing() {
	local report
	[ ! -e "$TMP/.failed" ] || fail "the last commands succeed"
	for report in "$TMP"/.sanitizer.*; do
		! grep -qsE 'ERROR: |runtime error' "$report" || fail "no sanitizer reports" "$(<"$report")"
	done
	echo "1..$tap_count"
	exit $((tap_failed > 0))
}

# checked COMMAND...: if it fails, so does the next assertion. For a pipeline or
# a $(...), whose status is lost. A reader that leaves early is no failure.
checked() {
	"$@" && return
	local status=$?
	((status == 128 + 13)) || echo "status $status from: $*" >>"$TMP/.failed"
	return $status
}

# ok NAME COMMAND...: the command succeeds.
ok() {
	local output
	if output=$("${@:2}" 2>&1); then
		pass "$1"
	else
		fail "$1" "failed: ${*:2}" "$output"
	fi
}

# is NAME GOT EXPECTED
is() {
	if [ "$2" = "$3" ]; then
		pass "$1"
	else
		fail "$1" "$(diff -u --label expected --label got <(echo "$3") <(echo "$2"))"
	fi
}

# like NAME TEXT REGEX: a line of the text matches the extended expression.
like() {
	if grep -Eq -- "$3" <<<"$2"; then
		pass "$1"
	else
		fail "$1" "no line matches: $3" "$2"
	fi
}

# unlike NAME TEXT REGEX: no line matches.
unlike() {
	local found
	found=$(grep -E -- "$3" <<<"$2")
	if [ $? -eq 1 ]; then
		pass "$1"
	else
		fail "$1" "a line matches: $3" "$found"
	fi
}

# same_files NAME GOT EXPECTED: the files are equal, and not empty.
same_files() {
	if [ ! -s "$3" ]; then
		fail "$1" "$3 is empty"
	elif cmp -s "$2" "$3"; then
		pass "$1"
	else
		fail "$1" "$(diff -u "$3" "$2" | head -n 40)"
	fi
}

# same_as_peer NAME COMMAND [ARGUMENT]...: it prints for perf.data what unpatched mainline does.
same_as_peer() {
	if [ -z "$PEER" ]; then
		skip "$1" "PEER is not set"
		return
	fi
	"$PERF" "${@:2}" -i perf.data >ours 2>/dev/null || echo "status $?" >>ours
	"$PEER" "${@:2}" -i perf.data >peers 2>/dev/null
	# Rows of equal weight come in an order that differs between kernel versions.
	[ "$2" != report ] || { sort -o ours ours; sort -o peers peers; }
	same_files "$1" ours peers
}

# squeeze: a filter that leaves one space between words, and none around them.
squeeze() {
	sed -E 's/[[:space:]]+/ /g; s/^ //; s/ $//'
}

# run COMMAND...: sets $status, $out and $err. A hang ends with status 124.
run() {
	timeout -k 5 "${RUN_TIMEOUT:-60}" "$@" >"$TMP/.out" 2>"$TMP/.err"
	status=$?
	out=$(tr -d '\0' <"$TMP/.out")
	err=$(tr -d '\0' <"$TMP/.err")
}

# worked NAME: unless the last run succeeded and printed something, fails.
worked() {
	((status == 0)) && [ -n "$out" ] || fail "$1" "status $status, and ${#out} bytes of output" "$err"
}

# omits NAME REGEX: the last run worked, and no line of its output matches.
omits() {
	worked "$1" && unlike "$1" "$out" "$2"
}

# silent NAME [REGEX]: the last run worked, and had no message, or none that matches.
silent() {
	worked "$1" && unlike "$1" "$err" "${2:-.}"
}

# prints NAME EXPECTED COMMAND...: it succeeds and prints that, spacing apart.
prints() {
	run "${@:3}"
	if [ "$status" -ne 0 ]; then
		fail "$1" "status $status from: ${*:3}" "$err"
	else
		is "$1" "$(squeeze <<<"$out")" "$(squeeze <<<"$2")"
	fi
}

# refuses NAME REGEX COMMAND...: it fails, by no signal or hang, with that message.
refuses() {
	run "${@:3}"
	# perf exits with a negated errno, so signals are only the range above 128.
	if ((status == 0 || status == 124 || (status > 128 && status < 160))); then
		fail "$1" "status $status from: ${*:3}" "$err"
	else
		like "$1" "$err" "$2"
	fi
}

# gen FILE [SETTING=VALUE]... <DESCRIPTION: makes a recording.
gen() {
	"$SPE_GEN" -o "$@" || bail_out "cannot generate $1"
}
