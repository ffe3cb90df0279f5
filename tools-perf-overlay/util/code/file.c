// SPDX-License-Identifier: GPL-2.0
/*
 * The instructions in an ELF file. A live recording can outlast a deployment, so
 * the file is kept open, and read rather than mapped: it may be written over.
 */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/zalloc.h>

#include "code/file.h"
#include "debug.h"
#include "path.h"
#include "symbol.h"

#define CODE_PAGE_SIZE	SZ_4K
#define MAX_PAGES	SZ_8K

/* An x86 instruction can reach into the next page. */
struct code_page {
	u64	number;
	ssize_t	size;
	union {
		u32	words[CODE_PAGE_SIZE / A64_INSN_SIZE];
		u8	bytes[CODE_PAGE_SIZE + X86_INSN_MAX];
	};
};

#ifdef HAVE_LIBELF_SUPPORT
static int add_segment(struct code_file *file, u64 address, u64 offset, u64 size)
{
	struct code_segment *segments;

	segments = realloc(file->segments, (file->nr_segments + 1) * sizeof(*segments));
	if (!segments)
		return -ENOMEM;

	file->segments = segments;
	segments[file->nr_segments++] = (struct code_segment) { address, offset, size };
	if (!file->end || offset < file->start)
		file->start = offset;
	file->end = max(file->end, offset + size);
	return 0;
}

static int read_segments(struct code_file *file, Elf *elf)
{
	u64 size = file->stat.st_size;
	bool has_base = false;
	GElf_Phdr phdr;
	int err = 0;

	for (int i = 0; !err && gelf_getphdr(elf, i, &phdr); i++) {
		if (phdr.p_type == PT_INTERP)
			file->is_library = false;
		if (phdr.p_type != PT_LOAD)
			continue;

		if (!has_base)
			file->base = phdr.p_vaddr;
		has_base = true;

		/* A file of debug information has the segments, but next to nothing in them. */
		if (!(phdr.p_flags & PF_X) ||
		    (phdr.p_filesz < phdr.p_memsz && !(phdr.p_flags & PF_W)))
			continue;

		if (phdr.p_offset > size || phdr.p_filesz > size - phdr.p_offset)
			file->problem = CODE_CUT;
		else if (phdr.p_filesz)
			err = add_segment(file, phdr.p_vaddr, phdr.p_offset, phdr.p_filesz);
	}

	return err;
}

static int read_headers(struct code_file *file)
{
	GElf_Ehdr ehdr;
	GElf_Shdr shdr;
	int err = 0;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(file->fd, ELF_C_READ, NULL);
	if (gelf_getehdr(elf, &ehdr)) {
		file->machine = ehdr.e_machine;
		file->is_library = ehdr.e_type == ET_DYN;
		file->is_fixed = ehdr.e_type == ET_EXEC;
		file->is_module = ehdr.e_type == ET_REL;
		file->has_symbols = elf_section_by_name(elf, &ehdr, &shdr, ".symtab", NULL);
		err = file->is_module ? add_segment(file, 0, 0, file->stat.st_size) :
					read_segments(file, elf);
	}

	elf_end(elf);
	return err;
}
#else
static int read_headers(struct code_file *file __maybe_unused)
{
	return 0;
}
#endif

static int load(struct code_file *file)
{
	int err;

	if (file->fd < 0 || fstat(file->fd, &file->stat)) {
		file->problem = CODE_MISSING;
		return 0;
	}

	errno = 0;
	if (filename__read_build_id(file->path, &file->build_id) < 0 && errno == EMFILE) {
		pr_warning_once("Some binaries cannot be read: %s\n", strerror(EMFILE));
		file->problem = CODE_MISSING;
		return 0;
	}

	err = read_headers(file);
	if (!file->problem && !file->end)
		file->problem = CODE_NO_CODE;
	if (err || file->problem)
		return err;

	file->nr_pages = 1;
	while (file->nr_pages < MAX_PAGES && file->nr_pages <= file->end / CODE_PAGE_SIZE)
		file->nr_pages *= 2;

	file->pages = calloc(file->nr_pages, sizeof(*file->pages));
	return file->pages ? 0 : -ENOMEM;
}

struct code_file *code_file__new(const char *path, int fd)
{
	struct code_file *file = zalloc(sizeof(*file));

	if (!file) {
		if (fd >= 0)
			close(fd);
		return NULL;
	}

	file->refs = 1;
	file->fd = fd;
	file->path = strdup(path);
	if (file->path && !load(file))
		return file;

	code_file__put(file);
	return NULL;
}

struct code_file *code_file__open(const char *path)
{
	int fd = is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	struct code_file *file = code_file__new(path, fd);

	/* The build-id was read by the path, which another build may just have taken. */
	if (file && fd >= 0 && !code_file__is_in_place(file))
		file->problem = CODE_MISSING;
	return file;
}

struct code_file *code_file__get(struct code_file *file)
{
	if (file)
		file->refs++;
	return file;
}

void code_file__put(struct code_file *file)
{
	if (!file || --file->refs)
		return;

	for (unsigned int i = 0; file->pages && i < file->nr_pages; i++)
		free(file->pages[i]);
	if (file->fd >= 0)
		close(file->fd);
	free(file->pages);
	free(file->segments);
	free(file->path);
	free(file);
}

static bool is_unchanged(const struct code_file *file, const struct stat *now)
{
	const struct stat *then = &file->stat;

	return now->st_dev == then->st_dev && now->st_ino == then->st_ino &&
	       now->st_size == then->st_size && now->st_mtim.tv_sec == then->st_mtim.tv_sec &&
	       now->st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

bool code_file__is_in_place(const struct code_file *file)
{
	struct stat now;

	return !file->is_stale && !stat(file->path, &now) && is_unchanged(file, &now);
}

bool code_file__can_decode(const struct code_file *file)
{
	return file->machine == EM_AARCH64 || file->machine == EM_X86_64 || file->machine == EM_386;
}

/* Whether it still has the code that it had. To touch a file does not change that. */
static bool is_fresh(struct code_file *file)
{
	struct build_id build_id = {};
	struct stat now;

	if (file->is_stale || fstat(file->fd, &now))
		return false;
	if (is_unchanged(file, &now))
		return true;

	file->stat.st_mtim = now.st_mtim;
	file->is_stale = !file->build_id.size || !code_file__is_in_place(file) ||
			 filename__read_build_id(file->path, &build_id) < 0 ||
			 memcmp(build_id.data, file->build_id.data, BUILD_ID_SIZE);
	return !file->is_stale;
}

static noinline struct code_page *read_page(struct code_file *file, struct code_page **slot,
					    u64 number)
{
	struct code_page *page = *slot ?: malloc(sizeof(*page));

	if (!page)
		return NULL;

	*slot = page;
	page->number = number;
	page->size = pread(file->fd, page->bytes, sizeof(page->bytes), number * CODE_PAGE_SIZE);
	if (page->size < 0 || !is_fresh(file))
		page->size = 0;
	return page;
}

/* Sets @bytes to the code at @offset, and returns how much of it is at hand. */
static inline size_t find_bytes(struct code_file *file, u64 offset, const void **bytes)
{
	u64 room = code_file__room(file, offset), number = offset / CODE_PAGE_SIZE;
	ssize_t in_page = offset % CODE_PAGE_SIZE;
	struct code_page **slot, *page;

	if (!room)
		return 0;

	slot = &file->pages[number & (file->nr_pages - 1)];
	page = *slot && (*slot)->number == number ? *slot : read_page(file, slot, number);
	if (!page || page->size <= in_page)
		return 0;

	*bytes = page->bytes + in_page;
	return min_t(u64, room, page->size - in_page);
}

struct code_insn code_file__insn(struct code_file *file, u64 offset)
{
	const void *bytes;
	size_t size = code_file__can_decode(file) ? find_bytes(file, offset, &bytes) : 0;

	if (size && file->machine != EM_AARCH64)
		return x86_insn__decode(bytes, size, file->machine == EM_X86_64);

	if (size < A64_INSN_SIZE || offset % A64_INSN_SIZE)
		return (struct code_insn) { .flow = INSN_UNKNOWN };

	/* Instructions are little-endian even in a big-endian program. */
	return a64_insn__decode(le32_to_cpu(*(const u32 *)bytes));
}

u64 code_file__skip(struct code_file *file, u64 offset)
{
	const void *bytes = NULL;
	const u32 *word;
	size_t nr;

	if (file->machine != EM_AARCH64 || offset % A64_INSN_SIZE)
		return offset;

	nr = find_bytes(file, offset, &bytes) / A64_INSN_SIZE;
	for (word = bytes; nr-- && a64_insn__is_plain(le32_to_cpu(*word)); word++)
		offset += A64_INSN_SIZE;

	return offset;
}

static const struct code_segment *find_segment(const struct code_file *file, u64 offset)
{
	for (unsigned int i = 0; !file->problem && i < file->nr_segments; i++) {
		if (offset - file->segments[i].offset < file->segments[i].size)
			return &file->segments[i];
	}

	return NULL;
}

u64 code_file__room(const struct code_file *file, u64 offset)
{
	const struct code_segment *segment = find_segment(file, offset);

	return segment ? segment->offset + segment->size - offset : 0;
}

u64 code_file__address(const struct code_file *file, u64 offset)
{
	const struct code_segment *segment = offset ? find_segment(file, offset) : NULL;

	return segment ? segment->address + offset - segment->offset : 0;
}

u64 code_file__offset(const struct code_file *file, u64 address)
{
	for (unsigned int i = 0; i < file->nr_segments; i++) {
		const struct code_segment *segment = &file->segments[i];

		if (address - segment->address < segment->size)
			return segment->offset + address - segment->address;
	}

	return 0;
}

char *escape_path(char *buf, const char *path)
{
	char *p = buf;

	for (; *path && p < buf + ESCAPED_PATH_SIZE - 8; path++) {
		if (isascii(*path) && isprint(*path) && !strchr("\\'", *path))
			*p++ = *path;
		else
			p += sprintf(p, "\\%03o", (u8)*path);
	}

	*p = '\0';
	return buf;
}
