// SPDX-License-Identifier: GPL-2.0
/*
 * pprof's format: a gzipped protocol buffer, as in proto/profile.proto of
 * https://github.com/google/pprof. Its fields may come in any order, so each
 * string, function and location is added when it is first needed.
 */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <linux/kernel.h>

#include "code/file.h"
#include "code/source.h"
#include "profile/pprof-file.h"

/* The numbers of the fields of each message */
enum {
	PROFILE_SAMPLE_TYPE = 1, PROFILE_SAMPLE, PROFILE_MAPPING, PROFILE_LOCATION,
	PROFILE_FUNCTION, PROFILE_STRING, PROFILE_DEFAULT_TYPE = 14,
};

enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE };

enum {
	MAPPING_ID = 1, MAPPING_START, MAPPING_LIMIT, MAPPING_OFFSET, MAPPING_FILE,
	MAPPING_BUILD_ID, MAPPING_HAS_FUNCTIONS, MAPPING_HAS_FILES, MAPPING_HAS_LINES,
	MAPPING_HAS_INLINES,
};

enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_FIRST_LINE };

enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };

static const char * const type_names[NR_PPROF_TYPES] = {
	/* Go takes the first type of this name, and uses only its edges. */
	[PPROF_CALLS]		= "samples",
	[PPROF_INSTRUCTIONS]	= "instructions",
	[PPROF_BRANCHES]	= "branches",
	[PPROF_TAKEN]		= "taken",
	[PPROF_MISPREDICTIONS]	= "mispredictions",
};

static void put_varint(struct output *out, u64 value)
{
	u8 bytes[10];
	int size = 0;

	for (; value >= 0x80; value >>= 7)
		bytes[size++] = value | 0x80;
	bytes[size++] = value;
	output__add(out, bytes, size);
}

static void put_number(struct output *out, int field, u64 value)
{
	put_varint(out, field << 3 | WIRE_VARINT);
	put_varint(out, value);
}

static void put_bytes(struct output *out, int field, const void *bytes, size_t size)
{
	put_varint(out, field << 3 | WIRE_BYTES);
	put_varint(out, size);
	output__add(out, bytes, size);
}

/* Releases @message. */
static void put_message(struct output *out, int field, struct output *message)
{
	out->err = out->err ?: message->err;
	put_bytes(out, field, message->data.buf, message->data.len);
	strbuf_release(&message->data);
}

/* Numbers texts from 0, and returns whether this one is new. */
static bool number_text(struct pprof *pprof, struct hashmap *map, const char *text, long *number)
{
	char *copy;

	if (hashmap__find(map, text, number))
		return false;

	*number = hashmap__size(map);
	copy = strdup(text);
	if (!copy || hashmap__add(map, copy, *number)) {
		free(copy);
		pprof->out.err = -ENOMEM;
	}
	return true;
}

static u64 string_index(struct pprof *pprof, const char *text)
{
	long index;

	if (number_text(pprof, &pprof->strings, text, &index))
		put_bytes(&pprof->out, PROFILE_STRING, text, strlen(text));
	return index;
}

static u64 file_index(struct pprof *pprof, const char *directory, const char *file)
{
	char path[PATH_MAX];

	/* A relative directory is from -fdebug-prefix-map, and is in the name already. */
	if (!file || file[0] == '/' || !directory || directory[0] != '/')
		return string_index(pprof, file ?: "");

	scnprintf(path, sizeof(path), "%s/%s", directory, file);
	return string_index(pprof, path);
}

static u64 function_id(struct pprof *pprof, const struct source_scope *scope, u64 file)
{
	u64 name = string_index(pprof, scope->name);
	struct output message = OUTPUT_INIT;
	char key[64];
	long index;

	scnprintf(key, sizeof(key), "%" PRIx64 " %" PRIx64 " %x", name, file, scope->first_line);
	if (number_text(pprof, &pprof->functions, key, &index)) {
		put_number(&message, FUNCTION_ID, index + 1);
		/* pprof demangles a name that is the same as the system's. */
		put_number(&message, FUNCTION_NAME, name);
		put_number(&message, FUNCTION_SYSTEM_NAME, name);
		put_number(&message, FUNCTION_FILE, file);
		put_number(&message, FUNCTION_FIRST_LINE, scope->first_line);
		put_message(&pprof->out, PROFILE_FUNCTION, &message);
	}

	return index + 1;
}

static void put_frames(struct pprof *pprof, struct output *location,
		       const struct source_span *span, bool with_inlined)
{
	const struct source_line *line = &span->line;

	for (const struct source_scope *scope = span->scope; scope; scope = scope->caller) {
		if (with_inlined || !scope->caller) {
			u64 file = file_index(pprof, span->function->directory, line->file);
			struct output frame = OUTPUT_INIT;

			put_number(&frame, LINE_FUNCTION, function_id(pprof, scope, file));
			put_number(&frame, LINE_NUMBER, line->number);
			put_message(location, LOCATION_LINE, &frame);
		}
		line = &scope->call;
	}
}

static u64 location_id(struct pprof *pprof, u64 address, const struct source_span *span,
		       bool with_inlined)
{
	struct hashmap *map = with_inlined ? &pprof->locations : &pprof->entries;
	struct output message = OUTPUT_INIT;
	long id;

	if (hashmap__find(map, address, &id))
		return id;

	id = ++pprof->nr_locations;
	message.err = hashmap__add(map, address, id);
	put_number(&message, LOCATION_ID, id);
	put_number(&message, LOCATION_MAPPING, pprof->nr_mappings);
	put_number(&message, LOCATION_ADDRESS, address);
	if (span)
		put_frames(pprof, &message, span, with_inlined);
	put_message(&pprof->out, PROFILE_LOCATION, &message);
	return id;
}

u64 pprof__location(struct pprof *pprof, u64 address, const struct source_span *span)
{
	return location_id(pprof, address, span, true);
}

u64 pprof__entry(struct pprof *pprof, const struct source_span *span)
{
	return location_id(pprof, span->function->entry, span, false);
}

void pprof__add_sample(struct pprof *pprof, u64 location, u64 caller,
		       const u64 values[NR_PPROF_TYPES])
{
	struct output message = OUTPUT_INIT;

	put_number(&message, SAMPLE_LOCATION, location);
	if (caller)
		put_number(&message, SAMPLE_LOCATION, caller);
	for (int i = 0; i < NR_PPROF_TYPES; i++)
		put_number(&message, SAMPLE_VALUE, values[i]);
	put_message(&pprof->out, PROFILE_SAMPLE, &message);
}

void pprof__start_mapping(struct pprof *pprof, const struct code_file *file, const char *path)
{
	struct output message = OUTPUT_INIT;
	char build_id[SBUILD_ID_SIZE] = "";

	hashmap__clear(&pprof->locations);
	hashmap__clear(&pprof->entries);
	for (size_t i = 0; i < file->build_id.size; i++)
		sprintf(build_id + 2 * i, "%02x", file->build_id.data[i]);

	put_number(&message, MAPPING_ID, ++pprof->nr_mappings);
	if (file->nr_segments) {
		const struct code_segment *last = &file->segments[file->nr_segments - 1];

		put_number(&message, MAPPING_START, file->segments[0].address);
		put_number(&message, MAPPING_LIMIT, last->address + last->size);
		put_number(&message, MAPPING_OFFSET, file->segments[0].offset);
	}
	put_number(&message, MAPPING_FILE, string_index(pprof, path));
	put_number(&message, MAPPING_BUILD_ID, string_index(pprof, build_id));

	/* Or else pprof would look for them itself, in whatever build has that path by then. */
	for (int field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINES; field++)
		put_number(&message, field, true);
	put_message(&pprof->out, PROFILE_MAPPING, &message);
}

static size_t hash_text(long key, void *ctx __maybe_unused)
{
	return str_hash((const char *)key);
}

static bool equal_texts(long a, long b, void *ctx __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

static size_t hash_address(long key, void *ctx __maybe_unused)
{
	return key;
}

static bool equal_addresses(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

void pprof__init(struct pprof *pprof)
{
	*pprof = (struct pprof){ .out = OUTPUT_INIT };
	hashmap__init(&pprof->strings, hash_text, equal_texts, NULL);
	hashmap__init(&pprof->functions, hash_text, equal_texts, NULL);
	hashmap__init(&pprof->locations, hash_address, equal_addresses, NULL);
	hashmap__init(&pprof->entries, hash_address, equal_addresses, NULL);

	/* The format wants this one first. */
	string_index(pprof, "");

	for (int i = 0; i < NR_PPROF_TYPES; i++) {
		struct output message = OUTPUT_INIT;

		put_number(&message, TYPE_NAME, string_index(pprof, type_names[i]));
		put_number(&message, TYPE_UNIT, string_index(pprof, "count"));
		put_message(&pprof->out, PROFILE_SAMPLE_TYPE, &message);
	}

	put_number(&pprof->out, PROFILE_DEFAULT_TYPE,
		   string_index(pprof, type_names[PPROF_INSTRUCTIONS]));
}

static void clear_texts(struct hashmap *map)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(map, entry, bucket)
		free((char *)entry->pkey);
	hashmap__clear(map);
}

void pprof__exit(struct pprof *pprof)
{
	clear_texts(&pprof->strings);
	clear_texts(&pprof->functions);
	hashmap__clear(&pprof->locations);
	hashmap__clear(&pprof->entries);
	strbuf_release(&pprof->out.data);
}

static int gzip(const struct strbuf *data, struct output *out)
{
	z_stream stream = { .next_in = (u8 *)data->buf, .avail_in = data->len };
	u8 chunk[16384];
	int ret;

	if (data->len > UINT_MAX)
		return -EFBIG;

	/* 16 more bits of window ask for gzip's header. */
	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, MAX_MEM_LEVEL,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		return -ENOMEM;

	do {
		stream.next_out = chunk;
		stream.avail_out = sizeof(chunk);
		ret = deflate(&stream, Z_FINISH);
		output__add(out, chunk, sizeof(chunk) - stream.avail_out);
	} while (ret == Z_OK);

	deflateEnd(&stream);
	return ret == Z_STREAM_END ? out->err : -EIO;
}

int pprof__write(struct pprof *pprof, const char *path)
{
	struct output packed = OUTPUT_INIT;

	packed.err = pprof->out.err ?: gzip(&pprof->out.data, &packed);
	return output__write(&packed, path);
}

bool is_pprof_file(const char *path)
{
	gzFile file = gzopen(path, "r");
	struct pprof empty;
	char start[16];
	bool ret;

	if (!file)
		return false;

	pprof__init(&empty);
	ret = gzread(file, start, sizeof(start)) == sizeof(start) && !empty.out.err &&
	      !memcmp(start, empty.out.data.buf, sizeof(start));
	pprof__exit(&empty);
	gzclose(file);
	return ret;
}
