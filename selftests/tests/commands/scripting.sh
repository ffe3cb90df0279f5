#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Python scripts and dlfilters see not-taken, type and speculation.
# groups: external faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

PERF_SOURCE=${PERF_SOURCE:-$TOP/build/$BASE/src}

gen perf.data <<EOF
task 100 app
branch 0x1000 0x1004 cond not-taken miss pbt=0xff0
branch 0x1010 0x2000 call not-retired
branch 0x1020 0x3000 jump
EOF

cat >branches.py <<'EOF'
def process_event(event):
    if event["ev_name"] != "branch":
        return
    for raw, text in zip(event["brstack"], event["brstacksym"]):
        print("%x" % raw["from"], raw["not_taken"], raw["type"], raw["spec"],
              "/".join(text[key] for key in ("pred", "not_taken", "type", "spec")))
EOF
if "$PERF" check feature -q libpython; then
	prints "Python script --itrace=bl" "1000 True 1 0 M/N/COND/-
		0 False 0 0 -/-//-
		1010 False 4 1 P/-/CALL/SPEC_WRONG_PATH
		1020 False 2 0 P/-/UNCOND/-" \
		"$PERF" script --itrace=bl -s branches.py
	prints "by default it gets the stacks of R" "1020 False 2 0 P/-/UNCOND/-" \
		"$PERF" script -s branches.py
else
	skip "Python script" "perf is built without libpython"
fi

cat >filter.c <<'EOF'
#include <perf/perf_dlfilter.h>
#include <stddef.h>
#include <stdio.h>

/* Filters that were built before there was 'branches' rely on this layout. */
_Static_assert(offsetof(struct perf_dlfilter_sample, branches) ==
	       offsetof(struct perf_dlfilter_sample, brstack_nr) + 8, "moved");
_Static_assert(offsetof(struct perf_dlfilter_sample, raw_callchain_nr) ==
	       offsetof(struct perf_dlfilter_sample, brstack) + 8, "grown");

int filter_event(void *data, const struct perf_dlfilter_sample *sample, void *ctx)
{
	if (sample->event[0] != 'b')
		return 1;

	printf("miss=%d not_taken=%d", !!(sample->flags & PERF_DLFILTER_FLAG_BRANCH_MISS),
	       !!(sample->flags & PERF_DLFILTER_FLAG_NOT_TAKEN));
	for (__u64 i = 0; i < sample->brstack_nr; i++)
		printf(" %llx/%d/%d/%d", sample->brstack[i].from, sample->branches[i].not_taken,
		       sample->branches[i].type, sample->branches[i].spec);
	putchar('\n');
	return 1;
}
EOF
if [ -d "$PERF_SOURCE/tools/perf/include" ]; then
	checked cc -shared -fPIC -I"$PERF_SOURCE/tools/perf/include" -o filter.so filter.c
	prints "dlfilter --itrace=bl" "miss=1 not_taken=1 1000/1/1/0 0/0/0/0
		miss=0 not_taken=0 1010/0/4/1
		miss=0 not_taken=0 1020/0/2/0" \
		"$PERF" script --itrace=bl --dlfilter ./filter.so
	prints "by default it gets the stacks of R" "miss=0 not_taken=0 1020/0/2/0" \
		"$PERF" script --dlfilter ./filter.so
else
	skip "dlfilter" "no perf_dlfilter.h under $PERF_SOURCE"
fi

done_testing
