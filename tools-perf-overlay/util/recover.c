// SPDX-License-Identifier: GPL-2.0
/*
 * Read a perf.data file that was cut short, or whose writer was killed.
 *
 * The size of the data and the feature sections are written last. Work out
 * what they would have said from the records that are there, so that the rest
 * of perf sees a whole file that is a little shorter. Nothing is written.
 */
#include <byteswap.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/bitmap.h>
#include <linux/kernel.h>

#include "auxtrace.h"
#include "auxtrace-check.h"
#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "memswap.h"
#include "recover.h"
#include "session.h"

/* The most that one compressed record, of under 64 KiB, may expand to. */
#define MAX_DECOMPRESSED	(256 << 20)
/* HEADER_COMPRESSED gives a multiple of this. */
#define DECOMPRESSED_ALIGN	4096
/* The first feature section follows the table of them. */
#define MAX_SECTION_TABLE	(HEADER_FEAT_BITS * sizeof(struct perf_file_section))

struct scan {
	struct perf_session	*session;
	FILE			*file;
	/** @pos: The end of the records that were found to be whole. */
	u64			pos;
	/** @end: The end of the bytes that may be records. */
	u64			end;
	/** @promised_end: Where the header says that the records end. */
	u64			promised_end;
	union perf_event	*event;
	struct zstd_data	zstd;
	void			*decompressed;
};

static bool feature_lost(const struct perf_header *header, int feat)
{
	return feat >= header->first_lost_feat && perf_header__has_feat(header, feat);
}

/*
 * Sections are written in the order of their bits, so all after it are lost too.
 * Returns 0 if there is none, or a negative error.
 */
static int find_first_lost_feature(struct perf_session *session)
{
	struct perf_header *header = &session->header;
	u64 file_size = session->data->file.size;
	u64 pos = header->feat_offset;
	bool is_table = true;
	int feat;

	for_each_set_bit(feat, header->adds_features, HEADER_LAST_FEATURE) {
		struct perf_file_section sec;

		if (pread(perf_data__fd(session->data), &sec, sizeof(sec), pos) != sizeof(sec))
			break;
		if (header->needs_swap)
			mem_bswap_64(&sec, sizeof(sec));
		if (pos == header->feat_offset)
			is_table = sec.offset - pos <= MAX_SECTION_TABLE;
		if (sec.offset > file_size || sec.size > file_size - sec.offset)
			break;
		pos += sizeof(sec);
	}
	if (feat >= HEADER_LAST_FEATURE)
		return 0;
	if (is_table)
		return feat;

	pr_err("%s is damaged: no table of features follows its data, at %#" PRIx64 "\n",
	       session->data->file.path, header->feat_offset);
	return -EINVAL;
}

/* Whether the trace that ends at @pos is followed by something that belongs there. */
static bool trace_may_end_at(struct scan *scan, u64 pos)
{
	union {
		struct perf_event_header header;
		u64 section_offset;
	} next, swapped;

	if (pread(fileno(scan->file), &next, sizeof(next), pos) != sizeof(next))
		return false;

	swapped = next;
	if (scan->session->header.needs_swap) {
		perf_event_header__bswap(&swapped.header);
		next.section_offset = bswap_64(next.section_offset);
	}

	/* A writer killed at the very end leaves its table of feature sections. */
	return auxtrace_check__may_follow(&swapped.header) ||
	       next.section_offset - pos <= MAX_SECTION_TABLE;
}

/* The scan_*() functions return the length to keep, 0 to stop, or an error. */
static s64 scan_auxtrace(struct scan *scan)
{
	struct perf_record_auxtrace *rec = &scan->event->auxtrace;
	struct perf_session *session = scan->session;
	u64 start = scan->pos + sizeof(*rec);
	bool open_ended;
	u64 size;

	if (rec->header.size != sizeof(*rec))
		return 0;

	if (session->header.needs_swap) {
		mem_bswap_64(&rec->size, 3 * sizeof(u64));
		mem_bswap_32(&rec->idx, 3 * sizeof(u32));
	}
	if (rec->size > AUXTRACE_MAX_BUFFER || rec->size > scan->promised_end - start)
		return 0;

	size = min_t(u64, rec->size, scan->end - start);
	if (rec->size && !size)
		return 0;

	/* Tell a buffer that was cut from one whose size is wrong. */
	open_ended = scan->end - start - size < sizeof(rec->header) &&
		     start + size != scan->promised_end;
	if (scan->end - start - size >= sizeof(rec->header) &&
	    !trace_may_end_at(scan, start + size))
		return 0;
	if (auxtrace_check__file_has_records(session, start, size, open_ended))
		return 0;

	if (size < rec->size) {
		session->cut_auxtrace = *rec;
		session->cut_auxtrace.size = size;
		session->cut_auxtrace_offset = scan->pos;
	}

	if (feature_lost(&session->header, HEADER_AUXTRACE) &&
	    auxtrace_index__auxtrace_event(&session->auxtrace_index, scan->event, scan->pos))
		return -ENOMEM;

	if (fseeko(scan->file, start + size, SEEK_SET))
		return -errno;
	return sizeof(*rec) + size;
}

static s64 scan_auxtrace_info(struct scan *scan)
{
	struct perf_header *header = &scan->session->header;
	struct perf_record_auxtrace_info *info = &scan->event->auxtrace_info;
	u32 type = header->needs_swap ? bswap_32(info->type) : info->type;

	/* Otherwise the recording is taken to be of this host's architecture. */
	if (type == PERF_AUXTRACE_ARM_SPE && feature_lost(header, HEADER_ARCH) &&
	    !header->env.arch) {
		header->env.arch = strdup("aarch64");
		if (!header->env.arch)
			return -ENOMEM;
	}
	return info->header.size;
}

/* Readers need the size of the largest record, decompressed, before the first. */
static s64 scan_compressed(struct scan *scan)
{
	struct perf_header *header = &scan->session->header;
	union perf_event *event = scan->event;
	size_t size = event->header.size - sizeof(event->pack);
	void *data = event->pack.data;

	if (!feature_lost(header, HEADER_COMPRESSED))
		return event->header.size;

	if (event->header.type == PERF_RECORD_COMPRESSED2) {
		u64 data_size = event->pack2.data_size;

		if (header->needs_swap)
			data_size = bswap_64(data_size);
		if (size < sizeof(data_size) || data_size > size - sizeof(data_size))
			return 0;
		data = event->pack2.data;
		size = data_size;
	}

	if (!scan->decompressed)
		scan->decompressed = malloc(MAX_DECOMPRESSED);
	if (!scan->decompressed)
		return -ENOMEM;

	size = zstd_decompress_stream(&scan->zstd, data, size, scan->decompressed,
				      MAX_DECOMPRESSED);
	if (!size)
		return 0;

	header->env.comp_type = PERF_COMP_ZSTD;
	header->env.comp_mmap_len = max_t(size_t, header->env.comp_mmap_len,
					  PERF_ALIGN(size + 1, DECOMPRESSED_ALIGN));
	return event->header.size;
}

static s64 scan_record(struct scan *scan)
{
	struct perf_event_header *header = &scan->event->header;
	u64 left = scan->end - scan->pos;
	size_t rest;

	if (left < sizeof(*header))
		return 0;
	if (fread(header, sizeof(*header), 1, scan->file) != 1)
		return -EIO;
	if (scan->session->header.needs_swap)
		perf_event_header__bswap(header);

	/* Space that was never written, and the table of sections, end here too. */
	if (!auxtrace_check__may_follow(header) || header->size > left)
		return 0;

	rest = header->size - sizeof(*header);
	if (fread(header + 1, 1, rest, scan->file) != rest)
		return -EIO;

	switch (header->type) {
	case PERF_RECORD_AUXTRACE:
		return scan_auxtrace(scan);
	case PERF_RECORD_AUXTRACE_INFO:
		return scan_auxtrace_info(scan);
	case PERF_RECORD_COMPRESSED:
	case PERF_RECORD_COMPRESSED2:
		return scan_compressed(scan);
	default:
		return header->size;
	}
}

/* Advance scan->pos over the whole records of @file. */
static int scan_file(struct scan *scan, struct perf_data_file *file)
{
	s64 len;

	scan->file = fopen(file->path, "re");
	scan->event = calloc(1, max_t(size_t, PERF_SAMPLE_MAX_SIZE, sizeof(*scan->event)));
	if (!scan->file || !scan->event || fseeko(scan->file, scan->pos, SEEK_SET)) {
		len = -errno;
		goto out;
	}

	zstd_init(&scan->zstd, 0);
	while ((len = scan_record(scan)) > 0)
		scan->pos += len;
	zstd_fini(&scan->zstd);
out:
	if (len)
		pr_err("Failed to read %s: %s\n", file->path, strerror(-len));
	if (scan->file)
		fclose(scan->file);
	free(scan->decompressed);
	free(scan->event);
	return len;
}

static void drop_lost_features(struct perf_session *session)
{
	struct perf_header *header = &session->header;

	if (feature_lost(header, HEADER_DIR_FORMAT) && perf_data__is_dir(session->data))
		session->data->dir.version = PERF_DIR_VERSION;

	for (int feat = header->first_lost_feat; feat < HEADER_LAST_FEATURE; feat++) {
		switch (feat) {
		/* The bit says it all, or the scan makes up for the section. */
		case HEADER_BRANCH_STACK:
		case HEADER_STAT:
		case HEADER_AUXTRACE:
		case HEADER_COMPRESSED:
		/* For perf_session__lost_tracepoints() */
		case HEADER_TRACING_DATA:
			break;
		default:
			perf_header__clear_feat(header, feat);
		}
	}
}

/* With nothing to decompress there is no size to give, and 0 is not valid. */
static void drop_unused_compression(struct perf_header *header)
{
	if (feature_lost(header, HEADER_COMPRESSED) && !header->env.comp_mmap_len)
		perf_header__clear_feat(header, HEADER_COMPRESSED);
}

/* If so its samples cannot be read: this host's formats need not be the same. */
bool perf_session__lost_tracepoints(struct perf_session *session)
{
	return session->header.first_lost_feat &&
	       feature_lost(&session->header, HEADER_TRACING_DATA);
}

/* Commands look for their tracepoints by name, before they ask for any sample. */
static void name_lost_tracepoints(struct perf_session *session)
{
	struct evsel *evsel;

	evlist__for_each_entry(session->evlist, evsel) {
		if (evsel->core.attr.type == PERF_TYPE_TRACEPOINT)
			evsel__name(evsel);
	}
}

static void warn_recovered(const struct perf_data_file *file, const char *fault, u64 pos)
{
	pr_warning("WARNING: %s %s: reading whole records up to %#" PRIx64 " of %#" PRIx64 "\n",
		   file->path, fault, pos, (u64)file->size);
}

/**
 * perf_session__recover - Make the header describe only what is in the file.
 * @session: Has read the file's header, and none of its feature sections.
 *
 * Warns, unless the file is whole. Return: 0 or a negative error.
 */
int perf_session__recover(struct perf_session *session)
{
	struct perf_header *header = &session->header;
	struct perf_data_file *file = &session->data->file;
	bool finished = header->data_size;
	struct scan scan = {
		.session	= session,
		.pos		= header->data_offset,
		.end		= max_t(u64, file->size, header->data_offset),
		.promised_end	= UINT64_MAX,
	};
	int err;

	if (finished && header->data_size <= UINT64_MAX - scan.pos)
		scan.promised_end = scan.pos + header->data_size;

	err = scan.promised_end > scan.end ? HEADER_FIRST_FEATURE :
					     find_first_lost_feature(session);
	if (err <= 0)
		return err;

	header->first_lost_feat = err;
	scan.end = min(scan.end, scan.promised_end);
	err = scan_file(&scan, file);
	if (err)
		return err;

	drop_lost_features(session);
	if (perf_session__lost_tracepoints(session))
		name_lost_tracepoints(session);
	if (!perf_data__is_dir(session->data))
		drop_unused_compression(header);
	header->data_size = scan.pos - header->data_offset;

	warn_recovered(file, finished ? "is cut short" : "was never finished", scan.pos);
	return 0;
}

/* The same for the files that 'perf record --threads' writes, once they are open. */
int perf_session__recover_dir(struct perf_session *session)
{
	struct perf_data *data = session->data;

	if (!session->header.first_lost_feat)
		return 0;

	for (int i = 0; i < data->dir.nr; i++) {
		struct perf_data_file *file = &data->dir.files[i];
		struct scan scan = {
			.session	= session,
			.end		= file->size,
			.promised_end	= UINT64_MAX,
		};
		int err = scan_file(&scan, file);

		if (err)
			return err;

		if (scan.pos < file->size)
			warn_recovered(file, "is cut short", scan.pos);
		file->size = scan.pos;
	}

	drop_unused_compression(&session->header);
	return 0;
}
