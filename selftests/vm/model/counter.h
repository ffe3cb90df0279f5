/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The part of a core's state that translated code updates. Most of QEMU's Arm
 * target includes this, so a change here is slow to build.
 */
#ifndef SPE_COUNTER_H
#define SPE_COUNTER_H

/* The most instructions that QEMU translates as one block. */
#define SPE_BLOCK_MAX	512

struct spe_counter {
	int64_t left;			/* instructions until the next sample */
	int64_t counting[2];		/* all ones if that exception level is profiled */
	uint64_t block;			/* the address of the block that is running */
	uint64_t last_target;		/* of a taken branch, plus the level that took it */
	uint64_t data[SPE_BLOCK_MAX];	/* what each instruction of the block accessed */
	struct spe *spe;
};

#endif
