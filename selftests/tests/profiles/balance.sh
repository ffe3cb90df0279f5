#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Balanced counts are nearer to the exact ones, also where control is not conserved.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/profile.sh
. "$SELFTESTS/lib/profile.sh"

PROGRAMS=$SELFTESTS/truth/programs
GO=go-1.24

need qemu-aarch64 aarch64-linux-gnu-g++ llvm-readelf
build_tools truth.so || bail_out "cannot build the plugin"

# branches FILE: FROM TO COUNT for each taken branch in a file for perf2bolt --pa
branches() {
	awk '{ gsub(/[0-9a-f]+:/, "") }
	     $1 == "B" { count[$2 " " $3] += $4 }
	     $1 == "T" { count[$2 " " $3] += $5 }
	     END { for (branch in count) print branch, count[branch] }' "$1" | sort
}

# misplaced RUN FOLDER FILE: the percentage of the counts that are on the wrong branch
misplaced() {
	awk 'FNR == 1 { file++ }
	     { count[file, $1, $2] = $3; sum[file] += $3; all[$1, $2] }
	     END {
		if (!sum[1] || !sum[2])
			exit
		for (branch in all) {
			error = count[1, branch] / sum[1] - count[2, branch] / sum[2]
			total += error < 0 ? -error : error
		}
		print 50 * total
	     }' <(branches "$1/$3.bolt") <(branches "$2/$3.bolt")
}

# holds NAME CONDITION: in awk's syntax, where a missing number is an error
holds() {
	ok "$1" awk "BEGIN { exit !($2) }"
}

# convert_both RUN [OPTION]...: makes the folders "balanced" and "sampled".
convert_both() {
	rm -rf balanced sampled
	checked "$PERF" data convert -i "$1/perf.data" --to-profile balanced "${@:2}" \
		>balanced.table 2>log
	checked "$PERF" data convert -i "$1/perf.data" --to-profile sampled --sampled "${@:2}" \
		>sampled.table 2>log
}

# better TITLE RUN FILE: judges the last conversion.
better() {
	holds "$1: fewer counts are misplaced" \
		"($(misplaced "$2" balanced "$3")) < 0.9 * ($(misplaced "$2" sampled "$3"))"
	branches "balanced/$3.bolt" | awk '$3 { print $1, $2 }' >got
	branches "sampled/$3.bolt" | cut -d ' ' -f 1,2 >expected
	same_files "$1: the branches with a count are those that were sampled" got expected
}

# profile DIR RUN OPTIONS ARGUMENT...
profile() {
	arguments=("${@:4}")
	record "$1" "$2" "$3" 2>log || bail_out "cannot profile $1/program ${*:4}: $(<log)"
	convert_both "$2"
}

# escapes TITLE LINKAGE ARGUMENT...
escapes() {
	rm -rf run
	profile "$2" run period=1 "${@:3}"
	better "$1" run program
}

cxx=(aarch64-linux-gnu-g++ -O2 '-Wl,--build-id')
mkdir shared static
"${cxx[@]}" -c "$PROGRAMS/escapes.cc" &&
	"${cxx[@]}" -shared -fPIC -o shared/libwork.so "$PROGRAMS/library.cc" &&
	"${cxx[@]}" -o shared/program escapes.o -Lshared -lwork "-Wl,-rpath,\$ORIGIN" &&
	"${cxx[@]}" -static -o static/program escapes.o "$PROGRAMS/library.cc" ||
	bail_out "cannot build the program"

profile shared plain period=1 return 30000 10
better "a program with a shared library" plain program
better "the library" plain libwork.so
for ending in bolt profgen afdo; do
	holds "NAME.$ending is balanced" \
		"$(diff "sampled/program.$ending" "balanced/program.$ending" | grep -c '^>') > 20"
done

mv balanced first
convert_both plain
same_files "the same input gives the same bytes" balanced/program.bolt first/program.bolt

convert_both plain --time "$(awk -v nr="$(grep -c ^branch plain/samples)" \
	'BEGIN { printf "%.9f,%.9f", nr * 3e-9, nr * 7e-9 }')"
better "--time" plain program

convert_both plain --dsos program
better "--dsos" plain program

# The program does the same all the time, so a part of the run is like the whole.
cp -r plain lossy
describe plain | awk '!/^branch/ { print; next }
		      ++nr % 1000 == 0 { print "buffer truncated" }
		      nr % 1000 < 600' | gen lossy/perf.data
convert_both lossy
like "lost data: perf knows of it" "$(<log)" "lost"
better "lost data" lossy program

escapes "threads" shared return 10000 10 4
escapes "signals" static signal 20000 10
escapes "a system call in a hot loop" shared syscall 20000 2
for rarity in 5 20 200; do
	escapes "longjmp from one leaf in $rarity" shared longjmp 30000 $rarity
done
escapes "C++ exceptions from a library" shared throw 20000 50
escapes "C++ exceptions, with the unwinder in the binary" static throw 20000 200

# advice TABLE: how many times as many samples the program needs, or 1
advice() {
	sed -nE '/\/program$/ { s/.* yes .*/1/p; s/.*needs ([0-9]+)x.*/\1/p }' "$1"
}

# every INTERVAL: samples one instruction in so many. The plugin adds 127.5 to its period.
every() {
	rm -rf run
	profile static run period=$(($1 - 127)) throw 16000 100
}

# "Enough" means that at most 3% of the counts are misplaced.
every 128
is "Enough: yes, for a profile that is good" "$(advice balanced.table)" 1
holds "Enough: and it is" "($(misplaced run balanced program)) < 3"
for interval in 2000 5000; do
	every $interval
	times=$(advice balanced.table)
	holds "Enough, one in $interval: no, for a profile that is not" \
		"($times) > 1 && ($(misplaced run balanced program)) > 3"
	holds "Enough, one in $interval: the counts as sampled need more" \
		"($(advice sampled.table)) > ($times)"
	every $((interval / ${times:-1}))
	holds "Enough, one in $interval: following the advice gives 2% to 4%" \
		"(($(misplaced run balanced program)) - 3) ^ 2 < 1"
done

if "$SELFTESTS/lib/get-tools.sh" $GO >log 2>&1; then
	GOARCH=arm64 CGO_ENABLED=0 GOCACHE=$TOOLS/go-cache "$TOP/build/tools/$GO/bin/go" build \
		-o go/program "$PROGRAMS/goroutines.go" || bail_out "cannot build the Go program"
	escapes "Go" go
else
	skip "Go" "cannot fetch $GO: $(tail -n 1 log)"
fi

done_testing
