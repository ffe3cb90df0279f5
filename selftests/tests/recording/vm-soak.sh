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

for ((round = $(<rounds); round > 0; round--)); do
	./v1 load=./one.so fork=150 spin=3
	./v2 load=./two.so fork=150 spin=3
	# Fill both buffers: an idle CPU keeps its records, and perf the tasks of that time.
	./v1 cpu=0 spin=1500 cpu=1 spin=1500
	awk '/^RssAnon/ { print $2 }' /proc/$converter/status >>memory
done
kill -INT -$group
wait $converter
END

counts_match "$(($(<rounds) * 300)) processes" soak 10240 v1 v2 one.so two.so

# The memory is that of the largest backlog so far, which varies from run to run, so this
# is only a bound. To keep each process with its maps would take 3 kB, or 9 MB in ten rounds.
ok "it stays under 8 MB (kB: $(xargs <memory))" test "$(tail -n 1 memory)" -lt 8192

done_testing
