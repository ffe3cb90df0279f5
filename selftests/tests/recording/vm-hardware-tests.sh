#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tests that need SPE hardware, ours and the kernel's, pass on the emulated server.
# groups: vm

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/guest.sh
. "$SELFTESTS/lib/guest.sh"

cp "$TOP/build/$BASE/src/tools/perf/tests/shell"/test_arm_spe*.sh . || bail_out "run 'make source'"
rm A B C

# They take the default period, decode in the guest, and give perf a second to start.
# That of forks wants a buffer to fill each second, which at our pace root's does not.
vm --sparse --fast --add "$SELFTESTS/lib" --add "$SELFTESTS/tests/recording/real-spe.sh" "
	PERF=/usr/local/bin/perf $(printf %q "$SELFTESTS/tests/recording/real-spe.sh") >real-spe.tap
	echo real-spe.sh \$? >statuses
	for test in test_arm_spe*.sh; do
		case \$test in *fork*) as=as-user ;; *) as= ;; esac
		\$as bash \$test >\$test.out 2>&1
		echo \$test \$? >>statuses
	done"
[ "$status" = 0 ] || bail_out "status $status from the guest: $err"

is "real-spe.sh passes, with no skip" "$(grep real-spe statuses) $(grep -c SKIP real-spe.tap)" \
	"real-spe.sh 0 0" || diag "$(cat real-spe.tap)"
for test in test_arm_spe*.sh; do
	like "$test passes" "$(cat statuses)" "^$test 0$" || diag "$(cat "$test.out")"
done

done_testing
