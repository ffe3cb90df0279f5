// SPDX-License-Identifier: GPL-2.0
/*
 * Samples as SPE does with jitter=1,branch_filter=1: one instruction after each
 * period plus a random byte, kept if it is a branch. Writes spe-gen's language.
 *
 * An uneven core also favours some branches and outcomes, samples on wrong paths,
 * and loses a sample that collides with the one before it.
 */

#include "output.h"
#include "sampler.h"

#define PID			100
#define RECORDS_PER_BUFFER	4096

/* Of an uneven core. The weights are in hundredths, the latency in instructions. */
#define LEAST_WEIGHT		92
#define MOST_WEIGHT		115
#define WRONG_PATH_PERCENT	5
#define MAX_LATENCY		32

static const struct {
	const char *operation;
	const char *call_return;
} words[] = {
	[ENDS_IN_COND]		= { " cond", " jump" },
	[ENDS_IN_JUMP]		= { "", " jump" },
	[ENDS_IN_CALL]		= { "", " call" },
	[ENDS_IN_INDIRECT_JUMP]	= { " indirect", " jump" },
	[ENDS_IN_INDIRECT_CALL]	= { " indirect", " call" },
	[ENDS_IN_RETURN]	= { " indirect", " return" },
};

static struct sampler_options options;
static u64 random_state, nr_records;
static s64 countdown;
static bool collides;
static unsigned int current_thread;
static FILE *out;

static u64 random_below(u64 limit)
{
	random_state = random_state * 6364136223846793005 + 1442695040888963407;
	return (random_state >> 32) * limit >> 32;
}

/* The same for each sample of one thing */
static u64 fixed_below(u64 thing, u64 limit)
{
	thing *= 0x9e3779b97f4a7c15;
	return ((thing ^ thing >> 29) * 0xbf58476d1ce4e5b9 >> 32) % limit;
}

static u64 next_interval(void)
{
	return options.period + random_below(options.jitter);
}

void sampler_start(const char *dir, const struct sampler_options *chosen)
{
	options = *chosen;
	random_state = options.seed;
	countdown = (s64)next_interval();
	out = output_open(dir, "samples", "");
	fprintf(out, "task %d program exec\n", PID);
}

void sampler_new_thread(unsigned int thread)
{
	fprintf(out, "task %d/%u program\n", PID, PID + thread);
	current_thread = thread;
}

void sampler_map(const struct object *object)
{
	fprintf(out, "mmap %#llx %#llx \"%s\" offset=%#llx\n",
		object->start, object->size, object->path, object->offset);
}

bool sampler_selects(const struct block *block)
{
	bool selected = false;

	for (countdown -= block->length; countdown <= 0;) {
		u64 interval = next_interval();

		selected = !countdown && !collides;
		collides = options.uneven && interval <= fixed_below(block->start, MAX_LATENCY);
		countdown += (s64)interval;
	}
	return selected;
}

void sampler_record(unsigned int thread, const struct block *block, u64 target, bool taken,
		    u64 pbt)
{
	if (thread != current_thread)
		fprintf(out, "task %d/%u\n", PID, PID + thread);
	current_thread = thread;

	if (options.uneven) {
		u64 weight = LEAST_WEIGHT +
			     fixed_below(block->last + taken, MOST_WEIGHT - LEAST_WEIGHT + 1);

		/* The outcome that did not happen, or some other target */
		if (random_below(100) < WRONG_PATH_PERCENT)
			fprintf(out, "branch %#llx %#llx%s%s not-retired\n", block->last,
				taken ? block->last + INSN_SIZE : block->start,
				words[block->ending].operation, taken ? " not-taken" : "");
		if (random_below(MOST_WEIGHT) >= weight)
			return;
	}

	fprintf(out, "branch %#llx %#llx%s%s%s", block->last, target,
		words[block->ending].operation,
		options.call_return ? words[block->ending].call_return : "",
		taken ? "" : " not-taken");
	if (options.pbt && pbt)
		fprintf(out, " pbt=%#llx", pbt);
	fputs(++nr_records % RECORDS_PER_BUFFER ? "\n" : "\nround\n", out);
}

void sampler_stop(void)
{
	output_close(out);
}
