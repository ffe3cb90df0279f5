#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# No assertion about perf passes with a perf that does nothing.
# Its arguments, if it is run by hand, are the tests to try.
# bases: 6.12
# groups: project

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

export SPE_GEN PROPERTY_CASES=2
# On the emulated server, a test stops if the core wrote no record.
others=(-x project -x install -x series -x harness -x vm)

# passes SCRIPT PERF: its assertions that pass when every perf is that one.
passes() {
	PERF=$2 PEER=$2 OTHER_PERF=$2 "$1" >tap 2>&1
	grep '^ok ' tap | grep -v ' # SKIP'
	grep -Eq '^(not ok|Bail out!|1\.\.)' tap || tail tap
}

cat >weak.sh <<EOF
#!/bin/bash
. "$SELFTESTS/lib/tap.sh"
is "two empty outputs" "\$("\$PERF" script)" "\$("\$PEER" script)"
done_testing
EOF
chmod +x weak.sh
is "such an assertion would be found" "$(passes ./weak.sh /bin/false)" "ok 1 - two empty outputs"

# Each test runs once, for the newest base that it suits.
declare -A tried
for base in mainline 6.12 6.1; do
	for name in $(BASE=$base "$SELFTESTS/run" --list "${others[@]}"); do
		[[ ! ${tried[$name]:-} && ($# = 0 || " $* " = *" $name "*) ]] || continue
		tried[$name]=yes
		for perf in /bin/true /bin/false; do
			is "$name with $perf" "$(BASE=$base passes "$SELFTESTS"/tests/*/"$name.sh" $perf)" ""
		done
	done
done
ok "there were tests to try" test ${#tried[@]} -gt 0

done_testing
