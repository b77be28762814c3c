// SPDX-License-Identifier: GPL-2.0
/* Writes waits and wake-ups to the boot's logs. */

#include <linux/sched/signal.h>
#include <linux/sched/stat.h>
#include <linux/slab.h>

#include "base/clock.h"
#include "record/callchain.h"
#include "record/disk.h"
#include "record/object.h"
#include "record/wait.h"
#include "record/wait_log.h"

/* Allows for tasks that are created between the size estimate and the scan. */
#define EXTRA_TASKS	32

/* A run that lasts this long is recorded, whatever it did. */
#define MAX_IDLE_RUN_NS	(100 * NSEC_PER_USEC)

DEFINE_PER_CPU(struct perf_boot_idle_run, perf_boot_idle_run);

static u8 get_recorded_kind(const struct perf_wait *wait)
{
	return perf_wait_is_idle(wait) ? PERF_WAIT_IDLE : wait->kind;
}

static enum perf_boot_record_type get_record_type(const struct perf_wait *wait)
{
	return perf_wait_is_block(wait->kind) ? PERF_BOOT_RECORD_WAIT : PERF_BOOT_RECORD_RUNNABLE;
}

static struct perf_boot_callchain *get_wait_chain(struct perf_boot_log *log)
{
	return &perf_boot_get_scratch(log)->wait_chain;
}

/* Sets all fields but queue_cpu, open and primitive. */
static struct perf_boot_wait *reserve_wait(struct perf_boot_log *log, const struct perf_wait *wait,
					   bool with_chain)
{
	struct perf_boot_wait *record;

	record = perf_boot_reserve(log, get_record_type(wait), sizeof(*record),
				   with_chain ? get_wait_chain(log) : NULL);
	if (!record)
		return NULL;

	record->off_at = wait->logged_from;
	record->ready_at = wait->ready_at;
	record->deadline = wait->timeout && wait->kind != PERF_WAIT_PREEMPTED ? wait->deadline : 0;
	record->armed_at = wait->armed_at;
	record->armer = wait->armer;
	record->cause = wait->cause;
	record->for_lock = wait->for_lock;
	record->waker = wait->waker;
	record->prev = wait->prev;
	record->waker_cpu = wait->waker_cpu;
	record->kind = get_recorded_kind(wait);
	record->waker_context = wait->waker_context;
	return record;
}

/* An interrupt that wakes an idle thread may be ending a timed sleep within a work item. */
static bool needs_chain(const struct perf_wait *wait)
{
	return perf_wait_is_block(wait->kind) || wait->kind == PERF_WAIT_SPINNING ||
	       (wait->kind == PERF_WAIT_IDLE_INTERRUPTIBLE && wait->waker_context);
}

/**
 * perf_boot_log_wait() - record the current task's finished wait
 * @wait: its timestamps
 * @now: the time at which it ended
 *
 * Context: Interrupts disabled.
 */
void perf_boot_log_wait(const struct perf_wait *wait, u64 now)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);
	struct perf_boot_wait *record;
	bool with_chain, primitive;

	if (!log)
		return;

	if (IS_ENABLED(CONFIG_CFS_BANDWIDTH) && wait->kind != PERF_WAIT_SPINNING)
		perf_boot_log_throttling(wait->ready_at);

	with_chain = needs_chain(wait) && !log->full_at;
	primitive = with_chain && perf_boot_unwind_wait(get_wait_chain(log));
	record = reserve_wait(log, wait, with_chain);
	if (!record)
		return;

	if (perf_boot_get_elapsed(wait->ready_at, wait->moved_at) > now - wait->moved_at)
		record->queue_cpu = wait->moved_from;
	else
		record->queue_cpu = raw_smp_processor_id();
	record->open = false;
	record->primitive = primitive;
	perf_wait_commit(log, &record->record);

	if (IS_ENABLED(CONFIG_BLOCK) && perf_wait_is_block(wait->kind))
		perf_boot_log_disk(false, wait->logged_from);
	if (perf_wait_is_idle(wait) && wait->waker_context)
		*this_cpu_ptr(&perf_boot_idle_run) =
			(struct perf_boot_idle_run) { record, wait->request_count };
}

static bool has_only_dropped_spans(const void *start, const void *end)
{
	const struct perf_boot_record *record;

	perf_boot_for_each_record(record, start, end - start) {
		if (record->type != PERF_BOOT_RECORD_BEGIN ||
		    ((const struct perf_boot_begin *)record)->state != PERF_BOOT_SPAN_DROPPED)
			return false;
	}
	return true;
}

/**
 * perf_boot_end_idle_run() - remove the records of a run that was only housekeeping
 * @prev: the kernel thread that leaves the CPU
 * @next: the task that gets the CPU
 *
 * Timers wake several kernel threads each second, which would fill the log of an idle
 * machine. If such a run was short, requested nothing and delayed no other work, the thread's
 * next idle wait continues the previous one.
 *
 * Context: Under the run queue's lock, before the context switch.
 */
void perf_boot_end_idle_run(struct task_struct *prev, struct task_struct *next)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);
	struct perf_boot_idle_run run = *this_cpu_ptr(&perf_boot_idle_run);
	struct perf_wait *wait = &prev->perf_wait;
	struct perf_boot_wait record;
	unsigned long end;

	__this_cpu_write(perf_boot_idle_run.wait, NULL);
	if (!log || !perf_wait_is_idle(wait) || wait->request_count != run.request_count ||
	    (next->pid && !perf_wait_is_idle(&next->perf_wait)))
		return;

	record = *run.wait;
	end = READ_ONCE(log->committed);
	if (record.record.tid != prev->pid ||
	    wait->logged_from >= record.record.time + perf_boot_ns_to_ticks(MAX_IDLE_RUN_NS) ||
	    !has_only_dropped_spans((void *)run.wait + record.record.size, log->data + end) ||
	    !perf_boot_log_truncate(log, end, (u8 *)run.wait - log->data))
		return;

	log->wait_bytes -= min_t(unsigned long, log->wait_bytes, record.record.size);
	wait->logged_from = record.off_at;
	next->perf_wait.prev = record.prev;
}

static void set_sums(struct perf_boot_short_waits *record, const struct perf_wait *wait)
{
	record->since = wait->short_since;
	record->blocked = wait->short_blocked;
	record->runnable = wait->short_runnable;
	record->waker = -1;
	record->prev = -1;
	record->waker_cpu = wait->waker_cpu;
	record->waker_context = wait->waker_context;
	record->kind = get_recorded_kind(wait);
	record->primitive = false;
}

/**
 * perf_boot_log_short_waits() - record and reset the current task's sums of short waits
 * @wait: its state
 * @is_last_current: whether the task is returning from the last of those waits
 *
 * Context: Interrupts disabled.
 */
void perf_boot_log_short_waits(struct perf_wait *wait, bool is_last_current)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);
	struct perf_boot_short_waits *record = NULL;
	bool with_chain, primitive;

	if (log && perf_boot_options.waits != PERF_BOOT_WAITS_OFF) {
		with_chain = is_last_current && needs_chain(wait) && !log->full_at;
		primitive = with_chain && perf_boot_unwind_wait(get_wait_chain(log));
		record = perf_boot_reserve(log, PERF_BOOT_RECORD_SHORT_WAITS, sizeof(*record),
					   with_chain ? get_wait_chain(log) : NULL);
	}
	if (record) {
		set_sums(record, wait);
		if (is_last_current) {
			record->waker = wait->waker;
			record->prev = wait->prev;
		}
		record->primitive = primitive;
		perf_wait_commit(log, &record->record);
		if (IS_ENABLED(CONFIG_BLOCK) && is_last_current && perf_wait_is_block(wait->kind))
			perf_boot_log_disk(true, wait->short_since);
	}
	wait->short_since = 0;
	wait->short_blocked = 0;
	wait->short_runnable = 0;
}

/**
 * perf_boot_flush_short_waits() - record the short waits of an exiting task, if they add up
 *
 * Context: Process context.
 */
void perf_boot_flush_short_waits(void)
{
	struct perf_wait *wait = &current->perf_wait;
	unsigned long flags;

	local_irq_save(flags);
	if (wait->short_since && wait->short_blocked + wait->short_runnable >=
				 perf_boot_ns_to_ticks(perf_boot_options.waits))
		perf_boot_log_short_waits(wait, false);
	local_irq_restore(flags);
}

/**
 * perf_boot_log_wakeup() - record a wake-up with the waker's call chain
 * @task: the task being woken
 * @blocked: the ticks for which it was blocked
 * @caller: the return address at which the chain starts
 *
 * Context: Interrupts disabled, holding @task's pi_lock.
 */
void perf_boot_log_wakeup(const struct task_struct *task, u64 blocked, unsigned long caller)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);
	struct perf_boot_wakeup *record;

	if (!log)
		return;

	if (!log->full_at)
		perf_boot_unwind_caller(get_wait_chain(log), caller, NULL);
	record = perf_boot_reserve(log, PERF_BOOT_RECORD_WAKEUP, sizeof(*record),
				   get_wait_chain(log));
	if (!record)
		return;

	record->blocked = blocked;
	record->woken = task->pid;
	record->context = interrupt_context_level();
	perf_wait_commit(log, &record->record);
}

static void log_open_wait(struct perf_boot_log *log, struct task_struct *task)
{
	struct perf_boot_wait *record;
	struct perf_wait wait;

	if (!perf_wait_peek(task, &wait) || task->exit_state)
		return;

	if (perf_wait_is_block(wait.kind))
		perf_boot_unwind_task(get_wait_chain(log), task);

	preempt_disable();
	record = reserve_wait(log, &wait, perf_wait_is_block(wait.kind));
	if (record) {
		record->record.pid = task->tgid;
		record->record.tid = task->pid;
		record->queue_cpu = task_cpu(task);
		record->open = true;
		record->primitive = false;
		perf_boot_commit(log, &record->record);
	}
	preempt_enable();
}

/**
 * perf_boot_log_open_waits() - record the wait of every task that is off the CPU
 * @log: a log that only the caller writes to
 *
 * Context: Any context.
 */
void perf_boot_log_open_waits(struct perf_boot_log *log)
{
	struct task_struct *process, *task;

	if (perf_boot_options.waits == PERF_BOOT_WAITS_OFF)
		return;

	rcu_read_lock();
	for_each_process_thread(process, task)
		log_open_wait(log, task);
	rcu_read_unlock();
}

/* With raised thresholds, the sums that have no record yet are too long to omit. */
static void log_pending_sums(struct perf_boot_log *log, u64 end)
{
	struct perf_boot_short_waits *record;
	struct task_struct *process, *task;
	struct perf_wait wait;

	rcu_read_lock();
	for_each_process_thread(process, task) {
		perf_wait_peek(task, &wait);
		if (!wait.short_since || wait.short_since >= end || task->exit_state)
			continue;

		record = perf_boot_reserve(log, PERF_BOOT_RECORD_SHORT_WAITS, sizeof(*record),
					   NULL);
		if (!record)
			break;
		set_sums(record, &wait);
		record->record.time = end;
		record->record.pid = task->tgid;
		record->record.tid = task->pid;
		perf_boot_commit(log, &record->record);
	}
	rcu_read_unlock();
}

static size_t estimate_open_waits_size(void)
{
	size_t chain = (perf_boot_options.depth + 1) * sizeof(u64);
	size_t size = EXTRA_TASKS * (sizeof(struct perf_boot_wait) + chain);
	struct task_struct *process, *task;

	rcu_read_lock();
	for_each_process_thread(process, task) {
		size += sizeof(struct perf_boot_wait) + sizeof(struct perf_boot_short_waits);
		/* A task that blocks after this estimate uses the space of EXTRA_TASKS. */
		if (perf_wait_is_block(data_race(task->perf_wait.kind)))
			size += chain;
	}
	rcu_read_unlock();
	return size;
}

/**
 * perf_boot_collect_open_waits() - fill a profile's last slice with the open waits
 * @profile: the profile
 *
 * Context: Process context. May sleep, but does not invoke the OOM killer.
 */
void perf_boot_collect_open_waits(struct perf_boot_profile *profile)
{
	const gfp_t gfp = GFP_KERNEL | __GFP_NORETRY | __GFP_NOWARN;
	size_t bytes = PERF_BOOT_LOG_OVERHEAD + PERF_BOOT_LOG_RESERVE + estimate_open_waits_size();
	struct perf_boot_log *log = kvmalloc(bytes, gfp);
	u64 *lost = profile->metadata.lost;

	if (log) {
		perf_boot_log_init(log, bytes);
		if (perf_wait_is_coarse() || perf_wait_config.min_wait >= perf_wait_config.min_sum)
			log_pending_sums(log, profile->metadata.end);
		perf_boot_log_open_waits(log);
		lost[PERF_BOOT_RECORD_WAIT] += local_read(&log->lost[PERF_BOOT_RECORD_WAIT]);
		lost[PERF_BOOT_RECORD_RUNNABLE] +=
			local_read(&log->lost[PERF_BOOT_RECORD_RUNNABLE]);
		/* Copy the records, since the log was sized for the worst case. */
		profile->memory = kvmalloc(log->committed, gfp);
	}

	if (profile->memory) {
		profile->slices[profile->metadata.nr_cpus] = (struct perf_boot_slice) {
			.data = memcpy(profile->memory, log->data, log->committed),
			.size = log->committed,
		};
	} else {
		lost[PERF_BOOT_RECORD_WAIT] += nr_threads;
	}
	kvfree(log);
}
