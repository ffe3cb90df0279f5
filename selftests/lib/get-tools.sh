#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: selftests/lib/get-tools.sh TOOL...
#
# Fetches compilers and linkers that the system cannot install, each from the suite of
# Debian that has it. Their commands are then in build/tools/TOOL/bin. It needs no root.
#
#   llvm-N    perf2bolt, llvm-bolt, merge-fdata, llvm-profgen and llvm-profdata
#   gcc-N     gcc, g++ and gcov, for AArch64. Its C library is in build/tools/TOOL/sysroot
#   mold-N    ld.mold
#   go-N      go and pprof
#   rust      no command: the system's standard library for AArch64, as a --sysroot
#   clang-rt  no command: clang's library for instrumented programs, as a -resource-dir
#
# selftests/lib/tools.txt lists the versions.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../../scripts/lib/common.sh"
# shellcheck source=scripts/lib/apt.sh
. "$TOP/scripts/lib/apt.sh"

TRIPLE=aarch64-linux-gnu

suite_of() {
	awk -v tool="$1" '$1 == tool { print $2 }' "$TOP/selftests/lib/tools.txt" | grep . ||
		die "selftests/lib/tools.txt has no tool '$1'"
}

use_suite() {
	local suites=("$1")
	case $1 in
	system) suites=() ;;
	experimental) suites+=(unstable) ;;
	esac
	start_apt "$(dpkg --print-architecture)" "${suites[@]}"
}

# unpack PACKAGE...: into the current folder, with all that they depend on
unpack() {
	local debs
	debs=$(mktemp -d -p "$SCRATCH")
	private_apt -qq install --download-only --no-install-recommends \
		-o Dir::Cache::Archives="$debs" "$@" >>"$SCRATCH/apt.log" 2>&1 ||
		apt_failed "could not download: $*"
	printf '%s\0' "$debs"/*.deb | xargs -0 -P "$(nproc)" -I {} dpkg-deb -x {} .
	rm -r "$debs"
}

# Puts a script in the place of each program, which runs it on the libraries that came
# with it. LD_LIBRARY_PATH would not change the loader, and would reach perf and the shell.
use_own_libraries() {
	local file up loader libraries
	libraries=$(uname -m)-linux-gnu
	loader=$(find {.,usr}/lib/"$libraries" -name 'ld-linux-*' 2>/dev/null || true)

	while read -r file; do
		[[ $(readelf -l "$file" 2>/dev/null) = *interpreter* ]] || continue
		up=$(realpath --relative-to="${file%/*}" .)
		mv "$file" "$file.real"
		cat >"$file" <<-SCRIPT
			#!/bin/sh
			self=\$(readlink -f "\$0")
			root=\${self%/*}/$up
			exec "\$root/$loader" --argv0 "\$0" \\
				--library-path "\$root/usr/lib/$libraries:\$root/lib/$libraries" "\$self.real" "\$@"
		SCRIPT
		chmod +x "$file"
	done < <(find "$@" -type f -executable)
}

get_llvm() {
	local name
	unpack "llvm-$1" "bolt-$1"
	for name in perf2bolt llvm-bolt merge-fdata llvm-profgen llvm-profdata; do
		ln -s "../usr/lib/llvm-$1/bin/$name" commands
	done
	use_own_libraries "usr/lib/llvm-$1/bin"
}

get_gcc() {
	local name
	unpack "g++-$1-$TRIPLE"
	use_own_libraries usr/bin usr/lib*/gcc-cross
	for name in gcc g++; do
		cat >"commands/$name" <<-SCRIPT
			#!/bin/sh
			self=\$(readlink -f "\$0")
			root=\${self%/bin/*}
			exec "\$root/usr/bin/$TRIPLE-$name-$1" --sysroot="\$root" "\$@"
		SCRIPT
		chmod +x "commands/$name"
	done
	ln -s "../usr/bin/$TRIPLE-gcov-$1" commands/gcov
	ln -s "usr/$TRIPLE" sysroot
}

get_mold() {
	unpack mold
	use_own_libraries usr/bin/mold
	ln -s ../usr/bin/ld.mold commands
}

get_go() {
	unpack "golang-$1-go"
	ln -s "../usr/lib/go-$1/bin/go" commands
	# Later versions have only its source, and build it when it is first run.
	if ! cp "usr/lib/go-$1"/pkg/tool/*/pprof commands 2>/dev/null; then
		cat >commands/pprof <<-'SCRIPT'
			#!/bin/sh
			exec "${0%/*}/go" tool pprof "$@"
		SCRIPT
		chmod +x commands/pprof
	fi
}

get_rust() {
	unpack_packages arm64 '' . libstd-rust-dev
	ln -s usr sysroot
}

get_clang() {
	unpack_packages arm64 '' . libclang-rt-22-dev
	ln -s usr/lib/llvm-22/lib/clang/22/lib lib
	ln -s /usr/lib/llvm-22/lib/clang/22/include include
}

[[ $# -gt 0 && $1 != -* ]] || usage
# What is here already need not wait for another download.
(cd "$BUILD/tools" && ls -d -- "$@") &>/dev/null && exit
lock "$BUILD/tools"
make_scratch
for tool; do
	suite=$(suite_of "$tool")
	[ -d "$BUILD/tools/$tool" ] || echo "$suite $tool"
done | sort -u >"$SCRATCH/missing"

while read -r -u 3 suite tool; do
	say "Fetching $tool from $suite"
	if [ "$suite" != "${current:-}" ]; then
		use_suite "$suite"
		current=$suite
	fi
	mkdir -p "$SCRATCH/$tool/commands"
	cd "$SCRATCH/$tool"
	"get_${tool%-*}" "${tool#*-}"
	# Debian 12's packages may have a /bin, which nothing here needs.
	rm -rf bin
	mv commands bin
	replace "$SCRATCH/$tool" "$BUILD/tools/$tool"
done 3<"$SCRATCH/missing"
