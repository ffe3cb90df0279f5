#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# scripts/apply commits the series to a user's git tree, or leaves it as it was.
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/fake-project.sh
. "$SELFTESTS/lib/fake-project.sh"

apply=$PROJECT/scripts/apply
tree="$TMP/my linux"

new_tree() {
	rm -rf "$tree"
	fake_kernel "$tree" "$@"
}

# refused NAME REGEX [OPTION]...
refused() {
	local before
	before=$(snapshot "$tree")
	refuses "$1" "$2" "$apply" "${@:3}" 6.12 "$tree"
	is "and the tree is as it was" "$(snapshot "$tree")" "$before"
}

history() {
	git -C "$1" log --format='%T %an %B' HEAD^
	git -C "$1" log -1 --format='%T %an'
}

fake_patches

new_tree
start=$(git -C "$tree" rev-parse HEAD)
echo mine >"$tree/notes"
ok "a path with spaces works" "$apply" 6.12 "$tree"
is "the trees, authors and messages are the series'" "$(history "$tree")" "$(history series)"
is "they are on a new branch; untracked files stay" "$(git -C "$tree" status -sb)" $'## arm-spe\n?? notes'
is "the user's branch has not moved" "$(git -C "$tree" rev-parse main)" "$start"
refused "a series already applied is refused" "already applied" --branch other
git -C "$tree" checkout -q main
refused "an existing branch is not reused" "already has a branch arm-spe"
refused "a bad branch name is refused" "cannot name a branch" --branch 'a b'
"$apply" --branch bare --no-covers 6.12 "$tree" 2>/dev/null
is "--no-covers leaves the patches alone" "$(git -C "$tree" rev-list --count main..bare)" 4

new_tree
sed -i 's/^line 5$/five/' "$tree/tools/perf/main.c"
refused "a dirty tree is refused" "uncommitted changes"
commit_all "$tree" "The same change, from elsewhere"
refused "a patch that the source already has is named" "already has patches/mainline/01-first/0001-perf-main-Spell-five.patch"

new_tree
sed -i 's/^line 30$/other/' "$tree/tools/perf/main.c"
commit_all "$tree" "A conflict"
refused "a patch that fails is named" "patches/mainline/01-first/0002-perf-main-Spell-thirty.* does not apply"
like "and so is the file" "$err" "tools/perf/main.c"
like "and the release" "$err" "does not apply to Linux $RELEASE:"
like "and the way out" "$err" "name that release with KERNEL="

new_tree
echo mine >"$tree/tools/perf/added.c"
refused "an untracked file in the way is not overwritten" "added.c"
commit_all "$tree" "A file of the same name"
refused "nor is a tracked one" "adds tools/perf/added.c, which the source already has"

new_tree 6.1.7
refused "the wrong version is refused, and the right base named" "is Linux 6.1.7, .* needs 6.12; use base 6.1$"
refuses "a folder inside a tree is refused" "not the top of a git tree" "$apply" 6.12 "$tree/tools"

new_tree 6.12.3
sed -i '1i moved' "$tree/tools/perf/main.c"
commit_all "$tree" "A point release"
run "$apply" 6.12 "$tree"
like "a neighbouring release works, with a note" "$status $err" "^0 Note: this is Linux 6.12.3"

new_tree 6.12.2
sed -i 's/^line 29$/old shape/' "$tree/tools/perf/main.c"
commit_all "$tree" "An earlier point release"
refused "a release of another shape is refused" "does not apply to Linux 6.12.2"
git -C "$tree" revert --no-edit HEAD >/dev/null
git -C "$tree" format-patch -1 --stdout >"$PROJECT/patches/catch-up-6.12.patch"
git -C "$tree" reset -q --hard HEAD^
ok "unless a patch lets it catch up" "$apply" 6.12 "$tree"
like "which is committed" "$(git -C "$tree" log --format=%s)" '^Revert "An earlier'
new_tree
ok "a release that has caught up does without" "$apply" 6.12 "$tree"
rm "$PROJECT/patches/catch-up-6.12.patch"

# A git that signals the script when it comes to the third commit.
mkdir bin
cat >bin/git <<SH
#!/bin/sh
case "\$*" in *commit-tree*)
	echo >>"$TMP/commits"
	[ "\$(wc -l <"$TMP/commits")" != 3 ] || kill -"\$SIGNAL" "\$(cat "$TMP/pid")"
esac
exec $(command -v git) "\$@"
SH
chmod +x bin/git
for signal in TERM KILL; do
	new_tree
	rm -f commits
	before=$(snapshot "$tree")
	{ (echo $BASHPID >pid; SIGNAL=$signal PATH=$TMP/bin:$PATH exec "$apply" 6.12 "$tree"); } 2>/dev/null
	ok "SIG$signal stops it" test $? -gt 128
	is "and the tree is as it was" "$(snapshot "$tree")" "$before"
	ok "and the next run works" "$apply" 6.12 "$tree"
done

done_testing
