/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INCLUDE__ARM_SPE_LAYOUTS_H__
#define INCLUDE__ARM_SPE_LAYOUTS_H__

#include <stdbool.h>
#include <linux/bitops.h>
#include <linux/compiler.h>
#include <linux/hash.h>
#include <linux/types.h>

#include "arm-spe-decoder/arm-spe-decoder.h"
#include "arm-spe-decoder/arm-spe-pkt-parser.h"

/* The longest record that has a layout, with the padding before it */
#define ARM_SPE_LAYOUT_SIZE	64

/* Bytes that are compared in one step. malloc() may align to no more than a word. */
typedef u64 __attribute__((vector_size(2 * sizeof(u64)))) __aligned(sizeof(long)) arm_spe_chunk;

#define ARM_SPE_LAYOUT_CHUNKS	(ARM_SPE_LAYOUT_SIZE / sizeof(arm_spe_chunk))

/* A field is read as a word, so this many bytes must be left */
#define ARM_SPE_LAYOUT_REACH	(ARM_SPE_LAYOUT_SIZE + sizeof(u64))

/* The areas take turns, and are too many for the hardware to prefetch */
#define ARM_SPE_PREFETCH	1024

#define ARM_SPE_MAX_LAYOUTS	16
#define ARM_SPE_MODEL_BITS	8

/* The payloads that go into a struct arm_spe_record */
enum arm_spe_field {
	/* In the order of their indices */
	ARM_SPE_FIELD_FROM,
	ARM_SPE_FIELD_TO,
	ARM_SPE_FIELD_VIRT,
	ARM_SPE_FIELD_PHYS,
	ARM_SPE_FIELD_PREV,

	ARM_SPE_FIELD_OP,
	ARM_SPE_FIELD_EVENTS,
	ARM_SPE_FIELD_LATENCY,
	ARM_SPE_FIELD_CONTEXT,
	ARM_SPE_FIELD_SOURCE,
	ARM_SPE_FIELD_TIME,
	ARM_SPE_FIELD_MAX,
};

/**
 * struct arm_spe_model - what the decoder made of one operation with one set of events.
 * @events: the payload of the Events packet
 * @op: that of the Operation Type packet, plus 1; 0 if the slot is free
 * @to_mask: all ones, or 0 if the decoder ignores the target
 * @record: the record
 */
struct arm_spe_model {
	u64			events;
	u64			op;
	u64			to_mask;
	struct arm_spe_record	record;
};

/**
 * struct arm_spe_layout - where the packets of a record are.
 * @fixed: all ones in the bytes that are headers or padding
 * @headers: the values of those bytes
 * @masks: for each enum arm_spe_field, ones for its size, which may be 0
 * @offsets: and where it is
 * @start: the size of the padding before the record
 * @size: that of both
 * @no_context: what the context of a record is to be ORed with
 * @nr_models: how many @models are in use
 * @models: a hash table
 */
struct arm_spe_layout {
	arm_spe_chunk		fixed[ARM_SPE_LAYOUT_CHUNKS];
	arm_spe_chunk		headers[ARM_SPE_LAYOUT_CHUNKS];
	u64			masks[ARM_SPE_FIELD_MAX];
	u8			offsets[ARM_SPE_FIELD_MAX];
	u8			start;
	u8			size;
	u64			no_context;
	unsigned int		nr_models;
	struct arm_spe_model	models[1 << ARM_SPE_MODEL_BITS];
};

/**
 * struct arm_spe_layouts - the layouts that have been seen. Zeroed, it is empty.
 * @last: that of the latest record that had one, or NULL
 * @all: each of them
 * @nr: how many there are
 */
struct arm_spe_layouts {
	struct arm_spe_layout	*last;
	struct arm_spe_layout	*all[ARM_SPE_MAX_LAYOUTS];
	unsigned int		nr;
};

/* Does just what arm_spe_decode_record() does, in less time */
int arm_spe_layouts__decode(struct arm_spe_layouts *layouts, struct arm_spe_decoder *decoder,
			    struct arm_spe_buffer *bytes);
void arm_spe_layouts__exit(struct arm_spe_layouts *layouts);

/* For all that follow, @buf has ARM_SPE_LAYOUT_REACH bytes */
static __always_inline bool arm_spe_layout__fits(const struct arm_spe_layout *layout, const u8 *buf)
{
	arm_spe_chunk chunk, differ = {};

	for (size_t i = 0; i < ARM_SPE_LAYOUT_CHUNKS; i++) {
		memcpy(&chunk, buf + i * sizeof(chunk), sizeof(chunk));
		differ |= (chunk & layout->fixed[i]) ^ layout->headers[i];
	}

	return !(differ[0] | differ[1]);
}

static __always_inline u64 arm_spe_layout__get(const struct arm_spe_layout *layout, const u8 *buf,
					       enum arm_spe_field field)
{
	return arm_spe_load(buf + layout->offsets[field], sizeof(u64)) & layout->masks[field];
}

static __always_inline u64 arm_spe_layout__code(const struct arm_spe_layout *layout, const u8 *buf,
						enum arm_spe_field field)
{
	return sign_extend64(arm_spe_layout__get(layout, buf, field),
			     SPE_ADDR_PKT_ADDR_BYTE7_SHIFT - 1);
}

static __always_inline u64 arm_spe_layout__context(const struct arm_spe_layout *layout,
						   const u8 *buf)
{
	return arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_CONTEXT) | layout->no_context;
}

/* What a branch did is random, so this computes rather than branches */
static __always_inline u64 arm_spe_layout__target(const struct arm_spe_layout *layout,
						  const u8 *buf, const struct arm_spe_model *model,
						  u64 from)
{
	u64 next = from + (model->record.to_ip - model->record.from_ip);

	return next ^ ((next ^ arm_spe_layout__code(layout, buf, ARM_SPE_FIELD_TO)) &
		       model->to_mask);
}

/* Returns the model of the record, or else the free slot for it */
static __always_inline struct arm_spe_model *arm_spe_layout__model(struct arm_spe_layout *layout,
								   const u8 *buf)
{
	u64 events = arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_EVENTS);
	u64 op = arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_OP) + 1;
	u32 i = hash_64(events << 8 ^ op, ARM_SPE_MODEL_BITS);

	while (unlikely((layout->models[i].events ^ events) | (layout->models[i].op ^ op)) &&
	       layout->models[i].op)
		i = (i + 1) % BIT(ARM_SPE_MODEL_BITS);

	return &layout->models[i];
}

#endif
