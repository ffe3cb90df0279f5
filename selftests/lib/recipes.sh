# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2317 # the page's commands call the functions
#
# Runs the commands of the manual's recipes. A few functions stand in for
# an Arm machine: the compilers cross-compile, and perf record emulates, with the
# program's own arguments in place of "20".
# The caller has sourced profile.sh, and chosen a program.

COMPILERS=$(dirname "$SELFTESTS")/build/compilers
KERNEL_BASE=ffff80008
GCC_VERSION=12
# If set, the command that runs perf record, on the emulated server
SERVER=()

# recipe TITLE: the sh blocks of that section, a command a line
recipe() {
	awk -v title="$1" '
		/^(===|---)/ && last != "" { inside = last == title }
		/^[^ ]/ { code = $0 == ".. code-block:: sh" }
		inside && code && sub(/^  /, "") { print }
		{ last = $0 }' "$SELFTESTS"/../Documentation/{optimising,quality}.rst |
		sed -e ':a' -e '/\\$/{N;s/\\\n *//;ba' -e '}'
}

# follow TITLE: runs them here, up to the first that fails. Their output goes to "log".
follow() {
	local command commands
	mapfile -t commands < <(recipe "$1")
	[ ${#commands[@]} -gt 0 ] || { echo "the manual has no recipe '$1'" >&2; return 1; }

	for command in "${commands[@]}"; do
		echo "\$ $command"
		eval "$command" >>log 2>&1 || { tail -n 20 log >&2; return 1; }
	done
}

# shellcheck disable=SC2154 # set with the program
copy_sources() {
	cp "$main_source" "${library_sources[@]}" "${headers[@]}" .
}

# shellcheck disable=SC2154
clang() {
	local linkage=(-static)
	[[ " $* " != *" -shared "* && " $* " != *" -lwork "* ]] || linkage=()
	command clang --target=aarch64-linux-gnu "${linkage[@]}" "${program_flags[@]}" "$@"
}

gcc() {
	local libraries loader
	if [ "$GCC_VERSION" = 12 ]; then
		aarch64-linux-gnu-gcc -static "${program_flags[@]}" "$@"
		return
	fi

	libraries=$COMPILERS/usr/lib/$(uname -m)-linux-gnu
	loader=("$libraries"/ld-linux-*)
	"${loader[0]}" --library-path "$libraries" "$COMPILERS/usr/bin/aarch64-linux-gnu-gcc-14" \
		-wrapper "${loader[0]},--library-path,$libraries" -B/usr/aarch64-linux-gnu/bin \
		-fno-use-linker-plugin -static "${program_flags[@]}" "$@"
}

rustc() {
	/usr/bin/rustc --target aarch64-unknown-linux-gnu --sysroot "$COMPILERS/usr" \
		-C linker=aarch64-linux-gnu-gcc "$@"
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
	if [ "$1" != record ]; then
		"$PERF" "$@"
		return
	fi

	[ -d before ] || emulate . before || return
	if [ ${#SERVER[@]} -gt 0 ]; then
		"${SERVER[@]}" "perf ${*:1:$#-1} ${long_arguments[*]}"
		return
	fi

	emulate . run period=1 || return
	if [[ " $* " = *" -a "* ]]; then as_kernel; else describe run; fi | "$SPE_GEN" -o perf.data
}

# run_new: runs what a recipe made, with the results in "after".
run_new() {
	local file
	mkdir new && cp program new || return
	for file in *.new; do
		cp "$file" "new/${file%.new}" || return
	done
	emulate new after
}
