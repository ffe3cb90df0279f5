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
# shellcheck disable=SC2016 # a subject that must stay text
subject='perf: Größe, $(touch run) & \1 *** BLURB'
printf '%s\n\nFrom here on, it needs none.\n' "$subject" >"$PROJECT/patches/6.12/first/0000-cover-letter.txt"

prints "a command is printed for each series" "\
git send-email --no-thread --suppress-cc=author build/6.12/mails/01-first/
git send-email --no-thread --suppress-cc=author build/6.12/mails/02-second/" \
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
like "its diffstat has the overlay's files" "$cover" "create mode 100755 tools/perf/tests/new test.sh"
is "each mail has an id of its own" "$(grep -hi '^Message-Id' "$mails"/*/* | sort -u | wc -l)" 6
is "a line of text does not start a mail in the mailbox" "$(grep -c '^From ' "$mails/01-first.mbox")" 3
unlike "nobody has signed off" "$(cat "$mails"/*/*)" "Signed-off-by"

git config --global user.name "The Sender"
"${make[@]}" mails REROLL=3 SIGNOFF=1 >/dev/null 2>&1
is "a reroll replaces the old mails" "$(cd "$mails/02-second" && printf '%.7s\n' *)" $'v3-0000\nv3-0001\nv3-0002'
like "and has its number in the subject" "$(cat "$mails"/02-second/v3-0001*)" '^Subject: \[PATCH 6.12 v3 1/2\] perf added'
is "SIGNOFF=1 signs each patch as the sender" "$(cat "$mails"/*/*000[1-9]-*.patch | grep -c "^Signed-off-by: The Sender <")" 4

printf 'RFC perf: New\n\nNeeds: nothing\n' | tee "$PROJECT"/patches/6.12/{first,second}/0000-cover-letter.txt >/dev/null
"${make[@]}" mails >/dev/null 2>&1
is "an RFC says so in the subject of each mail, once" \
	"$(grep -h '^Subject: ' "$mails"/02-second/* | grep -v 'RFC.*RFC' | grep -cF '[RFC PATCH 6.12 ')" 3

refuses "a topic that hides what it needs is found" "second: Needs: first$" "$PROJECT/scripts/check-topics" 6.12
printf 'perf: New\n\nNeeds: first\n' >"$PROJECT/patches/6.12/second/0000-cover-letter.txt"
"${make[@]}" source >/dev/null 2>&1
run "$PROJECT/scripts/check-topics" 6.12
is "and passes once it says so" "$status $(cut -d' ' -f2- <<<"$out" | xargs)" "0 first nothing second first"

refuses "a REROLL that is no number is refused" "REROLL is a number" "${make[@]}" mails REROLL=$'2\nBcc: x'
git config --global --unset user.name
git config --global --unset user.email
refuses "nobody is signed for without a name" "only you can sign off" "${make[@]}" mails SIGNOFF=1

# A checkpatch.pl that reports whatever its file says.
mkdir -p "$PROJECT/build/mainline/base/scripts"
# shellcheck disable=SC2016 # Perl
echo 'open F, $ARGV[-1]; print "$ARGV[-1]:1: $_" for <F>' >"$PROJECT/build/mainline/base/scripts/checkpatch.pl"
echo "LONG_LINE  *table*  It is a table." >"$PROJECT/scripts/lib/checkpatch-kept.txt"
echo "WARNING:LONG_LINE: too long" | tee a-table.patch >other.patch
echo "CHECK:SPACING: a space" >b-table.patch
ok "checkpatch passes a listed report" "$PROJECT/scripts/checkpatch" a-table.patch
refuses "but not in another patch" "other.patch:1: WARNING" "$PROJECT/scripts/checkpatch" other.patch
refuses "nor another report in that patch" "CHECK:SPACING" "$PROJECT/scripts/checkpatch" b-table.patch

done_testing
