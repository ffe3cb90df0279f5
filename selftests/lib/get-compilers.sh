#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: selftests/lib/get-compilers.sh FOLDER
#
# Unpacks as FOLDER what Debian 12 cannot install for AArch64: Debian 13's GCC 14,
# with the libraries that it runs on, and Rust's standard library.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../../scripts/lib/common.sh"

[ $# -eq 1 ] || usage
make_scratch
unpack_packages "$(dpkg --print-architecture)" trixie "$SCRATCH/root" \
	{gcc,cpp}-14-aarch64-linux-gnu libgcc-14-dev-arm64-cross libc6 libisl23 libmpfr6 libmpc3
unpack_packages arm64 '' "$SCRATCH/root" libstd-rust-dev
ln -s /usr/aarch64-linux-gnu "$SCRATCH/root/usr/"
replace "$SCRATCH/root" "$(realpath -m "$1")"
