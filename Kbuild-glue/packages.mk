# SPDX-License-Identifier: GPL-2.0
# Packages of Debian 12 and 13, one line a group. A target installs the groups it needs;
# the tests and benchmarks install all but those named in NOT_FOR_TESTS.

NOT_FOR_TESTS := man deb rpm root s390x vm fuzz lint docs

PACKAGES_build := make gcc g++ libc6-dev flex bison git xz-utils pkg-config python3 python3-dev libelf-dev libdw-dev libdebuginfod-dev libunwind-dev libtraceevent-dev libzstd-dev zlib1g-dev liblzma-dev libslang2-dev libiberty-dev
PACKAGES_man := asciidoc-base xmlto docbook-xsl
PACKAGES_deb := dpkg-dev
PACKAGES_rpm := rpm
PACKAGES_root := debootstrap
PACKAGES_arm64 := gcc-aarch64-linux-gnu g++-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
PACKAGES_s390x := gcc-s390x-linux-gnu libc6-dev-s390x-cross qemu-user
PACKAGES_vm := dpkg-dev meson ninja-build libglib2.0-dev libpixman-1-dev libfdt-dev cpio
PACKAGES_mails := git git-email libmailtools-perl perl xz-utils
PACKAGES_check := b4 curl gpg gpgv gpg-agent bolt-22 llvm-22 clang-22 lld-22 autofdo libglib2.0-0 rustc cargo dwz tcl
PACKAGES_fuzz := clang-22 libclang-rt-22-dev
PACKAGES_lint := shellcheck clang-tidy
PACKAGES_docs := python3-sphinx

# The same for dnf: Fedora, RHEL and Amazon Linux. The tests need Debian.
RPMS_build := make gcc gcc-c++ glibc-devel flex bison git-core xz tar diffutils findutils gawk util-linux gnupg2 pkgconf-pkg-config python3 python3-devel python3-setuptools elfutils-libelf-devel elfutils-devel elfutils-debuginfod-client-devel libunwind-devel libtraceevent-devel libzstd-devel zlib-devel xz-devel slang-devel binutils-devel
RPMS_man := asciidoc xmlto docbook-style-xsl
RPMS_rpm := rpm-build
RPMS_mails := git-email perl-MailTools perl xz
RPMS_docs := python3-sphinx
