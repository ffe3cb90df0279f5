#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# make under users' habits: another source, CRLF, sudo, two at once. apt is a mock.
# bases: 6.12
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/fake-project.sh
. "$SELFTESTS/lib/fake-project.sh"

need flex bison pkg-config dpkg-deb
make=(make -C "$PROJECT" --no-print-directory)
perf=$PROJECT/build/6.12/perf
fake_patches

# release RELEASE [EXPRESSION]: a kernel that names itself in its perf, and Debian's package of it
release() {
	fake_kernel "linux-$1" "$1"
	sed -i "s/^line 18$/this is $1/; ${2:-}" "linux-$1/tools/perf/main.c"
	mkdir -p package/{DEBIAN,usr/src} pool
	printf '%s\n' 'Package: linux' 'Version: 1' 'Architecture: all' >package/DEBIAN/control
	tar -cJf package/usr/src/linux-source-6.12.tar.xz --exclude=.git "linux-$1"
	dpkg-deb -Znone -b package "pool/$1.deb" >/dev/null 2>&1 || bail_out "cannot make a package"
}
release 6.12.1
release 6.12.2

mkdir bin
PATH=$TMP/bin:$PATH
cat >bin/apt-get <<EOF
#!/bin/bash
case \$* in
*indextargets*) echo file:///mirror ;;
*download*=*) version=\${!#}; version=\${version#*=}; cp "$TMP/pool/\${version%-*}.deb" . ;;
*download*) cp "\$(ls "$TMP"/pool/* | tail -n 1)" . ;;
esac
EOF
cat >bin/apt-cache <<EOF
#!/bin/sh
ls "$TMP/pool" | sed 's/\(.*\).deb/linux | \1-1 | suite/'
EOF
chmod +x bin/*

pin() {
	sed -i "s/^\(RELEASE_6.12 :=\).*/\1 $1/" "$PROJECT/Kbuild-glue/bases.mk"
}

# builds NAME RELEASE [ARGUMENT]...
builds() {
	run "${make[@]}" "${@:3}"
	is "$1" "$status $("$perf" | grep 'this is')" "0 this is $2" || diag "$err"
}

pin 6.12.2
"${make[@]}" >first 2>&1 &
"${make[@]}" >second 2>&1
statuses=$?
wait $!
is "two makes at once both succeed" "$statuses $? $("$perf" | grep -c FIVE)" "0 0 1"
is "and each step is done once" "$(cat first second | grep -cE '^(Downloading|Unpacking|Applying|Building) ')" 4

release 6.12.3 's/^line 30$/other/'
refuses "check-releases names a release that fails" "do not apply to: 6.12.3$" "$PROJECT/scripts/check-releases" 6.12
like "and its patch" "$out" "Spell-thirty.* does not apply to Linux 6.12.3"
is "having tried all" "$(grep '^[a-zA-Z]' <<<"$out" | xargs)" "ok 6.12.1 ok 6.12.2 FAILED 6.12.3"
rm pool/6.12.3.deb

release 6.12.4
builds "the source stays while the pinned release does" 6.12.2
pin 6.12.4
builds "and changes with it" 6.12.4
pin 6.12.5
builds "a neighbour is taken if Debian has no other" 6.12.4
like "with a note" "$err" "this is Linux 6.12.4"
run "${make[@]}"
is "and only once" "$status$out$err" 0
builds "KERNEL takes the place of a download" 6.12.1 KERNEL="$TMP/linux-6.12.1"
builds "and of another KERNEL" 6.12.2 KERNEL="$TMP/linux-6.12.2"
sed -i 's/this is .*/this is edited/' linux-6.12.2/tools/perf/main.c
builds "and of its own older state" edited KERNEL="$TMP/linux-6.12.2"
builds "without KERNEL, the last one stands" edited
like "and is named" "$err" "Linux 6.12.2, as copied from $TMP/linux-6.12.2\. "

cp "$TOP"/{.gitattributes,.gitignore} "$PROJECT"
git -C "$PROJECT" init -q
commit_all "$PROJECT" "The project"
git config --global core.autocrlf true
git clone -q "file://$PROJECT" clone
ok "a clone with core.autocrlf=true builds" make -C clone KERNEL="$TMP/linux-6.12.1"
ok "its work tree can be rebased" git -C clone/build/6.12/src rebase -q --force-rebase base
is "and no line there or in the clone ends in CR" "$(grep -rIl --exclude-dir=.git $'\r' clone)" ""
run make -C clone refresh
is "it refreshes to the same bytes" "$status$(git -C clone status --porcelain)" 0
git config --global --unset core.autocrlf

name="make, then sudo make install"
if [ "$EUID" = 0 ] && id nobody >/dev/null; then
	# The test "installed" has the real ones of these two.
	printf '#!/bin/sh\nmkdir -p build/6.12/man\n' >clone/scripts/build-man
	# shellcheck disable=SC2016 # the script's arguments
	printf '#!/bin/sh\ninstall -D "$2/perf" "$3/bin/perf"\n' >clone/scripts/install
	chmod a+rx "$TMP"
	chown -R nobody clone
	run env SUDO_UID="$(id -u nobody)" SUDO_GID="$(id -g nobody)" make -C clone install PREFIX=/opt DESTDIR="$TMP/stage"
	is "$name: root installs perf" "$status $(stat -c %U stage/opt/bin/perf)" "0 root" || diag "$err"
	is "$name: the checkout stays the user's" "$(find clone ! -user nobody)" ""
else
	skip "$name" "only root can play both parts"
fi

done_testing
