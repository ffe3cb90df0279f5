#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Recordings in which the task, the order or the code is hard to find.
# groups: vm

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/guest.sh
. "$SELFTESTS/lib/guest.sh"

build_steps pie -pie -fPIE

in_guest --kernel "$BASE" <<'END'
contained='unshare --pid --fork --mount-proc'
as=$contained record container ./A spin=100
as=$contained record container-family ./A spin=30 fork=2 spin=30 exec=./B spin=30
record clock -k mono ./A spin=50 exec=./B spin=50
record per-thread --per-thread ./A spin=50 exec=./B spin=50
snapshot=(spin=50 signal=12 sleep=50)
record snapshots -Se -m ,64K ./A cpu=0 spin=400 "${snapshot[@]}" "${snapshot[@]}" "${snapshot[@]}"
record wrapped -Se -m ,16K ./A cpu=0 spin=300 "${snapshot[@]}" spin=300 exec=./B spin=30
record thread-exec ./A threads=1 spin=100 exec=./B spin=50
as=as-user record no-switches --no-switch-events ./A fork=3 spin=100
record one-cpu -C 0 taskset -c 1 ./A cpu=0 spin=50
next_pid='echo 999 >/proc/sys/kernel/ns_last_pid'
record reused bash -c "$next_pid; ./A spin=50; $next_pid; ./B spin=50; :"
record inner $contained ./A fork=2 spin=30 exec=./B spin=30
record overwrite --overwrite ./A 2>/dev/null || true
record lost -m ,8K ./A signal=19 spin=500 signal=18
record remapped ./A remap spin=100
# Without jitter a sample is a whole number of counts, so that they add up exactly.
spe=arm_spe/branch_filter=1,jitter=0/u record two-bases bash -c './pie spin=100; ./pie spin=100'
END

# The log has the pids that the host knows, so number them in their order.
# shellcheck disable=SC2016 # for awk
renumbered=(awk '$1 != last { last = $1; task++ } { $1 = task; print }')

# matches_or_warns TEST NAME: where the file cannot tell, perf has to say so.
# shellcheck disable=SC2016 # for awk
matches_or_warns() {
	if decoded "$2" >/dev/null && grep -Eq "later exec|inaccurate" "$2.messages"; then
		matches "$1, with a warning" "$2" awk '{ print $4, $5, $6, $7 | "sort" }'
	else
		matches "$1" "$2"
	fi
}

# among TEST NAME: perf gives branches, and none more often than the core wrote it.
among() {
	decoded "$2" | sort >got
	written "$2" | sort | comm -12 - got >expected
	same_files "$1" got expected
}

matches "in a container" container "${renumbered[@]}"
matches "with forks and execs there" container-family "${renumbered[@]}"
matches_or_warns "with another clock" clock
matches_or_warns "per thread, with an exec" per-thread
among "snapshots that overlap" snapshots
among "snapshots of a buffer that has wrapped" wrapped
matches "a pid that is used again" reused
matches "a container, from outside" inner
matches "-C, and a program that starts on another CPU" one-cpu
matches_or_warns "neither context packets nor switches" no-switches
like "--overwrite is refused" "$(cat overwrite.err)" "Use --snapshot"

# The thread takes the leader's tid, but the kernel leaves the old one in CONTEXTIDR.
decoded thread-exec >got
is "a second thread calls exec" "$(awk '/\/B / { print $1, $2 }' got | uniq)" \
	"$(written thread-exec | awk 'NR == 1 { print $1 }') B"

among "a buffer that overflowed" lost
run "$PERF" script -i lost.data --itrace=R -F brstack
like "and R's summary says so" "$(grep -A 9 'Arm SPE' <<<"$err")" "lost"

# ranges NAME: the percentage of its samples that have one
ranges() {
	"$PERF" script -i "$1.data" --itrace=R -F brstack 2>/dev/null |
		awk '{ ranges += NF == 2 } END { print NR ? int(100 * ranges / NR) : 0 }'
}

ok "text moved to anonymous memory has ranges" test "$(ranges remapped)" -ge 95

# counted [OPTION]...: the total of the taken branches in the PIE's profile
counted() {
	checked "$PERF" data convert -f -i two-bases.data --sampled --to-profile profiles "$@" >/dev/null 2>&1
	awk '$1 == "B" { sum += $4 } END { print sum + 0 }' profiles/pie.bolt
	rm -r profiles
}

read -r one other < <("$PERF" script -i two-bases.data -F comm,pid --comms pie | awk '{ print $2 }' | uniq | xargs)
one=$(counted --pid "$one") other=$(counted --pid "$other")
ok "two processes of a PIE make one profile ($one and $other)" \
	test "$one" -gt 0 -a "$other" -gt 0 -a "$(counted)" = $((one + other))

done_testing
