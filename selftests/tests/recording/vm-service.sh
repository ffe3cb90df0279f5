#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A service with plugins is upgraded as it is recorded, and each build gets the counts
# that the core wrote: from a live pipe, from a file, and from the files of --switch-output.
# groups: vm

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/guest.sh
. "$SELFTESTS/lib/guest.sh"

build_service
rm A B C

in_guest --kernel "$BASE" <<'END'
work=(spin=100 load=./one.so load=./two.so)

# deploy BUILD: installs it as svc, and runs that in place of what ran.
deploy() {
	cp $1 svc.new && mv svc.new svc
	stop
	./svc "${work[@]}" sleep=20 again &
	service=$!
	sleep 0.02
}

stop() {
	[ -z "$service" ] || { kill $service; wait $service || true; }
	service=
}

# begin NAME: a recording starts with the first build, and nothing in the cache.
begin() {
	rm -rf ~/.debug /home/user/.debug
	deploy v1
	mark $1
}

# convert NAME INPUT...
convert() {
	$as perf data convert --to-profile $1 --sampled --dsos svc,one.so,two.so -i "${@:2}" \
		>$1.table 2>&1 || true
}

# after_start PID: perf record opens its trace event before it describes the tasks.
after_start() {
	until grep -q poll /proc/$1/wchan; do sleep 0.01; done
}

begin pipe
# With job control, the pipeline is a process group that hears SIGINT, as at a terminal.
set -m
perf record -b -a -o - 2>pipe.err | perf data convert -i - --to-profile pipe --sampled >pipe.table 2>&1 &
set +m
converter=$! group=$(jobs -p %%)
after_start $group
sleep 0.3
deploy v2
sleep 0.3
kill -INT -$group
wait $converter && echo 0 >pipe.status || echo $? >pipe.status

# The recipe for a service that is profiled continuously, with shorter files and period
begin rotated
perf record -b -a -c 2048 --switch-output=1s --switch-max-files=144 -o rotated.data 2>rotated.err &
recorder=$!
after_start $recorder
sleep 0.2 && kill -STOP $service && sleep 1 && kill -CONT $service && sleep 0.1
deploy v2
kill -STOP $service && sleep 1.3 && kill -CONT $service && sleep 0.1
kill -INT $recorder
wait $recorder || true
stop
convert rotated rotated.data.*

# Switches in the midst of it all, which fall among loads, forks and exits
begin busy
stop
cp v2 next
family=(./svc fork=2 "${work[@]}" "${work[@]}" "${work[@]}" threads=2 spin=300)
# Nothing is sampled during a switch, so a short run could fall wholly within one.
both="while files=(\$0.data.*); ((\${#files[@]} < 3)); do ${family[*]}; ./next ${family[*]:1}; done"
perf record -b -a -c 1024 -m ,32K --switch-output=200K -o busy.data bash -c "$both" busy 2>busy.err
mark user
as-user perf record -b -z -c 1024 -m ,32K --switch-output=100K -o user.data \
	bash -c "$both" user 2>user.err
mark other
for name in busy user; do
	perf data convert -f --to-profile $name --sampled -i $name.data.* >$name.table 2>&1 || true
done
END

binaries=(v1 v2 one.so two.so)

is "Ctrl-C ends a live pipe with a profile" "$(<pipe.status)" 0 || diag "$(cat pipe.err pipe.table)"
counts_match "a live pipe" pipe 10240 "${binaries[@]}"

# several NAME: the recording was cut into three files or more.
several() {
	local files=("$1".data.*)
	ok "$1 has several files (${#files[@]})" test ${#files[@]} -ge 3
}

several rotated
counts_match "a continuous recording" rotated 2048 "${binaries[@]}"
several busy
counts_match "--switch-output with -a" busy 1024 "${binaries[@]}"
several user
counts_match "--switch-output with -z, of a user's command" user 1024 "${binaries[@]}"

for file in busy.data.*; do
	checked "$PERF" script -i "$file" --itrace=b -F ip 2>>messages
done | sort >ours
unlike "each file has a sound index" "$(wc -l <ours; cat messages)" 'index|^0$'

if [ -n "$PEER" ]; then
	for file in busy.data.*; do
		"$PEER" script -i "$file" --itrace=b -F ip 2>/dev/null
	done | sort >theirs
	same_files "unpatched perf reads them all" theirs ours
else
	skip "unpatched perf reads them all" "there is no peer"
fi

done_testing
