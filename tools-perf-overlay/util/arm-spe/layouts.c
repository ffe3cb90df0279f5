// SPDX-License-Identifier: GPL-2.0
/*
 * A shortcut through the Records stage of Arm SPE. A core writes the same few layouts
 * again and again. A record with the headers, the operation and the events of one that
 * the decoder has read is a copy of that, with its own addresses, counts and time.
 */

#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "arm-spe/layouts.h"

/* The table stays half empty, so that most searches take one step */
#define MAX_MODELS		BIT(ARM_SPE_MODEL_BITS - 1)

/* ARM_SPE_FIELD_MAX for a packet that the decoder ignores */
static enum arm_spe_field field_of(const struct arm_spe_pkt *packet)
{
	switch (packet->type) {
	case ARM_SPE_ADDRESS:
		return packet->index <= SPE_ADDR_PKT_HDR_INDEX_PREV_BRANCH ?
		       ARM_SPE_FIELD_FROM + packet->index : ARM_SPE_FIELD_MAX;
	case ARM_SPE_COUNTER:
		return packet->index == SPE_CNT_PKT_HDR_INDEX_TOTAL_LAT ?
		       ARM_SPE_FIELD_LATENCY : ARM_SPE_FIELD_MAX;
	case ARM_SPE_OP_TYPE:
		return ARM_SPE_FIELD_OP;
	case ARM_SPE_EVENTS:
		return ARM_SPE_FIELD_EVENTS;
	case ARM_SPE_CONTEXT:
		return ARM_SPE_FIELD_CONTEXT;
	case ARM_SPE_DATA_SOURCE:
		return ARM_SPE_FIELD_SOURCE;
	case ARM_SPE_TIMESTAMP:
		return ARM_SPE_FIELD_TIME;
	case ARM_SPE_BAD:
	case ARM_SPE_PAD:
	case ARM_SPE_END:
	case ARM_SPE_UNKNOWN:
	default:
		return ARM_SPE_FIELD_MAX;
	}
}

/* @buf has a whole record from @start to @size */
static struct arm_spe_layout *learn_layout(const u8 *buf, size_t start, size_t size)
{
	struct arm_spe_layout *layout = zalloc(sizeof(*layout));
	u8 *fixed, *headers;

	if (!layout)
		return NULL;

	fixed = (u8 *)layout->fixed;
	headers = (u8 *)layout->headers;
	memset(fixed, 0xff, size);
	memcpy(headers, buf, size);

	for (size_t end = start; end < size; ) {
		const u8 *header = buf + end;
		struct arm_spe_pkt packet = {};
		enum arm_spe_field field;
		size_t payload;

		end += arm_spe_parse_packet(header, size - end, &packet);
		payload = arm_spe_payload_size(header[arm_spe_header_size(*header) - 1]);
		memset(fixed + end - payload, 0, payload);
		memset(headers + end - payload, 0, payload);

		field = field_of(&packet);
		if (field != ARM_SPE_FIELD_MAX) {
			layout->offsets[field] = end - payload;
			layout->masks[field] = payload < sizeof(u64) ?
					       BIT_ULL(payload * BITS_PER_BYTE) - 1 : ~0ULL;
		}
	}

	layout->start = start;
	layout->size = size;
	layout->no_context = layout->masks[ARM_SPE_FIELD_CONTEXT] ? 0 : ~0ULL;
	return layout;
}

static void learn_model(struct arm_spe_layout *layout, const u8 *buf,
			const struct arm_spe_record *record)
{
	struct arm_spe_model *model = arm_spe_layout__model(layout, buf);

	if (layout->nr_models == MAX_MODELS)
		return;

	layout->nr_models++;
	model->events = arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_EVENTS);
	model->op = arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_OP) + 1;
	model->to_mask = (record->op & ARM_SPE_OP_BRANCH_ERET) &&
			 (record->type & ARM_SPE_BRANCH_NOT_TAKEN) ? 0 : ~0ULL;
	memcpy(&model->record, record, sizeof(*record));
}

/* Asks the decoder. @layout is that of the record, if it is known. */
static noinline int learn(struct arm_spe_layouts *layouts, struct arm_spe_layout *layout,
			  struct arm_spe_decoder *decoder, struct arm_spe_buffer *bytes)
{
	const struct arm_spe_buffer before = *bytes;
	int ret = arm_spe_decode_record(decoder, bytes);
	size_t size = before.len - bytes->len;

	if (ret <= 0 || size > ARM_SPE_LAYOUT_SIZE)
		return ret;

	if (!layout && layouts->nr < ARM_SPE_MAX_LAYOUTS) {
		layout = learn_layout(before.buf, decoder->offset - before.offset, size);
		if (layout)
			layouts->all[layouts->nr++] = layout;
	}

	if (layout)
		learn_model(layout, before.buf, &decoder->record);

	return ret;
}

static struct arm_spe_layout *find_layout(struct arm_spe_layouts *layouts, const u8 *buf)
{
	if (likely(layouts->last && arm_spe_layout__fits(layouts->last, buf)))
		return layouts->last;

	for (unsigned int i = 0; i < layouts->nr; i++) {
		if (arm_spe_layout__fits(layouts->all[i], buf)) {
			layouts->last = layouts->all[i];
			return layouts->last;
		}
	}

	return NULL;
}

static void read_memory_fields(const struct arm_spe_layout *layout, const u8 *buf,
			       struct arm_spe_record *record)
{
	record->virt_addr = arm_spe_calc_ip(SPE_ADDR_PKT_HDR_INDEX_DATA_VIRT,
					    arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_VIRT));
	record->phys_addr = arm_spe_calc_ip(SPE_ADDR_PKT_HDR_INDEX_DATA_PHYS,
					    arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_PHYS));
	record->source = arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_SOURCE);
}

int arm_spe_layouts__decode(struct arm_spe_layouts *layouts, struct arm_spe_decoder *decoder,
			    struct arm_spe_buffer *bytes)
{
	struct arm_spe_record *record = &decoder->record;
	const struct arm_spe_model *model;
	struct arm_spe_layout *layout;
	const u8 *buf = bytes->buf;
	u64 from;

	if (bytes->len < ARM_SPE_LAYOUT_REACH)
		return arm_spe_decode_record(decoder, bytes);

	__builtin_prefetch(buf + ARM_SPE_PREFETCH);

	layout = find_layout(layouts, buf);
	if (!layout)
		return learn(layouts, NULL, decoder, bytes);

	model = arm_spe_layout__model(layout, buf);
	from = arm_spe_layout__code(layout, buf, ARM_SPE_FIELD_FROM);
	if (!model->op || !from)
		return learn(layouts, layout, decoder, bytes);

	memcpy(record, &model->record, sizeof(*record));
	record->from_ip = from;
	record->to_ip = arm_spe_layout__target(layout, buf, model, from);
	record->prev_br_tgt = arm_spe_layout__code(layout, buf, ARM_SPE_FIELD_PREV);
	record->latency = arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_LATENCY);
	record->context_id = arm_spe_layout__context(layout, buf);
	record->timestamp = arm_spe_layout__get(layout, buf, ARM_SPE_FIELD_TIME);
	if (layout->masks[ARM_SPE_FIELD_VIRT] | layout->masks[ARM_SPE_FIELD_PHYS] |
	    layout->masks[ARM_SPE_FIELD_SOURCE])
		read_memory_fields(layout, buf, record);

	decoder->offset = bytes->offset + layout->start;
	bytes->buf += layout->size;
	bytes->len -= layout->size;
	bytes->offset += layout->size;
	return 1;
}

void arm_spe_layouts__exit(struct arm_spe_layouts *layouts)
{
	while (layouts->nr)
		zfree(&layouts->all[--layouts->nr]);
	layouts->last = NULL;
}
