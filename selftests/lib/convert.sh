# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # status, out and err are those of tap.sh
#
# For tests of --to-profile.

CONVERT=("$PERF" data convert --to-profile out)

# record FILE [SETTING=VALUE]... <DESCRIPTION: with the period at which a sample counts 1.
record() {
	gen "$1" period=256 "${@:2}"
}

# convert ARGUMENT...: into a new directory "out"
convert() {
	rm -rf out
	run "${CONVERT[@]}" "$@"
}

# counts FILE...: their lines as one, without the build-ids.
counts() {
	cat "$@" 2>&1 | sed -E 's/[0-9a-f]{40}://g' | xargs
}

# has NAME FILE EXPECTED: the last conversion succeeded, and wrote those lines.
has() {
	is "$1" "$status $(counts "out/$2")" "0 $3" || diag "$out" "$err"
}

# repeat COUNT LINE
repeat() {
	yes "$2" | head -n "$1"
}
