# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2317 # the manual's commands call the functions
#
# Runs the commands of the manual's recipes. A few functions stand in for
# an Arm machine: the compilers cross-compile, and perf record emulates, with the
# program's own arguments in place of "20".
# The caller has sourced profile.sh, and chosen a program.

FETCHED=$(dirname "$SELFTESTS")/build/tools
KERNEL_BASE=ffff80008
GCC=aarch64-linux-gnu-gcc
# They follow a recipe's own flags, and so override them.
LINK_FLAGS=(-static)
# If set, the command that runs perf record, on the emulated server
SERVER=()
RECORD_FLAGS=()

fetch() {
	"$SELFTESTS/lib/get-tools.sh" "$@"
}

# use_gcc VERSION
use_gcc() {
	[ "$1" != "$(aarch64-linux-gnu-gcc -dumpversion)" ] || return 0
	# shellcheck disable=SC2034 # for emulate
	GCC=$FETCHED/gcc-$1/bin/gcc SYSROOT=$FETCHED/gcc-$1/sysroot
	fetch "gcc-$1"
}

# use_go VERSION
use_go() {
	GO=$FETCHED/go-$1
	fetch "go-$1"
}

# use_gofmt VERSION: chooses Go's own formatter, and copies here the files that it is
# recorded on. It is counted on others, enough of them to even out the garbage collector.
use_gofmt() {
	local source=$FETCHED/go-$1/usr/lib/go-$1/src
	use_go "$1" && mkdir training || return
	cp -r "$source"/{go/types,net/rpc,compress/flate} training
	# At the default period, perf says that so short a run is not enough.
	RECORD_FLAGS=(-c 1024)
	long_arguments=(-l training)
	arguments=("$source"/{encoding/xml,net/http,text/template}/*.go)
}

# Chooses our Rust program, and copies it here.
# shellcheck disable=SC2034 # for emulate
use_rust() {
	cp "$SELFTESTS"/workload/{Cargo.toml,main.rs} .
	arguments=(20) long_arguments=(200)
	fetch rust
}

# recipe TITLE: the sh blocks of that section, a command a line
recipe() {
	awk -v title="$1" '
		/^(==+|--+)$/ && last != "" { inside = last == title }
		/^[^ ]/ { code = $0 == ".. code-block:: sh" }
		inside && code && sub(/^  /, "") { print }
		{ last = $0 }' "$SELFTESTS"/../Documentation/*.rst |
		sed -e ':a' -e '/\\$/{N;s/\\\n *//;ba' -e '}'
}

# obey <COMMANDS: runs them here, up to the first that fails. Their output goes to "log".
obey() {
	local command commands
	mapfile -t commands
	[ ${#commands[@]} -gt 0 ] || { echo "the manual lacks these commands" >&2; return 1; }

	for command in "${commands[@]}"; do
		echo "\$ $command"
		eval "$command" </dev/null >>log 2>&1 || { tail -n 20 log >&2; return 1; }
	done
}

# follow TITLE
follow() {
	obey < <(recipe "$1")
}

# shellcheck disable=SC2154 # set with the program
copy_sources() {
	cp "$main_source" "${library_sources[@]}" "${headers[@]}" .
}

# shellcheck disable=SC2154
clang() {
	command clang --target=aarch64-linux-gnu "${program_flags[@]}" "$@" "${LINK_FLAGS[@]}"
}

gcc() {
	"$GCC" "${program_flags[@]}" "$@" "${LINK_FLAGS[@]}"
}

go() {
	local command=("$@")
	[ "${command[-1]}" != . ] || command[-1]=cmd/gofmt
	GOARCH=arm64 CGO_ENABLED=0 GOCACHE=${GOCACHE:-$GO/cache} "$GO/bin/go" "${command[@]}"
}

pprof() {
	"$GO/bin/pprof" "$@"
}

# Also copies the result to where the other recipes leave theirs.
cargo() {
	local target=aarch64-unknown-linux-gnu copy=program
	RUSTC=/usr/bin/rustc CARGO_HOME=$PWD/.cargo \
		RUSTFLAGS="$RUSTFLAGS --sysroot=$FETCHED/rust/sysroot -Clinker=$GCC" \
		/usr/bin/cargo "$@" --target $target || return
	cp target/{$target/,}release/program
	[ ! -e program ] || copy=program.new
	cp target/release/program $copy
}

# The "kernel" is the program, linked a second time at a kernel's address.
make() {
	local flags=(-O2 -gline-tables-only -fdebug-info-for-profiling -fuse-ld=lld
		'-Wl,--build-id=sha1')
	[[ $* != *CLANG_AUTOFDO_PROFILE=* ]] || flags+=("-fprofile-sample-use=${2#*=}")

	clang "${flags[@]}" -c ./*.c &&
		clang "${flags[@]}" -Wl,--image-base=0x200000 -o "program${2:+.new}" ./*.o &&
		clang "${flags[@]}" -Wl,--image-base=0x${KERNEL_BASE}0200000,--defsym=_text=_start \
			-o vmlinux ./*.o
}

# It ran 0x10000000 above where it was linked.
as_kernel() {
	local ran=0x${KERNEL_BASE%?}90 text
	text=$(llvm-nm vmlinux | sed -n "s/^${KERNEL_BASE}0\(.*\) [Tt] _start$/\1/p")
	echo "build-id [kernel.kallsyms] $(build_id vmlinux) kernel"
	echo "kernel ${ran}$text 0x1000000"
	sed -E "/^mmap/d; s/ 0x([0-9a-f]{6})\b/ $ran\1/g" run/samples
}

# shellcheck disable=SC2154
perf() {
	local folder
	if [ "$1" != record ]; then
		"$PERF" "$@"
		return
	fi

	if [ ${#SERVER[@]} -gt 0 ]; then
		[ -d before ] || emulate . before || return
		"${SERVER[@]}" "perf record ${RECORD_FLAGS[*]} ${*:2:$#-2} ${long_arguments[*]}"
		return
	fi

	folder=$(dirname "${@: -2:1}")
	emulate "$folder" run period=1 || return
	[ -d before ] || cp -r run before
	if [[ " $* " = *" -a "* ]]; then as_kernel; else describe run; fi | "$SPE_GEN" -o perf.data
}

# instrument clang|gcc: builds the program with the compiler's own instrumentation, runs it
# with the results in "during", and builds it again.
instrument() {
	local compile=("$1" -O2 -o program ./*.c)
	[ "$1" = gcc ] || compile+=(-fuse-ld=lld "-resource-dir=$FETCHED/clang-rt")
	[ "$1" = gcc ] || fetch clang-rt || return

	quietly "${compile[@]}" -fprofile-generate && emulate . during || return
	[ "$1" = gcc ] || llvm-profdata merge -o default.profdata ./*.profraw || return
	quietly "${compile[@]}" -fprofile-use && cp program program.new
}

# run_new: runs what a recipe made, with the results in "after".
run_new() {
	local file
	rm -rf new after
	mkdir new && cp program new || return
	for file in *.new; do
		cp "$file" "new/${file%.new}" || return
	done
	emulate new after
}
