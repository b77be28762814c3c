/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_WAIT_H
#define _PERF_BOOT_WAIT_H

#include "base/clock.h"
#include "base/options.h"
#include "log/log.h"

/**
 * struct perf_wait_config - what the hooks read of their users
 * @min_wait: waits= in ticks, raised by @shift; U64_MAX for waits=off
 * @min_sum: likewise, the least sum of short waits that gets a record
 * @nr_events: the number of users that are wait-time events
 * @epoch: changes when the hooks are enabled or disabled, which invalidates timestamps
 * @shift: log2 of the factor by which a flood of records has raised the thresholds
 * @boot_clock: timestamps are from perf_boot_read_clock(), and not from local_clock()
 */
struct perf_wait_config {
	u64		min_wait;
	u64		min_sum;
	unsigned int	nr_events;
	u16		epoch;
	u8		shift;
	bool		boot_clock;
};

extern struct perf_wait_config perf_wait_config;

/*
 * Only a boot profile corrects its clock across CPUs and suspends. The choice of clock is
 * fixed until the last user is gone, so timestamps are always comparable.
 */
static __always_inline u64 perf_wait_read_clock(void)
{
	return (perf_wait_config.boot_clock ? perf_boot_read_clock() : local_clock()) ?: 1;
}

static inline bool perf_wait_is_off_cpu(const struct perf_wait *wait)
{
	return READ_ONCE(wait->off_at) && wait->epoch == READ_ONCE(perf_wait_config.epoch);
}

/*
 * Returns the time at which a runnable task became runnable. A ready_at before off_at is
 * from a wake-up that raced with the context switch, so the task never blocked.
 */
static inline u64 perf_wait_get_ready_time(const struct perf_wait *wait, u64 now)
{
	if (wait->kind == PERF_WAIT_PREEMPTED)
		return min(wait->off_at, now);
	return min(max(wait->ready_at, wait->off_at), now);
}

/* Returns what to compare with a threshold in place of the duration @ticks. */
static __always_inline u64 perf_wait_scale(u64 ticks)
{
	return ticks >> READ_ONCE(perf_wait_config.shift);
}

static inline bool perf_wait_is_coarse(void)
{
	return READ_ONCE(perf_wait_config.shift);
}

/* Tests @ticks against waits= inline, because most waits are shorter. */
static __always_inline bool perf_wait_meets_threshold(u64 ticks)
{
	return unlikely(ticks >= READ_ONCE(perf_wait_config.min_wait));
}

static inline bool perf_wait_is_idle(const struct perf_wait *wait)
{
	return wait->kind == PERF_WAIT_IDLE || wait->kind == PERF_WAIT_IDLE_INTERRUPTIBLE;
}

void perf_wait_update_thresholds(void);
void perf_wait_commit(struct perf_boot_log *log, struct perf_boot_record *record);
void perf_wait_enable(bool for_boot);
void perf_wait_disable(bool for_boot);
u64 perf_wait_ticks_to_ns(u64 ticks);
bool perf_wait_peek(const struct task_struct *task, struct perf_wait *wait);
void perf_wait_get_totals(const struct task_struct *task, u64 *blocked, u64 *runnable);

#endif /* _PERF_BOOT_WAIT_H */
