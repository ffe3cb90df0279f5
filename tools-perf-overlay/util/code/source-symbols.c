// SPDX-License-Identifier: GPL-2.0
/*
 * Symbols as the linker knows them. Those of a struct dso will not do: they are
 * demangled, and go by file offsets or by where the kernel was loaded.
 */
#include <string.h>

#include "code/source-files.h"
#include "code/source-symbols.h"

static const char *read_symbol(const struct source_symbols *symbols, u32 index, GElf_Sym *symbol)
{
	if (!gelf_getsym(symbols->table, index, symbol))
		return NULL;

	return elf_strptr(symbols->elf, symbols->names, symbol->st_name) ?: "";
}

const char *source_symbols__name(const struct source_symbols *symbols,
				 const struct source_range *range)
{
	GElf_Sym symbol;

	return read_symbol(symbols, (u32)range->id, &symbol);
}

static bool use_table(struct source_symbols *symbols, const struct source_elf *file,
		      GElf_Word type)
{
	Elf_Scn *section = source_elf__section(file, type, NULL);
	GElf_Shdr header;

	if (!section || !gelf_getshdr(section, &header))
		return false;

	symbols->elf = file->elf;
	symbols->names = header.sh_link;
	symbols->table = elf_getdata(section, NULL);
	return symbols->table;
}

int source_symbols__read(struct source_symbols *symbols, const struct source_files *files)
{
	const char *name;
	GElf_Sym symbol;
	int err = 0;

	if (symbols->table || !(use_table(symbols, &files->binary, SHT_SYMTAB) ||
				use_table(symbols, &files->debug, SHT_SYMTAB) ||
				use_table(symbols, &files->binary, SHT_DYNSYM)))
		return 0;

	for (u32 i = 0; !err && (name = read_symbol(symbols, i, &symbol)); i++) {
		/* Of several names, the public one has the fewest underscores. */
		u64 rank = strspn(name, "_");

		if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
			err = source_ranges__add(&symbols->ranges, symbol.st_value,
						 symbol.st_value + symbol.st_size, rank << 32 | i,
						 NULL);
	}

	source_ranges__sort(&symbols->ranges);
	return err;
}
