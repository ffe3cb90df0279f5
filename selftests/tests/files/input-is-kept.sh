#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# No command destroys the recording that it reads, or prints into a file that it writes.
# bases: 6.12 mainline 6.1
# groups: faults

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

gen original <<<"random 20"
gen original.pipe format=pipe <<<"random 20"

# fresh: the directory 'work', with the recording under several names.
fresh() {
	cd "$TMP" && rm -rf work && mkdir -p work/dir/kcore_dir work/out.old && cd work || exit
	cp ../original X
	cp ../original X.old
	cp ../original dir/data
	cp ../original out.old/data
	cp ../original.pipe pipe
	echo older >out
	ln X hard
	ln -s X soft
	ln -s . here
}

snapshot() {
	find . -type f -exec cksum {} + | sort
}

# spared COMMAND: the shell command is refused, and no file has changed.
spared() {
	local before

	fresh
	before=$(snapshot)
	PERF=$PERF run bash -c "\"\$PERF\" $1"
	is "$1" "$((status != 0)) $(grep -c 'would destroy the input' <<<"$err") $(snapshot)" "1 1 $before"
}

spared "inject -i X -o X"
spared "inject --itrace=bl -i X -o here/X"
spared "inject -i soft -o X"
spared "inject -i X -o soft"
spared "inject -i hard -o X"
spared "inject -i X.old -o X"
spared "inject -i - -o pipe <pipe"
spared "inject -i pipe >>pipe"
spared "inject -i dir -o dir/"
spared "inject -i dir -o dir/data"
spared "inject -i dir -o dir/data.1"
spared "inject -i dir -o dir/kcore_dir/kcore"
spared "inject -i dir/data -o dir"
spared "inject -i out.old -o out"
spared "inject -i out.old/data -o out"
spared "inject -i pipe --guest-data=X,1 -o X"
spared "data convert --force -i X --to-json X"
spared "data convert --force -i X --to-json hard"

fresh
before=$(snapshot)
for command in "inject -o X" "data convert --force --to-json X"; do
	# shellcheck disable=SC2086 # a command and its options
	run "$PERF" $command -i missing
	is "$command leaves X alone if the input is missing" \
		"$(grep -c 'failed to open missing' <<<"$err") $(snapshot)" "1 $before"
done

samples() {
	"$PERF" script --itrace=b -F ip -i "$1" 2>/dev/null | wc -l
}

# allowed INPUT OUTPUT
allowed() {
	run "$PERF" inject -i "$1" -o "$2"
	is "inject -i $1 -o $2 works" "$status $(samples "$1") $(samples "$2")" "0 20 20"
}

fresh
rm -r X dir/kcore_dir
allowed X.old X
allowed X dir/copy
allowed dir dir/copy
allowed X copy
allowed X copy
run "$PERF" inject -i X -o /dev/null
is "/dev/null as output" "$status $(samples X)" "0 20"

# Its first record is dropped, with a message.
gen X < <(printf '%s\n' "branch none 0x2000" "branch 0x1000 0x2000")
"$PERF" inject -v --itrace=bl -i X -o open 2>messages
ok "inject -v has something to say" test -s messages
checked "$PERF" inject -v --itrace=bl -i X -o closed 2>&-
same_files "with standard error closed, it writes the same file" closed open
"$PERF" inject -v --itrace=bl -i X -o all-closed <&- >&- 2>&-
is "with all three closed, it succeeds" "$? $(cmp all-closed open 2>&1)" "0 "

for command in "report --stdio" script evlist inject; do
	PERF=$PERF refuses "$command with standard output closed" "write" \
		bash -c "\"\$PERF\" $command -i X >&-"
done

done_testing
