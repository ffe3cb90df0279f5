#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On seeded random records we print what the peer does, but for differences.rst.
# bases: 6.12 mainline
# groups: peer

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# OTHER_PERF is our perf of the other base.
other=${OTHER_PERF:-$TOP/build/$([ "$BASE" = mainline ] && echo 6.12 || echo mainline)/perf}
seed=${SEED:-1}
diag "seed $seed"

recordings=(
	"cpus=1 | "
	"cpus=16 | tasks=40 pbt=yes call-return=yes branches=60 not-retired=5"
	"cpus=192 metadata=1 | tasks=300 per-buffer=5 slice=3 pbt=yes tied=40"
	"cpus=4 endian=big | tasks=6 threads=yes branches=30 backward=5 tied=5 per-buffer=100"
	"cpus=8 mode=system-wide context=no | tasks=20 slice=17 call-return=yes per-buffer=64"
	"mode=per-thread | tasks=5 pbt=yes branches=80 start=0xffff800080000000"
)
commands=(
	"--itrace=bl -F pid,brstack"
	"--itrace=bl1 -F comm,tid,event,ip,addr,brstackoff"
	"--itrace=bl1 -F flags,ip,dso,brstack"
	"--itrace=i1il -F tid,period,ip,weight,brstack"
	"--itrace=fmtM -F tid,event,ip,addr,weight"
	"--itrace=b --ns -F cpu,time,ip"
)

# as_peer: undoes, in our output, what Documentation/differences.rst lists for
# well-formed records. Kinds and speculation have tests of their own.
as_peer() {
	sed -E '\,/IND/,s,jmp,return,; s,/IND/,/RET/,; s,/SPEC_WRONG_PATH,/-,'
}

# The peer also invents samples: calls and returns as memory accesses of address
# 0, and a first instruction at address 0 when there are no timestamps.
without_invented() {
	squeeze | sed -E '/ memory: 0 /d; /^[0-9]+ 1 0 0$/d'
}

# output PERF OPTIONS...
output() {
	"$1" script -i perf.data "${@:2}" 2>errors || echo "status $? from $1: $(cat errors)"
}

for recording in "${recordings[@]}"; do
	read -ra settings <<<"${recording%|*}"
	gen perf.data "${settings[@]}" <<<"random 5000 seed=$seed ${recording#*|}"
	seed=$((seed + 1))
	: >ours && : >ours-as-peer && : >peers && : >others

	for command in "${commands[@]}"; do
		read -ra options <<<"$command"
		[[ $recording != mode=per-thread* || $command != *time* ]] || continue
		output "$PERF" "${options[@]}" | tee -a ours | as_peer | squeeze >>ours-as-peer
		[ -z "$PEER" ] ||
			output "$PEER" "${options[@]}" | without_invented >>peers
		[ ! -x "$other" ] || output "$other" "${options[@]}" >>others
	done

	ok "${recording% }: every command succeeds" awk '/^status/ { print; bad = 1 } END { exit bad || !NR }' ours ||
		continue
	if [ -n "$PEER" ]; then
		same_files "... as the peer" ours-as-peer peers
	else
		skip "... as the peer" "PEER is not set"
	fi
	if [ -x "$other" ]; then
		same_files "... as our other base" ours others
	else
		skip "... as our other base" "it is not built, and OTHER_PERF is not set"
	fi
done

done_testing
