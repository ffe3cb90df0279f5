// SPDX-License-Identifier: GPL-2.0
/*
 * The file and the addresses that a compiler knows code by. For the kernel, only
 * a kcore has the code that ran, and only vmlinux has those addresses.
 */
#include <errno.h>
#include <gelf.h>
#include <string.h>
#include <linux/string.h>

#include "code/linked.h"
#include "code/search.h"
#include "dso.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "symbol.h"
#include "vdso.h"

static u64 find_in_symtab(Elf *elf, Elf_Scn *symtab, size_t strings, const char *name)
{
	Elf_Data *data = elf_getdata(symtab, NULL);
	GElf_Sym sym;

	for (int i = 0; gelf_getsym(data, i, &sym); i++) {
		if (!strcmp(elf_strptr(elf, strings, sym.st_name) ?: "", name))
			return sym.st_value;
	}

	return 0;
}

static u64 find_symbol(const struct code_file *file, const char *name)
{
	Elf *elf = elf_begin(file->fd, PERF_ELF_C_READ_MMAP, NULL);
	u64 address = 0;
	GElf_Shdr shdr;

	for (Elf_Scn *scn = elf_nextscn(elf, NULL); scn; scn = elf_nextscn(elf, scn)) {
		if (gelf_getshdr(scn, &shdr) && shdr.sh_type == SHT_SYMTAB)
			address = find_in_symtab(elf, scn, shdr.sh_link, name);
	}

	elf_end(elf);
	return address;
}

static int find_vmlinux(struct linked_code *code, const struct code_binary *binary,
			const struct ref_reloc_sym *ref)
{
	struct code_file *file = code_file__open(symbol_conf.vmlinux_name);
	u64 address;

	if (!file)
		return -ENOMEM;

	address = file->problem ? 0 : find_symbol(file, ref->name);
	if (address && !binary->build_id.size) {
		code->problem = CODE_UNPROVEN;
	} else if (address && !memcmp(binary->build_id.data, file->build_id.data, BUILD_ID_SIZE)) {
		code->problem = CODE_OK;
		code->linked = code_file__get(file);
		code->slide = ref->addr - address;
	}

	code_file__put(file);
	return 0;
}

static int find_kernel(struct linked_code *code, const struct code_binary *binary)
{
	struct map *kernel = machine__kernel_map(binary->set->machine);
	struct dso *dso = binary->identity.dso;
	const struct ref_reloc_sym *ref;

	if (binary->file && !binary->file->is_module && !dso__is_kcore(dso)) {
		code->linked = code_file__get(binary->file);
		return 0;
	}

	code->problem = CODE_MODULE;
	if (!kernel || !RC_CHK_EQUAL(dso, map__dso(kernel)))
		return 0;

	code->problem = CODE_NO_VMLINUX;
	ref = map__kmap(kernel)->ref_reloc_sym;
	if (!binary->file || !ref || !symbol_conf.vmlinux_name)
		return 0;

	return find_vmlinux(code, binary, ref);
}

int linked_code__find(struct linked_code *code, const struct code_binary *binary)
{
	struct code_file *copy;

	*code = (struct linked_code) { .read = binary->file };
	if (binary->identity.dso)
		return find_kernel(code, binary);

	/* The vDSO has a file, but only in perf's cache. */
	code->problem = binary->problem;
	if (!strcmp(binary->path, DSO__NAME_VDSO) ||
	    (code->problem == CODE_MISSING &&
	     (binary->path[0] != '/' || strstarts(binary->path, "/memfd:"))))
		code->problem = CODE_NO_FILE;
	if (code->problem)
		return 0;

	code->linked = code_file__get(binary->file);
	if (!binary->build_id.size || code_file__is_in_place(binary->file))
		return 0;

	/* It was replaced during the recording, and the tools need a path. */
	copy = code_binary__search(binary, -1, 0, 0);
	if (!copy)
		return -ENOMEM;

	if (!copy->problem) {
		code_file__put(code->linked);
		code->linked = code_file__get(copy);
	}
	code_file__put(copy);
	return 0;
}

u64 linked_code__address(const struct linked_code *code, u64 offset)
{
	u64 address = code_file__address(code->read, offset);

	return address && code_file__offset(code->linked, address - code->slide) ?
	       address - code->slide : 0;
}
