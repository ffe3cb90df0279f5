// SPDX-License-Identifier: GPL-2.0
/*
 * Branch stacks as perf script prints them. Optimizers read millions, so the
 * text of a sample is put together here and handed to stdio in one piece.
 */
#include <string.h>
#include <linux/hash.h>

#include "addr_location.h"
#include "branch.h"
#include "branch-fprintf.h"
#include "fmt.h"
#include "map.h"
#include "sample.h"
#include "symbol.h"
#include "thread.h"

struct line {
	FILE *fp;
	char *end;
	char buf[2048];
};

static void line__flush(struct line *line)
{
	fwrite_unlocked(line->buf, 1, line->end - line->buf, line->fp);
	line->end = line->buf;
}

/* Returns room for @size bytes. Set line->end to keep what is put there. */
static inline char *line__reserve(struct line *line, size_t size)
{
	if (unlikely(line->end > line->buf + sizeof(line->buf) - size))
		line__flush(line);
	return line->end;
}

static inline void line__str(struct line *line, const char *str)
{
	size_t len = strlen(str);

	if (unlikely(len > sizeof(line->buf))) {
		line__flush(line);
		fputs(str, line->fp);
		return;
	}

	memcpy(line__reserve(line, len), str, len);
	line->end += len;
}

static inline void line__hex(struct line *line, const char *prefix, u64 val, int width)
{
	char *p = fmt_str(line__reserve(line, strlen(prefix) + FMT_NUM_SIZE), prefix);

	/* Zero is common: it stands for an address that is not known. */
	line->end = val || width ? fmt_hex(p, val, width) : fmt_str(p, "0");
}

/* A cache line, with room for "/PN/X/A/65535/ARM64_DEBUG_HALT/NON_SPEC_CORRECT_PATH " */
struct flags_text {
	char str[55];
	u8 len;
	u64 value;
} __aligned(64);

#define FLAGS_CACHE_BITS	13

static void flags_text__set(struct flags_text *text, struct branch_entry *br)
{
	char *p = fmt_str(text->str, "/");

	if (br->flags.mispred || br->flags.predicted || br->flags.not_taken)
		*p++ = br->flags.predicted ? 'P' : 'M';
	else
		*p++ = '-';
	if (br->flags.not_taken)
		*p++ = 'N';

	p = fmt_str(p, br->flags.in_tx ? "/X" : "/-");
	p = fmt_str(p, br->flags.abort ? "/A/" : "/-/");
	p = fmt_str(fmt_dec(p, br->flags.cycles, 0), "/");
	p = fmt_str(fmt_str(p, get_branch_type(br) ?: "(null)"), "/");
	p = fmt_str(fmt_str(p, br->flags.spec ? branch_spec_desc(br->flags.spec) : "-"), " ");

	text->len = p - text->str;
	text->value = br->flags.value;
}

/* The same flags keep recurring, so their text is kept. */
static inline const struct flags_text *flags_text(struct branch_entry *br)
{
	static struct flags_text cache[1 << FLAGS_CACHE_BITS];
	struct flags_text *text = &cache[hash_64(br->flags.value, FLAGS_CACHE_BITS)];

	if (unlikely(text->value != br->flags.value || !text->len))
		flags_text__set(text, br);
	return text;
}

int branch_entry__fprintf_flags(struct branch_entry *br, FILE *fp)
{
	const struct flags_text *text = flags_text(br);

	return fwrite_unlocked(text->str, 1, text->len, fp);
}

static inline void line__flags(struct line *line, struct branch_entry *br)
{
	const struct flags_text *text = flags_text(br);
	char *p = line__reserve(line, sizeof(*text));

	/* A copy of fixed size needs no call and no branch. */
	memcpy(p, text, sizeof(*text));
	line->end = p + text->len;
}

/* Most addresses of a stack are in the map of the one before, which @al still has. */
static void find_map(struct thread *thread, u8 cpumode, u64 addr, struct addr_location *al)
{
	/* Kernel maps may overlap, and change as their symbols are loaded. */
	if (al->map && cpumode == PERF_RECORD_MISC_USER && al->cpumode == cpumode &&
	    addr >= map__start(al->map) && addr < map__end(al->map))
		al->addr = map__map_ip(al->map, addr);
	else
		thread__find_map_fb(thread, cpumode, addr, al);
}

/* The text of symbol__fprintf_symname_offs() */
static void line__symbol(struct line *line, struct addr_location *al)
{
	struct symbol *sym = al->map ? map__find_symbol(al->map, al->addr) : NULL;
	u64 addr = al->addr;

	if (!sym) {
		line__str(line, "[unknown]");
		return;
	}

	if (addr >= sym->end)
		addr -= map__start(al->map);
	line__str(line, sym->name);
	line__hex(line, "+0x", addr - sym->start, 0);
}

static void line__location(struct line *line, struct addr_location *al, u64 addr,
			   unsigned int parts)
{
	if (parts & BRANCH_PRINT_SYM)
		line__symbol(line, al);
	else
		line__hex(line, "0x", addr, 0);

	if (parts & BRANCH_PRINT_DSO) {
		line__flush(line);
		map__fprintf_dsoname_dsoff(al->map, parts & BRANCH_PRINT_DSOFF, al->addr, line->fp);
	}
}

static void line__resolved_stack(struct line *line, struct perf_sample *sample,
				 struct thread *thread, unsigned int parts)
{
	struct branch_entry *br = perf_sample__branch_entries(sample);
	struct addr_location al;

	addr_location__init(&al);
	for (u64 nr = sample->branch_stack->nr; nr--; br++) {
		if (!(parts & BRANCH_PRINT_SYM))
			line__str(line, " ");
		find_map(thread, sample->cpumode, br->from, &al);
		line__location(line, &al, br->from, parts);
		line__str(line, "/");
		find_map(thread, sample->cpumode, br->to, &al);
		line__location(line, &al, br->to, parts);
		line__flags(line, br);
	}
	addr_location__exit(&al);
}

static void line__stack(struct line *line, struct perf_sample *sample)
{
	struct branch_entry *br = perf_sample__branch_entries(sample);

	for (u64 nr = sample->branch_stack->nr; nr--; br++) {
		line__hex(line, " 0x", br->from, 0);
		line__hex(line, "/0x", br->to, 0);
		line__flags(line, br);
	}
}

/**
 * sample__fprintf_branches - Print a sample's branch stack, and what goes with it.
 * @sample: the sample, which need not have a stack
 * @thread: its thread; only needed for BRANCH_PRINT_SYM and BRANCH_PRINT_DSO
 * @parts: the BRANCH_PRINT_* to print
 * @fp: the stream, which no other thread may be using
 */
void sample__fprintf_branches(struct perf_sample *sample, struct thread *thread,
			      unsigned int parts, FILE *fp)
{
	struct line line;

	line.fp = fp;
	line.end = line.buf;

	if (parts & (BRANCH_PRINT_PID | BRANCH_PRINT_TID)) {
		int id = parts & BRANCH_PRINT_TID ? sample->tid : sample->pid;

		line.end = fmt_str(fmt_dec(line.end, id, 7), " ");
	}

	if (parts & BRANCH_PRINT_IP)
		line__hex(&line, " ", sample->ip, 16);

	if ((parts & BRANCH_PRINT_STACK) && sample->branch_stack) {
		if (parts & (BRANCH_PRINT_SYM | BRANCH_PRINT_DSO))
			line__resolved_stack(&line, sample, thread, parts);
		else
			line__stack(&line, sample);
	}

	if (parts & BRANCH_PRINT_NEWLINE)
		line__str(&line, "\n");
	line__flush(&line);
}
