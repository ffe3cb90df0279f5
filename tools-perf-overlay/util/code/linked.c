// SPDX-License-Identifier: GPL-2.0
/*
 * The addresses that a compiler knows code by. For the kernel, only a kcore has
 * the code that ran, and only vmlinux has those addresses.
 */
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "dso.h"
#include "code/linked.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "symbol.h"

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

static u64 find_symbol(const char *path, const char *name)
{
	int fd = open(path, O_RDONLY);
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, PERF_ELF_C_READ_MMAP, NULL);
	u64 address = 0;
	GElf_Shdr shdr;

	for (Elf_Scn *scn = elf_nextscn(elf, NULL); scn; scn = elf_nextscn(elf, scn)) {
		if (gelf_getshdr(scn, &shdr) && shdr.sh_type == SHT_SYMTAB)
			address = find_in_symtab(elf, scn, shdr.sh_link, name);
	}

	elf_end(elf);
	if (fd >= 0)
		close(fd);
	return address;
}

static bool place_vmlinux(struct linked_code *code, struct map *kernel)
{
	const struct ref_reloc_sym *ref = map__kmap(kernel)->ref_reloc_sym;
	struct dso *dso = map__dso(kernel);
	u64 address;

	if (code->vmlinux.state != CODE_FILE_OK || !ref ||
	    (dso__has_build_id(dso) && !dso__build_id_equal(dso, &code->vmlinux.build_id)))
		return false;

	address = find_symbol(code->vmlinux.path, ref->name);
	code->linked = &code->vmlinux;
	code->slide = ref->addr - address;
	return address;
}

int linked_code__find_kernel(struct linked_code *code, struct machine *machine, struct dso *dso,
			     enum profile_problem *problem)
{
	struct map *kernel = machine__kernel_map(machine);
	int err;

	*problem = PROFILE_OK;
	if (code->read->nr_segments && !dso__is_kcore(dso))
		return 0;

	if (!kernel || !RC_CHK_EQUAL(dso, map__dso(kernel))) {
		*problem = PROFILE_MODULE;
		return 0;
	}

	*problem = PROFILE_NO_VMLINUX;
	if (!code->read->nr_segments || !symbol_conf.vmlinux_name)
		return 0;

	err = code_file__open(&code->vmlinux, symbol_conf.vmlinux_name);
	if (!err && place_vmlinux(code, kernel))
		*problem = PROFILE_OK;
	return err;
}

u64 linked_code__address(const struct linked_code *code, u64 offset)
{
	u64 address = code_file__address(code->read, offset);

	return address && code_file__has_address(code->linked, address - code->slide) ?
	       address - code->slide : 0;
}
