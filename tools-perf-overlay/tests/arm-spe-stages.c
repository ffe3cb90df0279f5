// SPDX-License-Identifier: GPL-2.0
/*
 * The Pieces, Order and Task stages of Arm SPE, each from a table. Needs no recording.
 */

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/zalloc.h>

#include "tests.h"
#include "util/arm-spe/order.h"
#include "util/arm-spe/pieces.h"
#include "util/arm-spe/tasks.h"
#include "util/auxtrace.h"
#include "util/debug.h"
#include "util/machine.h"
#include "util/thread.h"
#include "util/tsc.h"

#define LOG_SIZE	64

static int compare(const char *name, const char *got, const char *expected)
{
	if (!strcmp(got, expected))
		return TEST_OK;

	pr_debug("%s: got \"%s\", not \"%s\"\n", name, got, expected);
	return TEST_FAIL;
}

static struct auxtrace_buffer *add_buffer(struct list_head *list, u64 offset, const void *data,
					  size_t size)
{
	struct auxtrace_buffer *buffer = zalloc(sizeof(*buffer));

	if (!buffer)
		return NULL;

	buffer->offset = offset;
	buffer->size = size;
	buffer->data = (void *)data;
	list_add_tail(&buffer->list, list);
	return buffer;
}

#define AT(offset, text)	{ offset, text, sizeof(text) - 1, false }

static const char split[] = "abcdef";

/* The stage knows no packets, so any bytes will do. Each piece is followed by a bar. */
static const struct pieces_case {
	const char	*name;
	struct {
		u64		offset;
		const char	*data;
		size_t		size;
		bool		consecutive;
	} buffers[3];
	u64		cuts[2];
	u64		described;
	const char	*expected;
} pieces_cases[] = {
	{ "buffers stay apart", { AT(0, "ab"), AT(2, ""), AT(2, "cd") }, {}, 4, "ab|cd|" },
	{ "cuts", { AT(0, "abcd"), AT(4, "efgh") }, { 1, 4 }, 8, "a|bcd|efgh|" },
	{ "a seam", { { 0, split, 4, false }, { 0, split + 4, 2, true } }, {}, 6, "abcdef|" },
	{ "equal buffers in turn", { AT(0, "abcd"), AT(4, "abcd") }, {}, 8, "abcd|abcd|" },
	{ "snapshots overlap", { AT(1, "bcde"), AT(3, "defg") }, {}, 8, "bcde|fg|" },
	{ "the ring wraps", { AT(3, "defg"), AT(1, "fghi") }, {}, 8, "defg|hi|" },
	{ "nothing new", { AT(1, "bcde"), AT(1, "bcde") }, {}, 8, "bcde|" },
	{ "all overwritten", { AT(1, "bcde"), AT(3, "hijk") }, {}, 8, "bcde|hijk|" },
	{ "no AUX event yet", { AT(0, "abcd"), AT(16, "efgh") }, {}, 4, "abcd|" },
};

static int run_pieces_case(const struct pieces_case *c)
{
	struct arm_spe_pieces pieces;
	char log[LOG_SIZE] = "";
	int len = 0, err = 0;

	arm_spe_pieces__init(&pieces);

	for (size_t i = 0; i < ARRAY_SIZE(c->buffers) && c->buffers[i].data; i++) {
		struct auxtrace_buffer *buffer = add_buffer(&pieces.buffers, c->buffers[i].offset,
							    c->buffers[i].data, c->buffers[i].size);

		if (buffer)
			buffer->consecutive = c->buffers[i].consecutive;
	}

	for (size_t i = 0; i < ARRAY_SIZE(c->cuts) && c->cuts[i]; i++)
		err |= arm_spe_pieces__describe(&pieces, c->cuts[i], PERF_AUX_FLAG_PARTIAL);
	err |= arm_spe_pieces__describe(&pieces, c->described, 0);

	while (!err && arm_spe_pieces__next(&pieces, /*fd=*/-1, /*overdue=*/0) > 0) {
		struct arm_spe_buffer *bytes = &pieces.bytes;

		len += scnprintf(log + len, sizeof(log) - len, "%.*s|",
				 (int)bytes->len, bytes->buf);
		bytes->buf += bytes->len;
		bytes->offset += bytes->len;
		bytes->len = 0;
	}

	arm_spe_pieces__exit(&pieces);
	return compare(c->name, log, c->expected);
}

#define NR_STREAMS	2
#define NR_RECORDS	4
#define NONE		1

/*
 * The records of the first stream are a to d, and those of the second A to D. Each
 * event is a bar, and may announce so many records of the first stream.
 */
static const struct order_case {
	const char	*name;
	u64		times[NR_STREAMS][NR_RECORDS];
	struct {
		u64	time;
		u64	announced;
	} events[2];
	bool		in_runs;
	const char	*expected;
} order_cases[] = {
	{ "by time", { { 10, 30, 50 }, { 20, 40 } }, { { 35, 0 } }, false, "aAb|Bc" },
	{ "an event wins a tie", { { 10, 20 } }, { { 20, 0 } }, false, "a|b" },
	{ "in runs", { { 10, 30, 50 }, { 20, 40 } }, { { 35, 0 } }, true, "abA|Bc" },
	{ "one time too early", { { 30, 5, 40 }, { 20 } }, { { 35, 0 } }, false, "Aab|c" },
	{ "one time too late", { { 10, 900, 20, 40 } }, { { 30, 0 } }, false, "abc|d" },
	{ "one witness is too few", { { 10, 40, 20 } }, { { 30, 0 } }, false, "a|bc" },
	{ "the last time too late", { { 10, 900 } }, { { 20, 0 }, { 30, 2 } }, false, "a|b|" },
	{ "the greatest time", { { 10, ~0ULL } }, { { 20, 0 } }, false, "a|b" },
	{ "no times", { { NONE, NONE, NONE, NONE } }, { { 10, 1 }, { 20, 3 } }, false, "a|bc|d" },
};

struct order_test {
	struct arm_spe_order	order;
	char			log[LOG_SIZE];
	int			len;
};

static int log_record(struct arm_spe_order *order, struct arm_spe_stream *stream)
{
	struct order_test *test = container_of(order, struct order_test, order);

	test->log[test->len++] = stream->decoder.record.from_ip;
	return 0;
}

struct timed_record {
	u8	pc_header;
	u64	pc;
	u8	time_header;
	u64	time;
} __packed;

static int run_order_case(const struct order_case *c)
{
	struct perf_tsc_conversion tc = { .time_mult = 1 };
	struct order_test test = {
		.order = { .whole = log_record, .damaged = log_record, .tc = &tc,
			   .in_runs = c->in_runs, .overdue = 1 },
	};
	struct timed_record records[NR_STREAMS][NR_RECORDS];
	struct arm_spe_stream streams[NR_STREAMS] = {};
	int err = 0;

	arm_spe_order__init(&test.order);

	for (int s = 0; s < NR_STREAMS; s++) {
		LIST_HEAD(buffers);
		int n;

		for (n = 0; n < NR_RECORDS && c->times[s][n]; n++)
			records[s][n] = (struct timed_record){
				SPE_HEADER0_ADDRESS, htole64((s ? 'A' : 'a') + n),
				SPE_HEADER0_TIMESTAMP,
				htole64(c->times[s][n] == NONE ? 0 : c->times[s][n]),
			};

		arm_spe_stream__init(&streams[s]);
		add_buffer(&buffers, 0, records[s], n * sizeof(records[s][0]));
		err |= arm_spe_order__add(&test.order, &streams[s], s, &buffers);
	}

	for (size_t i = 0; i < ARRAY_SIZE(c->events) && c->events[i].time; i++) {
		test.order.now = c->events[i].time;
		if (c->events[i].announced)
			arm_spe_order__announce(&test.order, &streams[0],
						c->events[i].announced * sizeof(records[0][0]));
		err |= arm_spe_order__run(&test.order);
		test.log[test.len++] = '|';
	}
	err |= arm_spe_order__flush(&test.order);

	for (int s = 0; s < NR_STREAMS; s++)
		arm_spe_pieces__exit(&streams[s].pieces);
	arm_spe_order__exit(&test.order);

	return err ? TEST_FAIL : compare(c->name, test.log, c->expected);
}

#define NO_CONTEXT		ARM_SPE_NO_CONTEXT
#define SWITCH(time, tid)	{ time, tid, tid, false, false }
#define EXEC(time, tid)		{ time, tid, tid, true, false }
#define LOSS(time)		{ time, -1, -1, false, true }

/* The machine knows the tasks 1, 2 and 3, and the buffers name 3. A guess has a "?". */
static const struct task_case {
	const char		*name;
	bool			per_thread;
	struct arm_spe_switch	switches[3];
	struct {
		u64	context;
		u64	earliest;
		u64	due;
	} records[2];
	const char		*expected;
	u64			doubts;
} task_cases[] = {
	{ "the thread of the buffer", true, { SWITCH(10, 1) }, { { 2, 20, 20 } }, "3", 0 },
	{ "a context before a switch", false, { SWITCH(10, 1) }, { { 2, 20, 20 } }, "2", 0 },
	{ "the last context", false, {}, { { 2, 20, 20 }, { NO_CONTEXT, 30, 30 } }, "22?",
	  ARM_SPE_DOUBT_NO_CLUE },
	{ "switches", false, { SWITCH(10, 1), SWITCH(30, 2) },
	  { { NO_CONTEXT, 20, 20 }, { NO_CONTEXT, 30, 30 } }, "12", 0 },
	{ "the recorded task", false, {}, { { NO_CONTEXT, 20, 20 } }, "3?", ARM_SPE_DOUBT_NO_CLUE },
	{ "either side of a switch", false, { SWITCH(10, 1), SWITCH(30, 2) },
	  { { NO_CONTEXT, 20, 40 } }, "2?", ARM_SPE_DOUBT_NO_TIME },
	{ "a container", false, { SWITCH(10, 1) }, { { 9, 20, 20 }, { 8, 30, 30 } }, "11", 0 },
	{ "a container, or not", false, { SWITCH(10, 1) },
	  { { 9, 20, 20 }, { 2, 30, 30 } }, "11?", ARM_SPE_DOUBT_UNKNOWN_TASK },
	{ "an exec in a second thread", false, { { 10, 1, 4, false, false }, EXEC(30, 1) },
	  { { 4, 20, 20 }, { 4, 40, 40 } }, "41", 0 },
	{ "no container", false, { SWITCH(10, 1) }, { { 1, 20, 20 }, { 9, 30, 30 } }, "19?",
	  ARM_SPE_DOUBT_UNKNOWN_TASK },
	{ "lost switches", false, { SWITCH(10, 1), LOSS(15), SWITCH(30, 1) },
	  { { NO_CONTEXT, 20, 20 }, { NO_CONTEXT, 30, 30 } }, "1?1", ARM_SPE_DOUBT_LOST_SWITCHES },
	{ "either side of a loss", false, { SWITCH(10, 1), LOSS(15), SWITCH(30, 1) },
	  { { NO_CONTEXT, 20, 40 } }, "1?", ARM_SPE_DOUBT_NO_TIME },
	{ "a loss is no container", false, { SWITCH(10, 1), LOSS(15) },
	  { { 9, 20, 20 }, { 2, 30, 30 } }, "9?2", ARM_SPE_DOUBT_UNKNOWN_TASK },
};

static int run_task_case(const struct task_case *c)
{
	struct arm_spe_tasks tasks;
	struct arm_spe_task task;
	struct machine machine;
	char log[LOG_SIZE] = "";
	int len = 0, err = 0;

	TEST_ASSERT_VAL("out of memory", !machine__init(&machine, "", HOST_KERNEL_ID));
	for (pid_t pid = 1; pid <= 3; pid++)
		thread__put(machine__findnew_thread(&machine, pid, pid));

	arm_spe_tasks__init(&tasks, &machine, c->switches[0].time);
	arm_spe_task__init(&task, c->per_thread);
	task.recorded = 3;

	for (size_t i = 0; i < ARRAY_SIZE(c->switches) && c->switches[i].time; i++)
		err |= arm_spe_switches__add(&task.switches, &c->switches[i]);

	for (size_t i = 0; i < ARRAY_SIZE(c->records) && c->records[i].due; i++) {
		err |= arm_spe_task__find(&task, &tasks, c->records[i].context,
					  c->records[i].earliest, c->records[i].due);
		len += scnprintf(log + len, sizeof(log) - len, "%d%s", task.tid,
				 task.is_sure ? "" : "?");
	}

	arm_spe_task__exit(&task);
	machine__delete_threads(&machine);
	machine__exit(&machine);

	if (err || tasks.doubts != c->doubts) {
		pr_debug("%s: error %d, doubts %#x\n", c->name, err, tasks.doubts);
		return TEST_FAIL;
	}

	return compare(c->name, log, c->expected);
}

static int test__pieces(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(pieces_cases); i++)
		ret = run_pieces_case(&pieces_cases[i]) ?: ret;

	return ret;
}

static int test__order(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(order_cases); i++)
		ret = run_order_case(&order_cases[i]) ?: ret;

	return ret;
}

static int test__tasks(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(task_cases); i++)
		ret = run_task_case(&task_cases[i]) ?: ret;

	return ret;
}

static struct test_case tests__arm_spe_stages[] = {
	TEST_CASE("Arm SPE stages: pieces", pieces),
	TEST_CASE("Arm SPE stages: order", order),
	TEST_CASE("Arm SPE stages: tasks", tasks),
	{ .name = NULL }
};

struct test_suite suite__arm_spe_stages = {
	.desc = "Arm SPE stages",
	.test_cases = tests__arm_spe_stages,
};
