#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The real series: git am takes it, it refreshes to the same bytes, and its mails are its patches.
# bases: 6.12 mainline 6.1
# groups: series

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

need git b4
src=$TOP/build/$BASE/src
[ -d "$src" ] || skip_all "there is no work tree: run 'make source BASE=$BASE'"
unset MAKEFLAGS KERNEL REROLL SIGNOFF "${!GIT_@}"
git config --global user.name "A Tester"
git config --global user.email tester@example.org

# A copy of the project, so that neither patches/ nor the user's mails are touched.
mkdir -p "build/$BASE"
cp -r "$TOP"/{Kbuild-glue,scripts,patches,tools-perf-overlay} .
ln -s "$TOP/build/$BASE/base" "build/$BASE/base"
tree=build/$BASE/src
git clone -q --shared --branch base "$src" "$tree" 2>/dev/null
ok "the series applies" scripts/apply "$BASE" "$tree"
patched=$(git -C "$tree" rev-parse 'HEAD^{tree}')
mailed=$(git -C "$tree" log --format=%T --grep='^cover local: ' base..)
mailed=${mailed:-$patched}
topics=$(git -C "$tree" log --format=%s base.. | grep '^cover ' | grep -vc '^cover local: ')

# Another point release moves lines, which is no reason to refresh.
differences=()
[ "$(git -C "$tree" log -1 --format=%s base)" = \
  "Linux $(awk -v name="RELEASE_$BASE" '$1 == name { print $3 }' Kbuild-glue/bases.mk)" ] ||
	differences=(-I '^@@ ' -I '^index ')
# The stable bases have their own turn.
[ "$BASE" != mainline ] || rm -r patches/6.*/
ok "it refreshes" scripts/refresh "$BASE"
ok "to the same patches (if not: make refresh BASE=$BASE)" \
	diff -ru "${differences[@]}" {"$TOP",.}/patches/"$BASE"

# from_base NAME TREE FILE...: git am makes that tree of them.
from_base() {
	git -C "$tree" am --abort 2>/dev/null
	git -C "$tree" checkout -q --detach base
	ok "git am takes $1" git -C "$tree" am "${@:3}"
	is "and gives the right tree" "$(git -C "$tree" rev-parse 'HEAD^{tree}')" "$2"
}

# bodies FILE...: those mails without their headers
bodies() {
	sed -s '1,/^$/d' "$@"
}

if [ "$BASE" = mainline ]; then
	is "the overlay is what the series adds" \
		"$(git diff --no-index "$TOP/tools-perf-overlay" tools-perf-overlay 2>&1)" ""
	RUN_TIMEOUT=600 run scripts/check-topics "$BASE"
	is "each topic applies after just those that its cover letter names" "$status $err" "0 "
	ok "half of the topics need no others, but for the helpers of tests" test \
		$((2 * $(grep -cE '^[^ ]+ [^ ]+ (nothing|test-helpers(, spe-test-data)?)$' <<<"$out"))) \
		-ge "$topics"
	is "none has more than 15 patches" "$(grep /0016- patches/mainline/series)" ""
fi

RUN_TIMEOUT=600 run scripts/make-mails "$BASE"
[ "$status" = 0 ] || bail_out "cannot make the mails: $err"
is "there is a series for each topic" "$(wc -l <<<"$out")" "$topics"
mails=$TMP/build/$BASE/mails
mapfile -t diffs < <(printf '%s\n' "$mails"/*/*.patch | grep -v 0000-cover-letter)
while read -ra command; do
	folder=${command[-1]}
	run "${command[@]}" --dry-run --confirm=never --smtp-server=/bin/false </dev/null
	is "git send-email --dry-run takes $(basename "$folder")" \
		"$status $(grep -c '^Dry-OK' <<<"$out")" "0 $(find "$folder" -type f | wc -l)"
done <<<"$out"
is "every mail goes to the perf list" "$(grep -L linux-perf-users@vger.kernel.org "$mails"/*/*)" ""
is "every patch says how it was made" "$(grep -Lx 'Assisted-by: LLM.*' "${diffs[@]}")" ""
is "none speaks for a person" "$(grep -lE '^(Signed-off|Reviewed|Tested|Acked)-by:' "$mails"/*/*)" ""

from_base "the mails" "$mailed" "${diffs[@]}"

git config --global b4.attestation-policy off
for mbox in "$mails"/*.mbox; do
	id=$(sed -n '0,/^Message-I[dD]: <\(.*\)>/s//\1/p' "$mbox")
	b4 -q --offline-mode --no-stdin am --use-local-mbox "$mbox" --outdir - "$id" 2>>b4.log
done >b4.mbox
from_base "what b4 am makes of them" "$mailed" "$TMP/b4.mbox"

case $BASE in
mainline)
	mapfile -t stored < <(sed "s|^|$TOP/patches/mainline/|" "$TOP/patches/mainline/series")
	from_base "the files that the series names" "$patched" "${stored[@]}"
	bodies "${diffs[@]}" >sent
	bodies "${stored[@]:0:${#diffs[@]}}" >kept
	same_files "what is mailed is what is stored" sent kept
	;;
6.12)
	from_base "the folder branch-stack" \
		"$(git -C "$tree" log --reverse --format=%T --grep='^cover [a-z0-9-]*: ' base..arm-spe | sed -n 2p)" \
		"$TOP"/patches/6.12/branch-stack/*.patch
	;;
esac

done_testing
