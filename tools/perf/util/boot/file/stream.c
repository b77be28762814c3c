// SPDX-License-Identifier: GPL-2.0
/*
 * Converts perf_boot.stream to a perf.data file. A stream has its symbols and its metadata
 * at the end, but the reader needs both before the first record.
 */
#include <byteswap.h>
#include <string.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <perf/event.h>
#include "util/header.h"
#include "util/boot/base/text.h"
#include "stream.h"
#include "symbols.h"

struct range {
	const void *start;
	size_t size;
};

struct stream_event {
	struct range attr;
	u64 id;
	struct range name;
};

/* The ranges point into the stream. */
struct stream {
	DECLARE_BOOT_ARRAY(events, struct stream_event);
	DECLARE_BOOT_ARRAY(symbols, struct range);
	DECLARE_BOOT_ARRAY(records, struct range);	/* adjacent records share a range */
	struct range features[HEADER_FEAT_BITS];
};

bool boot_stream__has_header(const void *data, size_t size)
{
	const struct perf_pipe_file_header *header = data;

	return size >= sizeof(*header) && is_perf_magic(header->magic) &&
	       (header->size == sizeof(*header) || header->size == bswap_64(sizeof(*header)));
}

/* Return the part of @event from @offset on, which is empty if @event is shorter. */
static struct range get_tail(const union perf_event *event, size_t offset)
{
	offset = min_t(size_t, offset, event->header.size);
	return (struct range){ (const void *)event + offset, event->header.size - offset };
}

/* The record holds an attribute and one id. */
static void add_event(struct stream *stream, const union perf_event *event)
{
	struct range attr = get_tail(event, sizeof(event->header));

	if (attr.size < PERF_ATTR_SIZE_VER0 + sizeof(u64))
		return;
	attr.size -= sizeof(u64);
	*boot_array__add(&stream->events) = (struct stream_event){
		.attr = attr,
		.id = *(const u64 *)(attr.start + attr.size),
		.name = { "", 1 },
	};
}

static void set_event_name(struct stream *stream, const union perf_event *event)
{
	struct range name = get_tail(event, offsetof(struct perf_record_event_update, name));
	struct stream_event *last = boot_array__last(&stream->events);

	if (name.size && last && event->event_update.type == PERF_EVENT_UPDATE__NAME &&
	    event->event_update.id == last->id)
		last->name = name;
}

static void add_kernel_record(struct stream *stream, struct range record)
{
	struct range *last = boot_array__last(&stream->records);

	if (last && last->start + last->size == record.start)
		last->size += record.size;
	else
		*boot_array__add(&stream->records) = record;
}

static void add_record(struct stream *stream, const union perf_event *event)
{
	struct range tail;

	switch (event->header.type) {
	case PERF_RECORD_HEADER_ATTR:
		add_event(stream, event);
		break;
	case PERF_RECORD_EVENT_UPDATE:
		set_event_name(stream, event);
		break;
	case PERF_RECORD_HEADER_BUILD_ID:
		stream->features[HEADER_BUILD_ID] = get_tail(event, 0);
		break;
	case PERF_RECORD_HEADER_FEATURE:
		tail = get_tail(event, sizeof(event->feat));
		if (tail.size && event->feat.feat_id < HEADER_FEAT_BITS)
			stream->features[event->feat.feat_id] = tail;
		break;
	case PERF_RECORD_FINISHED_ROUND:
		/* The payloads of these records are the parts of the symbol table. */
		tail = get_tail(event, sizeof(event->header));
		tail.size = strnlen(tail.start, tail.size);
		if (tail.size)
			*boot_array__add(&stream->symbols) = tail;
		break;
	default:
		add_kernel_record(stream, get_tail(event, 0));
	}
}

/* Parse up to the metadata, which ends the stream. Return why that fails, or NULL. */
static const char *parse_stream(struct stream *stream, const void *data, size_t size)
{
	size_t offset = sizeof(struct perf_pipe_file_header);

	if (((const struct perf_pipe_file_header *)data)->size != offset)
		return "a stream in the other byte order; save perf_boot.data instead";

	while (!stream->features[HEADER_CMDLINE].size) {
		const union perf_event *event = data + offset;

		if (offset + sizeof(event->header) > size || offset + event->header.size > size)
			return "truncated: the stream ends before its metadata; copy it to its end";
		if (!event->header.size || event->header.size % sizeof(u64))
			return boot_format("damaged: bad record at byte %zu of the stream", offset);

		offset += event->header.size;
		if (event->header.type == PERF_RECORD_HEADER_TRACING_DATA &&
		    event->header.size >= sizeof(event->tracing_data)) {
			/* The data follows its record. */
			size_t data_size = min_t(size_t, event->tracing_data.size, size - offset);

			stream->features[HEADER_TRACING_DATA] =
				(struct range){ data + offset, data_size };
			offset += PERF_ALIGN(data_size, sizeof(u64));
		} else {
			add_record(stream, event);
		}
	}
	return stream->events.nr ? NULL : "damaged: the stream declares no event";
}

static void write_range(FILE *out, struct range range)
{
	fwrite(range.start, 1, range.size, out);
}

#define write_value(out, type, ...) fwrite(&(type) { __VA_ARGS__ }, sizeof(type), 1, out)

static struct perf_file_section get_section_from(FILE *out, u64 start)
{
	return (struct perf_file_section){ start, ftello(out) - start };
}

static void write_attrs(const struct stream *stream, struct perf_file_header *header, FILE *out)
{
	u64 id_offset = ftello(out), start;

	boot_array__for_each(event, &stream->events)
		write_value(out, u64, event->id);

	start = ftello(out);
	boot_array__for_each(event, &stream->events) {
		write_range(out, event->attr);
		write_value(out, struct perf_file_section, id_offset, sizeof(u64));
		id_offset += sizeof(u64);
	}
	header->attrs = get_section_from(out, start);
	header->attr_size = stream->events.items[0].attr.size + sizeof(struct perf_file_section);
}

static void write_symbols(const struct stream *stream, FILE *out)
{
	if (!stream->symbols.nr)
		fputs(BOOT_SYMBOLS_HEADING, out);
	boot_array__for_each(part, &stream->symbols)
		write_range(out, *part);
	while (ftello(out) % sizeof(u64) && !ferror(out))
		fputc('\n', out);
}

static void write_event_names(const struct stream *stream, FILE *out)
{
	write_value(out, u32, stream->events.nr);
	write_value(out, u32, stream->events.items[0].attr.size);
	boot_array__for_each(event, &stream->events) {
		write_range(out, event->attr);
		write_value(out, u32, 1);
		write_value(out, u32, event->name.size);
		write_range(out, event->name);
		write_value(out, u64, event->id);
	}
}

static void write_features(const struct stream *stream, struct perf_file_header *header, FILE *out)
{
	struct perf_file_section table[HEADER_FEAT_BITS];
	u64 table_offset = ftello(out);
	size_t count = 0;

	fseeko(out, sizeof(table), SEEK_CUR);
	for (int feature = 0; feature < HEADER_FEAT_BITS; feature++) {
		u64 start = ftello(out);

		if (feature == HEADER_EVENT_DESC)
			write_event_names(stream, out);
		else if (stream->features[feature].size)
			write_range(out, stream->features[feature]);
		else
			continue;
		__set_bit(feature, header->adds_features);
		table[count++] = get_section_from(out, start);
	}
	fseeko(out, table_offset, SEEK_SET);
	fwrite(table, sizeof(*table), count, out);
}

static void write_file(const struct stream *stream, u64 magic, FILE *out)
{
	struct perf_file_header header = { .magic = magic, .size = sizeof(header) };
	u64 start;

	fseeko(out, sizeof(header), SEEK_SET);
	write_attrs(stream, &header, out);
	write_symbols(stream, out);

	start = ftello(out);
	boot_array__for_each(records, &stream->records)
		write_range(out, *records);
	header.data = get_section_from(out, start);

	write_features(stream, &header, out);
	fseeko(out, 0, SEEK_SET);
	fwrite(&header, sizeof(header), 1, out);
}

const char *boot_stream__convert(const void *data, size_t size, FILE *out)
{
	struct stream stream = {};
	const char *error = parse_stream(&stream, data, size);

	if (!error)
		write_file(&stream, ((const struct perf_pipe_file_header *)data)->magic, out);
	boot_array__exit(&stream.events);
	boot_array__exit(&stream.symbols);
	boot_array__exit(&stream.records);
	return error;
}
