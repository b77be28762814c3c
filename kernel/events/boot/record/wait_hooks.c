// SPDX-License-Identifier: GPL-2.0
/* The scheduler's hooks: they timestamp waits, and pass the long ones to their consumers. */

#include <linux/hash.h>
#include <linux/perf_boot.h>
#include <linux/sched.h>
#include <uapi/linux/futex.h>

#include "record/disk.h"
#include "record/timer.h"
#include "record/wait.h"
#include "record/wait_event.h"
#include "record/wait_log.h"

static __always_inline void record_waker(struct perf_wait *wait, u64 now)
{
	wait->ready_at = now;
	wait->waker = current->pid;
	wait->waker_cpu = raw_smp_processor_id();
	wait->waker_context = likely(in_task()) ? 0 : interrupt_context_level();
}

/**
 * __perf_wait_new() - start the wait of a new task for its first run
 * @task: the new task
 *
 * Context: Process context, in the parent.
 */
void __perf_wait_new(struct task_struct *task)
{
	u64 now = perf_wait_read_clock();

	task->perf_wait = (struct perf_wait) {
		.off_at		= now,
		.logged_from	= now,
		.epoch		= READ_ONCE(perf_wait_config.epoch),
		.kind		= PERF_WAIT_NEW,
	};
	record_waker(&task->perf_wait, now);
}

/**
 * __perf_wait_waking() - timestamp a wake-up, and record it if the wait was long
 * @task: the task being woken
 *
 * Context: The waker, holding @task's pi_lock. Later hooks can run on @task's CPU.
 */
void __perf_wait_waking(struct task_struct *task)
{
	struct perf_wait *wait = &task->perf_wait;
	u64 now = perf_wait_read_clock(), blocked = perf_boot_get_elapsed(wait->off_at, now);

	record_waker(wait, now);
	wait->cause = PERF_WAIT_BY_WAKEUP;
	wait->io.has_woken = false;
	if (unlikely(current->perf_wait.io.completion))
		perf_boot_note_completion(&wait->io);
	if (likely(in_task()))
		current->perf_wait.request_count++;
	else
		perf_boot_set_wait_cause(wait);

	if (perf_wait_meets_threshold(blocked) && perf_wait_is_off_cpu(wait) &&
	    perf_wait_is_block(wait->kind))
		perf_boot_log_wakeup(task, blocked, _RET_IP_);
}

/**
 * __perf_wait_migrate() - timestamp a runnable task's move to another run queue
 * @task: the task, before its CPU is changed
 *
 * Context: Interrupts disabled.
 */
void __perf_wait_migrate(struct task_struct *task)
{
	task->perf_wait.moved_at = perf_wait_read_clock();
	task->perf_wait.moved_from = task_cpu(task);
}

static enum perf_wait_kind classify_wait(const struct task_struct *task, unsigned int state)
{
	if (state == TASK_RUNNING)
		return PERF_WAIT_PREEMPTED;
	if (task->in_iowait)
		return PERF_WAIT_IO;
	/* Idle kernel threads sleep in these states. A thread inside a span is not idle. */
	if ((task->flags & PF_KTHREAD) && !task->perf_wait.span) {
		if (state & (TASK_NOLOAD | TASK_PARKED))
			return PERF_WAIT_IDLE;
		if (state & TASK_INTERRUPTIBLE)
			return PERF_WAIT_IDLE_INTERRUPTIBLE;
	}
	return state & (TASK_UNINTERRUPTIBLE | TASK_RTLOCK_WAIT) ? PERF_WAIT_UNINTERRUPTIBLE :
								   PERF_WAIT_SLEEP;
}

/* Splits the wait that ends at @now into @blocked and @runnable, and adds both to the totals. */
static __always_inline void account_wait(struct perf_wait *wait, u64 now, u64 *blocked,
					 u64 *runnable)
{
	wait->ready_at = perf_wait_get_ready_time(wait, now);
	*blocked = perf_boot_get_elapsed(wait->off_at, wait->ready_at);
	*runnable = now - wait->ready_at;
	wait->blocked += *blocked;
	wait->runnable += *runnable;
}

static __always_inline void add_short_wait(struct perf_wait *wait, u64 blocked, u64 runnable)
{
	wait->short_since = wait->short_since ?: wait->off_at;
	wait->short_blocked += blocked;
	wait->short_runnable += runnable;
}

static __always_inline void clear_wait(struct perf_wait *wait)
{
	if (wait->kind != PERF_WAIT_PREEMPTED)
		wait->timeout = NULL;
	WRITE_ONCE(wait->off_at, 0);
}

/*
 * The wait that takes the sum over a limit represents all of them, so each wait is sampled
 * in proportion to its duration. The limit varies, or it would alias with a loop. @pending is
 * the duration of a wait that the sums do not include yet.
 */
static __always_inline bool should_log_short_waits(const struct perf_wait *wait, u64 pending)
{
	u64 sum = wait->short_blocked + wait->short_runnable + pending;
	u64 unit = READ_ONCE(perf_wait_config.min_sum);

	if (likely(sum < unit))
		return false;
	/* A preemption does not show where the task blocks. */
	if (wait->kind == PERF_WAIT_PREEMPTED &&
	    wait->short_blocked > wait->short_runnable + pending)
		return false;
	return sum >= unit + (unit * hash_64(wait->short_since ?: wait->off_at, 8) >> 7);
}

/* Returns false if the wait that ends at @now certainly needs no call chain and no record. */
static __always_inline bool may_have_consumer(const struct perf_wait *wait, u64 now)
{
	u64 duration = perf_boot_get_elapsed(wait->logged_from, now);

	return perf_wait_meets_threshold(duration) || READ_ONCE(perf_wait_config.nr_events) ||
	       should_log_short_waits(wait, duration);
}

/**
 * __perf_wait_switch() - start one task's wait and account for another's
 * @prev: the task that leaves the CPU
 * @next: the task that gets the CPU
 * @state: the state of @prev, or TASK_RUNNING if it was preempted
 *
 * If the wait of @next has a consumer, it remains open for __perf_wait_switched().
 *
 * Context: Under the run queue's lock, before the context switch.
 */
void __perf_wait_switch(struct task_struct *prev, struct task_struct *next, unsigned int state)
{
	struct perf_wait *prev_wait = &prev->perf_wait, *next_wait = &next->perf_wait;
	u64 now = perf_wait_read_clock(), blocked, runnable;

	next_wait->prev = prev->pid;
	if (prev->pid) {
		prev_wait->kind = classify_wait(prev, state);
		prev_wait->epoch = READ_ONCE(perf_wait_config.epoch);
		prev_wait->logged_from = now;
		if (perf_boot_has_idle_run())
			perf_boot_end_idle_run(prev, next);
		WRITE_ONCE(prev_wait->off_at, now);
	}

	if (perf_wait_is_off_cpu(next_wait)) {
		if (may_have_consumer(next_wait, now))
			return;
		account_wait(next_wait, now, &blocked, &runnable);
		add_short_wait(next_wait, blocked, runnable);
	}
	clear_wait(next_wait);
}

/**
 * __perf_wait_switched() - pass the current task's finished wait to its consumers
 *
 * Context: Under the run queue's lock, after the context switch.
 */
void __perf_wait_switched(void)
{
	struct perf_wait *wait = &current->perf_wait;
	u64 now, blocked, runnable;

	if (perf_wait_is_off_cpu(wait)) {
		now = perf_wait_read_clock();
		account_wait(wait, now, &blocked, &runnable);
		if (perf_wait_meets_threshold(perf_boot_get_elapsed(wait->logged_from, now))) {
			perf_boot_log_wait(wait, now);
		} else {
			add_short_wait(wait, blocked, runnable);
			if (should_log_short_waits(wait, 0))
				perf_boot_log_short_waits(wait, true);
		}
		if (perf_wait_has_events() && perf_wait_is_block(wait->kind))
			perf_wait_deliver(wait->kind, blocked, runnable);
	}
	clear_wait(wait);
}

/**
 * __perf_wait_futex_begin() - note whether the current task is about to wait for a lock
 * @value: the value of the futex word on which it blocks
 *
 * The word of a lock that is held is a small state, or has a bit for waiters. That of an
 * event or a semaphore is 0, and that of a join is a thread id.
 *
 * Context: Process context.
 * Return: true for a lock, after which the caller must call __perf_wait_futex_end().
 */
bool __perf_wait_futex_begin(u32 value)
{
	current->perf_wait.for_lock = (value >= 1 && value <= 3) || value & FUTEX_WAITERS;
	return current->perf_wait.for_lock;
}

/**
 * __perf_wait_futex_end() - note that the current task no longer waits for a futex lock
 *
 * Context: Process context.
 */
void __perf_wait_futex_end(void)
{
	current->perf_wait.for_lock = false;
}

/**
 * __perf_wait_spin_begin() - start timing an optimistic spin on a lock
 * @spin: receives the start time and the owner
 * @owner: the task that holds the lock
 *
 * Context: Preemption disabled, which prevents @owner from being freed.
 */
void __perf_wait_spin_begin(struct perf_wait_spin *spin, const struct task_struct *owner)
{
	*spin = (struct perf_wait_spin) { perf_wait_read_clock(), owner->pid, task_cpu(owner) };
}

/**
 * __perf_wait_spin_end() - record a spin that reached waits=
 * @spin: from __perf_wait_spin_begin()
 *
 * A spin is CPU time and is not added to the wait totals. The record identifies the owner.
 *
 * Context: Process context.
 */
void __perf_wait_spin_end(const struct perf_wait_spin *spin)
{
	struct perf_wait wait = {
		.logged_from	= spin->start_time,
		.ready_at	= perf_wait_read_clock(),
		.waker		= spin->owner,
		.waker_cpu	= spin->owner_cpu,
		.prev		= current->pid,
		.kind		= PERF_WAIT_SPINNING,
	};
	unsigned long flags;

	if (!perf_wait_meets_threshold(perf_boot_get_elapsed(spin->start_time, wait.ready_at)))
		return;

	local_irq_save(flags);
	perf_boot_log_wait(&wait, wait.ready_at);
	local_irq_restore(flags);
}
