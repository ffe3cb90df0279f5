// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "settings.h"

#define MIDR_NEOVERSE_V2	0x410fd4f0

struct settings settings;

static struct line given;

/* The last value given for a key holds. */
void settings_add(const char *key, const char *value)
{
	int i = 0;

	if (!key)
		die("'%s' is not of the form setting=value", value);
	while (i < given.nr && strcmp(given.word[i].key, key))
		i++;
	if (i == LINE_MAX_WORDS)
		die("too many settings");
	if (i == given.nr)
		given.word[given.nr++].key = strdup(key);
	given.word[i].value = strdup(value);
	if (!given.word[i].key || !given.word[i].value)
		die("out of memory");
}

static u64 bounded(const char *key, u64 otherwise, u64 min, u64 max)
{
	u64 value = line_value(&given, key, otherwise);

	if (value < min || value > max)
		die("%s must be from %llu to %llu", key, min, max);
	return value;
}

void settings_resolve(void)
{
	static const char *const formats[] = { "file", "pipe", NULL };
	static const char *const endians[] = { "little", "big", NULL };
	static const char *const modes[] = { "per-cpu", "system-wide", "per-thread", NULL };
	static const char *const versions[] = { "no", "1", "2", NULL };
	struct settings *s = &settings;

	s->pipe = line_choice(&given, "format", formats, false);
	s->big_endian = line_choice(&given, "endian", endians, false);
	s->mode = line_choice(&given, "mode", modes, MODE_PER_CPU);
	s->cpus = bounded("cpus", 4, 1, MAX_CPUS);
	s->timestamps = line_bool(&given, "timestamps", s->mode != MODE_PER_THREAD);
	s->ts_enable = line_bool(&given, "ts-enable", s->timestamps);
	s->use_clockid = line_bool(&given, "use-clockid", false);
	s->context = line_bool(&given, "context", true);
	s->switch_events = line_bool(&given, "switch-events", s->mode != MODE_PER_THREAD);
	s->aux_events = line_bool(&given, "aux-events", true);
	s->index = line_bool(&given, "index", true);
	s->features = line_bool(&given, "features", true);
	s->killed = line_bool(&given, "killed", false);
	s->compress = line_choice(&given, "compress", versions, COMPRESS_NO);
	s->compress_chunk = bounded("compress-chunk", 4096, 1, 65000);
	s->attr_size = bounded("attr-size", 128, 64, 32768);
	s->attr_tail = line_string(&given, "attr-tail") ?: "";
	s->arch = line_string(&given, "arch") ?: "aarch64";
	s->midr = line_value(&given, "midr", MIDR_NEOVERSE_V2);
	s->pmu_type = line_value(&given, "pmu-type", 8);
	s->time_shift = line_value(&given, "time-shift", 0);
	s->time_mult = line_value(&given, "time-mult", 1);
	s->time_zero = line_value(&given, "time-zero", 0);

	s->spe = line_bool(&given, "spe", true);
	s->marked = line_bool(&given, "marked", false);
	s->period = line_value(&given, "period", 4096);
	s->jitter = line_bool(&given, "jitter", false);
	s->event_filter = line_value(&given, "event-filter", 0);
	s->min_latency = line_value(&given, "min-latency", 0);
	s->callchains = line_bool(&given, "callchains", false);
	s->hw_index = line_bool(&given, "hw-index", false);
	s->branch_stacks = line_bool(&given, "branch-stacks", s->hw_index);
	s->cycles = line_bool(&given, "cycles", !s->spe || s->callchains || s->branch_stacks);

	s->metadata = line_choice(&given, "metadata", versions,
				  s->spe ? METADATA_V2 : METADATA_NONE);
	s->metadata_version = line_value(&given, "metadata-version", 2);
	s->metadata_header_size = line_value(&given, "metadata-header-size", 4);
	s->metadata_pmu_type = line_value(&given, "metadata-pmu-type", s->pmu_type);
	s->metadata_cpus = line_value(&given, "metadata-cpus", s->cpus);
	s->metadata_params = bounded("metadata-params", 4, 0, 8000);
	s->metadata_words = line_string(&given, "metadata-words");

	line_check_all_taken(&given);
}
