#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A live pipe sees thousands of short processes come and go, of two builds with plugins.
# The conversion's memory stays flat, and its counts are those that the core wrote.
# SOAK_ROUNDS makes it longer.
# groups: vm

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/guest.sh
. "$SELFTESTS/lib/guest.sh"

build_service
rm A B C
echo "${SOAK_ROUNDS:-10}" >rounds

in_guest --kernel "$BASE" <<'END'
# So few that each is used many times
echo 1000 >/proc/sys/kernel/pid_max

mark soak
set -m
perf record -j any,u -a -m ,32K -o - 2>soak.err |
	perf data convert -i - --to-profile soak --sampled >soak.table 2>&1 &
set +m
converter=$! group=$(jobs -p %%)
until grep -q poll /proc/$group/wchan; do sleep 0.01; done

# Both CPUs work, since one that is idle keeps its records, and perf the tasks of that time.
for ((round = $(<rounds); round > 0; round--)); do
	./v1 cpu=0 load=./one.so fork=150 spin=3
	./v2 cpu=1 load=./two.so fork=150 spin=3
	awk '/^RssAnon/ { print $2 }' /proc/$converter/status >>memory
done
kill -INT -$group
wait $converter
END

counts_match "$(($(<rounds) * 300)) processes" soak 10240 v1 v2 one.so two.so

# To keep each process that has exited would take 3 kB.
mapfile -t memory <memory
half=$((${#memory[@]} / 2))
ok "the second half takes under 300 bytes a process (kB: ${memory[*]})" \
	test $(((memory[-1] - memory[half - 1]) * 1024)) -lt $((half * 300 * 300))

done_testing
