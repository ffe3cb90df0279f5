# SPDX-License-Identifier: GPL-2.0
# The kernel sources that we patch. The scripts read this file too, so keep to
# plain "NAME := value" lines.

BASES := 6.12 mainline 6.1
STABLE_BASES := 6.12 6.1

# This folder has no number, and holds all of its patches itself, for git am.
PLAIN_TOPIC := 6.12/branch-stack

# The point release that the patches were refreshed on. Its neighbours are accepted.
RELEASE_6.12 := 6.12.122
RELEASE_mainline := 7.3.8
RELEASE_6.1 := 6.1.195

# Where Debian has linux-source-X.Y, unless both Debian 12 and 13 have it themselves.
SUITE_mainline := trixie-backports
SUITE_6.1 := bookworm-security

# "make check-releases" tries the stable bases on every point release in these suites.
DEBIAN_SUITES := bookworm bookworm-updates bookworm-security bookworm-backports trixie trixie-updates trixie-security

# Without Debian: the release above, signed with the stable kernels' key.
KERNEL_ORG := https://cdn.kernel.org/pub/linux/kernel
SIGNING_KEY_URL := https://git.kernel.org/pub/scm/docs/kernel/pgpkeys.git/plain/keys/38DBBDC86092693E.asc
SIGNING_KEY := 647F28654894E3BD457199BE38DBBDC86092693E
