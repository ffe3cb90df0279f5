#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# make mails: headers, rerolls, sign-offs, and users' text that stays text.
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/fake-project.sh
. "$SELFTESTS/lib/fake-project.sh"

make=(make -C "$PROJECT" --no-print-directory)
mails=$PROJECT/build/6.12/mails

fake_patches
fake_kernel linux
fake_kernel plain "$(release_of mainline)"
# shellcheck disable=SC2016 # a subject that must stay text
subject='perf: Größe, $(touch run) & \1 *** BLURB'
printf '%s\n\nFrom here on, it needs none.\n' "$subject" >"$PROJECT/patches/mainline/01-first/0000-cover-letter.txt"

prints "a command is printed for each series" "\
git send-email --no-thread --suppress-cc=author build/6.12/mails/01-first/
git send-email --no-thread --suppress-cc=author build/6.12/mails/02-second/
git send-email --no-thread --suppress-cc=author build/6.12/mails/03-overlay/" \
	"${make[@]}" mails KERNEL="$TMP/linux"
is "a cover letter's subject stays text" \
	"$(git mailinfo -k /dev/null /dev/null <"$mails/01-first/0000-cover-letter.patch" | grep ^Subject)" \
	"Subject: [PATCH 6.12 0/2] $subject"
cover=$(cat "$mails/02-second/0000-cover-letter.patch")
is "maintainers are in To, and the rest in Cc" "$(grep -E '^(To|Cc):' <<<"$cover")" \
	$'To: keeper@example.org\nCc: list@example.org'
like "the cover letter has its text" "$cover" "^It needs the first"
like "says how the series was made" "$cover" "An LLM wrote"
like "and that it has not run on hardware" "$cover" "has not run on SPE hardware"
like "the overlay's files are mailed too" "$(cat "$mails"/03-overlay/0001-*)" "create mode 100755 tools/perf/tests/new test.sh"
is "each mail has an id of its own" "$(grep -hi '^Message-Id' "$mails"/*/* | sort -u | wc -l)" 7
is "a line of text does not start a mail in the mailbox" "$(grep -c '^From ' "$mails/01-first.mbox")" 3
unlike "nobody has signed off" "$(cat "$mails"/*/*)" "Signed-off-by"

git config --global user.name "The Sender"
"${make[@]}" mails REROLL=3 SIGNOFF=1 >/dev/null 2>&1
is "a reroll replaces the old mails" "$(cd "$mails/01-first" && printf '%.7s\n' *)" $'v3-0000\nv3-0001\nv3-0002'
like "and has its number in the subject" "$(cat "$mails"/02-second/v3-0001*)" '^Subject: \[PATCH 6.12 v3 1/1\] perf added'
is "SIGNOFF=1 signs each patch as the sender" "$(cat "$mails"/*/*000[1-9]-*.patch | grep -c "^Signed-off-by: The Sender <")" 4

printf 'RFC perf: New\n\nNeeds: nothing\n' | tee "$PROJECT"/patches/mainline/{01-first,02-second}/0000-cover-letter.txt >/dev/null
"${make[@]}" mails >/dev/null 2>&1
is "an RFC says so in the subject of each mail, once" \
	"$(grep -h '^Subject: ' "$mails"/01-first/* | grep -v 'RFC.*RFC' | grep -cF '[RFC PATCH 6.12 ')" 3

"${make[@]}" source BASE=mainline KERNEL="$TMP/plain" >/dev/null 2>&1
refuses "a topic that hides what it needs is found" "second: Needs: first$" "$PROJECT/scripts/check-topics" mainline
printf 'perf: New\n\nNeeds: first\n' >"$PROJECT/patches/mainline/02-second/0000-cover-letter.txt"
"${make[@]}" source BASE=mainline >/dev/null 2>&1
run "$PROJECT/scripts/check-topics" mainline
is "and passes once it says so" "$status $(cut -d' ' -f2- <<<"$out" | xargs)" "0 first nothing second first"

"${make[@]}" source >/dev/null 2>&1
src=$PROJECT/build/6.12/src
commit_all "$src" "cover local: Shims"
echo shim >>"$src/tools/perf/added.c"
commit_all "$src" "perf added: A shim"
"${make[@]}" mails >/dev/null 2>&1
is "the topic local is not mailed" "$?$(cd "$mails" && echo ./*/)" "0./01-first/ ./02-second/ ./03-overlay/"

refuses "a REROLL that is no number is refused" "REROLL is a number" "${make[@]}" mails REROLL=$'2\nBcc: x'
git config --global --unset user.name
git config --global --unset user.email
refuses "nobody is signed for without a name" "only you can sign off" "${make[@]}" mails SIGNOFF=1

# A checkpatch.pl that reports each line that ends with the type of a report.
# shellcheck disable=SC2016 # Perl
printf %s 'open F, $ARGV[-1]; /(LONG_LINE|SPACING)$/ and print "$ARGV[-1]:$.: CHECK:$1: bad\n" while <F>' \
	>"$PROJECT/build/mainline/base/scripts/checkpatch.pl"
printf '%s\n' 'LONG_LINE  table\.c:  It is a table.' 'LONG_LINE  ^message:\s\s  It is quoted.' \
	>"$PROJECT/scripts/lib/checkpatch-kept.txt"
printf '%s\n' "  LONG_LINE" "+++ b/table.c" "+LONG_LINE" >kept.patch
ok "checkpatch passes the listed reports" "$PROJECT/scripts/checkpatch" kept.patch
sed 's/table/other/' kept.patch >other.patch
refuses "but not in another file" "other.patch:3: CHECK" "$PROJECT/scripts/checkpatch" other.patch
sed 's/^ *//' kept.patch >other.patch
refuses "or on another kind of line" "other.patch:1: CHECK" "$PROJECT/scripts/checkpatch" other.patch
sed 's/+LONG_LINE/+SPACING/' kept.patch >other.patch
refuses "nor another report in that file" "CHECK:SPACING" "$PROJECT/scripts/checkpatch" other.patch

done_testing
