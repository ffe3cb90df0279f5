#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: PERF=... PEER=... selftests/bench/profiles.sh
#
# The CPU time from a recording of SQLite to BOLT's profile, with --to-profile and
# with unpatched mainline; and the memory of --to-profile at ten times the size.
# Each recording has 4 million records of 64 bytes.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../../scripts/lib/common.sh"
# shellcheck source=selftests/lib/profile.sh
. "$TOP/selftests/lib/profile.sh"

RECORDS=4000000
RUNS=${RUNS:-3}
PROGRAM=$BUILD/sqlite-bench/program
PIE=$BUILD/sqlite-bench/pie/program

# timed NAME COMMAND...
timed() {
	"$TOOLS/measure" "$1.times" "${@:2}" >/dev/null 2>log || die "$(cat log)"
}

# least NAME [COLUMN]
least() {
	cut -d ' ' -f "${2:-1}" "$1.times" | sort -n | sed -n 1p
}

# row TITLE THEIRS OURS [MORE]
row() {
	awk -v title="$1" -v theirs="$2" -v ours="$3" -v more="${4:-0}" 'BEGIN {
		printf "%-24s %8.2f s %8.2f s %7.1f\n", title, theirs, ours + more, theirs / (ours + more)
	}'
}

tenfold() {
	local i
	cat description
	for ((i = 1; i < 10; i++)); do
		grep -E '^(branch|round)' description
	done
}

[[ $# -eq 0 && -x ${PERF:-} && -x ${PEER:-} ]] || usage
PERF=$(realpath "$PERF") PEER=$(realpath "$PEER")
make_scratch
private_home "$SCRATCH/home"
build_tools truth.so measure
use_sqlite 2
[ -x "$PROGRAM" ] || compile "${PROGRAM%/*}" static
[ -x "$PIE" ] || compile "${PIE%/*}" static -fPIE -static-pie
cd "$SCRATCH"
mkdir peer && ln -s "$PEER" peer/perf

emulate "${PROGRAM%/*}" run period=1,jitter=8
describe run | awk -v most=$RECORDS '$1 == "branch" { records++; $0 = $0 " size=64" }
				     records <= most' >description
[ "$(grep -c ^branch description)" = $RECORDS ] || die "the run was too short"
"$SPE_GEN" -o perf.data <description
"$TOP/selftests/bench/server.sh" "$PIE" $RECORDS | "$SPE_GEN" -o server.data

for ((run = 0; run < RUNS; run++)); do
	timed server-script "$PEER" script -i server.data --itrace=bl -F pid,brstack
	timed server-convert "$PERF" data convert -i server.data --to-profile server
	timed script "$PEER" script -i perf.data --itrace=bl -F pid,brstack
	timed convert "$PERF" data convert -i perf.data --to-profile out
	PATH=$SCRATCH/peer:$PATH timed spe perf2bolt "$PROGRAM" --spe -p perf.data -o theirs.fdata
	timed pa perf2bolt "$PROGRAM" --pa -p out/program.bolt -o ours.fdata
done
[[ -s theirs.fdata && -s ours.fdata && -s server/program.bolt ]] || die "a profile is empty"

printf '\nSQLite, %d records, %d MB: CPU time, the least of %d runs\n' $RECORDS \
	$(($(stat -c %s perf.data) >> 20)) "$RUNS"
printf '%-24s %10s %10s %7s\n' '' mainline ours ratio
row "48 processes, 64 CPUs" "$(least server-script)" "$(least server-convert)"
row "one process, one CPU" "$(least script)" "$(least convert)"
row "the whole way to .fdata" "$(least spe)" "$(least convert)" "$(least pa)"

tenfold | "$SPE_GEN" -o perf.data
timed large "$PERF" data convert -i perf.data --to-profile out
timed piped "$PERF" data convert -i - --to-profile out < <(tenfold | "$SPE_GEN" format=pipe)
printf '\nAnonymous memory: %d kB; at ten times the records %d kB, and from a pipe %d kB\n' \
	"$(least convert 2)" "$(least large 2)" "$(least piped 2)"
