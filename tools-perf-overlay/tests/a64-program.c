// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <endian.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <linux/kernel.h>

#include "a64-program.h"
#include "tests.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/code/place.h"
#include "util/util.h"

#define LINK_ADDRESS	0x400000
#define CODE_OFFSET	0x100
#define MAP_SIZE	0x1000

static const u32 program[] = {
	0xd503201f,	/* 100: nop */
	0xb40000a0,	/* 104: cbz x0, 118 */
	0xd503201f,	/* 108: nop */
	0x94000007,	/* 10c: bl 128 */
	0xd61f0040,	/* 110: br x2 */
	0x00000000,	/* 114: udf */
	0xd503201f,	/* 118: nop */
	0xd4000001,	/* 11c: svc #0 */
	0xd503201f,	/* 120: nop */
	0x00000000,	/* 124: udf */
	0xd503201f,	/* 128: nop */
	0xd65f03c0,	/* 12c: ret */
	0xd503201f,	/* 130: nop */
	0xd6ff03e0,	/* 134: texit */
	0xd503201f,	/* 138: nop */
	0xd503201f,	/* 13c: nop */
};

/* An executable with one segment, and no sections */
static bool write_program(int fd)
{
	struct {
		Elf64_Ehdr ehdr;
		Elf64_Phdr phdr;
		char gap[CODE_OFFSET - sizeof(Elf64_Ehdr) - sizeof(Elf64_Phdr)];
		u32 code[ARRAY_SIZE(program)];
	} file = {
		.ehdr = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
				     ELFDATA2LSB, EV_CURRENT },
			.e_type = htole16(ET_DYN),
			.e_machine = htole16(EM_AARCH64),
			.e_phoff = htole64(sizeof(Elf64_Ehdr)),
			.e_phentsize = htole16(sizeof(Elf64_Phdr)),
			.e_phnum = htole16(1),
		},
		.phdr = {
			.p_type = htole32(PT_LOAD),
			.p_flags = htole32(PF_R | PF_X),
			.p_vaddr = htole64(LINK_ADDRESS),
			.p_filesz = htole64(sizeof(file)),
			.p_memsz = htole64(sizeof(file)),
		},
	};

	for (size_t i = 0; i < ARRAY_SIZE(program); i++)
		file.code[i] = htole32(program[i]);

	return write(fd, &file, sizeof(file)) == sizeof(file);
}

int a64_program__map(struct code_places *places, u64 start, const char *name, u64 time)
{
	union perf_event event = {
		.mmap = {
			.header = { .type = PERF_RECORD_MMAP, .misc = PERF_RECORD_MISC_USER },
			.pid = A64_PROGRAM_PID,
			.tid = A64_PROGRAM_PID,
			.start = start,
			.len = MAP_SIZE,
		},
	};

	scnprintf(event.mmap.filename, sizeof(event.mmap.filename), "%s", name);
	return code_places__event(places, &event, time, /*horizon=*/0);
}

int a64_program__test(int (*test)(struct a64_program *app))
{
	struct a64_program app = { .dir = "/tmp/perf-test-a64-XXXXXX" };
	int fd, ret = TEST_FAIL;

#ifndef HAVE_LIBELF_SUPPORT
	pr_debug("Reading a binary needs libelf\n");
	return TEST_SKIP;
#endif
	TEST_ASSERT_VAL("no temporary directory", mkdtemp(app.dir));
	scnprintf(app.path, sizeof(app.path), "%s/app", app.dir);
	fd = creat(app.path, 0600);

	if (fd >= 0 && write_program(fd) && !machine__init(&app.machine, "", HOST_KERNEL_ID)) {
		ret = test(&app);
		machine__exit(&app.machine);
	}

	if (fd >= 0)
		close(fd);
	rm_rf(app.dir);
	return ret;
}
