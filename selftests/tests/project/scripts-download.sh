#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Packages are installed or named, and kernel.org's source must be signed.
# apt, sudo and kernel.org are all mocks: nothing is installed or fetched.
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/fake-project.sh
. "$SELFTESTS/lib/fake-project.sh"

need gpg gpgv curl dpkg-query

# mock COMMAND BODY
mock() {
	printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
}
mkdir bin
PATH=$TMP/bin:$PATH

install=$PROJECT/scripts/install-packages
cat >"$PROJECT/Kbuild-glue/packages.mk" <<LIST
NOT_FOR_TESTS := docs
PACKAGES_build := bash
PACKAGES_tools := bash absent-tool
PACKAGES_docs := absent-docs
LIST
export OS_RELEASE=$TMP/os-release
echo VERSION_CODENAME=bookworm >os-release
mock apt-get "echo \"apt-get \$*\" >>$TMP/calls"
mock sudo "echo sudo >>$TMP/calls; exec \"\$@\""
mock id 'echo 0'

# calls GROUP...: what installing them says, then what it runs
calls() {
	: >calls
	"$install" "$@" 2>&1
	sed 's/ -.* \(update\|install\)/ \1/' calls
}

is "with nothing missing, nothing is run" "$(calls build)" ""
is "root installs what is missing, and says which" "$(calls tests)" "\
Installing: absent-tool
apt-get update
apt-get install absent-tool"
mock id 'echo 1000'
is "another user goes through sudo" "$(calls build docs | xargs)" \
	"Installing: absent-docs sudo apt-get update sudo apt-get install absent-docs"
echo VERSION_CODENAME=other >os-release
like "another system is told what to install" "$(calls tools)" "these packages.*: absent-tool$"
is "and nothing is run there" "$(cat calls)" ""
mock dnf "echo \"dnf \$*\" >>$TMP/calls"
# shellcheck disable=SC2016 # the mock's argument
mock rpm '[ "$4" = present-devel ]'
echo 'RPMS_tools := present-devel absent-devel' >>"$PROJECT/Kbuild-glue/packages.mk"
is "dnf gets its own names" "$(calls tools | xargs)" "Installing: absent-devel sudo dnf install absent-devel"
echo VERSION_CODENAME=trixie >os-release
like "Debian 13 gets Debian's, even with dnf" "$(calls tools)" "^apt-get install absent-tool$"
mock apt-get 'exit 100'
refuses "a failed installation fails" "could not install: absent-tool" "$install" tools
rm bin/id

# With that apt, which has nothing, the source has to come from kernel.org.
export GNUPGHOME=$TMP/gnupg
mkdir -m 700 gnupg
for name in stable other; do
	gpg -q --batch --passphrase '' --quick-generate-key "$name@example.org" ed25519 2>/dev/null
done
key=$(gpg --with-colons --fingerprint stable@example.org 2>/dev/null | awk -F: '$1 == "fpr" { print $10 }')
gpg --armor --export >keys.asc
mkdir -p site/v6.x
tarball=$TMP/site/v6.x/linux-$RELEASE.tar
fake_kernel linux
tar -cf "$tarball" linux
for name in stable other; do
	gpg -q --local-user "$name@example.org" --detach-sign --output "$name.sign" "$tarball"
done
gpgconf --kill gpg-agent
xz -k "$tarball"
sed -i -e "s|^\(KERNEL_ORG :=\).*|\1 file://$TMP/site|" -e "s|^\(SIGNING_KEY :=\).*|\1 $key|" \
	-e "s|^\(SIGNING_KEY_URL :=\).*|\1 file://$TMP/keys.asc|" "$PROJECT/Kbuild-glue/bases.mk"

get=("$PROJECT/scripts/get-source" 6.12)
refuses "a failed download points to KERNEL=" "name it with KERNEL=" "${get[@]}"
cp other.sign "$tarball.sign"
refuses "a good signature by another key is refused" "no good signature by the key $key" "${get[@]}"
cp stable.sign "$tarball.sign"
echo more | xz >>"$tarball.xz"
refuses "a changed tarball is refused" "no good signature" "${get[@]}"
is "and nothing of it is kept" "$(find "$PROJECT/build" -type f)" ""
xz -kf "$tarball"
ok "a signed tarball is taken" "${get[@]}"
same_files "and unpacked" "$PROJECT/build/6.12/base/tools/perf/main.c" linux/tools/perf/main.c

done_testing
