# SPDX-License-Identifier: GPL-2.0
#
# Reads one script's TAP, shows what needs attention, and appends
# "PASSED FAILED SKIPPED [todo=N] NAME[: FIRST FAILURE]" to the file `counts`.

/^not ok .* # TODO/	{ todo++; ran++; shown = shown "    " $0 "\n"; expected = 1; next }
/^#/ && expected && !verbose { next }
			{ expected = expected && /^#/ }
/^ok .* # TODO/		{ $0 = "not " $0 " (it passes now: remove the mark)" }
/^ok( |$)/ && / # SKIP/	{ skipped++; ran++; shown = shown "    " $0 "\n"; next }
/^ok( |$)/		{ passed++; ran++; if (!verbose) next }
/^not ok( |$)/		{ if (!failed++) cause = $0; ran++ }
/^Bail out!/		{ bailed = 1; if (!failed) cause = $0 }
/^1\.\.[0-9]+/ {
	plans++
	planned = substr($1, 4) + 0
	if (planned == 0 && / # SKIP/)
		skipped++
	else if (!verbose)
		next
}
{ shown = shown "    " $0 "\n" }

END {
	if (bailed)
		broken = "it bailed out"
	else if (status == 124)
		broken = "it ran out of time"
	else if (status > 1 || (status && !failed))
		broken = "it ended with status " status
	else if (plans != 1)
		broken = "it printed " plans + 0 " plans, not one"
	else if (planned != ran)
		broken = "it planned " planned " tests and ran " ran + 0
	else if (!ran && !skipped)
		broken = "it ran no test"
	if (broken) {
		failed++
		cause = cause ? cause : broken
		shown = shown "    not ok - " broken "\n"
	}

	printf "%-4s %s: %d ok", failed ? "FAIL" : passed ? "PASS" : todo ? "TODO" : "SKIP", name, passed
	printf "%s%s", failed ? ", " failed " not ok" : "", skipped ? ", " skipped " skipped" : ""
	print todo ? ", " todo " failed as expected" : ""
	printf "%s", shown
	print passed + 0, failed + 0, skipped + 0, (todo ? "todo=" todo " " : "") name \
		(failed ? ": " cause : "") >>counts
}
