#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: selftests/bench/get-source.sh PACKAGE FOLDER
#
# Unpacks Debian's source of PACKAGE, from the system's own suite, as FOLDER.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../../scripts/lib/common.sh"

[ $# -eq 2 ] || usage
folder=$(realpath -m "$2")
make_scratch
cd "$SCRATCH"
mkdir source

suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
"$TOP/scripts/apt-download" "$(dpkg --print-architecture)" "$suite" "$SCRATCH" "src:$1"
tar -xf "$1"_*.orig.tar.* -C source --strip-components=1
replace source "$folder"
