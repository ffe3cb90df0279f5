#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record -b and -j use SPE on the emulated server, or say why they cannot.
# groups: vm

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/guest.sh
. "$SELFTESTS/lib/guest.sh"
# shellcheck source=selftests/lib/profile.sh
. "$SELFTESTS/lib/profile.sh"

need "${PROFILE_COMMANDS[@]}"
build_tools truth.so || bail_out "cannot build the plugin"
use_workload 30
compile . static || bail_out "cannot build the workload"
aarch64-linux-gnu-gcc -static -o any-event "$SELFTESTS/vm/any-event.c" || bail_out "cannot compile"

mkdir -p shell/lib
cp "$TOP/build/$BASE/src/tools/perf/tests/shell/test_brstack.sh" shell &&
	cp "$TOP/build/$BASE/src/tools/perf/tests/shell/lib/perf_has_symbol.sh" shell/lib ||
	bail_out "run 'make source'"

cat >job <<'EOF'
# try NAME COMMAND...: keeps its messages and its status.
try() {
	"${@:2}" >$1.out 2>$1.err
	echo $? >$1.status
}

# record NAME ARGUMENT...
record() {
	try $1 $as perf record -o $1.data "${@:2}"
}

# plan NAME ARGUMENT...: stops short of recording.
plan() {
	try $1 $as perf record --dry-run "${@:2}" true
}

as=as-user
record user -b ./program 30
record guide -e cycles:u -j any,u -c 512 ./program 30
record user-kernel -j any,k ./program 1
try pipe as-user perf record -b -o - ./program 2
plan user-cycles -e cycles -b

as=
record root -b -c 1024 ./program 1
record kernel -j any,k -c 1024 ./program 1
record all -a -b ./program 2
record named -e arm_spe/branch_filter=1,jitter=1/u -c 512 ./program 30
record unfiltered -e arm_spe//u -c 4096 ./program 1
record event_filter -e arm_spe/branch_filter=1,event_filter=0x82/u -c 512 ./program 1
record min_latency -e arm_spe/branch_filter=1,min_latency=12/u -c 512 ./program 1
record load_filter -e arm_spe/load_filter=1/u -c 4096 ./program 1
try table perf test "Arm SPE in place of branch stacks"
try brstack bash shell/test_brstack.sh
./program 100000 &
record attached -b -F 20000 -p $! sleep 0.05
echo $! >attached.pid
perf record -b -m ,8K -o killed.data -p $! 2>killed.err &
while kill -0 $! && (($(stat -c %s killed.data || echo 0) < 50000)); do sleep 0.02; done
kill -9 $! "$(<attached.pid)"

plan event-user -e cycles:u -b
plan event-kernel -e instructions:k -j any,any_call,save_type
plan filter-first -e cycles:k -j any,u
plan all-user --all-user -b
plan terms -e cycles/period=2048,branch_type=any/u
plan freq-term -e cycles/freq=1000/ -b
plan raw -e r21:u -b
plan quiet -q -b
plan no-branches -e cycles
plan own-event -e arm_spe// -b
try brbe ./any-event perf record --dry-run -b true

for filter in any_call any_ret ind_call ind_jmp call cond any,hv any,in_tx any,no_tx any,abort_tx \
	any,stack any,hw_index any,priv any,counter; do
	plan refuse-${filter#any,} -j $filter
done
plan other-event -e cycles,task-clock -b
plan call-graph -g -b
plan uid -u root -b
plan both -c 1000 -F 1000 -b

# As if this core advised a longer interval
echo 1024 >min_interval
busybox mount --bind min_interval /sys/bus/event_source/devices/arm_spe_0/caps/min_interval
plan least -b -c 256
busybox umount /sys/bus/event_source/devices/arm_spe_0/caps/min_interval

echo 3 >/proc/sys/kernel/perf_event_paranoid
as=as-user record forbidden -b true
rmmod arm_spe_pmu
record no-spe -b true
EOF
vm 'bash job'
[[ $status = 0 && -s user.data ]] || bail_out "the guest failed: $err $(cat user.err)"

# uses NAME PERIOD MODIFIER: perf succeeded, and named that event in one line.
uses() {
	is "$1: period $2, levels '$3'" "$(cat "$1.status") $(grep 'Arm SPE' "$1.err")" \
		"0 [ perf record: No branch stacks on this CPU, using Arm SPE: arm_spe/branch_filter=1,event_filter=2,jitter=1,period=$2/$3 ]"
}

# no_fallback NAME: perf succeeded, and announced no SPE.
no_fallback() {
	is "$1: no word of SPE" "$(cat "$1.status") $(grep -c 'Arm SPE' "$1.err")" "0 0"
}

# failed NAME REGEX
failed() {
	like "$1: fails with '$2'" "$(sed "s/^/$(cat "$1.status") /" "$1.err")" "^[1-9][0-9]* .*$2"
}

uses user 10240 u
uses guide 512 u
uses pipe 10240 u
uses user-cycles 10240 u
uses root 1024 ''
uses kernel 1024 k
uses all 10240 ''
uses attached 29952 ''
uses event-user 10240 u
uses event-kernel 10240 k
uses filter-first 10240 u
uses all-user 10240 u
uses terms 2048 u
uses freq-term 599808 ''
uses raw 10240 u
uses least 1024 ''
like "and says that it is the least" "$(cat least.err)" "shortest period.* 1024"
for name in quiet no-branches own-event named brbe; do
	no_fallback $name
done

is "an event for branches that the user named gets no advice" \
	"$(grep -v 'Woken up' named.err | cut -d ' ' -f 4)" Captured
like "perf test has the table of options" "$(cat table.out table.err)" "branch stacks.*: Ok"
is "test_brstack.sh skips" "$(cat brstack.status) $(grep -c any_call brstack.out)" "2 1"

for file in refuse-*.err; do
	name=${file%.err}
	failed "$name" "cannot honour the branch filter '${name#refuse-}'"
done
failed other-event "cannot stand in for event 'task-clock'"
failed call-graph "cannot honour -g"
# 6.12 follows the tasks of that user, and needs no filter.
[ "$BASE" = 6.12 ] || failed uid "cannot honour --uid"
failed both "frequency and period"
failed user-kernel perf_event_paranoid
failed forbidden perf_event_paranoid
for check in "virtual machine" "modprobe arm_spe_pmu" kpti=off perf_event_paranoid \
	"PMU Hardware or event type doesn't support branch stack sampling\\."; do
	failed no-spe "$check"
done

# output FILE ARGUMENT...: of perf script
output() {
	"$PERF" script -f -i "$@" 2>/dev/null
}

mv pipe.out pipe.data
for name in user guide pipe root all attached killed named unfiltered; do
	output $name.data -F pid,brstack >got
	output $name.data -F pid,brstack --itrace=R >expected
	same_files "$name: is read as R" got expected
	like "$name: has ranges" "$(head -n 1000 got)" '/0x1/'
done

for filter in event_filter min_latency load_filter; do
	refuses "the stacks are refused after $filter" "$filter has left out branches" \
		"$PERF" script -f -i $filter.data -F pid,brstack
	run "$PERF" script -f -i $filter.data
	silent "but not the samples" "left out"
done
like "nor --itrace=bl" "$(output min_latency.data -F brstack --itrace=bl)" '/COND/'
run "$PERF" inject -f --itrace=R -i min_latency.data -o biased.data
like "--itrace=R names the filter" "$err" "min_latency has left out branches"

# levels NAME: where its branches were
levels() {
	output "$1.data" --itrace=b -F ip | awk '{ print $1 ~ /^ffff....../ && length($1) == 16 ? "kernel" : "user" }' |
		sort -u | xargs
}

is "an ordinary user gets user branches" "$(levels user)" user
is "root gets both" "$(levels root)" "kernel user"
is "k gets the kernel's" "$(levels kernel)" kernel
is "-p gets that process" "$(output attached.data -F pid | sort -u | squeeze)" "$(cat attached.pid)"
is "every record is of a branch" "$(output user.data --itrace=i -F ip | wc -l)" \
	"$(output user.data --itrace=b -F ip | wc -l)"

# The jitter adds 128 to each period on average, so they are as 10368 to 640.
ratio=$(($(output guide.data -F ip | wc -l) / $(output user.data -F ip | wc -l)))
ok "-c sets the rate ($ratio times the default)" test $ratio -ge 14 -a $ratio -le 18
run "$PERF" script -f -i guide.data -F ip
silent "an ordinary user's buffer loses nothing" lost
like "buildid-list --with-hits has the program" \
	"$("$PERF" buildid-list -f --with-hits -i user.data)" "^$(build_id program) "

emulate . exact
exact_profiles program exact
convert "$PERF" program guide.data direct
"$PERF" inject -f --itrace=R --strip -i guide.data -o lbr.data 2>/dev/null
convert "$PERF" program lbr.data injected
sort -o direct.fdata direct.fdata && sort -o injected.fdata injected.fdata
same_files "perf2bolt makes of it what it makes of R" direct.fdata injected.fdata
same_files "so does llvm-profgen" direct.prof injected.prof
like "which is near the exact profile" "$(similarity exact/exact.prof direct.prof)" '^9[5-9]\.'

convert "$PERF" program named.data named
like "so is that of an event that the user named" "$(similarity exact/exact.prof named.prof)" '^9[5-9]\.'
"$PERF" inject -f --itrace=R --strip -i named.data -o lbr.data 2>/dev/null
convert "$PERF" program lbr.data injected
sort -o named.fdata named.fdata && sort -o injected.fdata injected.fdata
same_files "of which perf2bolt makes what it makes of R" named.fdata injected.fdata

with_perf "$PERF" perf2bolt program -p min_latency.data -o biased.fdata >/dev/null 2>&1
with_perf "$PERF" llvm-profgen --binary=program --perfdata=min_latency.data --output=biased.prof >/dev/null 2>&1
is "neither tool makes a profile of a biased recording" "$(ls named.prof biased.{fdata,prof} 2>/dev/null)" named.prof

if [ -n "$PEER" ]; then
	PERF=$PEER output guide.data --itrace=b -F ip >got
	output guide.data --itrace=b -F ip >expected
	same_files "unpatched perf reads the same branches" got expected
else
	skip "unpatched perf reads the same branches" "there is no peer"
fi

done_testing
