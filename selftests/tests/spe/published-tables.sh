#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Three tables that others have published, reproduced field for field.
# bases: 6.12 mainline 6.1
# groups: decoding

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../lib/tap.sh"

# From Leo Yan, "perf arm-spe: Add branch stack".
gen perf.data <<EOF
task 100 app
branch 0xffffc0fad9c6b234 0xffffc0fad9c6b214 cond latency=7
branch 0xffffc0fadaaebb2c 0xffffc0fadaaebb30 cond miss not-taken latency=7
branch 0xffffc0fadaaea5ec 0xffffc0fadaaea358 latency=5
branch 0xffffc0fadaae6490 0xffffc0fadaae6494 cond not-taken latency=11
branch 0xffff7f83ab50 0xffff7f83ab54 cond not-taken latency=13
branch 0xffff7f83ab04 0xffff7f83ab08 cond not-taken latency=8
branch 0xffff7f83aa58 0xffff7f83aa80 cond latency=10
branch 0xffff7f9a43f0 0xffff7f9a45d0 cond latency=29
branch 0xffffc0fad9ba6db0 0xffffc0fad9ba6db4 cond not-taken latency=44
branch 0xffffc0fadaac2970 0xffffc0fadaac2964 cond latency=6
branch 0xffffc0fad99ddc04 0xffffc0fad99ddc10 cond latency=72
branch 0xffffc0fad9b3f218 0xffffc0fad9b3f21c cond not-taken latency=64
branch 0xffffc0fad9c3b5f8 0xffffc0fad9c3b604 cond latency=13
branch 0xffffc0fadaad5f8c 0xffffc0fadaad6048 cond latency=5
branch 0xffffc0fad98a2274 0xffff7f84e614 indirect miss latency=13
branch 0xffffc0fadaac4eb0 0xffffc0fadaac4eb4 cond not-taken latency=5
branch 0xffff7f87555c 0xffff7f8e3130 latency=5
branch 0xffffc0fad9b3d9ac 0xffffc0fad9b3d9b0 cond not-taken latency=14
branch 0xffffc0fad98c3e28 0xffffc0fad9b91950 indirect latency=12
EOF
prints "one entry, with flags and target" "\
jcc ffffc0fad9c6b214 0xffffc0fad9c6b234/0xffffc0fad9c6b214/P/-/-/7/COND/-
jcc/miss,not_taken/ ffffc0fadaaebb30 0xffffc0fadaaebb2c/0xffffc0fadaaebb30/MN/-/-/7/COND/-
jmp ffffc0fadaaea358 0xffffc0fadaaea5ec/0xffffc0fadaaea358/P/-/-/5//-
jcc/not_taken/ ffffc0fadaae6494 0xffffc0fadaae6490/0xffffc0fadaae6494/PN/-/-/11/COND/-
jcc/not_taken/ ffff7f83ab54 0xffff7f83ab50/0xffff7f83ab54/PN/-/-/13/COND/-
jcc/not_taken/ ffff7f83ab08 0xffff7f83ab04/0xffff7f83ab08/PN/-/-/8/COND/-
jcc ffff7f83aa80 0xffff7f83aa58/0xffff7f83aa80/P/-/-/10/COND/-
jcc ffff7f9a45d0 0xffff7f9a43f0/0xffff7f9a45d0/P/-/-/29/COND/-
jcc/not_taken/ ffffc0fad9ba6db4 0xffffc0fad9ba6db0/0xffffc0fad9ba6db4/PN/-/-/44/COND/-
jcc ffffc0fadaac2964 0xffffc0fadaac2970/0xffffc0fadaac2964/P/-/-/6/COND/-
jcc ffffc0fad99ddc10 0xffffc0fad99ddc04/0xffffc0fad99ddc10/P/-/-/72/COND/-
jcc/not_taken/ ffffc0fad9b3f21c 0xffffc0fad9b3f218/0xffffc0fad9b3f21c/PN/-/-/64/COND/-
jcc ffffc0fad9c3b604 0xffffc0fad9c3b5f8/0xffffc0fad9c3b604/P/-/-/13/COND/-
jcc ffffc0fadaad6048 0xffffc0fadaad5f8c/0xffffc0fadaad6048/P/-/-/5/COND/-
return/miss/ ffff7f84e614 0xffffc0fad98a2274/0xffff7f84e614/M/-/-/13/RET/-
jcc/not_taken/ ffffc0fadaac4eb4 0xffffc0fadaac4eb0/0xffffc0fadaac4eb4/PN/-/-/5/COND/-
jmp ffff7f8e3130 0xffff7f87555c/0xffff7f8e3130/P/-/-/5//-
jcc/not_taken/ ffffc0fad9b3d9b0 0xffffc0fad9b3d9ac/0xffffc0fad9b3d9b0/PN/-/-/14/COND/-
return ffffc0fad9b91950 0xffffc0fad98c3e28/0xffffc0fad9b91950/P/-/-/12/RET/-" \
	"$PERF" script --itrace=bl1 -F flags,addr,brstack

# From Leo Yan's patch for the previous branch target.
gen perf.data <<EOF
task 100 app
branch 0xffff8000801878fc 0xffff800080187914 cond latency=1 pbt=0xffff8000801878f8
branch 0xffff8000802d12f8 0xffff8000802d12d8 cond latency=1 pbt=0xffff8000802d12ec
branch 0xffff8000813fe20c 0xffff8000813fe200 cond latency=1 pbt=0xffff8000813fe200
branch 0xffff8000813fe20c 0xffff8000813fe200 cond latency=1 pbt=0xffff8000813fe200
branch 0xffff800081419108 0xffff800081410980 latency=1 pbt=0xffff800081419104
branch 0xffff80008141ba84 0xffff80008036e064 indirect latency=1 pbt=0xffff80008141ba60
branch 0xffff8000803d54e8 0xffff8000803d54f0 cond latency=1 pbt=0xffff8000803d54e0
branch 0xffff8000803d46dc 0xffff80008015e468 latency=1 pbt=0xffff8000803d46c8
branch 0xffff80008040f710 0xffff8000806e2d50 latency=1 pbt=0xffff80008040f6e8
branch 0xffff8000807216b4 0xffff800080721704 cond latency=1 pbt=0xffff8000807216ac
EOF
prints "previous branch targets" "\
0xffff8000801878fc/0xffff800080187914/P/-/-/1/COND/- 0x0/0xffff8000801878f8/-/-/-/0//-
0xffff8000802d12f8/0xffff8000802d12d8/P/-/-/1/COND/- 0x0/0xffff8000802d12ec/-/-/-/0//-
0xffff8000813fe20c/0xffff8000813fe200/P/-/-/1/COND/- 0x0/0xffff8000813fe200/-/-/-/0//-
0xffff8000813fe20c/0xffff8000813fe200/P/-/-/1/COND/- 0x0/0xffff8000813fe200/-/-/-/0//-
0xffff800081419108/0xffff800081410980/P/-/-/1//- 0x0/0xffff800081419104/-/-/-/0//-
0xffff80008141ba84/0xffff80008036e064/P/-/-/1/RET/- 0x0/0xffff80008141ba60/-/-/-/0//-
0xffff8000803d54e8/0xffff8000803d54f0/P/-/-/1/COND/- 0x0/0xffff8000803d54e0/-/-/-/0//-
0xffff8000803d46dc/0xffff80008015e468/P/-/-/1//- 0x0/0xffff8000803d46c8/-/-/-/0//-
0xffff80008040f710/0xffff8000806e2d50/P/-/-/1//- 0x0/0xffff80008040f6e8/-/-/-/0//-
0xffff8000807216b4/0xffff800080721704/P/-/-/1/COND/- 0x0/0xffff8000807216ac/-/-/-/0//-" \
	"$PERF" script --itrace=bl -F brstack

# From LLVM pull request 129231.
gen perf.data <<EOF
task 100 app
branch 0x72e342e5f4 0x72e36192d0 indirect miss latency=11
branch 0x72e7b8b3b4 0x72e7b8b3b8 cond not-taken latency=11
branch 0x72e7b92b48 0x72e7b92b4c cond not-taken latency=8
branch 0x72eacc6b7c 0x760cc94b00 indirect latency=9
branch 0x72e3f210fc 0x72e3f21068 latency=4
branch 0x72e39b8c5c 0x72e3627b24 latency=4
branch 0x72e7b89d20 0x72e7b92bbc indirect latency=4
EOF
prints "BOLT's input" "\
0x72e342e5f4/0x72e36192d0/M/-/-/11/RET/-
0x72e7b8b3b4/0x72e7b8b3b8/PN/-/-/11/COND/-
0x72e7b92b48/0x72e7b92b4c/PN/-/-/8/COND/-
0x72eacc6b7c/0x760cc94b00/P/-/-/9/RET/-
0x72e3f210fc/0x72e3f21068/P/-/-/4//-
0x72e39b8c5c/0x72e3627b24/P/-/-/4//-
0x72e7b89d20/0x72e7b92bbc/P/-/-/4/RET/-" \
	"$PERF" script --itrace=bl -F brstack

done_testing
