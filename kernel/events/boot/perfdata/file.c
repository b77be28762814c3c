// SPDX-License-Identifier: GPL-2.0
/*
 * Generates the perf.data of a profile. The same profile always yields the same bytes.
 *
 * The parts before and after the records are generated once. The records are generated
 * as they are read, so the memory does not depend on their number.
 */

#include <linux/err.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "perfdata/features.h"
#include "perfdata/file.h"
#include "perfdata/writer.h"

#define FEATURES (PERF_BOOT_MACHINE_FEATURES | BIT(PERF_BOOT_TRACING_DATA) |	\
		  BIT(PERF_BOOT_BUILD_ID) | BIT(PERF_BOOT_CMDLINE) |		\
		  BIT(PERF_BOOT_EVENT_DESC) | BIT(PERF_BOOT_SAMPLE_TIME))

struct section {
	u64	offset;
	u64	size;
};

struct file_header {
	u64		magic;
	u64		size;
	u64		attr_size;
	struct section	attrs;
	struct section	data;
	struct section	event_types;
	DECLARE_BITMAP(features, 256);
};

/**
 * struct perf_boot_file - the state of one reader
 * @profile: the profile
 * @head: the bytes before the records
 * @tail: the bytes after the records
 * @data: the position of the records
 * @batch: consecutive records
 * @batch_offset: the position of @batch in the file
 * @writer: generates the records that follow @batch, or NULL
 */
struct perf_boot_file {
	const struct perf_boot_profile	*profile;
	struct perf_boot_output		head;
	struct perf_boot_output		tail;
	struct section			data;
	struct perf_boot_output		batch;
	u64				batch_offset;
	struct perf_boot_writer		*writer;
};

static struct section get_section_from(const struct perf_boot_output *out, size_t start)
{
	return (struct section) { start, out->used - start };
}

static struct section write_attrs(struct perf_boot_output *out,
				  const struct perf_boot_profile *profile)
{
	size_t ids = out->used, start;
	unsigned int event;

	perf_boot_for_each_event(event, profile)
		emit_u64(out, perf_boot_get_event_id(event));

	start = out->used;
	perf_boot_for_each_event(event, profile) {
		perf_boot_write_attr(out, profile, event);
		emit_u64(out, ids);
		emit_u64(out, sizeof(u64));
		ids += sizeof(u64);
	}
	return get_section_from(out, start);
}

static void write_head(struct perf_boot_file *file, const unsigned long *used)
{
	struct perf_boot_output *out = &file->head;
	struct file_header header = {
		.magic		= PERF_BOOT_MAGIC,
		.size		= sizeof(header),
		.attr_size	= PERF_BOOT_ATTR_SIZE + sizeof(struct section),
		.features	= { FEATURES },
	};

	out->used = sizeof(header);
	header.attrs = write_attrs(out, file->profile);
	perf_boot_write_kallsyms(out, file->profile, used);
	file->data.offset = out->used;
	header.data = file->data;
	emit_at(out, 0, &header, sizeof(header));
}

static u64 get_tail_offset(const struct perf_boot_file *file)
{
	return file->data.offset + file->data.size;
}

static void write_tail(struct perf_boot_file *file)
{
	struct perf_boot_output *out = &file->tail;
	const unsigned long features = FEATURES;
	size_t entry = 0, start;
	struct section section;
	unsigned int feature;

	out->used = hweight_long(features) * sizeof(section);
	for_each_set_bit(feature, &features, BITS_PER_LONG) {
		start = out->used;
		perf_boot_write_feature(out, file->profile, feature);
		section = get_section_from(out, start);
		section.offset += get_tail_offset(file);
		emit_at(out, entry, &section, sizeof(section));
		entry += sizeof(section);
	}
}

static void stop_writer(struct perf_boot_file *file)
{
	perf_boot_writer_destroy(file->writer);
	file->writer = NULL;
}

/* Replaces the batch by the next one, or by the first if there is no writer. */
static int write_batch(struct perf_boot_file *file, unsigned long *used)
{
	bool is_first = !file->writer;
	struct perf_boot_writer *writer;
	int ret;

	writer = file->writer ?: perf_boot_writer_create(file->profile, used);
	if (!writer)
		return -ENOMEM;

	file->writer = writer;
	file->batch_offset = is_first ? file->data.offset : file->batch_offset + file->batch.used;
	writer->out = (struct perf_boot_output) { file->batch.buffer, file->batch.size };
	if (is_first)
		perf_boot_write_start(writer);

	ret = fatal_signal_pending(current) ? -EINTR : perf_boot_write_batch(writer, U64_MAX);
	if (!ret)
		perf_boot_write_finish(writer);
	file->batch = writer->out;
	if (ret <= 0)
		stop_writer(file);
	return min(ret, 0);
}

/* Measures the records, and sets a bit in @used for each address that they refer to. */
static int measure_records(struct perf_boot_file *file, unsigned long *used)
{
	int err;

	do {
		err = write_batch(file, used);
	} while (file->writer);

	file->data.size = file->batch_offset + file->batch.used;
	file->batch.used = 0;
	return err;
}

static int alloc_buffer(struct perf_boot_output *out, size_t size)
{
	out->size = size;
	out->buffer = kvzalloc(size, GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
	return out->buffer ? 0 : -ENOMEM;
}

static int write_fixed_parts(struct perf_boot_file *file, unsigned long *used)
{
	int err = measure_records(file, used);

	if (err)
		return err;

	write_head(file, used);
	write_tail(file);
	if (alloc_buffer(&file->head, file->head.used) ||
	    alloc_buffer(&file->tail, file->tail.used))
		return -ENOMEM;

	write_head(file, used);
	write_tail(file);
	return file->tail.used == file->tail.size ? 0 : -EAGAIN;
}

/**
 * perf_boot_file_open() - prepare to read the perf.data of a profile
 * @profile: the profile, which must outlive the result
 *
 * Context: Process context. May sleep.
 * Return: the file, or an ERR_PTR().
 */
struct perf_boot_file *perf_boot_file_open(const struct perf_boot_profile *profile)
{
	struct perf_boot_file *file = kzalloc(sizeof(*file), GFP_KERNEL);
	unsigned long *used;
	int err;

	if (!file)
		return ERR_PTR(-ENOMEM);

	file->profile = profile;
	used = perf_boot_alloc_used_bitmap();
	err = used ? write_fixed_parts(file, used) : -ENOMEM;
	kvfree(used);
	if (!err)
		return file;

	perf_boot_file_close(file);
	return ERR_PTR(err);
}

/**
 * perf_boot_file_close() - free a file, but not its profile
 * @file: the file
 *
 * Context: Process context. May sleep.
 */
void perf_boot_file_close(struct perf_boot_file *file)
{
	stop_writer(file);
	kvfree(file->head.buffer);
	kvfree(file->tail.buffer);
	kvfree(file->batch.buffer);
	kfree(file);
}

/**
 * perf_boot_file_get_size() - get the size of a file
 * @file: the file
 *
 * Context: Any context.
 * Return: the size in bytes.
 */
u64 perf_boot_file_get_size(const struct perf_boot_file *file)
{
	return get_tail_offset(file) + file->tail.size;
}

/* Makes the batch cover @offset. A position before the batch restarts the writer. */
static int seek_records(struct perf_boot_file *file, u64 offset)
{
	int err = 0;

	if (!file->batch.buffer)
		err = alloc_buffer(&file->batch, PERF_BOOT_BATCH_CAPACITY);
	if (offset < file->batch_offset)
		stop_writer(file);

	while (!err && offset - file->batch_offset >= file->batch.used) {
		err = write_batch(file, NULL);
		/* A stalled CPU dropped a span of a snapshot after the records were measured. */
		if (!err && !file->writer &&
		    file->batch_offset + file->batch.used != get_tail_offset(file))
			err = -EIO;
	}
	if (err)
		file->batch.used = 0;
	return err;
}

/**
 * perf_boot_file_read() - copy a range of a file
 * @file: the file
 * @to: receives the bytes
 * @count: the size of @to
 * @offset: the position in the file
 *
 * Context: Process context. May sleep. The caller serializes the calls for one file.
 * Return: @count, less at the end of the file, or a negative errno.
 */
ssize_t perf_boot_file_read(struct perf_boot_file *file, void *to, size_t count, u64 offset)
{
	const struct perf_boot_output *part;
	size_t copied = 0, length;
	u64 start;
	int err;

	while (copied < count && offset < perf_boot_file_get_size(file)) {
		if (offset < file->data.offset) {
			part = &file->head;
			start = 0;
		} else if (offset >= get_tail_offset(file)) {
			part = &file->tail;
			start = get_tail_offset(file);
		} else {
			err = seek_records(file, offset);
			if (err)
				return err;
			part = &file->batch;
			start = file->batch_offset;
		}
		length = min_t(u64, count - copied, start + part->used - offset);
		memcpy(to + copied, part->buffer + (offset - start), length);
		copied += length;
		offset += length;
	}
	return copied;
}
