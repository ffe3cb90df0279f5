#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Builds and plugins take turns at one address. However that is recorded, each gets the
# counts that the core wrote. Where the recording cannot tell, it gets fewer, never more.
# groups: vm

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/guest.sh
. "$SELFTESTS/lib/guest.sh"

build_service
rm A B C

in_guest --kernel "$BASE" <<'END'
plugins=(load=./one.so load=./two.so)
single=(./v1 spin=50 "${plugins[@]}" cpu=1 exec=./v2 spin=50 "${plugins[@]}")
family=(./v1 spin=30 fork=2 spin=30 "${plugins[@]}" exec=./v2 "${plugins[@]}" threads=2 spin=30)
contained='unshare --pid --fork --mount-proc'
next_pid='echo 999 >/proc/sys/kernel/ns_last_pid'

# Each of these makes NAME.data, and the same through a pipe as NAME-pipe.data.
both() {
	mark $1
	$as perf record -q -j any,u -c 1024 -o $1.data "${@:2}"
	mark $1-pipe
	$as perf record -q -j any,u -c 1024 -o - "${@:2}" | cat >$1-pipe.data
}

both family "${family[@]}"
both zstd -z -a "${family[@]}"
both small-buffers -a -m 8,32K "${family[@]}"
both thread-exec ./v1 threads=1 spin=50 "${plugins[@]}" exec=./v2 spin=50
both reused -a bash -c "$next_pid; ./v1 spin=50 load=./one.so; $next_pid; ./v2 spin=50 load=./two.so; :"
both container -a $contained "${family[@]}"
as=$contained both inside "${family[@]}"
as=as-user both user "${family[@]}"

both per-thread --per-thread "${single[@]}"
both clock -k mono "${single[@]}"
as=as-user both no-switches --no-switch-events "${family[@]}"
both snapshots -Se -m ,16K ./v1 spin=200 signal=12 sleep=20 "${single[@]:1}"
# perf is stopped, and its buffers overflow: that of the trace, and that of the mappings.
both lost-trace -m ,8K ./v1 signal=19 spin=300 "${single[@]:1}" signal=18 sleep=20 spin=50
many=()
for _ in {1..20}; do many+=("${plugins[@]}"); done
both lost-events -m 1 ./v1 cpu=0 signal=19 "${many[@]}" exec=./v2 spin=50 signal=18 sleep=20 spin=50
END

binaries=(v1 v2 one.so two.so)

# counts NAME: leaves the counts of all binaries in "got", and those of the log in "expected".
counts() {
	local binary
	if [[ $1 = *-pipe ]]; then
		"$PERF" data convert -i - --sampled --to-profile "$1" < <(cat "$1.data")
	else
		"$PERF" data convert -f -i "$1.data" --sampled --to-profile "$1"
	fi >"$1.table" 2>&1
	for binary in "${binaries[@]}"; do
		profiled "$1" "$binary" 1024 | sed "s/^/$binary /" >&3
		logged "$1" "$binary" | sed "s/^/$binary /"
	done >expected 3>got
}

for name in {family,zstd,small-buffers,thread-exec,reused,container,inside,user}{,-pipe}; do
	counts "$name"
	same_files "$name" got expected || diag "$(<"$name.table")"
done

# Some of these may have no profile at all, but the table then says what was left out.
for name in {per-thread,clock,no-switches,snapshots,lost-trace,lost-events}{,-pipe}; do
	counts "$name"
	is "$name: no count is too high" "$(grep -c 'Samples  *Ranges' "$name.table")$(
		awk 'NR == FNR { ran[$1, $2, $3] = $4; next } $4 > ran[$1, $2, $3] + 0' expected got)" 1 ||
		diag "$(<"$name.table")"
done

done_testing
