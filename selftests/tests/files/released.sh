#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf prints what its releases printed, and reads the files that they wrote.
# bases: 6.12 mainline 6.1
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/transcript.sh
. "$SELFTESTS/lib/transcript.sh"

need aarch64-linux-gnu-objdump xz

corrected=$(grep '^[^#]' "$SELFTESTS/released/corrected.txt" | paste -sd '|')

for archive in "$SELFTESTS"/released/*-"$BASE".tar.xz; do
	release=$(basename "$archive" "-$BASE.tar.xz")
	mkdir "$TMP/$release" && cd "$TMP/$release" && tar -xf "$archive" ||
		bail_out "cannot unpack $archive"

	for transcript in *.txt; do
		name="${transcript%.txt}, as in $release"
		corrected=${corrected:-^$} awk -v base="$BASE" \
			'/^\$ / { keep = (base substr($0, 2)) !~ ENVIRON["corrected"] } keep' \
			"$transcript" >expected
		if [ ! -s expected ]; then
			skip "$name" "all of it was corrected"
			continue
		fi
		sed -n 's/^\$ //p' expected | transcribe >got 2>messages
		if diff -U1 expected got >differences; then
			pass "$name"
			continue
		fi
		line=$(cmp expected got 2>&1 | grep -oE '[0-9]+$')
		command=$(head -n "$line" expected | grep '^\$ ' | tail -n 1)
		fail "$name" "first in: $command" "its files: tar -xf $archive" \
			"$(command=$command awk '/^\$ / { show = $0 == ENVIRON["command"]; next } show' messages | head -n 8)" \
			"$(tail -n +3 differences)"
	done
done

done_testing
