#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In each usual way to record, perf gives just the branches that the core wrote.
# groups: vm

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/guest.sh
. "$SELFTESTS/lib/guest.sh"

[ -f "$GUEST_PEER" ] && cp "$GUEST_PEER" peer

in_guest --kernel "$BASE" <<'END'
family=(./A spin=30 fork=2 spin=30 exec=./B cpu=1 spin=30 threads=2 cpu=0 spin=30)

# ways PREFIX: those that are open to any user
ways() {
	record $1-command ./A spin=100
	record $1-exec ./A spin=50 exec=./B spin=50
	record $1-family "${family[@]}"
	record $1-zstd -z "${family[@]}"
	record $1-per-thread --per-thread ./A spin=50 cpu=1 spin=50 cpu=0 spin=50
	record $1-pipe -o - ./A spin=50 fork=2 spin=50 | cat >$1-pipe.data

	$as ./A stop spin=50 fork=2 spin=50 &
	until grep -q stopped /proc/$!/status; do sleep 0.01; done
	record $1-attached -p $! bash -c "trap '' TERM; kill -CONT $!; tail --pid $! -s 0.05 -f /dev/null"
}

ways root
as=as-user ways user
record root-all -a "${family[@]}"
record root-kcore --kcore ./A spin=100
spe=arm_spe/branch_filter=1,jitter=1/ record root-kernel ./A spin=50 sleep=1 spin=50
record killed -m ,64K ./A spin=500 sleep=50 signal=9 || true

if [ -f peer ]; then
	perf=./peer record peer-root "${family[@]}"
	perf=./peer as=as-user record peer-user "${family[@]}"
	perf=./peer record peer-zstd -z "${family[@]}"
	perf=./peer record peer-pipe -o - ./A spin=100 | cat >peer-pipe.data
fi

for name in root-family user-family root-pipe; do
	perf script -f -i $name.data --itrace=bl1 -F comm,tid,ip,dso,brstack >$name.guest
done
END

for user in root user; do
	for way in command exec family zstd per-thread pipe attached; do
		matches "$user: $way" $user-$way
	done
done
matches "root: -a" root-all
matches "root: --kcore" root-kcore
matches "root: the kernel too" root-kernel
is "with the kernel's own branches" \
	"$("$PERF" script -i root-kernel.data --itrace=b -F ip 2>/dev/null | awk 'length($1) == 16 { print $1 }' | sort)" \
	"$(awk '$4 == 1 && $7 != "0" { print $6 }' root-kernel.log | sort)"

for name in root-family user-family root-pipe; do
	parsed <$name.guest >got
	same_files "$name, decoded in the guest" got $name.written
done

decoded killed >got
written killed | head -n "$(wc -l <got)" >expected
same_files "a killed recording has the first branches" got expected
ok "and lacks only those that were still in a buffer" \
	test "$(wc -l <got)" -ge $(($(written killed | wc -l) - 1024))

for way in root user zstd pipe; do
	if [ -f peer ]; then
		matches "recorded by unpatched perf: $way" peer-$way
	else
		skip "recorded by unpatched perf: $way" "$GUEST_PEER is missing"
	fi
done

is "perf record has only its usual messages" "$(grep -v '^\[ perf record: ' root-command.err)" ""
run "$PERF" script -i root-command.data --itrace=b
silent "an ordinary recording has no message on unwinding" unwind
run "$PERF" script -i root-command.data
silent "nor on metadata" metadata

done_testing
