// SPDX-License-Identifier: GPL-2.0
/*
 * perf_boot.stream: the profile in perf's pipe format, following the recording until it
 * stops. Each reader has its own merge and polls for new records, so writers never notify
 * or wait for readers.
 */

#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/poll.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "base/clock.h"
#include "base/state.h"
#include "control/collect.h"
#include "control/core.h"
#include "perfdata/features.h"
#include "perfdata/writer.h"
#include "record/memory.h"
#include "record/tracepoints.h"

#define POLL_MS		20
#define SYMBOL_CHUNK	SZ_32K

/* The records that perf's tools add to the kernel's. */
#define RECORD_ATTR		64
#define RECORD_TRACING_DATA	66
#define RECORD_BUILD_ID		67
#define RECORD_FINISHED_ROUND	68
#define RECORD_EVENT_UPDATE	78
#define RECORD_FEATURE		80
#define EVENT_UPDATE_NAME	2

/**
 * struct stream - the state of one open file
 * @lock: serializes the threads that share the file
 * @pinned: the profile as of the open, whose reference prevents freeing the logs
 * @view: the part of the logs that is visible to @writer
 * @writer: its buffer holds the next bytes to be read
 * @used: the bitmap of the addresses that the records refer to
 * @symbols: the symbol table, once all records are written
 * @symbols_written: the number of bytes of @symbols that are in records
 * @consumed: the number of bytes of that buffer that have been read
 * @complete: the recording has stopped and @view includes all of it
 * @finished: the buffer holds the last bytes of the stream
 * @readable: the wait queue for poll()
 * @timer: wakes @readable after POLL_MS
 */
struct stream {
	struct mutex			lock;	/* protects the rest */
	struct perf_boot_profile	*pinned;
	struct perf_boot_profile	*view;
	struct perf_boot_writer		*writer;
	unsigned long			*used;
	struct perf_boot_output		symbols;
	size_t				symbols_written;
	size_t				consumed;
	bool				complete;
	bool				finished;
	wait_queue_head_t		readable;
	struct delayed_work		timer;
};

static void write_features(struct perf_boot_output *out, const struct perf_boot_profile *profile,
			   unsigned long features)
{
	unsigned int feature;
	size_t start;

	for_each_set_bit(feature, &features, BITS_PER_LONG) {
		start = emit_record_start(out, RECORD_FEATURE, 0);
		emit_u64(out, feature);
		perf_boot_write_feature(out, profile, feature);
		emit_record_end(out, start);
	}
}

static void write_event(struct perf_boot_output *out, const struct perf_boot_profile *profile,
			unsigned int event)
{
	size_t start = emit_record_start(out, RECORD_ATTR, 0);

	perf_boot_write_attr(out, profile, event);
	emit_u64(out, perf_boot_get_event_id(event));
	emit_record_end(out, start);

	start = emit_record_start(out, RECORD_EVENT_UPDATE, 0);
	emit_u64(out, EVENT_UPDATE_NAME);
	emit_u64(out, perf_boot_get_event_id(event));
	emit_string(out, perf_boot_get_event_name(profile, event));
	emit_record_end(out, start);
}

/* The data follows the record, which holds its size. */
static void write_tracing_data(struct perf_boot_output *out,
			       const struct perf_boot_profile *profile)
{
	size_t record = emit_record_start(out, RECORD_TRACING_DATA, 0), start;
	u32 size;

	emit_u64(out, 0);
	emit_record_end(out, record);

	start = out->used;
	perf_boot_write_tracing_data(out, profile);
	emit_padding(out, start, 0);
	size = out->used - start;
	emit_at(out, record + sizeof(struct perf_event_header), &size, sizeof(size));
}

static void write_header(struct perf_boot_output *out, const struct perf_boot_profile *profile)
{
	unsigned int event;

	emit_u64(out, PERF_BOOT_MAGIC);
	emit_u64(out, 2 * sizeof(u64));
	perf_boot_for_each_event(event, profile)
		write_event(out, profile, event);
	write_features(out, profile, PERF_BOOT_MACHINE_FEATURES);
	write_tracing_data(out, profile);
	perf_boot_write_build_id(out, profile, RECORD_BUILD_ID);
}

/* perf buffers one round of records to sort them; the second marker flushes it. */
static void write_rounds(struct perf_boot_output *out)
{
	emit_record_end(out, emit_record_start(out, RECORD_FINISHED_ROUND, 0));
	emit_record_end(out, emit_record_start(out, RECORD_FINISHED_ROUND, 0));
}

static void attach_final_profile(struct stream *stream)
{
	const struct perf_boot_profile *final = perf_boot_get_final_profile();
	struct perf_boot_profile *view = stream->view;
	u64 cycles_hz = view->metadata.cycles_hz, branches = view->metadata.branches;

	view->metadata = final->metadata;
	view->metadata.init = READ_ONCE(perf_boot_init_at);
	/* These must match the attributes that the header has declared. */
	view->metadata.cycles_hz = cycles_hz;
	view->metadata.branches = branches;
	memcpy(view->slices, final->slices, perf_boot_count_slices(view) * sizeof(*view->slices));
	stream->complete = true;
}

/* Returns the time up to which all records are in the view and are no longer modified. */
static u64 attach_live_logs(struct stream *stream, u64 now)
{
	u64 lag = perf_boot_ns_to_ticks(PERF_BOOT_READER_LAG_US * NSEC_PER_USEC);
	u64 until = perf_boot_get_elapsed(lag, now);
	struct perf_boot_log *log;
	unsigned int cpu;

	/* A CPU that has stalled inside a record may still commit one older than until. */
	for_each_possible_cpu(cpu) {
		log = perf_boot_get_cpu_log(cpu);
		/* Pairs with the release in end_write(). */
		while (log && smp_load_acquire(&log->writers) && !fatal_signal_pending(current))
			usleep_range(10, 100);
	}
	perf_boot_collect_logs(stream->view);
	return min(until, perf_boot_get_deadline());
}

/*
 * The pipe format has no position for a symbol table, so it is the payload of round
 * markers, which other readers ignore. Returns as perf_boot_write_batch() does.
 */
static int write_symbols(struct stream *stream)
{
	struct perf_boot_output *out = &stream->writer->out, *symbols = &stream->symbols;
	size_t start, size;

	if (!symbols->buffer) {
		*symbols = (struct perf_boot_output) { };
		perf_boot_write_kallsyms(symbols, stream->view, stream->used);
		*symbols = (struct perf_boot_output) { kvmalloc(symbols->used, GFP_KERNEL),
						       symbols->used };
		if (!symbols->buffer)
			return -ENOMEM;
		perf_boot_write_kallsyms(symbols, stream->view, stream->used);
	}

	size = min_t(size_t, symbols->size - stream->symbols_written, SYMBOL_CHUNK);
	start = emit_record_start(out, RECORD_FINISHED_ROUND, 0);
	emit_bytes(out, symbols->buffer + stream->symbols_written, size);
	emit_record_end(out, start);
	stream->symbols_written += size;
	return stream->symbols_written < symbols->size;
}

static void write_finish(struct stream *stream)
{
	struct perf_boot_profile *view = stream->view;
	unsigned int announced = view->nr_tracepoints;

	/* Update the lost counts. If allocation fails, the counts as of the open are used. */
	perf_boot_collect_tracepoints(view, false);
	view->nr_tracepoints = announced;
	view->unknown_trace_records = stream->writer->unknown_trace_records;

	perf_boot_write_finish(stream->writer);
	write_features(&stream->writer->out, view, BIT(PERF_BOOT_CMDLINE));
	stream->finished = true;
}

/* Refills the buffer, if it has been read and there is anything new. */
static int refill_buffer(struct stream *stream)
{
	struct perf_boot_writer *writer = stream->writer;
	struct perf_boot_output *out = &writer->out;
	u64 now, until = U64_MAX;
	int ret;

	if (stream->consumed < out->used || stream->finished)
		return 0;
	stream->consumed = 0;
	out->used = 0;

	/* Read the clock first: if the state is then still recording, the end is after now. */
	now = perf_boot_read_clock();
	if (READ_ONCE(perf_boot_state) == PERF_BOOT_RECORDING)
		until = attach_live_logs(stream, now);
	else if (!stream->complete)
		attach_final_profile(stream);
	perf_boot_merge_refill(&writer->merge);

	ret = perf_boot_write_batch(writer, until);
	if (!ret && stream->complete)
		ret = write_symbols(stream);
	if (!ret && stream->complete)
		write_finish(stream);
	if (out->used)
		write_rounds(out);
	return out->used ? 0 : ret;
}

static ssize_t read_buffered(struct stream *stream, char __user *to, size_t count)
{
	struct perf_boot_output *out = &stream->writer->out;
	int err = refill_buffer(stream);

	if (err)
		return err;
	if (stream->consumed == out->used)
		return stream->finished ? 0 : -EAGAIN;

	count = min(count, out->used - stream->consumed);
	if (copy_to_user(to, out->buffer + stream->consumed, count))
		return -EFAULT;
	stream->consumed += count;
	return count;
}

static ssize_t stream_read(struct file *file, char __user *to, size_t count, loff_t *position)
{
	struct stream *stream = file->private_data;
	ssize_t ret;

	for (;;) {
		if (mutex_lock_interruptible(&stream->lock))
			return -ERESTARTSYS;
		ret = read_buffered(stream, to, count);
		mutex_unlock(&stream->lock);

		if (ret != -EAGAIN || (file->f_flags & O_NONBLOCK))
			return ret;
		if (msleep_interruptible(POLL_MS))
			return -ERESTARTSYS;
	}
}

static void wake_pollers(struct work_struct *work)
{
	wake_up(&container_of(to_delayed_work(work), struct stream, timer)->readable);
}

static __poll_t stream_poll(struct file *file, poll_table *table)
{
	struct stream *stream = file->private_data;
	__poll_t mask = 0;

	poll_wait(file, &stream->readable, table);

	mutex_lock(&stream->lock);
	if (refill_buffer(stream))
		mask = EPOLLERR;
	else if (stream->consumed < stream->writer->out.used)
		mask = EPOLLIN | EPOLLRDNORM;
	else if (stream->finished)
		mask = EPOLLIN | EPOLLRDNORM | EPOLLHUP;
	mutex_unlock(&stream->lock);

	if (!(mask & EPOLLHUP))
		schedule_delayed_work(&stream->timer, msecs_to_jiffies(POLL_MS));
	return mask;
}

static void free_stream(struct stream *stream)
{
	if (stream->writer)
		kvfree(stream->writer->out.buffer);
	perf_boot_writer_destroy(stream->writer);
	kvfree(stream->symbols.buffer);
	kvfree(stream->used);
	perf_boot_profile_free(stream->view);
	perf_boot_profile_put(stream->pinned);
	kfree(stream);
}

static int start_stream(struct stream *stream)
{
	struct perf_boot_output header = { }, *out;
	struct perf_boot_profile *view;
	bool live;

	view = perf_boot_profile_alloc(nr_cpu_ids);
	stream->view = view;
	stream->used = perf_boot_alloc_used_bitmap();
	stream->writer = view && stream->used ? perf_boot_writer_create(view, stream->used) : NULL;
	if (!stream->writer)
		return -ENOMEM;

	view->metadata = stream->pinned->metadata;
	live = view->metadata.stop_reason == PERF_BOOT_REASON_SNAPSHOT;
	if (live) {
		view->metadata.end = perf_boot_get_deadline();
		view->metadata.has_symbols = true;
	}

	/* perf takes formats only once, so a module that is loaded later has none. */
	if (perf_boot_collect_tracepoints(view, live))
		return -ENOMEM;

	write_header(&header, view);
	out = &stream->writer->out;
	out->size = header.used + PERF_BOOT_BATCH_CAPACITY;
	out->buffer = kvmalloc(out->size, GFP_KERNEL);
	if (!out->buffer)
		return -ENOMEM;

	write_header(out, view);
	perf_boot_write_start(stream->writer);
	return 0;
}

static int stream_open_file(struct inode *inode, struct file *file)
{
	int err = security_locked_down(LOCKDOWN_PERF);
	struct perf_boot_profile *profile;
	struct stream *stream;

	if (err)
		return err;

	profile = perf_boot_profile_get();
	if (IS_ERR(profile))
		return PTR_ERR(profile);
	stream = kzalloc(sizeof(*stream), GFP_KERNEL);
	if (!stream) {
		perf_boot_profile_put(profile);
		return -ENOMEM;
	}

	stream->pinned = profile;
	mutex_init(&stream->lock);
	init_waitqueue_head(&stream->readable);
	INIT_DELAYED_WORK(&stream->timer, wake_pollers);
	err = start_stream(stream);
	if (err) {
		free_stream(stream);
		return err;
	}

	file->private_data = stream;
	return stream_open(inode, file);
}

static int stream_release(struct inode *inode, struct file *file)
{
	struct stream *stream = file->private_data;

	cancel_delayed_work_sync(&stream->timer);
	free_stream(stream);
	return 0;
}

static const struct file_operations stream_operations = {
	.open		= stream_open_file,
	.read		= stream_read,
	.poll		= stream_poll,
	.release	= stream_release,
};

static struct dentry *stream_file;

static int remove_stream_file(struct notifier_block *notifier, unsigned long action, void *data)
{
	debugfs_remove(stream_file);
	return NOTIFY_OK;
}

static struct notifier_block release_notifier = { .notifier_call = remove_stream_file };

static int __init perf_boot_stream_init(void)
{
	if (perf_boot_state == PERF_BOOT_OFF)
		return 0;

	stream_file = debugfs_create_file_unsafe("perf_boot.stream", 0400, NULL, NULL,
						 &stream_operations);
	return blocking_notifier_chain_register(&perf_boot_release_notifiers, &release_notifier);
}
subsys_initcall(perf_boot_stream_init);
