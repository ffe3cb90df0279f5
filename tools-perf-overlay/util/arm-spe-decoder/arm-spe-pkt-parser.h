/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one parser of Arm SPE packets. It is inline, with a constant size in each
 * case, so that a caller's switch on the type merges with the one on the header.
 */
#ifndef INCLUDE__ARM_SPE_PKT_PARSER_H__
#define INCLUDE__ARM_SPE_PKT_PARSER_H__

#include <endian.h>
#include <string.h>
#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/types.h>

#include "arm-spe-pkt-decoder.h"

static __always_inline size_t arm_spe_header_size(unsigned char first)
{
	return (first & GENMASK(7, 5)) == SPE_HEADER0_EXTENDED ? 2 : 1;
}

/* What the last byte of any header says, whether or not the packet is known */
static __always_inline size_t arm_spe_payload_size(unsigned char header)
{
	return header & GENMASK(7, 6) ? 1 << (header >> 4 & 3) : 0;
}

static __always_inline u64 arm_spe_load(const unsigned char *buf, size_t size)
{
	u64 value = 0;

	memcpy(&value, buf, size);
	return le64toh(value);
}

static __always_inline int arm_spe_take(const unsigned char *buf, size_t len,
					struct arm_spe_pkt *packet, enum arm_spe_pkt_type type,
					size_t header_size, size_t payload_size)
{
	if (unlikely(len < header_size + payload_size))
		return ARM_SPE_NEED_MORE_BYTES;

	packet->type = type;
	packet->payload = arm_spe_load(buf + header_size, payload_size);
	return header_size + payload_size;
}

/* A packet with an extended header, or one that is not known */
static __always_inline int arm_spe_parse_other(const unsigned char *buf, size_t len,
					       struct arm_spe_pkt *packet)
{
	size_t header_size = arm_spe_header_size(buf[0]);
	enum arm_spe_pkt_type type = ARM_SPE_UNKNOWN;
	size_t size;

	if (len < header_size)
		return ARM_SPE_NEED_MORE_BYTES;

	packet->index = 0;
	if ((buf[0] & SPE_HEADER0_MASK2) == SPE_HEADER0_EXTENDED) {
		packet->index = SPE_HDR_EXTENDED_INDEX(buf[0], buf[1]);
		if ((buf[1] & SPE_HEADER0_MASK3) == SPE_HEADER0_ADDRESS)
			type = ARM_SPE_ADDRESS;
		else if ((buf[1] & SPE_HEADER0_MASK3) == SPE_HEADER0_COUNTER)
			type = ARM_SPE_COUNTER;
	}

	size = arm_spe_payload_size(buf[header_size - 1]);
	return arm_spe_take(buf, len, packet, type, header_size, size);
}

/* A run of padding is one packet, of up to 32 bytes */
static __always_inline int arm_spe_pad_size(const unsigned char *buf, size_t len)
{
	size_t size;

	for (size = 0; size < 32 && len - size >= sizeof(u64); size += sizeof(u64)) {
		u64 word = arm_spe_load(buf + size, sizeof(u64));

		if (word)
			return size + __builtin_ctzll(word) / 8;
	}

	return size ?: 1;
}

/* A case for one header, within which it is a constant */
#define SPE_PACKET(type, header, idx)							\
	case (header):									\
		packet->index = (idx);							\
		ret = arm_spe_take(buf, len, packet, type, 1, arm_spe_payload_size(header));	\
		break

/* Returns the size of the packet, or ARM_SPE_NEED_MORE_BYTES. @len is not 0. */
static __always_inline int arm_spe_parse_packet(const unsigned char *buf, size_t len,
						struct arm_spe_pkt *packet)
{
	int ret;

	switch (buf[0]) {
	SPE_PACKET(ARM_SPE_END, SPE_HEADER0_END, 0);
	SPE_PACKET(ARM_SPE_TIMESTAMP, SPE_HEADER0_TIMESTAMP, 0);
	SPE_PACKET(ARM_SPE_ADDRESS, SPE_HEADER0_ADDRESS + 0, 0);
	SPE_PACKET(ARM_SPE_ADDRESS, SPE_HEADER0_ADDRESS + 1, 1);
	SPE_PACKET(ARM_SPE_ADDRESS, SPE_HEADER0_ADDRESS + 2, 2);
	SPE_PACKET(ARM_SPE_ADDRESS, SPE_HEADER0_ADDRESS + 3, 3);
	SPE_PACKET(ARM_SPE_ADDRESS, SPE_HEADER0_ADDRESS + 4, 4);
	SPE_PACKET(ARM_SPE_ADDRESS, SPE_HEADER0_ADDRESS + 5, 5);
	SPE_PACKET(ARM_SPE_ADDRESS, SPE_HEADER0_ADDRESS + 6, 6);
	SPE_PACKET(ARM_SPE_ADDRESS, SPE_HEADER0_ADDRESS + 7, 7);
	SPE_PACKET(ARM_SPE_COUNTER, SPE_HEADER0_COUNTER + 0, 0);
	SPE_PACKET(ARM_SPE_COUNTER, SPE_HEADER0_COUNTER + 1, 1);
	SPE_PACKET(ARM_SPE_COUNTER, SPE_HEADER0_COUNTER + 2, 2);
	SPE_PACKET(ARM_SPE_COUNTER, SPE_HEADER0_COUNTER + 3, 3);
	SPE_PACKET(ARM_SPE_COUNTER, SPE_HEADER0_COUNTER + 4, 4);
	SPE_PACKET(ARM_SPE_COUNTER, SPE_HEADER0_COUNTER + 5, 5);
	SPE_PACKET(ARM_SPE_COUNTER, SPE_HEADER0_COUNTER + 6, 6);
	SPE_PACKET(ARM_SPE_COUNTER, SPE_HEADER0_COUNTER + 7, 7);
	SPE_PACKET(ARM_SPE_CONTEXT, SPE_HEADER0_CONTEXT + 0, 0);
	SPE_PACKET(ARM_SPE_CONTEXT, SPE_HEADER0_CONTEXT + 1, 1);
	SPE_PACKET(ARM_SPE_CONTEXT, SPE_HEADER0_CONTEXT + 2, 2);
	SPE_PACKET(ARM_SPE_CONTEXT, SPE_HEADER0_CONTEXT + 3, 3);
	SPE_PACKET(ARM_SPE_OP_TYPE, SPE_HEADER0_OP_TYPE + 0, 0);
	SPE_PACKET(ARM_SPE_OP_TYPE, SPE_HEADER0_OP_TYPE + 1, 1);
	SPE_PACKET(ARM_SPE_OP_TYPE, SPE_HEADER0_OP_TYPE + 2, 2);
	SPE_PACKET(ARM_SPE_OP_TYPE, SPE_HEADER0_OP_TYPE + 3, 3);
	/* The index of an Events packet is its size */
	SPE_PACKET(ARM_SPE_EVENTS, SPE_HEADER0_EVENTS + 0x00, 1);
	SPE_PACKET(ARM_SPE_EVENTS, SPE_HEADER0_EVENTS + 0x10, 2);
	SPE_PACKET(ARM_SPE_EVENTS, SPE_HEADER0_EVENTS + 0x20, 4);
	SPE_PACKET(ARM_SPE_EVENTS, SPE_HEADER0_EVENTS + 0x30, 8);
	SPE_PACKET(ARM_SPE_DATA_SOURCE, SPE_HEADER0_SOURCE + 0x00, 0);
	SPE_PACKET(ARM_SPE_DATA_SOURCE, SPE_HEADER0_SOURCE + 0x10, 0);
	SPE_PACKET(ARM_SPE_DATA_SOURCE, SPE_HEADER0_SOURCE + 0x20, 0);
	SPE_PACKET(ARM_SPE_DATA_SOURCE, SPE_HEADER0_SOURCE + 0x30, 0);
	case SPE_HEADER0_PAD:
		*packet = (struct arm_spe_pkt){ .type = ARM_SPE_PAD };
		return arm_spe_pad_size(buf, len);
	default:
		return arm_spe_parse_other(buf, len, packet);
	}

	return ret;
}

#endif
