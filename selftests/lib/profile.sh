# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Builds an AArch64 program, profiles it under qemu both exactly and as SPE
# would, and compares profiles. The caller sets PERF, and chooses a program.

SELFTESTS=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
# shellcheck source=selftests/lib/private.sh
. "$SELFTESTS/lib/private.sh"
TOOLS=$(dirname "$SELFTESTS")/build/selftests
SPE_GEN=${SPE_GEN:-$TOOLS/spe-gen}
SYSROOT=/usr/aarch64-linux-gnu
PATH=$TOOLS/qemu:/usr/lib/llvm-22/bin:$PATH

# shellcheck disable=SC2034 # for the caller
PROFILE_COMMANDS=(clang-22 ld.lld-22 perf2bolt-22 llvm-profgen-22 qemu-aarch64
	aarch64-linux-gnu-gcc)

# build_tools PROGRAM...: the generator and these, from selftests/Makefile.
build_tools() {
	env -u MAKEFLAGS -u OUT make -s -C "$SELFTESTS" spe-gen "$@" || return
	[[ $* != *truth.so* || $(qemu-aarch64 -h) = *-plugin* ]] ||
		"$SELFTESTS/lib/get-qemu.sh" "$TOOLS/qemu"
	hash -r
}

# use_workload ROUNDS: chooses our program.
use_workload() {
	main_source=$SELFTESTS/workload/main.c
	library_sources=("$SELFTESTS/workload/work.c")
	headers=("$SELFTESTS/workload/work.h")
	program_flags=()
	arguments=("$1")
	# shellcheck disable=SC2034 # for perf record's default period
	long_arguments=($((10 * $1)))
}

# use_lua ROUNDS: chooses Debian's source of Lua, with our script.
use_lua() {
	local dir source
	dir=$(dirname "$SELFTESTS")/build/lua
	[ -d "$dir" ] || "$SELFTESTS/bench/get-source.sh" lua5.4 "$dir" >&2
	main_source=$dir/src/lua.c
	library_sources=()
	for source in "$dir"/src/*.c; do
		[[ $source == */lua.c || $source == */luac.c ]] || library_sources+=("$source")
	done
	headers=("$dir"/src/*.h)
	# Lua would seed its hashes from the time.
	program_flags=('-Dluai_makeseed(L)=0')
	arguments=("$SELFTESTS/workload/work.lua" "$1")
	long_arguments=("$SELFTESTS/workload/work.lua" $((10 * $1)))
}

# use_sqlite SIZE: chooses the benchmark in Debian's source of SQLite.
use_sqlite() {
	local dir
	dir=$(dirname "$SELFTESTS")/build/sqlite
	[ -d "$dir" ] || "$SELFTESTS/bench/get-source.sh" sqlite3 "$dir" >&2
	[ -e "$dir/sqlite3.c" ] ||
		quietly env -u MAKEFLAGS make -C "$dir" -f Makefile.linux-gcc TOP=. sqlite3.c
	main_source=$dir/test/speedtest1.c
	library_sources=("$dir/sqlite3.c")
	# shellcheck disable=SC2034 # for the recipes
	headers=("$dir/sqlite3.h")
	program_flags=(-I"$dir" -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION)
	arguments=(--memdb --verify --size "$1")
	# shellcheck disable=SC2034
	long_arguments=(--memdb --verify --size $((10 * $1)))
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
	local output
	output=$("$@" 2>&1) && return
	printf '%s\n' "failed: $*" "$output" >&2
	return 1
}

# subject LINKAGE: the file that holds the code of interest.
subject() {
	if [ "$1" = static ]; then echo program; else echo libwork.so; fi
}

# compile DIR static|shared [FLAG...]: the flags are for the subject.
compile() {
	local cc=(clang --target=aarch64-linux-gnu -fuse-ld=lld -O2 -gdwarf-4 -gline-tables-only
		-fdebug-info-for-profiling '-Wl,--emit-relocs,--build-id=sha1,--no-rosegment'
		"${program_flags[@]}")

	mkdir -p "$1"
	if [ "$2" = static ]; then
		quietly "${cc[@]}" "${@:3}" -static -o "$1/program" \
			"$main_source" "${library_sources[@]}" -lm
	else
		quietly "${cc[@]}" "${@:3}" -shared -fPIC -o "$1/libwork.so" \
			"${library_sources[@]}" -lm &&
			quietly "${cc[@]}" -pie -fPIE -o "$1/program" "$main_source" \
				-L"$1" -lwork "-Wl,-rpath,\$ORIGIN"
	fi
}

# emulate DIR OUT [OPTIONS]: runs DIR/program; OUT gets the plugin's files and "printed".
emulate() {
	local out
	mkdir -p "$2" && out=$(realpath "$2") || return
	(cd "$1" && env -i "$(command -v qemu-aarch64)" -L "$SYSROOT" -seed 1 \
		-plugin "${TOOLS//,/,,}/truth.so,out=${out//,/,,},${3:-period=1000000}" \
		./program "${arguments[@]}") >"$out/printed" || return
	# SQLite's benchmark prints its times.
	sed -Ei 's/\. +[0-9]+\.[0-9]{3}s$//' "$out/printed"
}

# total OUT instructions|taken
total() {
	sed -n "s/^$2 //p" "$1/totals"
}

# build_id FILE
build_id() {
	llvm-readelf -n "$1" | sed -n 's/.*Build ID: //p'
}

# describe OUT: the samples of a run, with the build-ids that perf record adds.
describe() {
	local file
	sed -n 's/^mmap [^"]*"\(.*\)".*/\1/p' "$1/samples" | while read -r file; do
		echo "build-id \"$file\" $(build_id "$file")"
	done
	cat "$1/samples"
}

# record DIR OUT OPTIONS: emulates, and makes OUT/perf.data.
record() {
	emulate "$@" && describe "$2" | "$SPE_GEN" -o "$2/perf.data"
}

# with_perf PERF COMMAND...: BOLT and llvm-profgen run the first perf on PATH.
with_perf() {
	local dir status=0
	dir=$(mktemp -d) && ln -s "$1" "$dir/perf" || return
	PATH=$dir:$PATH quietly "${@:2}" || status=$?
	rm -r "$dir"
	return $status
}

# exact_profiles BINARY OUT: makes OUT/exact.fdata and OUT/exact.prof.
exact_profiles() {
	local counts=$2/${1##*/}
	quietly perf2bolt "$1" --pa -p "$counts.bolt" -o "$2/exact.fdata" &&
		quietly llvm-profgen --binary="$1" --unsymbolized-profile="$counts.profgen" \
			--use-offset=0 --format=text --output="$2/exact.prof"
}

# convert PERF BINARY DATA NAME: makes NAME.fdata and NAME.prof from a branch-stack file.
convert() {
	with_perf "$1" perf2bolt "$2" -p "$3" -o "$4.fdata" &&
		with_perf "$1" llvm-profgen --binary="$2" --perfdata="$3" --format=text \
			--output="$4.prof"
}

# from_counts BINARY DIR NAME: the same, from what --to-profile wrote into DIR.
from_counts() {
	local counts=$2/${1##*/}
	quietly perf2bolt "$1" --pa -p "$counts.bolt" -o "$3.fdata" &&
		quietly llvm-profgen --binary="$1" --unsymbolized-profile="$counts.profgen" \
			--use-offset=0 --format=text --output="$3.prof"
}

# edge_overlap FDATA FDATA [inner]: the sum over all lines of the smaller of their two
# shares, in percent. With "inner", only over those with both ends in the binary.
edge_overlap() {
	awk -v inner="${3:-}" 'FNR == 1 { file++ }
	     NF == 8 && (!inner || $1 == 1 && $4 == 1) {
		count[file, $2, $3, $5, $6] += $8; sum[file] += $8; edges[$2, $3, $5, $6]
	     }
	     END {
		if (sum[1] && sum[2])
			for (edge in edges) {
				a = count[1, edge] / sum[1]; b = count[2, edge] / sum[2]
				overlap += a < b ? a : b
			}
		printf "%.1f\n", 100 * overlap
	     }' "$1" "$2"
}

# similarity PROF PROF: as llvm-profdata has it, in percent.
similarity() {
	llvm-profdata overlap --sample "$1" "$2" |
		awk '/Whole program profile similarity/ { printf "%.1f\n", $NF }'
}

# bolt DIR NEW-DIR SUBJECT FDATA: a copy of the program, laid out by the profile.
bolt() {
	cp -r "$1" "$2" &&
		quietly llvm-bolt "$1/$3" -o "$2/$3" --data="$4" --reorder-blocks=ext-tsp \
			--reorder-functions=cdsort --split-functions
}

# rate_error CONDITIONALS SHARE PERF ARGUMENT...: how many conditional branches make up
# SHARE percent of all or more, and the largest error of perf annotate's rates for them.
rate_error() {
	"$3" annotate --stdio --no-source --objdump=aarch64-linux-gnu-objdump \
		--percent-limit 0.2 "${@:4}" 2>/dev/null |
		awk -v share="$2" '
		NR == FNR { taken[$1 ":"] += $2; runs[$1 ":"] += $2 + $3; all += $2 + $3; next }
		match($0, / -[0-9.]+% \(p:/) { shown[$3] = substr($0, RSTART + 2) + 0 }
		END {
			if (!length(shown))
				exit 1
			for (branch in runs) {
				if (100 * runs[branch] < share * all)
					continue
				hot++
				error = shown[branch] - 100 * taken[branch] / runs[branch]
				if (error * error > worst * worst)
					worst = error < 0 ? -error : error
			}
			printf "%d %.1f\n", hot, worst
		}' "$1" -
}
