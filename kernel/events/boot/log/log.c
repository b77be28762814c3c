// SPDX-License-Identifier: GPL-2.0
/* The per-CPU logs: reserve, fill in, commit. Safe in any context, including NMI. */

#include <linux/cache.h>
#include <linux/jhash.h>
#include <linux/string.h>

#include "base/flush.h"
#include "log/log.h"

/* The header remains allocated after the stop. Put writer-only data in the scratch area. */
static_assert(sizeof(struct perf_boot_log) <= SZ_512);

DEFINE_PER_CPU(struct perf_boot_log *, perf_boot_active_log);
void (*perf_boot_log_full_callback)(void) __ro_after_init;
atomic_t perf_boot_live_readers;

/**
 * perf_boot_log_init() - initialize an empty log
 * @memory: the memory for the log, aligned to 8 bytes
 * @bytes: the size of @memory
 *
 * Context: Any context.
 * Return: the log, at the start of @memory.
 */
struct perf_boot_log *perf_boot_log_init(void *memory, size_t bytes)
{
	struct perf_boot_log *log = memory;

	*log = (struct perf_boot_log) { .size = round_down(bytes - PERF_BOOT_LOG_OVERHEAD, 8) };
	log->limits[PERF_BOOT_PRIO_CRITICAL] = log->size;
	log->limits[PERF_BOOT_PRIO_HIGH] = log->size - PERF_BOOT_LOG_RESERVE;
	log->limits[PERF_BOOT_PRIO_MEDIUM] = log->limits[PERF_BOOT_PRIO_HIGH] / 8 * 7;
	log->limits[PERF_BOOT_PRIO_LOW] = log->limits[PERF_BOOT_PRIO_HIGH] / 4 * 3;
	/* No checkpoint takes a sample until the CPU starts sampling. */
	log->sampler.due = U64_MAX;
	return log;
}

static void mark_full(struct perf_boot_log *log, u64 time)
{
	enum perf_boot_priority priority;

	/* Also reject smaller records from now on, so that the log has no gaps. */
	for (priority = 0; priority < PERF_BOOT_PRIO_CRITICAL; priority++)
		log->limits[priority] = 0;
	log->full_at = time ?: 1;
}

static void end_write(struct perf_boot_log *log)
{
	unsigned long head;

	barrier();
	if (log->writers > 1) {
		WRITE_ONCE(log->writers, log->writers - 1);
		return;
	}

	for (;;) {
		head = local_read(&log->head);
		/* Pairs with perf_boot_log_read_committed(). */
		smp_store_release(&log->committed, head);
		/* Pairs with the stream's wait for a stalled writer. */
		smp_store_release(&log->writers, 0);
		barrier();
		/* If head moved, a nested writer left its record for this one to publish. */
		if (likely(head == local_read(&log->head)))
			return;
		WRITE_ONCE(log->writers, 1);
	}
}

/**
 * perf_boot_drop_record() - count a failed reservation, and end its write
 * @log: this CPU's log
 * @type: the type of the record that did not fit
 *
 * Context: The log's CPU, with preemption disabled. Safe in an NMI.
 */
void perf_boot_drop_record(struct perf_boot_log *log, enum perf_boot_record_type type)
{
	local_inc(&log->lost[type]);
	if (!log->full_at && perf_boot_get_priority(type) >= PERF_BOOT_PRIO_HIGH) {
		mark_full(log, perf_boot_read_clock());
		if (perf_boot_log_full_callback)
			perf_boot_log_full_callback();
	}
	end_write(log);
}

/**
 * perf_boot_reserve() - start a record
 * @log: this CPU's log, or NULL
 * @type: the record's type
 * @size: the record's size without frames
 * @chain: the frames to append, or NULL
 *
 * Context: The log's CPU, with preemption disabled. Safe in an NMI.
 * Return: the record with its header and frames written, for the caller to complete and pass to
 * perf_boot_commit(); or NULL if @log is NULL or the record was dropped.
 */
void *perf_boot_reserve(struct perf_boot_log *log, enum perf_boot_record_type type,
			size_t size, const struct perf_boot_callchain *chain)
{
	unsigned int nr_frames = chain ? chain->nr - chain->first : 0;
	void *record = __perf_boot_reserve(log, type, size, nr_frames);

	if (record && nr_frames)
		memcpy(record + round_up(size, 8), chain->ip + chain->first,
		       nr_frames * sizeof(u64));
	return record;
}

/**
 * perf_boot_compute_checksum() - compute the checksum of a record
 * @record: the record
 * @key: the log's checksum key
 * @offset: the record's offset in its log, included to reject relocated records
 *
 * Context: Any context.
 * Return: the checksum.
 */
u32 perf_boot_compute_checksum(const struct perf_boot_record *record, u32 key, size_t offset)
{
	size_t length = record->size - offsetof(struct perf_boot_record, time);

	key = jhash_3words(record->type << 8 | record->nr_frames, record->size, offset, key);
	return jhash2((const u32 *)&record->time, length / sizeof(u32), key);
}

/* A reset need not write dirty cache lines back. */
static noinline void persist_record(struct perf_boot_log *log, struct perf_boot_record *record)
{
	unsigned long offset = (u8 *)record - log->data;
	unsigned long start = min(READ_ONCE(log->flushed), offset);

	record->checksum = perf_boot_compute_checksum(record, log->checksum_key, offset);

	/* The flush can itself be traced. These records are flushed with the next other one. */
	if (perf_boot_get_priority(record->type) == PERF_BOOT_PRIO_LOW)
		return;

	/* A nested writer must not claim the record that it interrupted. */
	if (READ_ONCE(log->writers) == 1 && local_read(&log->head) == offset + record->size)
		WRITE_ONCE(log->flushed, offset + record->size);
	perf_boot_flush_cache(log->data + start, offset + record->size - start);
}

/**
 * perf_boot_persist_record() - checksum a record and write it to memory, if its log is persistent
 * @log: the log that contains @record
 * @record: a record that is new or was modified after its commit
 *
 * Context: Any context.
 */
void perf_boot_persist_record(struct perf_boot_log *log, struct perf_boot_record *record)
{
	if (unlikely(log->checksum_key))
		persist_record(log, record);
}

/**
 * perf_boot_commit() - publish a record to readers
 * @log: this CPU's log
 * @record: a completed record from perf_boot_reserve()
 *
 * A nested record becomes visible when the outermost one is committed.
 *
 * Context: The log's CPU, with preemption disabled. Safe in an NMI.
 */
void perf_boot_commit(struct perf_boot_log *log, struct perf_boot_record *record)
{
	perf_boot_persist_record(log, record);
	end_write(log);
}

/**
 * perf_boot_retract() - end a reservation, and let the next record overwrite it
 * @log: this CPU's log
 * @record: a completed record from perf_boot_reserve()
 *
 * Only a recovery after a reset sees the record, unless a nested one follows it.
 *
 * Context: The log's CPU, with preemption disabled. Safe in an NMI.
 */
void perf_boot_retract(struct perf_boot_log *log, struct perf_boot_record *record)
{
	unsigned long offset = (u8 *)record - log->data;

	perf_boot_persist_record(log, record);
	log->flushed = min(log->flushed, offset);
	local_cmpxchg(&log->head, offset + record->size, offset);
	end_write(log);
}

/**
 * perf_boot_log_truncate() - remove the last records of a log
 * @log: this CPU's log
 * @from: the end of the last record that the caller has examined
 * @to: the offset of the first record to remove
 *
 * Context: The log's CPU, with preemption disabled.
 * Return: false if the log has grown beyond @from, or if a reader may have seen the records.
 */
bool perf_boot_log_truncate(struct perf_boot_log *log, unsigned long from, unsigned long to)
{
	bool is_truncated;

	if (atomic_read(&perf_boot_live_readers))
		return false;

	WRITE_ONCE(log->writers, log->writers + 1);
	barrier();
	log->flushed = min(log->flushed, to);
	is_truncated = local_cmpxchg(&log->head, from, to) == from;
	end_write(log);
	return is_truncated;
}

/**
 * perf_boot_log_copy() - copy all records to a new log
 * @to: an empty log, which counts the records that do not fit as lost
 * @from: the source log
 *
 * Context: Any context. The caller excludes writers of both logs.
 */
void perf_boot_log_copy(struct perf_boot_log *to, const struct perf_boot_log *from)
{
	const struct perf_boot_record *record;
	struct perf_boot_record *copy;
	unsigned long limit;

	to->sampler = from->sampler;
	to->sampler.last_offset = 0;
	memcpy(to->lost, from->lost, sizeof(to->lost));
	perf_boot_for_each_record(record, from->data, from->committed) {
		limit = to->limits[perf_boot_get_priority(record->type)];
		if (to->committed + record->size > limit) {
			local_inc(&to->lost[record->type]);
			mark_full(to, to->full_at ?: record->time);
			continue;
		}
		copy = memcpy(to->data + to->committed, record, record->size);
		perf_boot_persist_record(to, copy);
		to->committed += record->size;
	}
	local_set(&to->head, to->committed);
	if (from->full_at && !to->full_at)
		mark_full(to, from->full_at);
}
