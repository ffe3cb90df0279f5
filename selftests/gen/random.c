// SPDX-License-Identifier: GPL-2.0
/*
 * Records are dealt in turn to lanes: CPUs, or tasks in a per-thread recording.
 * Step n is the nth record of every lane. Each record is a function of the seed
 * and its number alone, so the shape of the recording does not change it.
 */
#include <stdio.h>

#include "buffer.h"
#include "random.h"
#include "record.h"
#include "settings.h"
#include "sideband.h"

#define RECORD_SIZE	64
#define INSN_SIZE	4
#define DATA_START	0xffff00000000ULL

struct plan {
	u64 records, seed, lanes, tasks, first_pid, per_buffer, slice, sites, spacing;
	u64 branches, not_retired, tied, backward;	/* percentages */
	bool pbt, call_return, switches, rounds, exits, threads, staggered;
	struct mapping code;
	u64 start_time;
};

/* The branches of a real program, hottest first, as an array of struct record. */
static struct blob given_sites;

/* Independent sequences of the same seed. */
enum stream { STREAM_RECORD, STREAM_SITE, STREAM_TASK, STREAM_TIME, NR_STREAMS };

/* The SplitMix64 sequence, which can be entered at any point. */
static u64 mix(u64 x)
{
	x *= 0x9e3779b97f4a7c15ULL;
	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ULL;
	x = (x ^ x >> 27) * 0x94d049bb133111ebULL;
	return x ^ x >> 31;
}

static u64 dice_for(const struct plan *plan, enum stream stream, u64 n)
{
	return mix(plan->seed + n * NR_STREAMS + stream);
}

/* Takes a number below @sides out of @dice. */
static u64 roll(u64 *dice, u64 sides)
{
	u64 value = *dice % sides;

	*dice /= sides;
	return value;
}

static bool chance(u64 *dice, u64 percent)
{
	return roll(dice, 100) < percent;
}

static struct origin task_origin(const struct plan *plan, u64 task)
{
	struct origin origin = current;

	origin.tid = plan->first_pid + task;
	origin.pid = plan->threads ? plan->first_pid : origin.tid;
	return origin;
}

/* How many steps of a slice or a buffer of @length this lane is ahead of the first. */
static u64 lead(const struct plan *plan, u64 lane, u64 length)
{
	return plan->staggered ? lane * length / plan->lanes : 0;
}

/* With as many tasks as CPUs, no task is on two CPUs in one step. */
static u64 task_at(const struct plan *plan, u64 lane, u64 step)
{
	if (settings.mode == MODE_PER_THREAD)
		return lane;
	step += lead(plan, lane, plan->slice);
	return (dice_for(plan, STREAM_TASK, step / plan->slice) % plan->tasks + lane) % plan->tasks;
}

static u64 slot_time(const struct plan *plan, u64 lane, u64 step)
{
	return plan->start_time + (step * plan->lanes + lane) * CLOCK_STEP;
}

static u64 record_time(const struct plan *plan, u64 lane, u64 step)
{
	if (plan->tied || plan->backward) {
		u64 dice = dice_for(plan, STREAM_TIME, step * plan->lanes + lane);

		if (chance(&dice, plan->tied))
			return slot_time(plan, 0, step);
		if (chance(&dice, plan->backward) && step >= 2)
			return slot_time(plan, lane, step - 2);
	}
	return slot_time(plan, lane, step);
}

/* Until a record is written, its code addresses count from the start of the mapping. */
static u64 code_address(const struct plan *plan, u64 *dice)
{
	/* The last instruction is left out: a branch there would fall out of the range. */
	return roll(dice, plan->code.size / INSN_SIZE - 1) * INSN_SIZE;
}

/* A site keeps its kind and its target, as an instruction does. */
static void make_branch(const struct plan *plan, struct record *record, u64 site,
			u64 *dice)
{
	static const u8 kinds[] = {
		OP_COND | OP_JUMP, OP_COND | OP_JUMP, OP_COND | OP_JUMP, OP_COND | OP_JUMP,
		OP_COND | OP_JUMP, OP_JUMP, OP_INDIRECT | OP_JUMP, OP_CALL,
		OP_INDIRECT | OP_CALL, OP_INDIRECT | OP_RETURN,
	};
	u64 target;

	record->class = CLASS_BRANCH;
	record->op = kinds[roll(&site, ARRAY_SIZE(kinds))];
	if (!plan->call_return)
		record->op &= OP_COND | OP_INDIRECT;
	target = code_address(plan, &site);
	if (chance(dice, 40) && (record->op & OP_COND)) {
		record->events |= EV_NOT_TAKEN;
		target = record->address[ADDR_PC] + INSN_SIZE;
	}
	if (chance(dice, 5))
		record->events |= EV_MISPREDICTED;
	record_set_address(record, ADDR_TARGET, target);
}

static void make_non_branch(struct record *record, u64 site, u64 *dice)
{
	if (!roll(&site, 3))
		return;
	record->class = CLASS_LOAD_STORE;
	record->op = roll(&site, 3) ? 0 : OP_STORE;
	record->events |= EV_L1D_ACCESS | EV_TLB_ACCESS | (chance(dice, 10) ? EV_L1D_REFILL : 0);
	record_set_address(record, ADDR_VIRTUAL, DATA_START + roll(dice, 4096) * 8);
}

static u64 load_address(const struct plan *plan, const struct origin *task)
{
	return plan->code.start + (task->pid - plan->first_pid) * plan->spacing;
}

/* Each power of two of the ranks gets the same share, much as Zipf's law has it. */
static u64 skewed_rank(u64 *dice, u64 count)
{
	u64 first = 1ULL << roll(dice, 64 - __builtin_clzll(count));
	u64 left = count - first + 1;

	return first - 1 + roll(dice, left < first ? left : first);
}

static void make_given(struct record *record, u64 *dice)
{
	const struct record *sites = (const struct record *)given_sites.data;

	*record = sites[skewed_rank(dice, given_sites.len / sizeof(*sites))];
	record->context = current.tid;
	record->time = current.time;
	record->latency = 1 + roll(dice, 120);
	if (chance(dice, 5))
		record->events |= EV_MISPREDICTED;
}

static void make_random(const struct plan *plan, struct record *record, u64 *dice)
{
	u64 site = dice_for(plan, STREAM_SITE, roll(dice, plan->sites));
	u64 pc = code_address(plan, &site);
	u64 run = roll(dice, 4) * 3 * INSN_SIZE;

	record_init(record, CLASS_OTHER, pc);
	record->latency = 1 + roll(dice, 120);
	if (chance(dice, plan->not_retired))
		record->events = 0;
	if (plan->pbt)
		record_set_address(record, ADDR_PBT, pc < run ? pc : pc - run);
	if (chance(dice, plan->branches))
		make_branch(plan, record, mix(site), dice);
	else
		make_non_branch(record, site, dice);
}

static void write_random_record(const struct plan *plan, u64 n)
{
	u64 dice = dice_for(plan, STREAM_RECORD, n);
	u64 start = load_address(plan, &current);
	struct record record;

	if (given_sites.len)
		make_given(&record, &dice);
	else
		make_random(plan, &record, &dice);

	record.address[ADDR_PC] += start;
	record.address[ADDR_TARGET] += start;
	record.address[ADDR_PBT] += start;
	record.size = RECORD_SIZE;
	record_write(&record);
}

static bool starts_slice(const struct plan *plan, u64 lane, u64 step)
{
	return !step || (step + lead(plan, lane, plan->slice)) % plan->slice == 0;
}

/* Every CPU switches just before the first record of a slice. */
static void write_switches(const struct plan *plan, u64 lane, u64 first, u64 end)
{
	for (u64 step = first; step < end; step++) {
		struct origin from = { .cpu = lane };
		struct origin to = task_origin(plan, task_at(plan, lane, step));

		if (!starts_slice(plan, lane, step))
			continue;
		if (step)
			from = task_origin(plan, task_at(plan, lane, step - 1));
		from.time = slot_time(plan, 0, step) - 2;
		to.time = from.time + 1;
		if (from.tid != to.tid)
			write_switch(&from, &to);
	}
}

/* Writes the lane's buffer of the round that starts at step @round, if it has one. */
static bool write_buffer(const struct plan *plan, u64 lane, u64 round)
{
	u64 steps = (plan->records + plan->lanes - 1 - lane) / plan->lanes;
	u64 early = lead(plan, lane, plan->per_buffer);
	u64 first = round ? round - early : 0;
	u64 end = round + plan->per_buffer - early;

	if (first >= steps)
		return false;
	if (end > steps)
		end = steps;

	if (settings.mode == MODE_PER_THREAD) {
		current = task_origin(plan, lane);
	} else {
		current = task_origin(plan, 0);
		current.cpu = lane;
		if (plan->switches)
			write_switches(plan, lane, first, end);
	}
	buffer_open(NULL);
	for (u64 step = first; step < end; step++) {
		if (step == first || starts_slice(plan, lane, step))
			current = task_origin(plan, task_at(plan, lane, step));
		current.time = record_time(plan, lane, step);
		write_random_record(plan, step * plan->lanes + lane);
	}
	buffer_close();
	return true;
}

static void declare_tasks(const struct plan *plan)
{
	for (u64 task = 0; task < plan->tasks; task++) {
		struct origin origin = task_origin(plan, task);
		struct mapping code = plan->code;
		char name[32];

		snprintf(name, sizeof(name), "task%llu", task);
		write_comm(&origin, name, false);
		code.start = load_address(plan, &origin);
		if (origin.pid == origin.tid)
			write_mmap(&origin, &code);
	}
}

static u64 count_of(struct line *line, const char *key, u64 otherwise)
{
	u64 value = line_value(line, key, otherwise);

	if ((s64)value <= 0)
		die("%s must be positive", key);
	return value;
}

static void parse_plan(struct plan *plan, struct line *line)
{
	plan->records = parse_number(line_need_word(line, "the number of records"));
	plan->seed = mix(line_value(line, "seed", 1));
	plan->tasks = count_of(line, "tasks", 1);
	plan->lanes = settings.mode == MODE_PER_THREAD ? plan->tasks : settings.cpus;
	plan->first_pid = count_of(line, "pid", 1000);
	plan->per_buffer = count_of(line, "per-buffer", 1024);
	plan->slice = count_of(line, "slice", 100);
	plan->sites = count_of(line, "sites", 4096);
	plan->branches = line_value(line, "branches", 100);
	plan->not_retired = line_value(line, "not-retired", 0);
	plan->tied = line_value(line, "tied", 0);
	plan->backward = line_value(line, "backward", 0);
	plan->pbt = line_bool(line, "pbt", false);
	plan->call_return = line_bool(line, "call-return", false);
	plan->switches = line_bool(line, "switches", !settings.context);
	plan->rounds = line_bool(line, "rounds", true);
	plan->exits = line_bool(line, "exits", false);
	plan->staggered = line_bool(line, "staggered", false);
	plan->threads = line_bool(line, "threads", false);
	plan->code.start = line_value(line, "start", 0xaaaab0000000);
	plan->spacing = line_value(line, "spacing", 0);
	plan->code.size = line_value(line, "size", 0x100000);
	plan->code.offset = line_value(line, "offset", 0);
	plan->code.path = line_string(line, "file") ?: "/synthetic/program";
	plan->start_time = next_time(line) + CLOCK_STEP;
	if (plan->code.size / INSN_SIZE < 2)
		die("size must hold two instructions");
}

void site_directive(struct line *line)
{
	record_parse_branch((struct record *)blob_grow(&given_sites, sizeof(struct record)), line);
}

void random_directive(struct line *line)
{
	struct plan plan = {};
	u32 cpu = current.cpu;

	parse_plan(&plan, line);
	line_check_all_taken(line);
	declare_tasks(&plan);

	for (u64 step = 0; ; step += plan.per_buffer) {
		bool any = false;

		for (u64 lane = 0; lane < plan.lanes; lane++)
			any |= write_buffer(&plan, lane, step);
		if (!any)
			break;
		if (plan.rounds)
			write_round();
	}

	current = task_origin(&plan, 0);
	current.cpu = cpu;
	current.time = plan.start_time + plan.records * CLOCK_STEP;
	for (u64 task = plan.tasks; plan.exits && task; task--) {
		struct origin origin = task_origin(&plan, task - 1);

		write_exit(&origin);
	}
}
