// SPDX-License-Identifier: GPL-2.0
/*
 * spe-gen: turns a description of an Arm SPE recording into a perf.data file.
 * Documentation/generator.rst has the language.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "buffer.h"
#include "header.h"
#include "random.h"
#include "record.h"
#include "sample.h"
#include "settings.h"
#include "sideband.h"

static const struct directive {
	const char *name;
	void (*run)(struct line *line);
	bool in_buffer;		/* any other directive closes the open buffer */
} directives[] = {
	{ "branch",	branch_directive,	true },
	{ "load",	load_directive,		true },
	{ "store",	store_directive,	true },
	{ "other",	other_directive,	true },
	{ "packet",	packet_directive,	true },
	{ "bytes",	bytes_directive,	true },
	{ "buffer",	buffer_directive,	false },
	{ "aux",	aux_directive,		false },
	{ "round",	round_directive,	false },
	{ "task",	task_directive,		false },
	{ "comm",	comm_directive,		false },
	{ "fork",	fork_directive,		false },
	{ "exit",	exit_directive,		false },
	{ "switch",	switch_directive,	false },
	{ "mmap",	mmap_directive,		false },
	{ "kernel",	kernel_directive,	false },
	{ "build-id",	build_id_directive,	false },
	{ "sample",	sample_directive,	false },
	{ "event",	event_directive,	false },
	{ "feature",	feature_directive,	false },
	{ "site",	site_directive,		false },
	{ "random",	random_directive,	false },
};

static const char *output_path = "-", *layout_path;
static struct line overrides;
static bool begun;

static void add_settings(const struct line *line, int first)
{
	for (int i = first; i < line->nr; i++)
		settings_add(line->word[i].key, line->word[i].value);
}

static void begin(void)
{
	unsigned long number = line_number;

	/* A bad setting is no fault of the line that follows the settings. */
	line_number = 0;
	add_settings(&overrides, 0);
	settings_resolve();
	output_open(output_path, layout_path);
	header_begin();
	line_number = number;
	begun = true;
}

static void run_line(struct line *line)
{
	const char *name = line_need_word(line, "the directive");

	if (!strcmp(name, "recording")) {
		if (begun)
			die("'recording' must come before all other directives");
		add_settings(line, 1);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(directives); i++) {
		if (strcmp(name, directives[i].name))
			continue;
		if (!begun)
			begin();
		if (!directives[i].in_buffer)
			buffer_close();
		directives[i].run(line);
		line_check_all_taken(line);
		return;
	}
	die("unknown directive '%s'", name);
}

static void parse_arguments(int argc, char **argv)
{
	int option;

	while ((option = getopt(argc, argv, "o:l:")) != -1) {
		if (option == 'o')
			output_path = optarg;
		else if (option == 'l')
			layout_path = optarg;
		else
			die("usage: spe-gen [-o FILE] [-l LAYOUT] [SETTING=VALUE]... <DESCRIPTION");
	}
	for (int i = optind; i < argc; i++)
		line_add(&overrides, argv[i]);
}

int main(int argc, char **argv)
{
	static struct line line;
	char *text = NULL;
	size_t room = 0;

	parse_arguments(argc, argv);
	while (getline(&text, &room, stdin) >= 0) {
		line_number++;
		line_split(&line, text);
		if (line.nr)
			run_line(&line);
	}
	line_number = 0;
	if (ferror(stdin))
		die("cannot read the description: %s", strerror(errno));
	free(text);

	if (!begun)
		begin();
	buffer_close();
	header_finish();
	output_close();
	return 0;
}
