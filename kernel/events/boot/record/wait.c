// SPDX-License-Identifier: GPL-2.0
/*
 * Enables the timestamping of waits for its two users, the boot's log and the wait-time
 * event, and reads a task's timestamps. A task is timestamped when it leaves the CPU and
 * when it is woken. When it runs again, the wait's duration is known and its stack is
 * unchanged, so a short wait needs no unwinding and a long one needs one record.
 */

#include <linux/mutex.h>
#include <linux/perf_boot.h>
#include <linux/sched.h>

#include "record/wait.h"

#define MAX_SHIFT	10

/* Short waits get a record when their sum reaches between once and three times this. */
#define SHORT_WAITS_NS	NSEC_PER_MSEC

DEFINE_STATIC_KEY_FALSE(perf_wait_key);

static DEFINE_MUTEX(users_lock);	/* protects users and perf_wait_config */
static unsigned int users;
struct perf_wait_config perf_wait_config __read_mostly = { .min_wait = U64_MAX };

/**
 * perf_wait_ticks_to_ns() - convert a difference of wait timestamps
 * @ticks: the difference
 *
 * Context: Any context.
 * Return: @ticks in ns.
 */
u64 perf_wait_ticks_to_ns(u64 ticks)
{
	if (!perf_wait_config.boot_clock)
		return ticks;
	return mul_u64_u64_div_u64(ticks, NSEC_PER_SEC, perf_boot_clock_get_hz());
}

/**
 * perf_wait_update_thresholds() - convert the thresholds, after a change of the clock's rate
 *
 * Context: Any context.
 */
void perf_wait_update_thresholds(void)
{
	u64 waits = perf_boot_options.waits;
	u8 shift = READ_ONCE(perf_wait_config.shift);

	WRITE_ONCE(perf_wait_config.min_wait,
		   waits == PERF_BOOT_WAITS_OFF ? U64_MAX : perf_boot_ns_to_ticks(waits) << shift);
	WRITE_ONCE(perf_wait_config.min_sum, perf_boot_ns_to_ticks(SHORT_WAITS_NS) << shift);
}

/**
 * perf_wait_commit() - commit a record that has a threshold, and keep such records from flooding
 * @log: this CPU's log
 * @record: the record of a wait, a wake-up or an object
 *
 * When these records have taken a quarter of a log, and again for each further 1/16, all
 * thresholds quadruple. More waits then count as short ones, whose time is kept in sums.
 *
 * Context: The log's CPU, with preemption disabled. Safe in an NMI.
 */
void perf_wait_commit(struct perf_boot_log *log, struct perf_boot_record *record)
{
	/* An update that an interrupt overwrites only delays the next step. */
	log->wait_bytes += record->size;
	perf_boot_commit(log, record);

	if (unlikely(log->wait_bytes >= log->size / 4) && !log->temporary) {
		u8 shift = min(2 * (log->wait_bytes / (log->size / 16) - 3), (ulong)MAX_SHIFT);

		if (shift > READ_ONCE(perf_wait_config.shift)) {
			WRITE_ONCE(perf_wait_config.shift, shift);
			perf_wait_update_thresholds();
		}
	}
}

/**
 * perf_wait_enable() - add a user of the wait hooks
 * @for_boot: true for the boot's log, false for a wait-time event
 *
 * Context: Process context. May sleep.
 */
void perf_wait_enable(bool for_boot)
{
	mutex_lock(&users_lock);
	WRITE_ONCE(perf_wait_config.nr_events, perf_wait_config.nr_events + !for_boot);
	if (!users++) {
		perf_wait_config.boot_clock = for_boot;
		perf_wait_update_thresholds();
		/* The hooks are patched one by one; invalidate timestamps taken meanwhile. */
		WRITE_ONCE(perf_wait_config.epoch, perf_wait_config.epoch + 1);
		static_branch_enable(&perf_wait_key);
		WRITE_ONCE(perf_wait_config.epoch, perf_wait_config.epoch + 1);
	}
	mutex_unlock(&users_lock);
}

/**
 * perf_wait_disable() - remove a user of the wait hooks
 * @for_boot: as passed to perf_wait_enable()
 *
 * Context: Process context. May sleep.
 */
void perf_wait_disable(bool for_boot)
{
	mutex_lock(&users_lock);
	WRITE_ONCE(perf_wait_config.nr_events, perf_wait_config.nr_events - !for_boot);
	if (!--users) {
		WRITE_ONCE(perf_wait_config.epoch, perf_wait_config.epoch + 1);
		static_branch_disable(&perf_wait_key);
	}
	mutex_unlock(&users_lock);
}

/**
 * perf_wait_peek() - read the wait state of a task without locking
 * @task: the task, which may be running or waking
 * @wait: receives its timestamps, with a ready_at of U64_MAX if it is still blocked
 *
 * Context: Any context.
 * Return: true if @task is off the CPU.
 */
bool perf_wait_peek(const struct task_struct *task, struct perf_wait *wait)
{
	/* A task that is being switched may be missed, or its wait may include the switch. */
	*wait = data_race(task->perf_wait);
	if (wait->kind == PERF_WAIT_PREEMPTED || wait->ready_at >= wait->off_at ||
	    task_is_running(task))
		wait->ready_at = perf_wait_get_ready_time(wait, U64_MAX);
	else
		wait->ready_at = U64_MAX;
	return perf_wait_is_off_cpu(wait);
}

/**
 * perf_wait_get_totals() - get a task's total wait times, including a wait in progress
 * @task: the task
 * @blocked: receives the ticks spent blocked
 * @runnable: receives the ticks spent waiting for a CPU
 *
 * Context: Any context.
 */
void perf_wait_get_totals(const struct task_struct *task, u64 *blocked, u64 *runnable)
{
	struct perf_wait wait;
	bool waiting = perf_wait_peek(task, &wait);
	u64 now = perf_boot_read_clock();

	*blocked = wait.blocked;
	*runnable = wait.runnable;
	if (waiting) {
		*blocked += perf_boot_get_elapsed(wait.off_at, min(wait.ready_at, now));
		*runnable += perf_boot_get_elapsed(wait.ready_at, now);
	}
}
