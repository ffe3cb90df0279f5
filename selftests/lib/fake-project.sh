# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests of the scripts: a copy of them in $PROJECT, and a tiny kernel whose
# "perf" is a shell script, so that a whole build takes a moment.

unset MAKEFLAGS MAKELEVEL KERNEL BASE PREFIX DESTDIR REROLL SIGNOFF SUITES DOWNLOADS SINCE TO
unset CC PERF_FLAGS "${!GIT_@}"
export GIT_CONFIG_NOSYSTEM=1
git config --global user.name "A Tester"
git config --global user.email tester@example.org
git config --global init.defaultBranch main

PROJECT=$TMP/project
mkdir "$PROJECT"
cp -r "$TOP"/{Makefile,Kbuild-glue,scripts} "$PROJECT"
# These tests install nothing.
printf 'PACKAGES_%s := bash\n' build mails >"$PROJECT/Kbuild-glue/packages.mk"

release_of() {
	awk -v name="RELEASE_$1" '$1 == name { print $3 }' "$PROJECT/Kbuild-glue/bases.mk"
}
RELEASE=$(release_of 6.12)

# fake_kernel FOLDER [RELEASE]: a git tree with one commit
fake_kernel() {
	local version
	IFS=. read -ra version <<<"${2:-$RELEASE}"
	mkdir -p "$1"/{tools/perf,scripts,drivers}
	(
		cd "$1" || exit
		printf 'VERSION = %s\nPATCHLEVEL = %s\nSUBLEVEL = %s\n' "${version[@]}" >Makefile
		echo unneeded >drivers/other.c
		seq -f 'line %g' 40 >tools/perf/main.c
		cat >scripts/get_maintainer.pl <<-'PERL'
			1 while <STDIN>;
			print "keeper\@example.org (maintainer:PERF)\nlist\@example.org (open list:PERF)\n";
		PERL
		sed 's/^>/\t/' >tools/perf/Makefile.perf <<-'MAKE'
			FOUND = LIBELF LIBDW LOCAL_LIBUNWIND LIBTRACEEVENT ZSTD ZLIB LZMA LIBPYTHON SLANG
			$(O)/PERF-VERSION-FILE: FORCE
			>printf 'CONFIG_%s=y\n' $(filter-out $(ABSENT),$(FOUND)) >$(O)/.config-detected
			>echo "#define PERF_VERSION \"$$(make -sC ../.. kernelversion)\"" >$@
			$(O)/perf: FORCE
			>! grep broken main.c >&2
			>grep warning main.c >&2 || true
			>{ echo '#!/bin/cat'; cat *.c; } >$@ && chmod +x $@
			%.so: ;
			FORCE:
		MAKE
		git init -q && git add . && git commit -qm Linux
	) || bail_out "cannot make a fake kernel"
}

# commit_all TREE MESSAGE...: each further argument is a paragraph
commit_all() {
	git -C "$1" add -A &&
		printf '%s\n\n' "${@:2}" | git -C "$1" commit -q --allow-empty -F -
}

# fake_series TREE: two topics, of two patches each
fake_series() {
	commit_all "$1" "cover first: perf: The first topic" "It needs none."
	sed -i 's/^line 5$/five/' "$1/tools/perf/main.c"
	commit_all "$1" "perf main: Spell five" $'Größer:\n\n  # perf report\n# not a comment' "Assisted-by: LLM"
	sed -i 's/^line 30$/thirty/' "$1/tools/perf/main.c"
	commit_all "$1" "perf main: Spell thirty, under a subject that is too long for one line of a mail"

	commit_all "$1" "cover second: perf: The second topic" "It needs the first."
	echo added >"$1/tools/perf/added.c"
	sed -i 's/^five$/FIVE/' "$1/tools/perf/main.c"
	commit_all "$1" "perf added: Add a file"
	mkdir "$1/tools/perf/tests"
	echo true >"$1/tools/perf/tests/new test.sh"
	chmod +x "$1/tools/perf/tests/new test.sh"
	commit_all "$1" "perf test: Add only a file"
}

# as_stable TREE: moves the files that fake_series adds to the topic "overlay"
as_stable() {
	git -C "$1" reset -q --soft HEAD~2
	git -C "$1" commit -q -m "perf added: Add a file" tools/perf/main.c
	git -C "$1" commit -q --allow-empty --only -m "cover overlay: perf: The new files"
	commit_all "$1" "Copy the files"
}

# Gives the project that series for mainline and 6.12, and leaves their trees in
# $TMP/mainline and $TMP/series.
fake_patches() {
	fake_kernel "$TMP/mainline" "$(release_of mainline)"
	fake_series "$TMP/mainline"
	fake_kernel "$TMP/series"
	fake_series "$TMP/series"
	as_stable "$TMP/series"
	"$PROJECT/scripts/refresh" mainline "$TMP/mainline" 2>/dev/null &&
		"$PROJECT/scripts/refresh" 6.12 "$TMP/series" 2>/dev/null || bail_out "cannot refresh"
}

# snapshot PATH...: the names, modes and contents of their files, but for git's objects
snapshot() {
	find "$@" -name objects -prune -o -type f -printf '%m ' -exec cksum {} \; | sort -k4
}
