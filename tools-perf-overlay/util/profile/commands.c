// SPDX-License-Identifier: GPL-2.0
/* Prints the commands that take a profile to the tools that suit its binary. */
#include <gelf.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <linux/ctype.h>
#include <linux/kernel.h>

#include "profile/convert.h"
#include "profile/set.h"
#include "profile/table.h"
#include "symbol.h"

/* What the sections of a binary say of how it was built */
struct build {
	bool	is_go;
	bool	is_llvm;
	bool	is_gcc;
	bool	has_lines;
	bool	has_relocations;
};

static Elf_Scn *find_section(Elf *elf, const char *name)
{
	GElf_Ehdr ehdr;
	GElf_Shdr shdr;

	return gelf_getehdr(elf, &ehdr) ? elf_section_by_name(elf, &ehdr, &shdr, name, NULL) : NULL;
}

static bool has_comment(Elf *elf, const char *text)
{
	Elf_Data *data = elf_getdata(find_section(elf, ".comment"), NULL);

	return data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text));
}

static struct build examine(const struct code_file *file)
{
	Elf *elf = elf_begin(file->fd, ELF_C_READ, NULL);
	struct build build = {
		.is_go		 = find_section(elf, ".go.buildinfo"),
		.is_llvm	 = has_comment(elf, "clang version") ||
				   has_comment(elf, "rustc version"),
		.has_lines	 = find_section(elf, ".debug_line") ||
				   find_section(elf, ".zdebug_line"),
		.has_relocations = find_section(elf, ".rela.text"),
	};

	/* The C library's start files are from GCC, whatever built the rest. */
	build.is_gcc = !build.is_go && !build.is_llvm && has_comment(elf, "GCC: ");
	elf_end(elf);
	return build;
}

static const char *shell_word(char *buf, const char *text)
{
	const char *p = text;

	while (*p && isascii(*p) && (isalnum(*p) || strchr("%+,-./:=@_", *p)))
		p++;
	if (!*p)
		return text;

	memcpy(buf, "$'", 2);
	memcpy(buf + 2 + strlen(escape_path(buf + 2, text)), "'", 2);
	return buf;
}

static void print_option(const char *option, const char *value)
{
	char buf[ESCAPED_PATH_SIZE];

	if (value && value[0])
		printf(" %s %s", option, shell_word(buf, value));
}

/* The same conversion again, for one binary and in another format */
static void print_conversion(const struct profile *profile, const struct profile_opts *opts)
{
	printf("    perf data convert");
	for (int i = 0; i < opts->nr_inputs; i++)
		print_option("-i", opts->inputs[i]);

	if (opts->as_sampled)
		printf(" --sampled");
	print_option("--time", opts->time_str);
	print_option("--comms", symbol_conf.comm_list_str);
	print_option("--pid", symbol_conf.pid_list_str);
	print_option("--symfs", symbol_conf.symfs);
	print_option("-k", symbol_conf.vmlinux_name);
	print_option("--dsos", profile->has_namesake ? profile->id : profile->path);
}

void profile__print_commands(const struct profile *profile, const struct profile_opts *opts)
{
	char binary_buf[ESCAPED_PATH_SIZE], stem_buf[ESCAPED_PATH_SIZE], path[PATH_MAX];
	const char *binary = shell_word(binary_buf, profile->file->path), *stem;
	struct build build = examine(profile->file);

	scnprintf(path, sizeof(path), "%s/%s", opts->output, profile->name);
	stem = shell_word(stem_buf, path);

	/* With any other file, the tools write a useless profile and report no error. */
	if (!code_file__is_in_place(profile->file)) {
		puts("    replaced: the tools need a copy of the build that ran");
		return;
	}
	if (!profile->file->has_symbols) {
		puts("    stripped: the tools need the unstripped file. Give it to perf buildid-cache --update");
		return;
	}

	if (!build.is_go && !profile->is_kernel)
		printf("    llvm-bolt %s --pa -p %s.bolt -o %s.new --reorder-blocks=ext-tsp%s\n",
		       binary, stem, stem,
		       build.has_relocations ? " --reorder-functions=cdsort --split-functions" : "");

	if (!build.is_llvm && !build.is_gcc && !build.is_go)
		return;

	if (!build.has_lines) {
		printf("    no line numbers: for a profile that the compiler takes, build %s\n",
		       build.is_go ? "without -ldflags=-w" : "with -g");
	} else if (build.is_llvm && !build.is_go) {
		printf("    llvm-profgen %s--binary=%s --unsymbolized-profile=%s.profgen --use-offset=0 -o %s.prof\n",
		       profile->is_kernel ? "--kernel " : "", binary, stem, stem);
	} else {
		const char *format = build.is_go ? "pprof" : "gcov";

		print_conversion(profile, opts);
		printf(" --to-%s %s.%s\n", format, stem, format);
	}
}
