// SPDX-License-Identifier: GPL-2.0
#include <linux/perf_event.h>

#include "attr.h"
#include "settings.h"

#define SPE_TS_ENABLE	BIT(0)
#define SPE_JITTER	BIT(16)

/* Positions of the one-bit fields of struct perf_event_attr. */
enum {
	FLAG_DISABLED		= 0,
	FLAG_INHERIT		= 1,
	FLAG_MMAP		= 8,
	FLAG_COMM		= 9,
	FLAG_ENABLE_ON_EXEC	= 12,
	FLAG_TASK		= 13,
	FLAG_SAMPLE_ID_ALL	= 18,
	FLAG_MMAP2		= 23,
	FLAG_COMM_EXEC		= 24,
	FLAG_USE_CLOCKID	= 25,
	FLAG_CONTEXT_SWITCH	= 26,
};

bool attr_present(enum attr attr)
{
	return attr == ATTR_TRACKING || (attr == ATTR_SPE ? settings.spe : settings.cycles);
}

unsigned int attr_count(void)
{
	return 1 + settings.spe + settings.cycles;
}

const char *attr_name(enum attr attr)
{
	static const char *const names[] = {
		[ATTR_SPE]	= "arm_spe_0//",
		[ATTR_CYCLES]	= "cycles",
		[ATTR_TRACKING]	= "dummy:u",
	};

	return names[attr];
}

u64 attr_id(enum attr attr)
{
	return attr + 1;
}

static u64 sample_type(enum attr attr)
{
	u64 type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID;

	if (settings.timestamps)
		type |= PERF_SAMPLE_TIME;
	if (settings.mode != MODE_PER_THREAD)
		type |= PERF_SAMPLE_CPU;
	if (attr == ATTR_SPE)
		type |= PERF_SAMPLE_DATA_SRC;
	if (attr == ATTR_CYCLES) {
		type |= PERF_SAMPLE_PERIOD;
		if (settings.callchains)
			type |= PERF_SAMPLE_CALLCHAIN;
		if (settings.branch_stacks)
			type |= PERF_SAMPLE_BRANCH_STACK;
	}
	return type;
}

static u64 branch_sample_type(enum attr attr)
{
	if (attr == ATTR_SPE && settings.marked)
		return PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_COND;
	if (attr != ATTR_CYCLES || !settings.branch_stacks)
		return 0;
	return PERF_SAMPLE_BRANCH_ANY | (settings.hw_index ? PERF_SAMPLE_BRANCH_HW_INDEX : 0);
}

static u64 flags(enum attr attr)
{
	u64 set = bitfield(1, FLAG_DISABLED, 1) | bitfield(1, FLAG_SAMPLE_ID_ALL, 1);

	set |= bitfield(settings.mode != MODE_PER_THREAD, FLAG_INHERIT, 1);
	set |= bitfield(settings.mode != MODE_SYSTEM_WIDE, FLAG_ENABLE_ON_EXEC, 1);
	set |= bitfield(settings.use_clockid, FLAG_USE_CLOCKID, 1);
	if (attr == ATTR_TRACKING) {
		set |= bitfield(1, FLAG_MMAP, 1) | bitfield(1, FLAG_MMAP2, 1);
		set |= bitfield(1, FLAG_COMM, 1) | bitfield(1, FLAG_COMM_EXEC, 1);
		set |= bitfield(1, FLAG_TASK, 1);
		set |= bitfield(settings.switch_events, FLAG_CONTEXT_SWITCH, 1);
	}
	return set;
}

void put_attr(struct blob *blob, enum attr attr)
{
	u64 spe_config = settings.ts_enable * SPE_TS_ENABLE | settings.jitter * SPE_JITTER;
	const struct {
		u32 type;
		u64 config;
		u64 period;
		u64 config1;
		u64 config2;
	} events[] = {
		[ATTR_SPE] = { settings.pmu_type, spe_config, settings.period,
			       settings.event_filter, settings.min_latency },
		[ATTR_CYCLES] = { PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, 100000 },
		[ATTR_TRACKING] = { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, 1 },
	};
	size_t end = blob->len + settings.attr_size;
	struct blob tail = {};

	put_u32(blob, events[attr].type);
	put_u32(blob, settings.attr_size);
	put_u64(blob, events[attr].config);
	put_u64(blob, events[attr].period);
	put_u64(blob, sample_type(attr));
	put_u64(blob, PERF_FORMAT_ID);
	put_u64(blob, flags(attr));
	put_zeros(blob, 8);	/* wakeup_events and bp_type */
	put_u64(blob, events[attr].config1);
	put_u64(blob, events[attr].config2);
	put_u64(blob, branch_sample_type(attr));
	put_zeros(blob, settings.attr_size);

	put_hex(&tail, settings.attr_tail);
	if (tail.len > settings.attr_size)
		die("attr-tail is longer than attr-size");
	blob->len = end - tail.len;
	put_bytes(blob, tail.data, tail.len);
	blob_free(&tail);
}
