#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What perf skips, caches or buffers for speed never shows in its output.
# groups: peer external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

PERF_SOURCE=${PERF_SOURCE:-$TOP/build/$BASE/src}

need aarch64-linux-gnu-gcc cc script
aarch64-linux-gnu-gcc -shared -nostdlib -o program "$SELFTESTS/lib/functions.S" ||
	bail_out "cannot build the program"
code="file=$TMP/program offset=0x1000"

stacks() {
	"$PERF" script --itrace=bl -i perf.data "$@" 2>/dev/null
}

# keeps NAME CONDITION OPTION...: of the lines in 'all', those that awk picks.
keeps() {
	awk "$2 { print \$2, \$(NF - 1), \$NF }" all >expected
	stacks -F tid,brstack "${@:3}" | squeeze >got
	if [ "$(wc -l <expected)" -eq "$(wc -l <all)" ]; then
		fail "$1" "the filter would drop nothing"
	else
		same_files "$1" got expected
	fi
}

# Two programs, so that --dsos has one to drop.
gen perf.data cpus=16 <<EOF
random 4000 tasks=20 slice=7 per-buffer=50 pbt=yes $code
random 1000 tasks=3 pid=2000 pbt=yes
EOF

for fields in pid,brstack tid,brstack pid,tid,brstack ip,brstack brstack brstacksym \
	brstackoff ip,dso,brstack ip,dsoff,brstack ip,dso,brstacksym comm,brstack addr,ip \
	comm,pid,tid,cpu,time,event,misc,ip,sym,symoff,dso,addr,weight,brstack; do
	same_as_peer "-F $fields" script --itrace=bl -F "$fields"
done
same_as_peer "side-band events stay between the samples" \
	script --itrace=bl -F pid,brstack --show-task-events --show-mmap-events

# Printing the symbol takes every lookup; the shorter lists take none.
stacks --ns -F comm,tid,cpu,time,ip,sym,dso,brstacksym >symbols
stacks -F brstack | paste -d ' ' symbols - | tr -d '[]:' >all
is "every record is printed" "$(wc -l <all)" 5000
# shellcheck disable=SC2016
{
	keeps "--pid" '$2 == 1003 || $2 == 2001' --pid 1003,2001
	keeps "--tid" '$2 == 1004' --tid 1004
	keeps "--comms" '$1 == "task2"' --comms task2
	keeps "--cpu" '$3 == 1 || $3 == 15' --cpu 1,15
	keeps "--time" '$4 >= 0.000005 && $4 <= 0.000009' --time 0.000005,0.000009
	keeps "--dsos" '$2 < 2000' --dsos "$TMP/program"
	symbol=$(awk 'NR == 1 { print $6 }' all)
	keeps "--symbols" "\$6 == \"$symbol\"" --symbols "$symbol"
}

# A function is 512 bytes, and the first is at 0xaaaab0000000.
stacks -F ip,sym,symoff --dsos "$TMP/program" | tr '_+' '  ' |
	while read -r ip _ number offset; do
		((0x$ip == 0xaaaab0000000 + number * 512 + offset)) && echo right || echo "$ip"
	done | uniq -c | squeeze >got
is "every address gets its own symbol" "$(cat got)" "4000 right"

cat >filter.c <<'EOF'
#include <perf/perf_dlfilter.h>
#include <stdio.h>

struct perf_dlfilter_fns perf_dlfilter_fns;

int filter_event(void *data, const struct perf_dlfilter_sample *sample, void *ctx)
{
	const struct perf_dlfilter_al *al = perf_dlfilter_fns.resolve_ip(ctx);

	printf("%s %s ", al->comm, al->sym ?: "unknown");
	return 0;
}
EOF
awk '{ print $1, $6, $2 }' all >expected
if [ -d "$PERF_SOURCE" ]; then
	cc -shared -fPIC -I "$PERF_SOURCE/tools/perf/include" -o filter.so filter.c
	stacks -F tid --dlfilter ./filter.so | squeeze >got
	same_files "a dlfilter sees task and symbol, and prints in step" got expected
else
	skip "a dlfilter sees task and symbol, and prints in step" "$PERF_SOURCE is missing"
fi

cat >tasks.py <<'EOF'
def process_event(event):
    print(event["comm"], event.get("symbol", "unknown"), event["sample"]["tid"])
EOF
if "$PERF" check feature -q libpython; then
	stacks -F tid -s tasks.py >got
	same_files "a Python script sees task and symbol" got expected
else
	skip "a Python script sees task and symbol" "perf is built without libpython"
fi

stacks -F pid,brstack >expected
script -qec "'$PERF' --no-pager script --itrace=bl -F pid,brstack 2>/dev/null" /dev/null |
	tr -d '\r' >got
same_files "a terminal gets the same text" got expected

"$PERF" inject --itrace=bl --strip -i perf.data -o injected.data 2>/dev/null
"$PERF" script -i injected.data -F pid,brstack >got
same_files "an injected file has every sample" got expected
"$PERF" inject -i perf.data -o copy.data
"$PERF" script -i copy.data --itrace=bl -F pid,brstack >got 2>/dev/null
same_files "a copy's index points at its buffers" got expected

for cpus in 1 3 16 192; do
	gen perf.data cpus=$cpus <<<"random 6000 tasks=200 per-buffer=9 tied=60 pbt=yes"
	same_as_peer "tied timestamps keep their order, $cpus CPUs" script --itrace=bl -F cpu,pid,brstack
done

gen perf.data cpus=16 <<<"random 6000 tasks=16 per-buffer=40"
stacks -F cpu,brstack >in-order
gen pipe.data cpus=16 format=pipe <<<"random 6000 tasks=16 per-buffer=40"
"$PERF" script -i - --itrace=bl -F cpu,brstack < <(cat pipe.data) >got 2>/dev/null
same_files "a pipe prints as a file does" got in-order

gen perf.data cpus=16 <<<"random 6000 tasks=16 per-buffer=40 backward=30"
same_as_peer "timestamps that run backward keep their order" script --itrace=bl -F cpu,time,brstack
same_files "... and lose no sample" <(stacks -F cpu,brstack | sort -s -k1,1) \
	"$(sort -s -k1,1 -o sorted in-order && echo sorted)"

gen perf.data mode=per-thread <<<"random 3000 tasks=300 threads=yes exits=yes"
is "per-thread buffers are decoded as their threads exit" \
	"$(stacks -F tid | uniq -c | squeeze)" "$(seq -f '10 %g' 1299 -1 1000)"
gen perf.data mode=per-thread <<<"random 3000 tasks=300 threads=yes"
same_as_peer "... or else in turn at the end" script --itrace=bl -F pid,tid,brstack

gen perf.data cpus=4 <<<"random 20000 tasks=3 sites=40 $code"
# rows PERF KEYS: the count and the keys of each row.
rows() {
	"$1" report --itrace=bl -b --stdio -q -F "sample,$2" -s "$2" 2>/dev/null |
		squeeze | grep '^[0-9]'
}

for keys in comm,dso_from,symbol_from,symbol_to,cycles symbol_from,symbol_to cpu,cycles; do
	rows "$PERF" $keys >ours
	is "report -s $keys counts every branch" "$(awk '{ n += $1 } END { print n }' ours)" 20000
	if [ -n "$PEER" ]; then
		rows "$PEER" $keys >peers
		same_files "... in the same rows" ours peers
	else
		skip "... in the same rows" "PEER is not set"
	fi
done

# The same tid and address are first one task and function, then another.
gen perf.data <<EOF
task 100 first
mmap 0x400000 0x1000 $TMP/program offset=0x1000
branch 0x400000 0x400004
task 200 second
mmap 0x400000 0x1000 $TMP/program offset=0x2000
fork 200/100
task 200/100
buffer
branch 0x400000 0x400004
EOF
prints "a reused tid is another task" "first 100 400000 function_0
	second 200 400000 function_8" "$PERF" script --itrace=b -F comm,pid,ip,sym

# Nothing but the first sample says which process thread 301 is in.
gen perf.data cycles=yes <<EOF
sample 0x1000 pid=300 tid=301
task 300/301
branch 0x2000 0x3000
EOF
prints "a sample makes its thread known" "300 1000
	300 2000" "$PERF" script --itrace=b -F pid,ip

# Without SPE: numbers of every length, every flag, and stacks longer than a buffer.
for ((bits = 0; bits < 64; bits++)); do
	value=$((1 << bits | 0x3c5a96f0e1d2b487 & (1 << bits) - 1))
	id=$((value % 10 ** (bits % 9 + 1)))
	printf '%7d  %16x 0x%x/0x%x/%s/-/-/%d//- \n' $id $value $value $((~value)) P $((value & 0xffff))
	echo "sample $value pid=$id $value/$((~value))/predicted/cycles:$((value & 0xffff))" >&3
done >expected 3>description
gen perf.data spe=no branch-stacks=yes <description
"$PERF" script -F pid,ip,brstack >got
same_files "numbers print as printf has them" got expected
"$PERF" script -F pid,ip,brstack --per-event-dump >/dev/null
same_files "... also with --per-event-dump" perf.data.cycles.dump expected

for ((i = 0; i < 1024; i++)); do
	((i % 32)) || printf '\nsample 0x1000'
	printf ' -1/-2/cycles:65535/type:%d/spec:%d/new_type:%d' $((i % 16)) $((i / 16 % 4)) $((i / 64))
	printf '/%s:%d' mispred $((i % 3 & 1)) predicted $((i % 5 & 1)) in_tx $((i % 7 & 1)) \
		abort $((i % 11 & 1)) not_taken $((i % 13 & 1))
done | gen perf.data spe=no branch-stacks=yes
same_as_peer "every branch flag" script -F brstack

# Each CPU's events span the round, and many tie: the order is a stable sort.
serial=0
for ((round = 0; round < 3; round++)); do
	for ((cpu = 0; cpu < 100; cpu++)); do
		for ((i = 0; i < 30; i++)); do
			time=$((1000 + round * 250 + i * 10 + cpu % 7))
			echo "sample $((++serial)) cpu=$cpu time=$time"
			printf '%d %x\n' $time $serial >&3
		done
	done
	echo round
done 3>arrivals | gen perf.data spe=no cpus=100
sort -s -n -k1,1 arrivals | cut -d ' ' -f 2 >expected
"$PERF" script -F ip | squeeze >got
same_files "many CPUs' events are ordered, ties as they came" got expected

done_testing
