# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An apt with lists of its own, in SCRATCH. It checks signatures, and needs no root.

private_apt() {
	apt-get -c "$SCRATCH/apt.conf" "$@"
}

# A source that fails matters only if what we want is then missing.
update_lists() {
	private_apt -qq update >>"$SCRATCH/apt.log" 2>&1 || true
}

apt_failed() {
	cat "$SCRATCH/apt.log" >&2
	die "$1"
}

# start_apt ARCH [SUITE]...: with the system's sources, or those suites of its Debian mirrors.
start_apt() {
	local suite label mirror
	mkdir -p "$SCRATCH"/{lists/partial,cache,empty}

	# The system's hooks would clean its cache and refresh its databases.
	cat >"$SCRATCH/apt.conf" <<-CONF
		#clear APT::Update::Pre-Invoke;
		#clear APT::Update::Post-Invoke;
		#clear APT::Update::Post-Invoke-Success;
		#clear APT::Architectures;
		APT::Architecture "$1";
		APT::Architectures { "$1"; };
		APT::Default-Release "";
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
		Dir::State::lists "$SCRATCH/lists";
		Dir::State::status "/dev/null";
		Dir::Cache "$SCRATCH/cache";
	CONF
	update_lists
	[ $# -gt 1 ] || return 0

	for suite in "${@:2}"; do
		label=Debian
		[[ $suite != *-security ]] || label=Debian-Security
		# shellcheck disable=SC2016 # apt expands it
		mirror=$(private_apt indextargets --format '$(REPO_URI)' "Label: $label" | sed -n 1p)
		[ -n "$mirror" ] || apt_failed "apt has no $label mirror"
		echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
	done >"$SCRATCH/sources.list"
	cat >>"$SCRATCH/apt.conf" <<-CONF
		Dir::Etc::SourceList "$SCRATCH/sources.list";
		Dir::Etc::SourceParts "$SCRATCH/empty";
	CONF
	update_lists
}

# download_packages FOLDER PACKAGE[=VERSION]...
download_packages() {
	(cd "$1" && private_apt -q download "${@:2}" >&2) || apt_failed "could not download: ${*:2}"
}

# download_source FOLDER PACKAGE: from the suites that start_apt was given
download_source() {
	sed -i 's/^deb /deb-src /' "$SCRATCH/sources.list"
	update_lists
	(cd "$1" && private_apt -q source --download-only --only-source "$2" >&2) ||
		apt_failed "could not download the source of $2"
}
