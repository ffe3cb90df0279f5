# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What every script starts with: the project's paths, messages and a scratch folder.

set -euo pipefail
shopt -s inherit_errexit nullglob
export LC_ALL=C
unset CDPATH GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
BUILD=$TOP/build
OVERLAY=$TOP/tools-perf-overlay
COVER=0000-cover-letter.txt

# Names the last commit of a work tree that patches/ is known to hold.
SAVED_REF=refs/worktree/saved

say() {
	printf '%s\n' "$*" >&2
}

# die LINE...
die() {
	printf '%s: ' "${0##*/}" >&2
	printf '%s\n' "$@" >&2
	exit 1
}

# Prints the comment at the head of the script.
usage() {
	sed -n '3,/^$/s/^# \?//p' "$0" >&2
	exit 2
}

# need COMMAND PACKAGE
need() {
	command -v "$1" >/dev/null ||
		die "$1 is missing: install the package $2 ('make deps' installs all)"
}

# setting NAME: its value in Kbuild-glue/bases.mk
setting() {
	awk -v name="$1" '$1 == name { sub(/^[^=]*= */, ""); print }' "$TOP/Kbuild-glue/bases.mk"
}

check_base() {
	[ -n "$(setting "RELEASE_$1")" ] || die "no base '$1': the bases are $(setting BASES)"
}

# Sets SCRATCH to a folder that goes when the script ends. It is under build/,
# so that a finished result can be renamed into place.
make_scratch() {
	mkdir -p "$BUILD"
	SCRATCH=$(mktemp -d "$BUILD/tmp.XXXXXX")
	trap 'rm -rf "$SCRATCH"' EXIT
	trap 'exit 130' INT TERM HUP
}

# lock FOLDER: waits until no other script holds it, and holds it to the end of this one.
lock() {
	local held
	mkdir -p "$1"
	exec {held}<"$1"
	flock "$held"
}

# unpack_packages ARCH SUITE FOLDER PACKAGE...: the files of what apt-download gives.
unpack_packages() {
	local debs deb
	debs=$(mktemp -d -p "$SCRATCH")
	"$TOP/scripts/apt-download" "$1" "$2" "$debs" "${@:4}"
	mkdir -p "$3"
	for deb in "$debs"/*.deb; do
		dpkg-deb -x "$deb" "$3"
	done
	rm -r "$debs"
}

# replace NEW OLD: renames NEW to OLD; an interruption never leaves half of either.
replace() {
	mkdir -p "$(dirname "$2")"
	[ ! -e "$2" ] || mv "$2" "$(mktemp -d "$SCRATCH/old.XXXXXX")"
	mv "$1" "$2"
}

# For repositories of our own, where the user's git settings must have no say.
ignore_git_config() {
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_ATTR_NOSYSTEM=1
	export XDG_CONFIG_HOME=/dev/null
	unset GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS GIT_DIFF_OPTS GIT_TEMPLATE_DIR
}

# For the commits that we make there.
use_own_identity() {
	export GIT_{AUTHOR,COMMITTER}_NAME=scripts/apply GIT_{AUTHOR,COMMITTER}_EMAIL=
	export GIT_{AUTHOR,COMMITTER}_DATE='2000-01-01 00:00:00 +0000'
}

# kernel_release TREE: prints, say, 6.12.122, or nothing if TREE is no kernel
kernel_release() {
	[ -f "$1/Makefile" ] && [ -d "$1/tools/perf" ] || return 0
	awk '$2 == "=" { v[$1] = $3 }
	     END { if (v["VERSION"] != "") print v["VERSION"] "." v["PATCHLEVEL"] "." v["SUBLEVEL"] }' \
		"$1/Makefile"
}

# check_release BASE TREE NAME: dies unless TREE, which the user knows as NAME, suits BASE
check_release() {
	local found tested other hint=
	found=$(kernel_release "$2")
	tested=$(setting "RELEASE_$1")

	[ -n "$found" ] || die "$3 is not a Linux source: it needs a Makefile and tools/perf"
	[ "$found" != "$tested" ] || return 0
	# Mainline moves on, and a series for it must be tried on what comes next.
	if [ "${found%.*}" = "${tested%.*}" ] ||
	   { [ "$1" = mainline ] && printf '%s\n' "$tested" "$found" | sort -CV; }; then
		say "Note: this is Linux $found; the patches were tested on $tested."
		return
	fi
	for other in $(setting BASES); do
		[[ $(setting "RELEASE_$other") != "${found%.*}".* ]] || hint="; use base $other"
	done
	die "$3 is Linux $found, but base $1 needs ${tested%.*}$hint"
}

# name_version TREE VERSION: perf asks "make kernelversion" at the top of the
# tree, which the kernel's Makefile cannot answer without the rest of the source.
name_version() {
	printf 'kernelversion:\n\t@echo %s\n' "$2" >"$1/GNUmakefile"
}

# package_version OUT: the date keeps versions in order, which the commit id does not
package_version() {
	built_version "$1" | sed "s/+spe/&$(date -u +%Y%m%d%H%M)/"
}

# built_version OUT: what "perf version" says of the perf built in OUT
built_version() {
	cut -d'"' -f2 "$1/obj/PERF-VERSION-FILE"
}

# perf_make ARG...: make, free of the variables that our own make has passed down
perf_make() {
	env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS -u CC -u DESTDIR -u PREFIX -u PYTHON -u WERROR \
		PYTHONDONTWRITEBYTECODE=1 make -j"${JOBS:-$(nproc)}" --no-print-directory "$@"
}

# progress WORD STEP NOUN: reports each STEP lines of make's output that start with WORD
progress() {
	local word count=0
	while read -r word _; do
		if [[ $word = "$1" ]] && ((++count % $2 == 0)); then
			say "  $count $3 ($SECONDS s)"
		fi
	done
}

# unfinished_work TREE: says what TREE holds beyond its commits, if anything
unfinished_work() {
	local dir state
	dir=$(git -C "$1" rev-parse --absolute-git-dir)
	for state in rebase-merge rebase-apply MERGE_HEAD CHERRY_PICK_HEAD BISECT_LOG; do
		if [ -e "$dir/$state" ]; then
			echo "an unfinished rebase, am, merge, cherry-pick or bisect"
			return
		fi
	done
	if [ -n "$(git -C "$1" --no-optional-locks status --porcelain --untracked-files=no)" ]; then
		echo "uncommitted changes"
	fi
}

# unsaved_work TREE: says what a work tree holds that patches/ does not, if anything
unsaved_work() {
	unfinished_work "$1" | grep . ||
		[ "$(git -C "$1" rev-parse HEAD)" = "$(git -C "$1" rev-parse -q --verify "$SAVED_REF")" ] ||
		echo "commits that were not refreshed"
}

check_git_tree() {
	local prefix
	prefix=$(git -C "$1" rev-parse --show-prefix) && [ -z "$prefix" ] ||
		die "$1 is not the top of a git tree"
}

# read_series BASE: the files that make up its series, in order, as paths from TOP.
# Mainline's list is fit for git am, so it leaves out each folder's cover letter.
read_series() {
	local entry folder=
	[ -f "$TOP/patches/$1/series" ] || die "there is no patches/$1/series"
	while read -r entry; do
		[[ $1 != mainline || ${entry%/*} = "$folder" ]] || echo "patches/$1/${entry%/*}/$COVER"
		folder=${entry%/*}
		[[ $entry = ../* ]] && echo "patches/${entry#../}" || echo "patches/$1/$entry"
	done <"$TOP/patches/$1/series"
}

# leave_out FOLDER: the options that keep git apply from the files of that overlay
leave_out() {
	find "$1" -type f -printf '--exclude=tools/perf/%P\n'
}

# How git format-patch writes a patch, for patches/ and for the mails alike.
PATCH_FORMAT=(--numbered --zero-commit --no-signature --abbrev=12)

# series_commits TREE: "<commit> <subject>" from the first cover commit to HEAD
series_commits() {
	git -C "$1" rev-list --first-parent --max-count=1000 --reverse --no-commit-header \
		--encoding=UTF-8 --format='%H %s' HEAD | sed -n '/^[0-9a-f]* cover [a-z0-9-]\+: /,$p'
}
