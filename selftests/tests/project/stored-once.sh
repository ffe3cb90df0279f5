#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# No two files of patches/ hold the same change, and a series names each.
# bases: 6.12
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# repeats FOLDER: the patches in it that change the same lines as an earlier one.
repeats() {
	awk 'FNR == 1 { notes = 0; files[++count] = FILENAME }
	     notes && /^([-+]|Overlay: )/ { change[FILENAME] = change[FILENAME] "\n" $0 }
	     /^---$/ { notes = 1 }
	     END {
		for (i = 1; i <= count; i++)
			if (seen[change[files[i]]]++)
				print files[i]
	     }' "$1"/*/*/*.patch || echo "cannot read $1"
}

cp -r "$TOP/patches" .
is "no two patches change the same lines" "$(repeats patches)" ""
is "no two cover letters are the same" "$(cksum patches/*/*/*.txt | cut -d' ' -f1,2 | sort | uniq -d)" ""
is "the series name every file, and no other" \
	"$(for series in patches/*/series; do
		sed "s|^|${series%series}|; s|[^/]*/\.\./||" "$series"
	done | sort -u)" "$(find patches -mindepth 3 -type f | sort)"

mkdir patches/z patches/z/copy
sed 's/^@@ -/&1/; s/^ #include/ #other/' patches/6.12/branch-stack/0001-*.patch >patches/z/copy/moved.patch
is "a copy with other line numbers and context would be found" "$(repeats patches)" patches/z/copy/moved.patch

done_testing
