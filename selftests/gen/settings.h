/* SPDX-License-Identifier: GPL-2.0 */
/* What holds for a whole recording. Documentation/testing.rst explains each. */
#ifndef GEN_SETTINGS_H
#define GEN_SETTINGS_H

#include "line.h"

#define MAX_CPUS	65536

enum mode { MODE_PER_CPU, MODE_SYSTEM_WIDE, MODE_PER_THREAD };
enum metadata { METADATA_NONE, METADATA_V1, METADATA_V2 };
enum compress { COMPRESS_NO, COMPRESS_V1, COMPRESS_V2 };

struct settings {
	bool pipe;
	bool big_endian;
	enum mode mode;
	u64 cpus;
	bool timestamps;
	bool ts_enable;
	bool use_clockid;
	bool context;
	bool switch_events;
	bool aux_events;
	bool index;
	bool features;
	bool killed;
	enum compress compress;
	u64 compress_chunk;
	u64 attr_size;
	const char *attr_tail;
	const char *arch;
	u64 midr;
	u64 pmu_type;
	u64 time_shift;
	u64 time_mult;
	u64 time_zero;

	bool spe;
	bool marked;
	u64 period;
	bool jitter;
	u64 event_filter;
	u64 min_latency;
	bool cycles;
	bool callchains;
	bool branch_stacks;
	bool hw_index;

	enum metadata metadata;
	u64 metadata_version;
	u64 metadata_header_size;
	u64 metadata_pmu_type;
	u64 metadata_cpus;
	u64 metadata_params;
	char *metadata_words;
};

extern struct settings settings;

void settings_add(const char *key, const char *value);
void settings_resolve(void);

#endif
