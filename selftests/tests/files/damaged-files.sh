#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Cut, killed and damaged recordings give their whole records, or an error that says where.
# groups: faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/property.sh
. "$SELFTESTS/lib/property.sh"

RUN_TIMEOUT=$cap_seconds
branches=("$PERF" script --itrace=b -F ip -i)

# describe [FIELDS]: two buffers, of which the first may have false fields.
describe() {
	cat <<-EOF
	recording cpus=2
	task 100 app
	mmap 0x400000 0x10000 /synthetic/app
	buffer cpu=0 ${1:-}
	branch 0x401000 0x401010 size=64
	branch 0x401010 0x401020 size=64
	buffer cpu=1 aux=no
	branch 0x402000 0x402010 size=64
	branch 0x402010 0x402020 size=64
	round
	EOF
}
all=$'401000\n401010\n402000\n402010'

# recovers NAME EXPECTED REGEX COMMAND...: it prints that, and only one line of warning.
recovers() {
	prints "$1" "$2" "${@:4}"
	is "$1: one warning" "$(grep -Ec "$3" <<<"$err") of $(grep -c . <<<"$err")" "1 of 1"
}

# refuses_at NAME OFFSET REGEX COMMAND...: an error with that offset, and no branch.
refuses_at() {
	refuses "$1" "offset $(printf %#x "$2"): .*$3" "${@:4}" || return
	is "$1: nothing is printed" "$out" ""
}

describe | gen whole -l layout
describe | gen pipe -l pipe.layout format=pipe
describe | gen killed killed=yes
first=$(place layout event 71)
last_record=$(place layout record $((0x402010)))

head -c -8 whole >in-features
recovers "cut in the features" "$all" "in-features is cut short" "${branches[@]}" in-features
run "$PERF" report --header-only -i in-features
like "the features before the cut are kept" "$out" "^# arch : aarch64"

cp killed killed.before
recovers "killed" "$all" "killed was never finished" "${branches[@]}" killed &&
	ok "the file is not changed" cmp killed killed.before
prints "killed, with --cpu" $'402000\n402010' "${branches[@]}" killed --cpu 1
run "$PERF" report --stdio --itrace=b -i killed
like "killed, in perf report" "$out" "^# Samples: 4 "

head -c "$last_record" killed >in-buffer
recovers "killed in a buffer" "${all%$'\n'*}" "never finished" "${branches[@]}" in-buffer

# The size of the data is the seventh word of the file's header.
describe | sed '$d' | gen in-last-write
poke in-last-write 48 0 0 0 0 0 0 0 0
recovers "killed while writing the features" "$all" "never finished" "${branches[@]}" in-last-write

cat killed <(head -c 5000 /dev/zero) >zero-tail
recovers "space that was never written" "$all" "never finished" "${branches[@]}" zero-tail

echo random 2000 | gen long -l long.layout cpus=1
head -c 4096 long >at-page
run "${branches[@]}" at-page
is "cut at a page" "$status $(grep -c . <<<"$out")" \
	"0 $(awk '$1 == "record" && $3 <= 4096' long.layout | wc -l)"

head -c 150 whole >in-attrs
refuses "cut in the attributes" "cut short" "${branches[@]}" in-attrs
describe | gen tracepoints killed=yes
poke tracepoints 72 $(($(od -An -tu1 -j72 -N1 tracepoints) | 2))
refuses "killed, with tracepoints" "lost the formats of its tracepoints" "${branches[@]}" tracepoints
if [ "$BASE" = mainline ]; then
	run "$PERF" evlist -i tracepoints
	silent "... but its events can be listed" tracepoints:
fi
checked "$PERF" data convert --to-json killed.json -i killed 2>/dev/null
ok "killed, converted to JSON" grep -q '"samples"' killed.json

describe | gen compressed killed=yes compress=2
head -c $((last_record + 5)) whole >in-record
head -c $(($(place pipe.layout record $((0x402010))) + 5)) pipe >in-record.pipe
for file in in-features killed compressed in-buffer in-record in-record.pipe; do
	expected=$all
	[[ $file != in-[br]* ]] || expected=${all%$'\n'*}
	for options in "" --itrace=b; do
		rm -f copy
		run "$PERF" inject $options -i $file -o copy
		prints "inject $options of $file" "$expected" "${branches[@]}" copy
		silent "inject $options of $file: the copy is finished" WARNING
	done
done

if [ -n "$PEER" ]; then
	run "$PERF" inject -i compressed -o finished
	prints "an unpatched perf reads a finished copy" "$all" "$PEER" "${branches[@]:1}" finished
else
	skip "an unpatched perf reads a finished copy" "there is no PEER"
fi

for form in format=file index=no format=pipe; do
	while IFS='|' read -r fields message; do
		describe "$fields" | gen bad -l bad.layout $form
		refuses_at "$form $fields" "$(place bad.layout event 71)" "$message" \
			"${branches[@]}" bad
	done <<-EOF
	size=65600|(past the end|overlaps)
	size=0x8100000000000080|limit of 64 GiB
	size=304|overlaps
	idx=14614528|limit of 65536
	idx=-1|limit of 65536
	EOF

	describe size=144 | gen bad $form
	refuses "$form: a size that ends inside a record" "not followed by a record" \
		"${branches[@]}" bad
	describe idx=65535 | gen good $form
	prints "$form: the last queue" "$all" "${branches[@]}" good
done

cp whole bad
poke bad $((first + 40)) 0 128
refuses_at "CPU 32768" "$first" "limit of 32768" "${branches[@]}" bad

for size in 65600 304 144; do
	describe size=$size | gen bad killed=yes
	run "${branches[@]}" bad
	like "killed, with size=$size: the warning says where" "$err" "up to $(printf %#x "$first") of" &&
		is "killed, with size=$size: no event passes for trace" "$status$out" 0
done

index=$(place layout feature 18)
for change in "count 0 1" "offset 8 0" "entry-size 16 8"; do
	read -r name offset value <<<"$change"
	cp whole bad
	poke bad $((index + offset)) "$value"
	recovers "a wrong $name in the index" "$all" "index .* does not match" "${branches[@]}" bad
done

describe type=77 | gen bad
refuses "a buffer that turned into a stat round" "$(printf %#x "$first")" "${branches[@]}" bad
refuses "the same in perf report" "0x[0-9a-f]+" "$PERF" report --stdio -i bad

round=$(place layout event 68)
for size in 16 4000 65528; do
	cp whole bad
	poke bad $((round + 6)) $((size % 256)) $((size / 256))
	refuses "a last event of $size bytes" "offset $(printf %#x "$round"): .*past the end" \
		"${branches[@]}" bad
done

echo sample 0x401000 | gen bad -l bad.layout format=pipe spe=no
while read -r kind start _ type; do
	[ "$kind $type" != "event 64" ] || poke bad "$start" 200
done <bad.layout
refuses "a pipe without its attribute" "before any event attribute" "${branches[@]}" bad

describe | sed 's/^round/exit/' | gen bad -l bad.layout
poke bad "$(place bad.layout event 79)" 200
capped script --itrace=b -F ip -i bad
is "no conversion of times" "$problem$(sort out | squeeze)" "$all"

echo sample 0x401000 cpu=5000 | gen bad spe=no mode=system-wide
prints "a sample from CPU 5000" 401000 "$PERF" script -F ip --cpu 0 -i bad
like "a sample from CPU 5000: a warning" "$err" "CPU 5000"

# Strings without an end, and counts of billions.
ones=0x0101010101010101
for event in "3 words=$ones,$ones" "16 words=$ones,$ones" "69 words=$ones" "73 words=$ones" \
	"74 words=0x01010101ffff0000" "75 words=$ones"; do
	(describe && echo "event $event") | gen bad
	capped script --show-task-events --show-namespace-events -i bad
	like "event $event: a message, and no crash" "${problem:-$err}" "offset|0x"
done

prints "a pipe with --cpu" $'402000\n402010' "${branches[@]}" - --cpu 1 <pipe
printf "task 100 app\nsample 0x1000\n" | gen no-cpus format=pipe spe=no mode=per-thread
for command in script "report --stdio"; do
	read -ra words <<<"$command"
	refuses "$command --cpu on a pipe without CPUs" "does not contain CPU events" \
		"$PERF" "${words[@]}" --cpu 1 -i - <no-cpus
done
prints "a pipe with --no-itrace" "PERF_RECORD_COMM: app:100/100" \
	"$PERF" script --no-itrace --show-task-events -F ip -i - <pipe
run "$PERF" inject --itrace=b -i - -o copy <pipe
prints "inject --itrace from standard input" "$all" "${branches[@]}" copy

for form in format=file format=pipe; do
	echo random 300 tasks=3 slice=10 | gen tasks compress=2 context=no mode=system-wide $form
	"$PERF" script --itrace=b -F pid,ip -i tasks >direct
	rm -f copy
	run "$PERF" inject --itrace=b -i tasks -o copy
	"$PERF" script -F pid,ip -i copy >injected
	same_files "$form: inject --itrace sees the tasks in compressed records" injected direct
done

# One more PERF_RECORD_HEADER_ATTR, of an event without IDs. Only mainline asserts that they agree.
if [ "$BASE" = mainline ]; then
	gen attrs.pipe format=pipe <<<"event 64 words=0x4000000000 zeros=56"
	refuses "attrs that disagree on the ID" "attributes disagree" "${branches[@]}" attrs.pipe
fi

describe | gen compressed.pipe format=pipe compress=1
run "$PERF" report --stats -i - <compressed.pipe
like "report --stats of a compressed pipe" "$out" "COMM events: +1"
run "$PERF" report --tasks -i - <compressed.pipe
like "report --tasks of a compressed pipe" "$out" "100 +100 .*app"

done_testing
