#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: selftests/lib/get-qemu.sh FOLDER
#
# Makes FOLDER/qemu-aarch64 run Debian 12's. Debian 13's is static, and so cannot
# load a plugin.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/../../scripts/lib/common.sh"

[ $# -eq 1 ] || usage
make_scratch
mkdir "$SCRATCH/qemu"
unpack_packages "$(dpkg --print-architecture)" bookworm "$SCRATCH/root" \
	qemu-user libcapstone4 liburing2 libnuma1
mv "$SCRATCH"/root/usr/lib/*-linux-gnu "$SCRATCH/qemu/lib"
mv "$SCRATCH/root/usr/bin/qemu-aarch64" "$SCRATCH/qemu/lib"

cat >"$SCRATCH/qemu/qemu-aarch64" <<'TEXT'
#!/bin/sh
lib=${0%/*}/lib
# The guest is not to see the library path, nor what this shell adds.
LD_LIBRARY_PATH=$lib exec "$lib/qemu-aarch64" -U LD_LIBRARY_PATH -U PWD "$@"
TEXT
chmod +x "$SCRATCH/qemu/qemu-aarch64"
replace "$SCRATCH/qemu" "$(realpath -m "$1")"
