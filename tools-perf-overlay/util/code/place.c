// SPDX-License-Identifier: GPL-2.0
/*
 * The code at an address of a recorded task.
 *
 * A64 code is read through the DSO layer and decoded a page at a time, once for
 * all the tasks that map it. Searching a task's maps costs more than all else
 * that is done for a sample, so a small direct-mapped cache stands before it.
 */
#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <linux/bitops.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/zalloc.h>

#include "dso.h"
#include "event.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "code/place.h"
#include "code/history.h"
#include "thread.h"
#include "vdso.h"

/* A region's slots are allocated together, but take no memory until their page is decoded. */
#define REGION_SIZE	SZ_16M
#define CODE_PAGE_SIZE	SZ_4K
#define CODE_PAGE_SLOTS	(CODE_PAGE_SIZE / A64_INSN_SIZE)
#define WINDOW_SIZE	SZ_64K
#define WINDOW_BITS	15
#define NR_WINDOWS	BIT(WINDOW_BITS)

enum slot_state {
	SLOT_UNDECODED,
	SLOT_DECODED,
	SLOT_UNREADABLE,
};

/* Addresses of one process that lead to one file in a row, and to slots or to none. */
struct window {
	u64			start;
	u32			size;
	bool			is_moved;
	const void		*process;
	u64			generation;
	struct code_binary	*binary;
	struct a64_slot		*slots;
	u64			offset;
};

struct task_code {
	struct machine		*machine;
	struct list_head	binaries;
	struct hashmap		binaries_by_dso;
	struct code_binary	unmapped;
	struct text_history	history;
	u64			generation;
	struct window		windows[NR_WINDOWS];
};

static size_t key_hash(long key, void *ctx __maybe_unused)
{
	return key;
}

static bool key_equal(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

static void binary__delete(struct code_binary *binary)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry((&binary->regions), entry, bucket)
		free(entry->pvalue);
	hashmap__clear(&binary->regions);
	code_file__exit(&binary->file);
	dso__put(binary->dso);
	free(binary);
}

static struct code_binary *findnew_binary(struct task_code *code, struct dso *dso)
{
	struct code_binary *binary;

	if (hashmap__find(&code->binaries_by_dso, RC_CHK_ACCESS(dso), &binary))
		return binary;

	binary = zalloc(sizeof(*binary));
	if (!binary)
		return NULL;

	hashmap__init(&binary->regions, key_hash, key_equal, NULL);
	binary->dso = dso__get(dso);
	if (code_file__find(&binary->file, dso, code->machine) ||
	    hashmap__add(&code->binaries_by_dso, RC_CHK_ACCESS(dso), binary)) {
		binary__delete(binary);
		return NULL;
	}

	list_add_tail(&binary->node, &code->binaries);
	return binary;
}

/* Returns the slots of the region that starts at @offset. */
static struct a64_slot *findnew_region(struct code_binary *binary, u64 offset)
{
	u64 size = min_t(u64, binary->file.end - offset, REGION_SIZE);
	long key = offset / REGION_SIZE;
	struct a64_slot *slots;

	if (hashmap__find(&binary->regions, key, &slots))
		return slots;

	slots = calloc(DIV_ROUND_UP(size, CODE_PAGE_SIZE), CODE_PAGE_SLOTS * sizeof(*slots));
	if (slots && hashmap__add(&binary->regions, key, slots))
		zfree(&slots);
	return slots;
}

static noinline void decode_page(struct a64_slot *slots, struct code_binary *binary,
				 struct machine *machine, u64 offset)
{
	u32 insns[CODE_PAGE_SLOTS];
	ssize_t size;
	u16 run = 0;

	size = dso__data_read_offset(binary->dso, machine, offset, (u8 *)insns,
				     min_t(u64, sizeof(insns), binary->file.end - offset));

	for (int i = CODE_PAGE_SLOTS - 1; i >= 0; i--) {
		struct a64_slot *slot = &slots[i];

		if (i >= size / A64_INSN_SIZE) {
			slot->state = SLOT_UNREADABLE;
			slot->flow = A64_FLOW_UNDEFINED;
			continue;
		}

		/* Instructions are little-endian even in a big-endian program. */
		slot->flow = a64_insn__flow(le32toh(insns[i]), &slot->offset);
		run = slot->flow == A64_FLOW_NEXT ? run + 1 : 0;
		slot->run = run;
		slot->state = SLOT_DECODED;
	}
}

static struct map *find_map(struct machine *machine, struct thread *thread, u64 addr)
{
	struct maps *kernel_maps = machine__kernel_maps(machine);
	struct map *map;

	/* Not machine__kernel_ip(): on arm64, modules lie below the kernel's start. */
	if (!(addr >> 63))
		return thread ? maps__find(thread__maps(thread), addr) : NULL;

	map = maps__find(kernel_maps, addr);
	if (!map)
		return NULL;

	/* Loading may move, split or replace the map. */
	map__load(map);
	map__put(map);
	return maps__find(kernel_maps, addr);
}

/* Narrow the window to the bytes from @before ahead of @addr to @after past it. */
static void window__clip(struct window *window, u64 addr, u64 before, u64 after)
{
	before = min(before, addr - window->start);
	after = min(after, window->start + window->size - addr);
	window->start = addr - before;
	window->size = before + after;
}

/* Narrow it to the side of @start and of @end that @addr is on. Returns whether that is within. */
static bool window__split(struct window *window, u64 addr, u64 start, u64 end)
{
	if (addr < start) {
		window__clip(window, addr, WINDOW_SIZE, start - addr);
		return false;
	}
	if (addr >= end) {
		window__clip(window, addr, addr - end, WINDOW_SIZE);
		return false;
	}

	window__clip(window, addr, addr - start, end - addr);
	return true;
}

/* Sets @source to the map at @edge, just outside @anon, if its file's text extends to @addr. */
static int find_adjoining_text(struct window *window, struct task_code *code, struct maps *texts,
			       u64 edge, u64 addr, struct map **source)
{
	struct map *text = maps__find(texts, edge);
	struct code_binary *binary;

	if (!text)
		return 0;

	binary = findnew_binary(code, map__dso(text));
	if (binary && binary->file.state == CODE_FILE_OK &&
	    (map__start(text) == edge || map__end(text) == edge + 1) &&
	    window__split(window, addr, map__unmap_ip(text, binary->file.start),
			  map__unmap_ip(text, binary->file.end)))
		*source = map__get(text);

	map__put(text);
	return binary ? 0 : -ENOMEM;
}

/*
 * To get huge pages, programs move their text to anonymous memory at the same
 * address. Sets @source to the file's map if @addr in @anon is such text: either
 * the file was mapped there, or the rest of its text still adjoins.
 */
static int find_moved_text(struct window *window, struct task_code *code, pid_t pid,
			   struct map *anon, u64 addr, struct map **source)
{
	u64 start = window->start, size = window->size;
	struct maps *texts;
	int err = text_history__maps(&code->history, pid, &texts);

	if (err || !texts)
		return err;

	*source = maps__find(texts, addr);
	if (*source) {
		window__split(window, addr, map__start(*source), map__end(*source));
		return 0;
	}

	/* Keep the window clear of the pages that did have a file. */
	for (u64 pos = 0; pos < size; pos += CODE_PAGE_SIZE) {
		struct map *text = maps__find(texts, start + pos);

		if (text)
			window__split(window, addr, map__start(text), map__end(text));
		map__put(text);
	}

	err = find_adjoining_text(window, code, texts, map__end(anon), addr, source);
	if (err || *source)
		return err;
	return find_adjoining_text(window, code, texts, map__start(anon) - 1, addr, source);
}

static int window__fill(struct window *window, struct task_code *code, struct map *map, u64 addr)
{
	struct code_binary *binary = findnew_binary(code, map__dso(map));
	u64 offset = map__map_ip(map, addr);
	u64 in_region = offset % REGION_SIZE;
	const struct code_file *file;
	struct a64_slot *slots = NULL;

	if (!binary)
		return -ENOMEM;

	file = &binary->file;
	if (file->state == CODE_FILE_OK && file->is_a64 && !((addr - offset) % A64_INSN_SIZE)) {
		if (offset < file->start) {
			window__clip(window, addr, offset, file->start - offset);
		} else if (offset >= file->end) {
			window__clip(window, addr, offset - file->end, WINDOW_SIZE);
		} else {
			window__clip(window, addr, offset - file->start, file->end - offset);
			window__clip(window, addr, in_region, REGION_SIZE - in_region);
			slots = findnew_region(binary, offset - in_region);
			if (!slots)
				return -ENOMEM;
		}
	}

	window->binary = binary;
	window->offset = offset - (addr - window->start);
	window->slots = slots ? &slots[window->offset % REGION_SIZE / A64_INSN_SIZE] : NULL;
	return 0;
}

static noinline int window__open(struct window *window, struct task_code *code,
				 struct thread *thread, struct map *map, u64 addr)
{
	struct map *source = NULL;
	int err = 0;

	*window = (struct window) { .start = addr - addr % WINDOW_SIZE, .size = WINDOW_SIZE };
	window__clip(window, addr, addr - map__start(map), map__end(map) - addr);

	if (thread && !dso__kernel(map__dso(map)) &&
	    (map__mapping_type(map) == MAPPING_TYPE__IDENTITY || dso__is_anonymous(map__dso(map))))
		err = find_moved_text(window, code, thread__pid(thread), map, addr, &source);

	window->is_moved = source;
	err = err ?: window__fill(window, code, source ?: map, addr);
	map__put(source);
	return err;
}

int task_code__find(struct task_code *code, struct thread *thread, u64 addr,
		    struct code_place *place)
{
	const void *process = thread ? thread__maps(thread) : NULL;
	struct window *window;
	struct a64_slot *slot;
	u64 pos, in_page;

	*place = (struct code_place) { .addr = addr, .binary = &code->unmapped };
	window = &code->windows[hash_64(addr / WINDOW_SIZE + (unsigned long)process, WINDOW_BITS)];

	if (addr - window->start >= window->size || window->process != process ||
	    window->generation != code->generation) {
		struct map *map = find_map(code->machine, thread, addr);
		int err;

		if (!map)
			return 0;

		err = window__open(window, code, thread, map, addr);
		map__put(map);
		if (err)
			return err;

		window->process = process;
		window->generation = code->generation;
	}

	pos = addr - window->start;
	place->binary = window->binary;
	place->offset = window->offset + pos;
	place->is_moved = window->is_moved;
	if (!window->slots || (addr | pos) % A64_INSN_SIZE || window->size - pos < A64_INSN_SIZE)
		return 0;

	slot = &window->slots[pos / A64_INSN_SIZE];
	in_page = place->offset % CODE_PAGE_SIZE;
	if (slot->state == SLOT_UNDECODED)
		decode_page(slot - in_page / A64_INSN_SIZE, window->binary, code->machine,
			    place->offset - in_page);

	if (slot->state == SLOT_DECODED) {
		place->slot = slot;
		place->nr_slots = min(window->size - pos, CODE_PAGE_SIZE - in_page) / A64_INSN_SIZE;
	}
	return 0;
}

int task_code__side_band(struct task_code *code, const union perf_event *event)
{
	switch (event->header.type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
	case PERF_RECORD_COMM:
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
	case PERF_RECORD_KSYMBOL:
		code->generation++;
		return text_history__side_band(&code->history, event);
	default:
		return 0;
	}
}

struct list_head *task_code__binaries(struct task_code *code)
{
	return &code->binaries;
}

const char *code_binary__name(const struct code_binary *binary)
{
	if (!binary->dso)
		return "[unknown]";

	/* The long name may be that of a temporary copy of perf's own vDSO. */
	return dso__is_vdso(binary->dso) ? dso__short_name(binary->dso) :
					   dso__long_name(binary->dso);
}

struct task_code *task_code__new(struct machine *machine)
{
	struct task_code *code = zalloc(sizeof(*code));

	if (!code)
		return NULL;

	code->machine = machine;
	code->generation = 1;
	code->unmapped.file.state = CODE_FILE_UNMAPPED;
	hashmap__init(&code->binaries_by_dso, key_hash, key_equal, NULL);
	text_history__init(&code->history, machine);
	INIT_LIST_HEAD(&code->binaries);
	list_add(&code->unmapped.node, &code->binaries);
	return code;
}

void task_code__delete(struct task_code *code)
{
	struct code_binary *binary, *next;

	if (!code)
		return;

	list_del(&code->unmapped.node);
	list_for_each_entry_safe(binary, next, &code->binaries, node)
		binary__delete(binary);
	hashmap__clear(&code->binaries_by_dso);
	text_history__exit(&code->history);
	free(code);
}
