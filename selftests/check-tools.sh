#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: PERF=... selftests/check-tools.sh [released | TOOL...]
#
# Follows the manual's recipes with each BOLT, llvm-profgen and GCC of lib/tools.txt, for
# each kind of binary and each linker. "released" leaves out Debian's unstable and
# experimental suites. A TOOL is a name from that file, such as llvm-23.
#
# These tools can make nothing of a profile and still succeed. So the table shows how much
# of the exact profile each one saw, in percent, and too little is a failure.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../scripts/lib/common.sh"
# shellcheck source=selftests/lib/profile.sh
. "$TOP/selftests/lib/profile.sh"
# shellcheck source=selftests/lib/recipes.sh
. "$TOP/selftests/lib/recipes.sh"

KINDS=(executable PIE static-PIE library)
LINKERS=(ld lld mold)
LEAST_OVERLAP=85

# Whether the tool fails here with any profile. The manual has the same list.
known_fault() {
	case $1:$kind:$linker in
	llvm-profgen-1[56]:*) ;;
	BOLT-1?:static-PIE:* | BOLT-1?:*:mold | BOLT-2[12]:*:mold) ;;
	*) return 1 ;;
	esac
}

# result TOOL OVERLAP|refused|broken
result() {
	local cell=$2
	if [[ $2 = [0-9]* ]]; then
		((${2%.*} >= LEAST_OVERLAP)) || cell+=!
	else
		known_fault "$1" || cell+=!
	fi
	[[ $cell != *! ]] || say "$1, $kind, $linker: $2" "$(tail -n 5 log)"
	echo "$1 $kind $linker $cell" >>"$SCRATCH/results"
}

# enter RECIPE: makes it build our kind of binary, in a new folder.
enter() {
	cd "$(mktemp -d -p "$SCRATCH" "$1.$kind.$linker.XXX")"
	copy_sources
	title=$1 binary=program
	case $kind in
	executable) LINK_FLAGS=(-fno-pie -no-pie) ;;
	PIE) LINK_FLAGS=(-fPIE -pie) ;;
	static-PIE) LINK_FLAGS=(-fPIE -static-pie) ;;
	library) LINK_FLAGS=(-fPIC -shared) binary=libprogram.so ;;
	esac
	if [ "$title" = GCC ]; then
		# A later GCC's plugin needs a later C library than the linker has.
		LINK_FLAGS+=(-B "$SCRATCH/$linker" -fno-use-linker-plugin)
	else
		LINK_FLAGS+=("--ld-path=$SCRATCH/$linker/ld")
	fi
}

# step REGEX [SED-COMMAND]: the first such command of the recipe, for our binary
step() {
	obey >/dev/null < <(recipe "$title" | grep -m 1 -e "$1" |
		sed "s/\bprogram\b/$binary/g; /^perf data/s/\$/ --dsos $binary/; ${2:-}")
}

record_and_convert() {
	local made_by
	step .
	made_by=$(llvm-readelf -p .comment "$binary" | grep -oE 'LLD|mold' || echo ld)
	[ "${made_by,,}" = "$linker" ] || die "$made_by has linked in place of $linker"

	# A library has all of the code, even main().
	[ "$binary" = program ] || "$GCC" -o program -L. -lprogram "-Wl,-rpath,\$ORIGIN"
	step '^perf record'
	step '^perf data'
}

# What BOLT writes must also print the same, and take fewer branches.
judge_bolt() {
	local order=cdsort
	(($1 >= 18)) || order=hfsort

	if ! perf2bolt "$binary" --pa -p "profiles/$binary.bolt" -o seen.fdata >>log 2>&1 ||
	   ! step ^llvm-bolt "s/cdsort/$order/"; then
		echo refused
	elif ! run_new || ! cmp -s after/printed before/printed; then
		echo broken
	elif (($(total after taken) >= $(total before taken))); then
		echo 0.0
	else
		edge_overlap exact.fdata seen.fdata inner
	fi
}

check_bolt() {
	local version
	enter BOLT
	record_and_convert
	quietly perf2bolt "$binary" --pa -p "run/$binary.bolt" -o exact.fdata
	for version in "${llvms[@]}"; do
		result "BOLT-$version" \
			"$(PATH=$FETCHED/llvm-$version/bin:$PATH judge_bolt "$version" 2>/dev/null)"
	done
}

check_profgen() {
	local version
	enter clang
	record_and_convert
	quietly llvm-profgen --binary="$binary" --unsymbolized-profile="run/$binary.profgen" \
		--use-offset=0 --output=exact.prof
	for version in "${llvms[@]}"; do
		if PATH=$FETCHED/llvm-$version/bin:$PATH \
			step ^llvm-profgen 's/$/ --format=text/' 2>/dev/null; then
			result "llvm-profgen-$version" \
				"$(similarity exact.prof "$binary.prof" | grep '^[0-9]' || echo 0.0)"
		else
			result "llvm-profgen-$version" refused
		fi
	done
}

# line_overlap DUMP DUMP: of how often GCC believes that the statements of each line ran
line_overlap() {
	awk 'FNR == 1 { file++ }
	     /^;; +basic block/ {
		is_measured = match($0, /count [0-9]+ \((precise|auto FDO|adjusted)/)
		count = is_measured ? substr($0, RSTART + length("count ")) + 0 : 0
	     }
	     /^ +\[/ && !/# DEBUG/ && match($1, /[a-z]+\.c:[0-9]+/) {
		line = substr($1, RSTART, RLENGTH)
		runs[file, line] += count; sum[file] += count; lines[line]
	     }
	     END {
		if (sum[1] && sum[2])
			for (line in lines) {
				a = runs[1, line] / sum[1]; b = runs[2, line] / sum[2]
				overlap += a < b ? a : b
			}
		printf "%.1f\n", 100 * overlap
	     }' "$1" "$2"
}

# GCC's own instrumentation gives the exact profile, which so owes nothing to perf.
check_gcc() {
	local dump=blocks-lineno-details=stdout exact=$SCRATCH/gcc-$1.dump
	use_gcc "$1"
	cd "$(mktemp -d -p "$SCRATCH")"
	copy_sources
	gcc -O2 -g -fprofile-generate -o program ./*.c
	qemu-aarch64 ./program "${arguments[@]}" >/dev/null
	gcc -O2 -g -fprofile-use -o program ./*.c -fdump-ipa-profile-$dump >"$exact"

	for kind in "${KINDS[@]}"; do
		for linker in "${LINKERS[@]}"; do
			enter GCC
			record_and_convert
			if step -fauto-profile "s/\$/ -fdump-ipa-afdo-$dump >seen.dump/" 2>/dev/null; then
				result "GCC-$1" "$(line_overlap "$exact" seen.dump)"
			else
				result "GCC-$1" refused
			fi
		done
	done
}

# start COMMAND...: in the background, once a CPU is free
start() {
	((started++ < ${JOBS:-$(nproc)})) || wait -n || true
	("$@"; echo >>"$SCRATCH/finished") &
}

print_table() {
	local name
	printf '%-16s' ''
	printf '  %-24s' "${KINDS[@]}"
	printf '\n%-16s' ''
	for kind in "${KINDS[@]}"; do
		printf '  '
		printf '%-8s' "${LINKERS[@]}"
	done
	cut -d' ' -f1 "$SCRATCH/results" | sort -u | while read -r name; do
		printf '\n%-16s' "$name"
		for kind in "${KINDS[@]}"; do
			printf '  '
			for linker in "${LINKERS[@]}"; do
				printf '%-8s' "$(sed -n "s/^$name $kind $linker //p" "$SCRATCH/results")"
			done
		done
	done
	echo
}

# listed REGEX: the tools of that name, in the suites that were asked for
listed() {
	awk -v name="^$1" -v released="$released" '
		$1 ~ name && !(released && $2 ~ /unstable|experimental/) { print $1 }' \
		"$SELFTESTS/lib/tools.txt"
}

[[ -x ${PERF:-} && ${1:-} != -* ]] || usage
PERF=$(realpath "$PERF")
released=
[ "$*" != released ] || { released=yes; shift; }
tools=("$@")
[ $# -gt 0 ] || mapfile -t tools < <(listed '(llvm|gcc)')
mapfile -t llvms < <(printf '%s\n' "${tools[@]}" | sed -n 's/^llvm-//p')
mapfile -t gccs < <(printf '%s\n' "${tools[@]}" | sed -n 's/^gcc-//p')
((${#llvms[@]} + ${#gccs[@]} == ${#tools[@]})) || usage
mold=$(listed mold | tail -n 1)
fetch "${llvms[@]/#/llvm-}" "$mold"

make_scratch
private_home "$SCRATCH/home"
build_tools truth.so
use_workload 10
mkdir "${LINKERS[@]/#/$SCRATCH/}"
ln -s "$(command -v aarch64-linux-gnu-ld)" "$SCRATCH/ld/ld"
ln -s "$(command -v ld.lld)" "$SCRATCH/lld/ld"
ln -s "$FETCHED/$mold/bin/ld.mold" "$SCRATCH/mold/ld"

started=0
touch "$SCRATCH"/{results,finished}
for version in "${gccs[@]}"; do
	start check_gcc "$version"
done
for kind in "${KINDS[@]}"; do
	for linker in "${LINKERS[@]}"; do
		[ ${#llvms[@]} -eq 0 ] || { start check_bolt; start check_profgen; }
	done
done
wait

print_table | sed 's/ *$//'
[ "$(wc -l <"$SCRATCH/finished")" -eq $started ] || die "some of the checks could not run"
! grep -q '!$' "$SCRATCH/results" || die "the results with a '!' are failures"
