#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What mainline's perf record writes on this machine is read in full, also if it is killed.
# groups: peer hardware

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

[ -n "$PEER" ] || skip_all "there is no PEER"
record=("$PEER" record -q -e cpu-clock:u -c 200000)
# shellcheck disable=SC2016
spin='i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done'
"${record[@]}" -o probe true 2>/dev/null || skip_all "this user may not record cpu-clock here"

samples() {
	"$1" script -F comm,tid,time,ip -i "$2"
}

for options in "" -z --threads "-o -" "-z -o -"; do
	read -ra words <<<"$options"
	rm -rf perf.data
	"${record[@]}" -o perf.data "${words[@]}" sh -c "$spin" >pipe 2>/dev/null
	[ ! -s pipe ] || mv pipe perf.data
	samples "$PEER" perf.data >expected
	samples "$PERF" perf.data >got
	same_files "record $options" got expected
	run "$PERF" report --stdio -i perf.data
	like "record $options: report" "$out" "^# Samples: [1-9]"
done

# Two tasks fill two files of --threads.
both="($spin) & $spin; wait"
# shellcheck disable=SC2016
kill='sleep 0.2; kill -KILL $PPID'

for options in --threads "-z --threads"; do
	read -ra words <<<"$options"
	rm -rf perf.data copy
	"${record[@]}" -o perf.data "${words[@]}" sh -c "$both" 2>/dev/null
	run "$PERF" inject -i perf.data -o copy
	is "record $options: inject has no complaint" "$status $err$(ls -d copy)" "0 copy"
	samples "$PERF" perf.data | sort >expected
	samples "$PERF" copy | sort >got
	same_files "record $options: a copy" got expected
done

rm -rf perf.data copy
("${record[@]}" -o perf.data -z sh -c "${kill#*;}"; true) 2>/dev/null
"$PERF" inject -i perf.data -o copy 2>/dev/null
run "$PERF" evlist -i copy
is "record -z, killed before it compressed: a finished copy" "$status $out" "0 cpu-clock:u"

# With a small ring buffer, perf has written samples by the time that its child kills it.
for options in -m1 "-m1 -z" "-m1 --threads" "-m1 -z --threads"; do
	read -ra words <<<"$options"
	rm -rf perf.data
	("${record[@]}" -o perf.data "${words[@]}" sh -c "$both; $kill"
		true) 2>/dev/null
	run "$PERF" script -F comm -i perf.data
	like "record $options, killed" "$status $(tail -n 1 <<<"$out" | squeeze)" '^0 (sh|sleep)$'
	is "record $options, killed: one warning" "$(grep -c 'never finished' <<<"$err")" 1

	rm -rf copy
	"$PERF" inject -i perf.data -o copy 2>/dev/null
	samples "$PERF" perf.data 2>/dev/null | sort >expected
	samples "$PERF" copy | sort >got
	same_files "record $options, killed: a finished copy" got expected
done

# The cut takes the last record of one file, which may be a sample.
for end in true "$kill"; do
	rm -rf perf.data
	("${record[@]}" -o perf.data -m1 --threads sh -c "$both; $end"; true) 2>/dev/null
	whole=$(samples "$PERF" perf.data 2>/dev/null | wc -l)
	largest=$(du -b perf.data/data.* | sort -n | tail -n 1 | cut -f2)
	truncate -s -3 "$largest"
	run "$PERF" script -F ip -i perf.data
	like "--threads with a file cut [$end]" "$status $((whole - $(wc -l <<<"$out")))" "^0 [01]$"
	like "... names that file" "$err" "$largest is cut short"
done

rm -rf perf.data
"${record[@]}" -o perf.data --threads sh -c "$spin" 2>/dev/null
samples "$PERF" perf.data >expected
"$PERF" script -F comm,tid,time,ip -i perf.data/ --per-event-dump >/dev/null
samples "$PERF" perf.data >got
same_files "--per-event-dump leaves a --threads directory as it was" got expected
same_files "... and writes beside it" perf.data.cpu-clock:u.dump expected

done_testing
