/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_LOG_H
#define _PERF_BOOT_LOG_H

#include <linux/percpu.h>
#include <linux/perf_boot.h>
#include <asm/local.h>

#include "base/clock.h"
#include "log/frames.h"
#include "log/records.h"

/* The bytes at the end of a log that only PERF_BOOT_PRIO_CRITICAL may use. */
#define PERF_BOOT_LOG_RESERVE	SZ_4K

/* A reader of a live log skips records newer than this, which may still be modified. */
#define PERF_BOOT_READER_LAG_US	10000

enum perf_boot_priority {
	PERF_BOOT_PRIO_LOW,	/* calls and tracepoints, which can be very frequent */
	PERF_BOOT_PRIO_MEDIUM,	/* symbols, which samples need for their names */
	PERF_BOOT_PRIO_HIGH,
	PERF_BOOT_PRIO_CRITICAL,	/* records that end a span, a phase or a symbol */
};

static __always_inline enum perf_boot_priority
perf_boot_get_priority(enum perf_boot_record_type type)
{
	switch (type) {
	case PERF_BOOT_RECORD_CALL:
	case PERF_BOOT_RECORD_IRQCALL:
	case PERF_BOOT_RECORD_TRACE:
		return PERF_BOOT_PRIO_LOW;
	case PERF_BOOT_RECORD_SYMBOL:
		return PERF_BOOT_PRIO_MEDIUM;
	case PERF_BOOT_RECORD_END:
	case PERF_BOOT_RECORD_PHASE:
	case PERF_BOOT_RECORD_SYMBOL_UNLOAD:
		return PERF_BOOT_PRIO_CRITICAL;
	default:
		return PERF_BOOT_PRIO_HIGH;
	}
}

/* The state of sampling on one CPU. */
struct perf_boot_sampler {
	u64	last;		/* time of the last sample */
	u64	due;		/* time from which a checkpoint takes a sample */
	u64	resumed_at;	/* end of the last idle state; U64_MAX during one */
	u64	idle_since;	/* start of the last idle state */
	u64	idle_time;	/* sum of the idle states that have ended */
	u64	scope_start;	/* of the open timed scope with interrupts off, or 0 */
	u64	step_start;	/* when @step began or continued */
	struct perf_boot_step step;
	u32	last_offset;	/* of the last sample in the log */
	u32	interval;	/* of the running source, in ns */
	u8	source;		/* the source of the last interrupt sample */
	u8	overrun_count;	/* consecutive samples that took too long */
	bool	in_idle_loop;	/* also while it handles an interrupt */
	bool	has_steps;	/* this CPU has neither timers nor other tasks yet */
	bool	busy;		/* makes an NMI that interrupts a sample skip its own */
};

/**
 * struct perf_boot_log - an append-only log, at the start of its own memory
 * @head: bytes reserved
 * @committed: bytes that a reader on any CPU may read
 * @writers: reservations in progress, which nest as interrupts do
 * @size: bytes of @data
 * @flushed: in a persistent log, the bytes that have been written back from the cache
 * @wait_bytes: the part of @head that has the records of waits and objects
 * @limits: for each priority, the offset up to which it may fill @data
 * @checksum_key: if not 0, each record gets a checksum with this key
 * @temporary: an early log, which must not become full before it is copied
 * @full_at: when the first record of at least PERF_BOOT_PRIO_HIGH was dropped
 * @lost: the number of dropped records, by type
 * @sampler: not in per-CPU data, because that is copied during the recording
 * @data: the records, in time order; never zeroed
 *
 * Only one CPU writes, with preemption disabled, so there is no lock.
 */
struct perf_boot_log {
	local_t			head;
	unsigned long		committed;
	unsigned int		writers;
	unsigned long		size;
	unsigned long		flushed;
	unsigned long		wait_bytes;
	unsigned long		limits[PERF_BOOT_PRIO_CRITICAL + 1];
	u32			checksum_key;
	bool			temporary;
	u64			full_at;
	local_t			lost[PERF_BOOT_RECORD_TYPES];
	struct perf_boot_sampler sampler;
	u8			data[] __aligned(8);
};

/**
 * struct perf_boot_scratch - the writer's buffers, which are freed with the log's unused part
 * @sample_chain: the call chain of a sample
 * @wait_chain: the call chain of a wait or wake-up; separate, as a sample can interrupt those
 */
struct perf_boot_scratch {
	struct perf_boot_callchain	sample_chain;
	struct perf_boot_callchain	wait_chain;
};

#define PERF_BOOT_LOG_OVERHEAD	(sizeof(struct perf_boot_log) + sizeof(struct perf_boot_scratch))

/* Only for the log's writer. */
static __always_inline struct perf_boot_scratch *perf_boot_get_scratch(struct perf_boot_log *log)
{
	return (void *)log->data + log->size;
}

/* This CPU's log, or NULL if this CPU is not being recorded. */
DECLARE_PER_CPU(struct perf_boot_log *, perf_boot_active_log);

/*
 * Disables preemption and returns this CPU's log, or NULL. Logs are freed only after an
 * RCU grace period, so all of them remain valid until perf_boot_log_put().
 */
static __always_inline struct perf_boot_log *perf_boot_log_get(void)
{
	preempt_disable_notrace();
	return raw_cpu_read(perf_boot_active_log);
}

static __always_inline void perf_boot_log_put(void)
{
	preempt_enable_notrace();
}

/* The acquire pairs with the release in perf_boot_commit(). */
#define perf_boot_log_read_committed(log)	smp_load_acquire(&(log)->committed)

#define perf_boot_for_each_record(record, data, bytes)			\
	for (record = (void *)(data);					\
	     (void *)record < (void *)(data) + (bytes);			\
	     record = (void *)record + record->size)

/* Returns true once per 256 KiB of a log, where a scan should call cond_resched(). */
static inline bool perf_boot_is_resched_point(const struct perf_boot_record *record)
{
	return ((unsigned long)record ^ ((unsigned long)record + record->size)) >= SZ_256K;
}

void perf_boot_drop_record(struct perf_boot_log *log, enum perf_boot_record_type type);

/* perf_boot_reserve() without writing the frames; inline for the most frequent records. */
static __always_inline void *__perf_boot_reserve(struct perf_boot_log *log,
						 enum perf_boot_record_type type, size_t unpadded,
						 unsigned int nr_frames)
{
	size_t fixed = round_up(unpadded, 8), size = fixed + nr_frames * sizeof(u64);
	struct perf_boot_record *record;
	unsigned long head;
	u64 time;

	if (!log)
		return NULL;

	WRITE_ONCE(log->writers, log->writers + 1);
	barrier();

	/*
	 * If an interrupt reserves a record after the clock is read, the cmpxchg fails
	 * and the clock is read again. This keeps the log in time order.
	 */
	do {
		head = local_read(&log->head);
		if (unlikely(head + size > log->limits[perf_boot_get_priority(type)])) {
			perf_boot_drop_record(log, type);
			return NULL;
		}
		time = perf_boot_read_clock();
	} while (local_cmpxchg(&log->head, head, head + size) != head);

	record = (void *)log->data + head;
	*record = (struct perf_boot_record) {
		.type		= type,
		.nr_frames	= nr_frames,
		.size		= size,
		.time		= time,
		.pid		= current->tgid,
		.tid		= current->pid,
	};
	/* Only the last word can hold padding. */
	if (fixed != unpadded)
		*(u64 *)((void *)record + fixed - 8) = 0;
	return record;
}

struct perf_boot_log *perf_boot_log_init(void *memory, size_t bytes);
void *perf_boot_reserve(struct perf_boot_log *log, enum perf_boot_record_type type,
			size_t size, const struct perf_boot_callchain *chain);
void perf_boot_commit(struct perf_boot_log *log, struct perf_boot_record *record);
u32 perf_boot_compute_checksum(const struct perf_boot_record *record, u32 key, size_t offset);
void perf_boot_persist_record(struct perf_boot_log *log, struct perf_boot_record *record);
void perf_boot_retract(struct perf_boot_log *log, struct perf_boot_record *record);
bool perf_boot_log_truncate(struct perf_boot_log *log, unsigned long from, unsigned long to);
void perf_boot_log_copy(struct perf_boot_log *to, const struct perf_boot_log *from);

/* The number of readers of live logs. Increment it an RCU grace period before reading. */
extern atomic_t perf_boot_live_readers;

/* If not NULL, called once for each log that becomes full, in any context. */
extern void (*perf_boot_log_full_callback)(void);

#endif /* _PERF_BOOT_LOG_H */
