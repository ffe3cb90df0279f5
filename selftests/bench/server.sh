#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: selftests/bench/server.sh PIE RECORDS | spe-gen -o FILE
#
# Describes a recording of a busy server: 48 processes of one AArch64 PIE, each at
# its own address, on 64 CPUs that switch tasks after every 1,000 records. The records
# are of 20,000 of the binary's branches, a few of them hot and most of them cold.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../../scripts/lib/common.sh"

BRANCHES=20000

# The direct branches with each outcome, and for each call the return to it
branches() {
	aarch64-linux-gnu-objdump -d --no-show-raw-insn "$1" | awk '
		/^[0-9a-f]+ </ { entry = $1; sub(/^0+/, "", entry) }
		!sub(/:$/, "", $1) { next }
		falls { print "0x" falls, "0x" $1, "cond not-taken" }
		callee { back[++calls] = $1; called[calls] = callee }
		{ falls = callee = target = "" }
		{ for (i = 4; i <= NF && !target; i++) if ($i ~ /^</) target = $(i - 1) }
		$2 == "ret" { leaves[entry] = $1 }
		$2 == "b" || $2 == "bl" { print "0x" $1, "0x" target }
		$2 == "bl" { callee = target }
		$2 ~ /^(b\.|[ct]bn?z)/ { print "0x" $1, "0x" target, "cond"; falls = $1 }
		END {
			for (i = 1; i <= calls; i++)
				if (called[i] in leaves)
					print "0x" leaves[called[i]], "0x" back[i], "indirect"
		}'
}

[[ $# -eq 2 && -f $1 ]] || usage
program=$(realpath "$1")
# The binary is its own source of chance, so the choice is the same each time.
sites=$(branches "$program" | shuf -n $BRANCHES --random-source="$program")
[ "$(wc -l <<<"$sites")" = $BRANCHES ] || die "$1 has fewer than $BRANCHES branches"
read -r offset start size < <(aarch64-linux-gnu-readelf -lW "$program" |
	awk '$1 == "LOAD" && /R E/ { print $2, $3, $5 }')
((offset == start)) || die "the code of $1 is not at its address in the file"

echo "recording mode=system-wide cpus=64"
echo "build-id \"$program\" $(aarch64-linux-gnu-readelf -n "$program" | sed -n 's/.*Build ID: //p')"
awk '{ print "site", $0 }' <<<"$sites"
echo "random $2 tasks=48 slice=1000 switches=yes staggered=yes file=\"$program\"" \
	"size=$((start + size)) spacing=0x10000000"
