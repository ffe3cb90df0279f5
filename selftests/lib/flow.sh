# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# For tests of --itrace=R and --to-profile: builds flow.S as the program "app" and the library "lib.so".

need aarch64-linux-gnu-gcc

APP_ID=aa00000000000000000000000000000000000001
LIB_ID=bb00000000000000000000000000000000000002
OTHER_ID=cc00000000000000000000000000000000000003
APP="mmap 0x400000 0x3000 $TMP/app"
LIB="mmap 0x700000 0x3000 $TMP/lib.so"

# link FILE BUILD-ID ADDRESS FLAG...
link() {
	aarch64-linux-gnu-gcc -nostdlib -o "$1" "$SELFTESTS/lib/flow.S" \
		"-Wl,--build-id=0x$2,-Ttext=$3" "${@:4}" || bail_out "cannot build $1"
}

link app $APP_ID 0x401000 -static -Wl,-q,-Ttext-segment=0x400000
link lib.so $LIB_ID 0x1000 -shared

# stacks ARGUMENT...: each sample's entries, as FROM/TO and TYPE if there is one.
stacks() {
	checked "$PERF" script -F brstack "$@" 2>summary |
		sed -E 's|0x||g; s|/[-PM]/[-X]/-/0/([A-Z_]*)/-| \1|g' | squeeze
}
