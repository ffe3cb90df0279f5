/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TASK_CODE_H
#define __PERF_TASK_CODE_H

#include <stdbool.h>
#include <linux/list.h>
#include <linux/types.h>

#include "code/a64-insn.h"
#include "code/file.h"
#include "util/hashmap.h"

struct dso;
struct machine;
struct task_code;
struct thread;
union perf_event;

/**
 * struct code_binary - a DSO whose code was asked for.
 * @node: in task_code__binaries()
 * @dso: NULL in the one binary that stands for all unmapped addresses
 * @file: what was found for it
 * @regions: private: arrays of slots, by file offset
 * @nr_unconfirmed: for the caller: recorded branches that its code does not confirm
 * @priv: for the caller
 */
struct code_binary {
	struct list_head	node;
	struct dso		*dso;
	struct code_file	file;
	struct hashmap		regions;
	u64			nr_unconfirmed;
	void			*priv;
};

/**
 * struct a64_slot - a decoded instruction.
 * @offset: bytes to the target of a direct branch
 * @run: how many instructions from here on just go on to the next, in this page
 * @flow: an enum a64_flow; A64_FLOW_UNDEFINED where the code cannot be read
 * @state: private
 */
struct a64_slot {
	s32	offset;
	u16	run;
	u8	flow;
	u8	state;
};

/**
 * struct code_place - what is at an address.
 * @addr: that address
 * @binary: never NULL
 * @offset: in the binary's file
 * @slot: NULL unless an A64 instruction can be read there
 * @nr_slots: how many slots, from @slot on, are decoded and mapped there in a row
 * @is_moved: the memory is anonymous, and only taken for a copy of the binary's
 */
struct code_place {
	u64			addr;
	struct code_binary	*binary;
	u64			offset;
	const struct a64_slot	*slot;
	u32			nr_slots;
	bool			is_moved;
};

struct task_code *task_code__new(struct machine *machine);
void task_code__delete(struct task_code *code);

/* To be given each side-band event before the machine is. Returns 0 or -ENOMEM. */
int task_code__side_band(struct task_code *code, const union perf_event *event);

/* Returns 0 or -ENOMEM. @thread may be NULL. @place is valid until task_code__delete(). */
int task_code__find(struct task_code *code, struct thread *thread, u64 addr,
		    struct code_place *place);

struct list_head *task_code__binaries(struct task_code *code);

const char *code_binary__name(const struct code_binary *binary);

#endif /* __PERF_TASK_CODE_H */
