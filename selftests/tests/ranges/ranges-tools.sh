#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# report, annotate and the profile converters count exactly what --itrace=R saw.
# groups: external

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/flow.sh
. "$SELFTESTS/lib/flow.sh"

# loop PREFIX: every branch of four runs from the top of flow.S, of which one skips the call.
loop() {
	local i
	for i in 1 2 3; do
		echo "branch ${1}1004 ${1}1008 cond not-taken pbt=${1}1000"
		echo "branch ${1}100c ${1}1040 pbt=${1}1000"
		echo "branch ${1}1048 ${1}1000 indirect pbt=${1}1040 latency=$i"
	done
	echo "branch ${1}1004 ${1}1020 cond miss pbt=${1}1000"
}

# The events after the kernel's mapping are a cgroup and a BPF program's symbol.
cat >description <<EOF
build-id $TMP/app $APP_ID
build-id $TMP/lib.so $LIB_ID
kernel 0xffff800080000000 0x1000000
event 19 words=1,47 sample-id
event 17 words=0xffff800090000000,0x100000040,98 sample-id
task 100 app
$APP
$LIB
$(loop 0x40)
$(loop 0x70)
EOF
gen perf.data <description
gen pipe.data format=pipe attr-size=120 <description

inject() {
	"$PERF" inject -i perf.data --itrace=R --strip -o "$@" 2>/dev/null || bail_out "cannot inject"
}

mkdir -p "root$TMP" && cp app "root$TMP"
inject lbr.data
inject mixed.data --symfs root
inject from-pipe.data -i pipe.data

stacks --itrace=R >direct
stacks -i lbr.data >injected
same_files "the file has the stacks that perf script shows" injected direct
"$PERF" inject -i perf.data --itrace=R --strip -o - 2>/dev/null | stacks -i - >piped
same_files "so has a pipe" piped direct
run "$PERF" evlist -v -i lbr.data
omits "it has no hardware index" HW_INDEX
like "its event has the mark" "$out" "^branch.*config1.*0x52414e474553"

if [ -n "$PEER" ]; then
	PERF=$PEER stacks -i lbr.data >unpatched
	same_files "unpatched perf reads the same" unpatched direct
else
	skip "unpatched perf reads the same" "there is no peer"
fi

rows() {
	checked "$PERF" report --stdio -q -n "$@" 2>/dev/null | grep '% ' | squeeze | sort
}

for input in --itrace=R -ilbr.data -imixed.data; do
	is "report $input: taken branches only, and binaries weigh the same" \
		"$(rows "$input" -s dso_from,dso_to)" "50.00% 7 app app
50.00% 7 lib.so lib.so"
	run "$PERF" report --stdio "$input" --branch-history
	like "report $input --branch-history has frames" "$out" "leaf"
	omits "but none for the placeholder" "0x1\b|0x0*1\b|unknown|placeholder"

	for dso in app lib.so; do
		run "$PERF" annotate --stdio --objdump=aarch64-linux-gnu-objdump "$input" -d $dso _start
		is "annotate $input: the rates in $dso" \
			"$(sed -nE 's/.*:\s+(cbz|bl|blr|br|b|svc|nop)\b.*# (.*)/\1 \2/p' <<<"$out")" \
			"cbz -25.00% (p:0.00%)
bl -100.00% (p:100.00%)"
	done
done
run "$PERF" annotate --stdio2 --objdump=aarch64-linux-gnu-objdump -i lbr.data -d app _start
like "annotate --stdio2 gives the branches their samples" "$out" "57\.14 .*cbz"

printf '%s\n' "task 100 app" "$APP" "branch 0x401014 0x401014 indirect" | gen tight.data
run "$PERF" report --stdio -i tight.data --itrace=R --branch-history --no-children
like "a branch that ends its own range stays in the history" "$out" "_start.*\(IND\)"

run "$PERF" script -i lbr.data -F brstackinsn
is "brstackinsn shows the branch and its range" \
	"$(grep -oE '^\s+0+40[0-9a-f]{4}' <<<"$out" | head -n 4 | cut -c12- | xargs)" \
	"401004 401008 40100c 40100c"

if command -v perf2bolt-22 >/dev/null; then
	mkdir bin && ln -s "${PEER:-$PERF}" bin/perf
	PATH=$TMP/bin:$PATH run perf2bolt-22 app -p lbr.data -o app.fdata
	is "perf2bolt counts each edge once, and none for the placeholder" \
		"$(awk '$1 == 1 && $4 == 1 { print $3, $6, $7, $8 }' app.fdata | sort)" "4 20 1 1
4 8 0 3
c 0 0 3"
else
	skip "perf2bolt counts each edge once" "perf2bolt-22 is not installed"
fi

if command -v create_gcov >/dev/null; then
	for file in lbr.data:20 mixed.data:17 from-pipe.data:20; do
		run create_gcov --binary=app --profile="${file%:*}" --gcov=app.gcov --logtostderr
		like "create_gcov maps every sample of ${file%:*}" "$err" \
			" ${file#*:} SAMPLE events, ${file#*:} of these were mapped"
	done
else
	skip "create_gcov maps every sample" "autofdo is not installed"
fi

done_testing
