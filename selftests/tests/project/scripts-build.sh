#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# make builds from a user's source without writing to it, and never loses work.
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/fake-project.sh
. "$SELFTESTS/lib/fake-project.sh"

need flex bison pkg-config
make=(make -C "$PROJECT" --no-print-directory)
perf=$PROJECT/build/6.12/perf
src=$PROJECT/build/6.12/src
# shellcheck disable=SC2016 # a name that must stay text
kernel="$TMP/"'my $(shell touch run) `touch run`; "linux"'

fake_patches
fake_kernel "$kernel"
echo stale >"$kernel/tools/perf/main.o"
before=$(find "$kernel" -printf '%p %T@ %s\n')

ok "make takes a tree with an awkward name" "${make[@]}" KERNEL="$kernel"
# shellcheck disable=SC2016 # for make to expand
ok "and passes it to a second make" "${make[@]}" KERNEL="$kernel" --eval 'again: ; $(MAKE) source' again
is "no part of the name was run" "$(find . -name run)" ""
is "perf has the patches and the overlay" "$("$perf" | grep -v line)" $'#!/bin/cat\nadded\nFIVE\nthirty'
is "the user's tree was not written to" "$(find "$kernel" -printf '%p %T@ %s\n')" "$before"
is "only what perf needs was copied" "$(find "$src" -name other.c -o -name main.o)" ""
like "the version names the base and this project" "$(cat "$PROJECT/build/6.12/obj/PERF-VERSION-FILE")" "\"$RELEASE\\+spe"
first=$(git -C "$src" rev-parse HEAD)

run "${make[@]}" KERNEL="$kernel"
is "a second make does nothing" "$status$out$err" 0
touch "$PROJECT"/patches/*/*/*
run "${make[@]}"
is "one without KERNEL, after a checkout of the same patches, only says what it uses" "$status$out$err" \
	"0Note: the source is Linux $RELEASE, as copied from $kernel. To download $RELEASE, remove build/6.12/base."

while read -r symbol package; do
	refuses "a build without $package fails, and names it" "^  $package " "${make[@]}" PERF_FLAGS="ABSENT=$symbol"
done <<LIST
LIBELF libelf-dev
LIBDW libdw-dev
LOCAL_LIBUNWIND libunwind-dev
LIBTRACEEVENT libtraceevent-dev
ZSTD libzstd-dev
LIST
ok "a library can be left out on purpose" "${make[@]}" PERF_FLAGS="ABSENT=SLANG NO_SLANG=1"
refuses "a PREFIX that perf cannot take is refused" "absolute PREFIX" "${make[@]}" PREFIX="/opt/a b"

ok "make each-patch passes a clean series" "${make[@]}" each-patch
echo "warning: unused" >>"$src/tools/perf/main.c"
commit_all "$src" "perf main: Warn"
git -C "$src" revert --no-edit HEAD >/dev/null
refuses "and names a patch that warns, though the next mends it" "'perf main: Warn' does not build cleanly" \
	"${make[@]}" each-patch
git -C "$src" reset -q --hard "$first"

git -C "$src" commit -q --allow-empty -m "cover local: Mine"
echo broken >>"$src/tools/perf/main.c"
refuses "a compiler's error is shown, and fails the build" "^broken" "${make[@]}"
refuses "and the next build too" "could not build" "${make[@]}"
sed -i 's/^broken$/my work/' "$src/tools/perf/main.c"
"${make[@]}" 2>/dev/null
like "an edit in the work tree is built" "$("$perf")" "^my work"

echo newer >>"$PROJECT/tools-perf-overlay/added.c"
refuses "new patches do not overwrite uncommitted work" "has uncommitted changes" "${make[@]}"
commit_all "$src" "perf main: My work"
refuses "nor commits that were not refreshed" "commits that were not refreshed" "${make[@]}"
"${make[@]}" clean
like "nor does make clean" "$(git -C "$src" log -1 --format=%s)" "My work"
ok "which does remove perf" test ! -e "$perf"
ok "make refresh saves the work" "${make[@]}" refresh
echo newest >>"$PROJECT/tools-perf-overlay/added.c"
"${make[@]}" 2>/dev/null
is "after which new patches are applied" "$("$perf" | grep -e newest -e 'my work')" $'newest\nmy work'

cp -a "$PROJECT/patches/6.12" kept
echo later >>"$src/tools/perf/main.c"
commit_all "$src" "perf main: Later work"
"${make[@]}" refresh 2>/dev/null
rm -r "$PROJECT/patches/6.12" && mv kept "$PROJECT/patches/6.12"
"${make[@]}" 2>/dev/null
like "a refresh that is undone leaves the work tree too" "$(git -C "$src" log -1 --format=%s)" "My work"

echo added >"$PROJECT/tools-perf-overlay/added.c"
"$PROJECT/scripts/refresh" 6.12 series 2>/dev/null
fake_kernel linux-x
tar -czf "a tarball.tar.gz" linux-x
git -C "$PROJECT" init -q
echo /build/ >"$PROJECT/.gitignore"
commit_all "$PROJECT" "The project"
git clone -q "file://$PROJECT" clone
ok "a clone builds from a tarball" make -C clone KERNEL="$TMP/a tarball.tar.gz"
is "to the same commit" "$(git -C clone/build/6.12/src rev-parse HEAD)" "$first"

head -c 400 "a tarball.tar.gz" >cut.tar.gz
fake_kernel old 6.1.7
mkdir empty
refuses "a cut tarball is refused" "cannot unpack" make -C clone KERNEL="$TMP/cut.tar.gz"
refuses "the wrong version is refused" "is Linux 6.1.7" make -C clone KERNEL="$TMP/old"
refuses "a folder that is no kernel is refused" "not a Linux source" make -C clone KERNEL="$TMP/empty"
refuses "a path that does not exist is refused" "no such tree or tarball" make -C clone KERNEL="$TMP/none"
run make -sC clone KERNEL="$TMP/a tarball.tar.gz"
is "none of which has harmed the build" "$status$out$err" 0
git -C series checkout -q HEAD~4
refuses "a source that is already patched is refused" "already has patches/mainline/01-first/0001-perf-main-Spell-five" \
	make -C clone KERNEL="$TMP/series"
ok "and a good one then works" make -C clone KERNEL="$TMP/linux-x"
refuses "an unknown base is refused" "the bases are" make -C clone BASE=5.4
mv clone "a clone"
refuses "a checkout under a path with spaces is refused" "path with spaces" make -C "a clone"

done_testing
