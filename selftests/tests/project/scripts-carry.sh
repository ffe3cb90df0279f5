#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Bases share patches without harm to each other, and make carry brings a fix to all.
# bases: 6.12
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/fake-project.sh
. "$SELFTESTS/lib/fake-project.sh"

make=(make -C "$PROJECT" --no-print-directory)
patches=$PROJECT/patches
five=01-first/0001-perf-main-Spell-five.patch

# 6.12 has its lines further down, and another beside line 5. 6.1 has only one topic.
for base in mainline 6.12 6.1; do
	fake_kernel "$base" "$(release_of "$base")"
	[ "$base" != 6.12 ] || sed -i -e '1i one more' -e 's/^line 8$/eight/' "$base/tools/perf/main.c"
	git -C "$base" commit -qa --amend --no-edit
	"$PROJECT/scripts/get-source" "$base" "$base" 2>/dev/null || bail_out "cannot copy $base"
	fake_series "$base"
	[ "$base" != 6.1 ] || git -C "$base" reset -q --hard HEAD~3
	[ "$base" != 6.12 ] || as_stable "$base"
	"$PROJECT/scripts/refresh" "$base" "$base" 2>/dev/null || bail_out "cannot refresh $base"
done

# history TREE: each commit's message and diff. The overlay's message is the script's.
history() {
	git -C "$1" log -p --min-parents=1 --format=%B | sed '/Copy the files/,/^diff /d'
}

# applied BASE: its history, as patches/ has it.
applied() {
	"$PROJECT/scripts/apply" "$1" 2>/dev/null && history "$PROJECT/build/$1/src"
}

is "a base that takes the patches as they are has no file" "$(ls "$patches/6.1")" series
like "its series names them" "$(cat "$patches/6.1/series")" "^\.\./mainline/$five"
like "and the cover letter" "$(cat "$patches/6.1/series")" '^\.\./mainline/01-first/0000-cover-letter.txt'
like "a base with other lines has a patch of its own" "$(cat "$patches/6.12/$five")" '^ eight'
like "but not one whose lines have only moved" "$(cat "$patches/6.12/series")" '^\.\./mainline/.*thirty'
for base in mainline 6.12 6.1; do
	is "$base gets its own patches back" "$(applied $base)" "$(history $base)"
done

before=$(snapshot "$patches")
for base in 6.1 mainline 6.12; do
	run "$PROJECT/scripts/refresh" "$base"
	is "refreshing $base changes no byte" "$status $(snapshot "$patches")" "0 $before"
done

git -C mainline rebase -q --onto HEAD~4 HEAD~3
"$PROJECT/scripts/refresh" mainline mainline 2>/dev/null
is "a patch that mainline drops moves to the others" \
	"$(cd "$patches" && printf '%s\n' ./*/*/*thirty*.patch | cut -d/ -f2 | xargs)" "6.1 6.12"
is "and the others are as they were" "$(applied 6.12; applied 6.1)" "$(history 6.12; history 6.1)"
git -C mainline reset -q --hard ORIG_HEAD
"$PROJECT/scripts/refresh" mainline mainline 2>/dev/null

src=$PROJECT/build/mainline/src
"$PROJECT/scripts/apply" mainline 2>/dev/null
refuses "there is nothing to carry without new work" "no new work" "${make[@]}" carry BASE=mainline

# fix SUBJECT FILE EXPRESSION: edits that patch of mainline.
fix() {
	sed -i "$3" "$src/tools/perf/$2"
	commit_all "$src" "fixup! $1"
	rebase ''
}

# rebase EXPRESSION: with that edit of the list
rebase() {
	GIT_SEQUENCE_EDITOR="sed -i '$1'" git -C "$src" rebase -q -i --autosquash base >log 2>&1 ||
		bail_out "cannot rebase: $(cat log)"
}

# changes BASE: the subjects and changed lines, as patches/ has them.
changes() {
	"$PROJECT/scripts/apply" "$1" 2>/dev/null &&
		git -C "$PROJECT/build/$1/src" log --reverse -p --format='=%<(20,trunc)%s' base.. |
		sed -nE 's/^=//p; /^\+[^+]/p' | squeeze
}

stable=$PROJECT/build/6.12/src
"$PROJECT/scripts/apply" 6.12 2>/dev/null
commit_all "$stable" "cover local: Shims"
sed -i '1i shim' "$stable/tools/perf/added.c"
commit_all "$stable" "perf added: A shim"
"${make[@]}" refresh 2>/dev/null

fix "perf main: Spell five" main.c 's/^line 20$/twenty/'
echo new >"$src/tools/perf/new.c"
fix "perf added: Add a file" added.c 's/added/&\nmended/'
sed -i 's/^line 12$/twelve/' "$src/tools/perf/main.c"
commit_all "$src" "perf main: Twelve"
rebase '/Twelve/d; /Spell five/s/$/\npick series/; /Add only/d'
GIT_EDITOR="sed -i 's/Spell thirty.*/Thirty/; s/needs none/stands alone/'" \
	rebase '/thirty/s/pick/reword/; 1a exec git commit --amend --allow-empty'
ok "make carry takes an edit, a new patch, a dropped one and new words" "${make[@]}" carry BASE=mainline
first="cover first: perf:..
perf main: Spell f..
+five
+twenty
perf main: Twelve
+twelve
perf main: Thirty
+thirty"
is "6.12 has each where it belongs" "$(changes 6.12)" "$first
cover second: perf..
perf added: Add a ..
+FIVE
cover overlay: per..
perf tools: Copy t..
+added
+mended
+new
cover local: Shims
perf added: A shim
+shim"
is "as has mainline" "$(changes mainline)" "$first
cover second: perf..
perf added: Add a ..
+added
+mended
+FIVE
+new"
is "6.1 has those of its topic" "$(changes 6.1)" "$first"
like "the cover letter has its new words" "$(applied 6.1)" "^It stands alone"
like "a message that was not edited is whole" "$(applied 6.12)" "^# not a comment"

fix "perf main: Spell five" main.c 's/^line 8$/VIII/'
refuses "an edit that does not merge is named" \
	"6.12: 'perf main: Spell five' conflicts in tools/perf/main.c" "${make[@]}" carry BASE=mainline
like "the other base has it all the same" "$(cat "$PROJECT/build/6.1/src/tools/perf/main.c")" VIII
sed -i '/^[<=>]\{7\}/d; /^eight$/d' "$PROJECT/build/6.12/src/tools/perf/main.c"
git -C "$PROJECT/build/6.12/src" add -u
GIT_EDITOR=true ok "the rebase goes on after a hand's work" git -C "$PROJECT/build/6.12/src" rebase --continue
refuses "whose work is not carried over" "6.12/src has commits that were not refreshed" \
	env SINCE=HEAD~ "$PROJECT/scripts/carry" 6.1 6.12
"${make[@]}" refresh BASE=mainline 2>/dev/null
is "and is then in each series" "$({ changes mainline; changes 6.12; changes 6.1; } | grep -c VIII)" 3

src=$stable
fix "perf main: Thirty" main.c 's/^thirty$/XXX/'
ok "an edit goes from a stable base too" "${make[@]}" carry BASE=6.12
is "to the others" "$({ changes mainline; changes 6.1; } | grep -c XXX)" 2
is "and its shim stays out of the overlay" "$(cat "$PROJECT/tools-perf-overlay/added.c")" $'added\nmended'

done_testing
