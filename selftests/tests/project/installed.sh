#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What make install, deb, rpm and dist produce runs outside the checkout.
# Everything is unpacked into this test's own folder.
# groups: install

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"

need dpkg apt-get rpm qemu-aarch64 aarch64-linux-gnu-objcopy
out_dir=$TOP/build/$BASE
release=$(git -C "$out_dir/src" log -1 --format=%s base | cut -d' ' -f2)

gen perf.data period=256 <<DESCRIPTION
task 100 app
$APP
branch 0x40100c 0x401040 miss latency=7
DESCRIPTION

# main_job NAME PERF...
main_job() {
	prints "$1 prints a branch stack" "0x40100c/0x401040/M/-/-/7//-" \
		"${@:2}" script --itrace=bl1 -F brstack
	rm -rf profiles
	run "${@:2}" data convert --to-profile profiles
	is "$1 writes profiles" "$status $(grep '^B' profiles/app.bolt)" "0 B 40100c 401040 1 1" || diag "$err"
	like "$1 names the base and our build" "$("${@:2}" version)" "^perf version $release\\+spe\\.g"
}

ok "make install takes a DESTDIR with a space" make -C "$TOP" install BASE="$BASE" DESTDIR="$TMP/a stage" PREFIX="$TMP/opt"
ok "and writes nothing outside it" test ! -e opt
mv "a stage$TMP/opt" opt
main_job "the installed perf" opt/bin/perf
like "it finds its Python scripts under PREFIX" "$(opt/bin/perf script --list)" "syscall-counts"
like "it has our man pages" "$(cat opt/share/man/man1/perf-arm-spe.1)" "brstack"
for library in elf dw unwind traceevent zstd; do
	like "it has lib$library" "$(readelf -d opt/bin/perf)" "NEEDED.*\\[lib${library}[-.]"
done

# The server is a folder, and the binary's own debug sections are gone.
mkdir -p "server/buildid/$APP_ID"
cp app "server/buildid/$APP_ID/debuginfo"
aarch64-linux-gnu-objcopy --strip-all app stripped
run opt/bin/perf buildid-cache --debuginfod="file://$TMP/server" --add stripped
same_files "it fetches from debuginfod" "$HOME/.debug/.build-id/aa/${APP_ID#aa}/debug" app
rm -r "$HOME/.debug"

if git clone -q "file://$TOP" clone 2>log; then
	ok "a file:// clone installs" make -C clone install BASE="$BASE" KERNEL="$out_dir/base" \
		PREFIX="$TMP/cloned" PERF_FLAGS="DEBUG=1 EXTRA_CFLAGS='-O0 -g0 -U_FORTIFY_SOURCE'"
	rm -rf clone
	main_job "its perf, with the clone gone," cloned/bin/perf
else
	skip "a file:// clone installs" "this is no git checkout"
fi

ok "make deb" make -C "$TOP" deb BASE="$BASE"
deb=$(echo "$out_dir"/perf-spe_*.deb)
like "the package depends on its libraries" "$(dpkg-deb -f "$deb" Depends)" "libelf1.*libzstd1"
ok "apt can meet the dependencies" apt-get --simulate install "$deb"

# A root that holds only Debian's own perf, and so lacks the libraries.
mkdir -p root/var/lib/dpkg
dpkg=(dpkg --root="$TMP/root" --log=/dev/null --force-not-root --force-depends --force-bad-path)
"$TOP/scripts/apt-download" "$(dpkg --print-architecture)" "" "$TMP" linux-perf 2>log &&
	dpkg-deb -x linux-perf_*.deb root || bail_out "cannot get linux-perf: $(cat log)"
contents() {
	find root -path root/var -prune -o -type f -exec cksum {} + -o -print | sort
}
before=$(contents)
ok "it installs beside linux-perf" "${dpkg[@]}" --install "$deb"
main_job "perf-spe" root/usr/bin/perf-spe
main_job "perf, with the manual's PATH," env PATH="$TMP/root/usr/lib/perf-spe/bin:$PATH" perf
ok "it is removed" "${dpkg[@]}" --remove perf-spe
is "and leaves linux-perf, and nothing else" "$(contents)" "$before"

ok "make rpm" make -C "$TOP" rpm BASE="$BASE"
rpm=(rpm --root "$TMP/rpm-root" --dbpath /db)
like "the RPM needs its libraries" "$(rpm -qpR "$out_dir"/perf-spe-*.rpm)" '^libelf\.so\.1\('
if [ "$EUID" = 0 ]; then
	ok "it installs" "${rpm[@]}" --nodeps --install "$out_dir"/perf-spe-*.rpm
	main_job "its perf-spe" rpm-root/usr/bin/perf-spe
	ok "it is removed" "${rpm[@]}" --erase perf-spe
	is "and leaves no file" "$(find rpm-root/usr ! -type d)" ""
else
	skip "the RPM installs" "rpm --root needs root"
fi

ok "make dist" make -C "$TOP" dist BASE="$BASE"
mkdir dist && tar -C dist --strip-components=1 -xf "$out_dir"/perf-*-arm64.tar.gz
unlike "its perf needs no library" "$(readelf -ld dist/bin/perf)" "NEEDED|INTERP"
main_job "the arm64 perf" qemu-aarch64 dist/bin/perf
for feature in libelf zstd; do
	like "it has $feature" "$(qemu-aarch64 dist/bin/perf version --build-options)" " $feature: \\[ on"
done
aarch64-linux-gnu-objcopy --redefine-sym _start=_ZN2ns5startEv app
like "it demangles C++ names" "$(qemu-aarch64 dist/bin/perf script --itrace=b -F ip,sym)" " ns::start"
run qemu-aarch64 dist/bin/perf archive --unpack /nonexistent
like "it has perf archive" "$out$err" "does not exist"
ok "it has Arm's PMU event tables" grep -q stall_backend_mem dist/bin/perf

done_testing
