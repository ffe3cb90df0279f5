/* SPDX-License-Identifier: GPL-2.0 */
/* SPE records, as chapter D18 of the Arm Architecture Reference Manual encodes them. */
#ifndef GEN_RECORD_H
#define GEN_RECORD_H

#include "blob.h"
#include "line.h"

enum op_class { CLASS_OTHER, CLASS_LOAD_STORE, CLASS_BRANCH, CLASS_RESERVED };

#define OP_STORE	BIT(0)
#define OP_COND		BIT(0)
#define OP_INDIRECT	BIT(1)
#define OP_GCS		BIT(2)
#define OP_CALL		0x08
#define OP_RETURN	0x10
#define OP_JUMP		0x18

#define EV_EXCEPTION	BIT(0)
#define EV_RETIRED	BIT(1)
#define EV_L1D_ACCESS	BIT(2)
#define EV_L1D_REFILL	BIT(3)
#define EV_TLB_ACCESS	BIT(4)
#define EV_NOT_TAKEN	BIT(6)
#define EV_MISPREDICTED	BIT(7)
#define EV_TRANSACTION	BIT(16)

/* The index of an address packet. */
enum address { ADDR_PC, ADDR_TARGET, ADDR_VIRTUAL, ADDR_PHYSICAL, ADDR_PBT, NR_ADDRESSES };

/* The packets of a record. Those of addresses are BIT(enum address). */
#define HAS_CONTEXT	BIT(NR_ADDRESSES)
#define HAS_OP		BIT(NR_ADDRESSES + 1)
#define HAS_EVENTS	BIT(NR_ADDRESSES + 2)
#define HAS_LATENCY	BIT(NR_ADDRESSES + 3)
#define HAS_SOURCE	BIT(NR_ADDRESSES + 4)
#define HAS_TIMESTAMP	BIT(NR_ADDRESSES + 5)

struct record {
	unsigned int has;
	u64 address[NR_ADDRESSES];
	enum op_class class;
	u8 op;
	u64 events;
	u64 latency;
	u64 source;
	u32 context;
	u64 time;
	bool secure;
	unsigned int kernel_el;
	const char *extra;	/* hexadecimal bytes to follow the PC packet */
	size_t size;		/* pad to this, before the closing packet */
};

/* A retired operation of the current task at the current time, as the settings have it. */
void record_init(struct record *record, enum op_class class, u64 pc);
void record_set_address(struct record *record, enum address index, u64 address);
void record_parse_branch(struct record *record, struct line *line);
void record_write(const struct record *record);

void branch_directive(struct line *line);
void load_directive(struct line *line);
void store_directive(struct line *line);
void other_directive(struct line *line);
void packet_directive(struct line *line);

#endif
