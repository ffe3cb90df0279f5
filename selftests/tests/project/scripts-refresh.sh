#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# scripts/refresh writes the same bytes for the same commits, or refuses.
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/fake-project.sh
. "$SELFTESTS/lib/fake-project.sh"

refresh=$PROJECT/scripts/refresh
patches=$PROJECT/patches/mainline
overlay=$PROJECT/tools-perf-overlay
written() {
	snapshot "$PROJECT/patches" "$overlay"
}

fake_patches
fake_kernel linux
"$PROJECT/scripts/get-source" 6.12 linux 2>/dev/null
before=$(written)
tip=$(git -C mainline rev-parse HEAD)

is "the series lists the patches in order" "$(cat "$patches/series")" "\
01-first/0001-perf-main-Spell-five.patch
01-first/0002-perf-main-Spell-thirty-under-a-subject-that-is-too-l.patch
02-second/0001-perf-added-Add-a-file.patch
02-second/0002-perf-test-Add-only-a-file.patch"
is "a cover letter is plain text" "$(cat "$patches/01-first/0000-cover-letter.txt")" \
	$'perf: The first topic\n\nIt needs none.'
is "added files are in the overlay, with their modes" \
	"$(find "$overlay" -type f -printf '%P %m\n' | sort)" $'added.c 644\ntests/new test.sh 755'
is "a stable base names the patches that suit it, and the files that it copies" \
	"$(tail -n 4 "$PROJECT/patches/6.12/series"; cat "$PROJECT/patches/6.12/03-overlay/files")" "\
../mainline/02-second/0000-cover-letter.txt
../mainline/02-second/0001-perf-added-Add-a-file.patch
03-overlay/0000-cover-letter.txt
03-overlay/files
added.c
tests/new test.sh"

fake_kernel plain "$(release_of mainline)"
mapfile -t files < <(sed "s|^|$patches/|" "$patches/series")
ok "plain git am takes mainline's series" git -C plain am "${files[@]}"
is "and gives its tree" "$(git -C plain rev-parse 'HEAD^{tree}')" "$(git -C mainline rev-parse 'HEAD^{tree}')"

fake_kernel again "$(release_of mainline)"
"$PROJECT/scripts/apply" mainline again 2>/dev/null
rm -r "$patches" "$overlay"
mv "$PROJECT/patches/6.12" .
"$refresh" mainline again 2>/dev/null
mv 6.12 "$PROJECT/patches"
is "apply, then refresh, changes no byte" "$(written)" "$before"

for setting in diff.noprefix=true diff.context=1 core.abbrev=40 format.signOff=true \
	format.subjectPrefix=RFC log.showSignature=true color.ui=always diff.suppressBlankEmpty=true \
	i18n.logOutputEncoding=latin1 diff.odd.xfuncname='^(l)'; do
	git -C again config "${setting%%=*}" "${setting#*=}"
done
cp again/.git/config user-config
echo '* diff=odd' >again/.git/info/attributes
git -C again notes add -m "a note"
GIT_CONFIG_GLOBAL=$TMP/user-config "$refresh" mainline again 2>/dev/null
is "git's settings, attributes and notes have no effect" "$?$(written)" "0$before"

# refused NAME REGEX: of the tree of $base, which is then put back
refused() {
	refuses "$1" "$2" "$refresh" "$base" "$tree"
	is "and nothing is written" "$(written)" "$before"
	git -C "$tree" rebase --abort 2>/dev/null
	git -C "$tree" reset -q --hard "$tip"
}

# change FILE MESSAGE...
change() {
	echo more >>"$tree/tools/perf/$1"
	commit_all "$tree" "${@:2}"
}

base=mainline tree=mainline
echo more >>mainline/tools/perf/main.c
refused "uncommitted changes are refused" "uncommitted changes"
GIT_SEQUENCE_EDITOR="sed -i 1s/pick/edit/" git -C mainline rebase -qi HEAD~2 2>/dev/null
refused "a rebase under way is refused" "unfinished rebase"
change main.c "fixup! perf main: Spell five"
refused "a fixup is refused" "autosquash"
change main.c "perf main: More" $'Before\n---\nafter'
refused "a message that git am would cut is refused" "would cut"
change main.c "cover third: Not empty"
refused "a cover commit that changes files is refused" "changes files"
commit_all mainline "cover third: Alone"
refused "a topic without patches is refused" "third has no patch"
commit_all mainline "cover first: Again"
refused "a topic that starts twice is refused" "first starts twice"
git -C mainline reset -q --hard HEAD~6
refused "a tree without a cover commit is refused" "no commit 'cover TOPIC"
git -C mainline reset -q --hard HEAD^
refused "a file that a stable base copies cannot go" "new test.sh, which mainline does not add"
refuses "an unknown base is refused" "the bases are 6.12 mainline 6.1" "$refresh" 5.4 series

base=6.12 tree=$PROJECT/build/6.12/src
tip=$(git -C "$tree" rev-parse HEAD)
echo more >>"$tree/tools/perf/added.c"
git -C "$tree" commit -qa --amend --no-edit
refused "an edit to a stable base's copy of a file is not lost" "has another tools/perf/added.c than mainline"

tree=mainline
change added.c "perf added: Edit it"
ok "a later patch may edit an added file" "$refresh" mainline mainline
is "and the overlay has the result" "$(cat "$overlay/added.c")" $'added\nmore'

"$PROJECT/scripts/apply" 6.12 2>/dev/null
tree=$PROJECT/build/6.12/src
commit_all "$tree" "cover local: Shims"
change added.c "perf added: A shim"
ok "so may a stable base, in its topic local" "$refresh" 6.12
is "which leaves the overlay alone" "$(cat "$overlay/added.c")" $'added\nmore'
before=$(written) base=mainline tree=mainline tip=HEAD
change added.c "perf added: Edit it again"
refused "a file that has a shim must then be carried" "make carry BASE=mainline"

done_testing
