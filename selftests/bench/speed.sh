#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Times $PERF beside $PEER, unpatched mainline. See Documentation/speed.rst.
#
# With $BEFORE, an earlier build of ours, it times that too.
#
# usage: [BEFORE=PERF] [RECORDS=4000000] [RUNS=3] speed.sh [PART]...
# The parts: commands reports shapes scaling

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

RECORDS=${RECORDS:-4000000}
RUNS=${RUNS:-3}
MEASURE=$TOP/build/selftests/measure
bolt=(script --itrace=bl -F "pid,brstack")
differ=0

die() {
	echo "$0: $*" >&2
	exit 1
}

# record COUNT SETTINGS OPTIONS: makes perf.data, of records in our program.
record() {
	local settings
	read -ra settings <<<"$2"
	gen perf.data "${settings[@]}" <<<"random $1 file=$TMP/program offset=0x1000 $3"
}

# timed RESULTS PERF ARGUMENT...: one run on perf.data, which prints to stdout.
timed() {
	rm -f injected.data
	if [ "$(head -c 16 perf.data | od -An -j8 -tu8 | squeeze)" = 16 ]; then
		"$MEASURE" "$@" -i - < <(cat perf.data)
	else
		"$MEASURE" "$@" -i perf.data
	fi 2>errors || die "failed: ${*:2}: $(cat errors)"
}

# digest PERF ARGUMENT...: a checksum of the result, and the number of lines.
digest() {
	timed /dev/null "$@" >output
	case $2 in
	inject) "$PERF" script -i injected.data -F pid,tid,time,ip,brstack >output ;;
	report) sed -i '/^ *[0-9]/!d' output ;;
	esac || die "cannot read the output of: $*"
	echo "$(cksum <output) $(wc -l <output)"
	rm -f output injected.data
}

# fastest RESULTS: the least CPU time and the most memory, in MB.
fastest() {
	awk 'NR == 1 || $1 < time { time = $1 } $2 > kb { kb = $2 }
	     END { print time, kb / 1024 }' "$1"
}

heading() {
	printf '\n%-42s %7s %7s %6s %8s %8s  %-9s%s\n' "$1" "peer s" "ours s" ratio \
		"peer MB" "ours MB" output "${BEFORE:+ before s  speed}"
}

# compare LABEL ARGUMENT...
compare() {
	local ours peers verdict=same run peer_s peer_mb our_s our_mb before_s

	peers=$(digest "$PEER" "${@:2}") && ours=$(digest "$PERF" "${@:2}") || exit
	if [ "$ours" != "$peers" ] || [ "${ours##* }" -eq 0 ]; then
		verdict=DIFFERENT differ=1
	fi

	rm -f peer.times our.times before.times
	for ((run = 0; run < RUNS; run++)); do
		timed peer.times "$PEER" "${@:2}" >"${sink:-/dev/null}"
		timed our.times "$PERF" "${@:2}" >"${sink:-/dev/null}"
		[ -z "${BEFORE:-}" ] || timed before.times "$BEFORE" "${@:2}" >"${sink:-/dev/null}"
	done
	read -r peer_s peer_mb < <(fastest peer.times)
	read -r our_s our_mb < <(fastest our.times)
	printf '%-42s %7.2f %7.2f %6.1f %8.1f %8.1f  %-9s' "$1" "$peer_s" "$our_s" \
		"$(awk "BEGIN { print $peer_s / $our_s }")" "$peer_mb" "$our_mb" "$verdict"
	if [ -n "${BEFORE:-}" ]; then
		read -r before_s _ < <(fastest before.times)
		printf ' %8.2f %5.0f%%' "$before_s" "$(awk "BEGIN { print 100 * $before_s / $our_s }")"
	fi
	echo
}

commands() {
	heading "16 CPUs, 16 tasks, PBT"
	record "$RECORDS" cpus=16 "tasks=16 pbt=yes"
	compare "script -F pid,brstack" "${bolt[@]}"
	sink=text compare "script -F pid,brstack >file" "${bolt[@]}"
	rm text
	compare "script -F ip,brstack" script --itrace=bl -F ip,brstack
	compare "script --itrace=bl1 -F brstack" script --itrace=bl1 -F brstack
	compare "script -F brstacksym" script --itrace=bl -F brstacksym
	compare "inject --strip" inject --itrace=bl --strip -o injected.data
}

# The peer counts PBT entries as branches, so these have none.
reports() {
	heading "16 CPUs, 1 task, no PBT"
	record "$RECORDS" cpus=16 "sites=64"
	compare "report -b, 64 branches" report --itrace=bl -b --stdio
	record "$RECORDS" cpus=16 "sites=1024"
	compare "report -b, 1024 branches" report --itrace=bl -b --stdio
}

shapes() {
	local label settings options

	heading "script -F pid,brstack"
	while IFS='|' read -ru 3 label settings options; do
		record "$RECORDS" "$settings" "$options"
		compare "$label" "${bolt[@]}"
	done 3<<-EOF
	1 CPU, PBT|cpus=1|pbt=yes
	192 CPUs, PBT|cpus=192|tasks=192 pbt=yes
	1 CPU, no PBT|cpus=1|
	16 CPUs, no PBT|cpus=16|tasks=16
	192 CPUs, no PBT|cpus=192|tasks=192
	16 CPUs, PBT, 5000 tasks|cpus=16|tasks=5000 slice=10 pbt=yes
	16 CPUs, PBT, half the timestamps tied|cpus=16|tasks=16 pbt=yes tied=50
	EOF
}

# grows LABEL COUNT COMMAND...: our cost for what COMMAND COUNT makes, and for a tenth.
grows() {
	local count run small large mb

	for count in $(($2 / 10)) "$2"; do
		small=${large:-}
		"$3" "$count" "${@:4}"
		rm -f our.times
		for ((run = 0; run < RUNS; run++)); do
			timed our.times "$PERF" "${bolt[@]}" >/dev/null
		done
		read -r large mb < <(fastest our.times)
	done
	printf '%-42s %7.3f %7.3f %6.1f %8.1f\n' "$1" "$small" "$large" \
		"$(awk "BEGIN { print $large / $small }")" "$mb"
}

# threads COUNT FORMAT: each has a name and a buffer of its own, and exits.
threads() {
	gen perf.data mode=per-thread "format=$2" < <(awk -v count="$1" 'BEGIN {
		print "task 100 app"
		for (tid = 101; tid <= 100 + count; tid++) {
			print "task 100\nfork 100/" tid "\ntask 100/" tid " worker-" tid
			for (i = 0; i < 10; i++)
				print "branch 0x401000 0x402000"
			print "exit"
		}
	}')
}

# switches COUNT: that many CPUs change task 1000 times each, in one round.
switches() {
	record $(($1 * 1000)) "cpus=$1 mode=system-wide context=no" \
		"tasks=$(($1 * 2)) slice=1 rounds=no"
}

scaling() {
	printf '\n%-42s %7s %7s %6s %8s\n' "Ours, at ten times the input" "tenth s" "all s" growth MB
	grows "16 CPUs, file" "$RECORDS" record cpus=16 "tasks=16 pbt=yes"
	grows "16 CPUs, pipe" "$RECORDS" record "cpus=16 format=pipe" "tasks=16 pbt=yes"
	grows "192 CPUs, file" "$RECORDS" record cpus=192 "tasks=192 pbt=yes"
	grows "192 CPUs, pipe" "$RECORDS" record "cpus=192 format=pipe" "tasks=192 pbt=yes"
	grows "25000 threads that exit, file" 25000 threads file
	grows "25000 threads that exit, pipe" 25000 threads pipe
	grows "200 CPUs' switches in one round" 200 switches
}

[ -x "$PERF" ] || die "$PERF is missing: run 'make BASE=$BASE', or set PERF"
[ -x "$PEER" ] || die "set PEER to unpatched mainline perf, which 'make peer' builds"
[ -x "$MEASURE" ] || die "$MEASURE is missing: run 'make selftests'"
aarch64-linux-gnu-gcc -shared -nostdlib -o program "$SELFTESTS/lib/functions.S" ||
	die "cannot build the program that the recordings are of"

[ $# -gt 0 ] || set -- commands reports shapes scaling
echo "$RECORDS synthetic records; user and system time, least of $RUNS runs; peak anonymous memory"
for part; do
	case $part in
	commands) commands ;;
	reports) reports ;;
	shapes) shapes ;;
	scaling) scaling ;;
	*) die "there is no part '$part': choose from commands, reports, shapes and scaling" ;;
	esac
done
[ "$differ" -eq 0 ] || die "the outputs differ"
