#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The real series: it refreshes to the same bytes, its topics need what they say, and its mails apply.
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

# Another point release moves lines, which is no reason to refresh.
differences=()
[ "$(git -C "$tree" log -1 --format=%s base)" = \
  "Linux $(awk -v name="RELEASE_$BASE" '$1 == name { print $3 }' Kbuild-glue/bases.mk)" ] ||
	differences=(-I '^@@ ' -x line-numbers)
ok "it refreshes" scripts/refresh "$BASE"
ok "to the same patches (if not: make refresh BASE=$BASE)" diff -ru "${differences[@]}" "$TOP/patches" patches
ok "and the same overlay" diff -ru "$TOP/tools-perf-overlay" tools-perf-overlay

if [ "$BASE" = mainline ]; then
	RUN_TIMEOUT=600 run scripts/check-topics "$BASE"
	is "each topic applies after just those that its cover letter names" "$status $err" "0 "
	ok "two topics in three apply alone" \
		test $((3 * $(grep -c ' nothing$' <<<"$out"))) -ge $((2 * $(grep -c /0000-cover "patches/$BASE/series")))
	is "none has more than 15 patches" \
		"$(awk '/0000-cover/ { cover = $0; next } ++count[cover] == 16 { print cover }' "patches/$BASE/series")" ""
fi

RUN_TIMEOUT=600 run scripts/make-mails "$BASE"
[ "$status" = 0 ] || bail_out "cannot make the mails: $err"
is "there is a series for each topic" "$(wc -l <<<"$out")" \
	"$(grep -c /0000-cover-letter "patches/$BASE/series")"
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

git -C "$tree" checkout -q --detach base
ok "git am takes the mails" git -C "$tree" am "${diffs[@]}"
is "and gives the patched tree" "$(git -C "$tree" rev-parse 'HEAD^{tree}')" "$patched"

git -C "$tree" am --abort 2>/dev/null
git -C "$tree" checkout -q --detach base
git config --global b4.attestation-policy off
for mbox in "$mails"/*.mbox; do
	id=$(sed -n '0,/^Message-I[dD]: <\(.*\)>/s//\1/p' "$mbox")
	b4 -q --offline-mode --no-stdin am --use-local-mbox "$mbox" --outdir - "$id" 2>>b4.log
done >b4.mbox
ok "git am takes what b4 am makes of them" git -C "$tree" am "$TMP/b4.mbox"
is "and gives the patched tree" "$(git -C "$tree" rev-parse 'HEAD^{tree}')" "$patched"

if [ "$BASE" = 6.12 ]; then
	git -C "$tree" am --abort 2>/dev/null
	git -C "$tree" checkout -q --detach base
	is "branch-stack needs no overlay" "$(grep -l '^Overlay: ' patches/6.12/branch-stack/*.patch)" ""
	ok "so plain git am takes its folder" git -C "$tree" am "$TMP"/patches/6.12/branch-stack/*.patch
fi

done_testing
