# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# private_home FOLDER: keeps the user's configuration and build-id cache, and the
# network, from perf. It finds its cache by HOME: PERF_BUILDID_DIR is only what it
# tells the programs that it starts.
private_home() {
	mkdir -p "$1"
	export HOME=$1 PERF_CONFIG=$1/.perfconfig PERF_PAGER=cat DEBUGINFOD_URLS=
	unset PERF_BUILDID_DIR PERF_EXEC_PATH PERF_CPUID XDG_CONFIG_HOME XDG_CACHE_HOME
	: >"$PERF_CONFIG"
}
