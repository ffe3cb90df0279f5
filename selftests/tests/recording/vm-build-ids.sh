#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record -b names the build that ran, and caches that one, whatever is at its path.
# groups: vm

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"
# shellcheck source=selftests/lib/guest.sh
. "$SELFTESTS/lib/guest.sh"

build_service
build_steps no-id -Wl,--build-id=none
rm A B C

# Each recording has its own folder, with the binary at the path svc, and its own cache.
in_guest --kernel "$BASE" <<'END'
begin() {
	mkdir -m 777 $top/$1 && cd $top/$1
	cp ../v1 svc
	mark $1
}

rec() {
	$as perf --buildid-dir $PWD/cache record -b -c 2048 "$@" 2>err
}

install() {
	cp ../$1 new && mv new svc
}

# serve [COMMAND]...: starts svc, and waits until it runs.
serve() {
	$as "$@" ./svc spin=100 sleep=5 again &
	service=$!
	until [ "$(</proc/$service/comm)" = svc ]; do sleep 0.01; done
	sleep 0.02
}

top=$PWD
export -f install

for user in root user; do
	[ $user = root ] || as=as-user
	begin deleted-$user
	serve
	install v2
	rec -p $service sleep 0.05
	kill $service
done
as=

begin restarted
serve
rec -a bash -c "sleep 0.05; install v2; kill $service; ./svc spin=300"

begin replaced
rec bash -c './svc spin=300; install v2'

begin replaced-without-id
rec bash -c './svc spin=300; install no-id'

begin outlived
rec -a bash -c './svc spin=300 sleep=100000 & echo $! >pid; sleep 0.1; install v2'
kill $(<pid)

begin overwritten
serve
rec -a bash -c "kill $service; sleep 0.02; cat ../v2 >svc"

begin container
install v2
serve unshare -m bash -c 'busybox mount --bind ../v1 svc && exec "$0" "$@"'
rec -a ./svc spin=300
kill $service

begin uncached
serve
rec -N -p $service sleep 0.02
kill $service

begin master
./svc fork=2 sleep=100000 &
master=$!
sleep 0.05
workers=($(</proc/$master/task/$master/children))
echo $master,${workers[0]},${workers[1]} >pids
rec -p $(<pids) true && mv err whole.err
rec -p $master true
END

# builds: those whose IDs are in the input, or "other" for a line that has neither
builds() {
	awk -v v1="$(id_of v1)" -v v2="$(id_of v2)" '{ print $0 ~ v1 ? "v1" : $0 ~ v2 ? "v2" : "other" }' |
		sort -u | xargs
}

# ran NAME BUILDS: the mappings of svc, and perf buildid-list, name just those.
ran() {
	is "$1: the mappings are of $2" "$("$PERF" script -f -i "$1/perf.data" --show-mmap-events \
		--no-itrace 2>/dev/null | grep 'MMAP.*/svc' | builds)" "$2"
	is "$1: perf buildid-list agrees" \
		"$("$PERF" buildid-list -f -i "$1/perf.data" 2>/dev/null | grep /svc | builds)" "$2"
}

# cached NAME BUILDS: the cache has those, and no other file under the ID of either build.
cached() {
	local build id file found=()
	for build in v1 v2; do
		id=$(id_of $build) file=$1/cache/.build-id/${id:0:2}/${id:2}/elf
		if cmp -s "$file" $build; then
			found+=("$build")
		elif [ -e "$file" ]; then
			found+=("not-$build")
		fi
	done
	is "$1: the cache has ${2:-neither build}" "$(ls "$1/perf.data") ${found[*]}" "$1/perf.data $2"
}

for name in deleted-root deleted-user outlived overwritten; do
	ran $name v1
	cached $name v1
done
for name in restarted container; do
	ran $name "v1 v2"
	cached $name "v1 v2"
done
# Nothing is left of these files by the time perf can know of them, or it was told not to cache.
for name in replaced replaced-without-id uncached; do
	ran $name v1
	cached $name ""
done

# convert NAME: with its cache
convert() {
	"$PERF" --buildid-dir "$TMP/$1/cache" data convert -f -i "$1/perf.data" --sampled \
		--to-profile "$1" >"$1.table" 2>&1
}

for name in deleted-root deleted-user restarted container; do
	convert $name
done
counts_match "a deleted service" deleted-root 2048 v1
counts_match "a user's deleted service" deleted-user 2048 v1
counts_match "a service that was restarted" restarted 2048 v1 v2
counts_match "two builds at one path" container 2048 v1 v2

like "-p on a master names its workers" "$(<master/err)" "^ *-p $(<master/pids)$"
is "which then draws no hint" "$(grep -c 'Captured' master/whole.err) $(grep -c -e -p master/whole.err)" "1 0"

done_testing
