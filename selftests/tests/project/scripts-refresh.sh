#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# scripts/refresh writes the same bytes for the same commits, or refuses.
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/fake-project.sh
. "$SELFTESTS/lib/fake-project.sh"

refresh=$PROJECT/scripts/refresh
patches=$PROJECT/patches/6.12
overlay=$PROJECT/tools-perf-overlay
written() {
	snapshot "$PROJECT/patches" "$overlay"
}

fake_patches
before=$(written)
tip=$(git -C series rev-parse HEAD)

is "the series lists the covers and patches in order" "$(cat "$patches/series")" "\
first/0000-cover-letter.txt
first/perf-main-Spell-five.patch
first/perf-main-Spell-thirty-under-a-subject-that-is-too-long-for-one-line-of-a-mail.patch
second/0000-cover-letter.txt
second/perf-added-Add-a-file.patch
second/perf-test-Add-only-a-file.patch"
is "a cover letter is plain text" "$(cat "$patches/first/0000-cover-letter.txt")" \
	$'perf: The first topic\n\nIt needs none.'
is "added files are in the overlay, with their modes" \
	"$(find "$overlay" -type f -printf '%P %m\n' | sort)" $'added.c 644\ntests/new test.sh 755'
is "a patch names its added file, and does not hold it" \
	"$(grep added.c "$patches"/second/perf-added-*)" "Overlay: added.c"
unlike "no commit or blob id is written" "$(cat "$patches"/*/*.patch)" '^index |^From 0*[1-9a-f]'

fake_kernel plain
ok "plain git am takes a topic without added files" git -C plain am "$patches"/first/*.patch
is "and gives its tree" "$(git -C plain rev-parse 'HEAD^{tree}')" "$(git -C series rev-parse 'HEAD~3^{tree}')"

fake_kernel again
"$PROJECT/scripts/apply" 6.12 again 2>/dev/null
rm -r "$PROJECT/patches" "$overlay"
"$refresh" 6.12 again 2>/dev/null
is "apply, then refresh, changes no byte" "$(written)" "$before"

for setting in diff.noprefix=true diff.context=1 core.abbrev=40 format.signOff=true \
	format.subjectPrefix=RFC log.showSignature=true color.ui=always diff.suppressBlankEmpty=true \
	i18n.logOutputEncoding=latin1 diff.odd.xfuncname='^(l)'; do
	git -C again config "${setting%%=*}" "${setting#*=}"
done
cp again/.git/config user-config
echo '* diff=odd' >again/.git/info/attributes
git -C again notes add -m "a note"
GIT_CONFIG_GLOBAL=$TMP/user-config "$refresh" 6.12 again 2>/dev/null
is "git's settings, attributes and notes have no effect" "$?$(written)" "0$before"

# refused NAME REGEX: of the tree "series", which is then put back
refused() {
	refuses "$1" "$2" "$refresh" 6.12 series
	is "and nothing is written" "$(written)" "$before"
	git -C series rebase --abort 2>/dev/null
	git -C series reset -q --hard "$tip"
}

echo more >>series/tools/perf/main.c
refused "uncommitted changes are refused" "uncommitted changes"
GIT_SEQUENCE_EDITOR="sed -i 1s/pick/edit/" git -C series rebase -qi HEAD~2 2>/dev/null
refused "a rebase under way is refused" "unfinished rebase"
echo more >>series/tools/perf/added.c
commit_all series "perf added: Edit it"
refused "an edit of an added file is refused" "Edit it' edits tools/perf/added.c, which 'perf added: Add a file' adds"
echo more >>series/tools/perf/main.c
commit_all series "fixup! perf main: Spell five"
refused "a fixup is refused" "autosquash"
echo more >>series/tools/perf/main.c
commit_all series "perf main: More" $'Before\n---\nafter'
refused "a message that git am would cut is refused" "would cut"
echo more >>series/tools/perf/main.c
commit_all series "cover third: Not empty"
refused "a cover commit that changes files is refused" "changes files"
commit_all series "cover third: Alone"
refused "a topic without patches is refused" "third has no patch"
git -C series reset -q --hard HEAD~6
refused "a tree without a cover commit is refused" "no commit 'cover TOPIC"
refuses "an unknown base is refused" "the bases are 6.12 mainline 6.1" "$refresh" 5.4 series

"$refresh" mainline series 2>/dev/null
echo changed >"series/tools/perf/tests/new test.sh"
git -C series commit -qa --amend --no-edit
run "$refresh" 6.12 series
like "a change to a shared file is pointed out" "$err" "new test.sh changes for base mainline too"
git -C series reset -q --hard HEAD~3
"$refresh" 6.12 series 2>/dev/null
is "a dropped topic goes" "$(grep -c second/ "$patches/series")" 0
ok "its files stay while another base names them" test -x "$overlay/tests/new test.sh"
"$refresh" mainline series 2>/dev/null
is "and go when none does" "$(ls -A "$overlay")" ""

done_testing
