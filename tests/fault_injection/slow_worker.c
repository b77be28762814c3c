// SPDX-License-Identifier: GPL-2.0
/* Workers that hold up an innocent initcall. */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/init.h>
#include <linux/mutex.h>
#include <linux/smp.h>
#include <linux/rwsem.h>
#include <linux/workqueue.h>
#include "inject.h"

INJECT_OPTION(lock);
INJECT_OPTION(rwsem);		/* 1 for that kind of lock */
INJECT_OPTION(hog);
INJECT_OPTION(background);

static DEFINE_MUTEX(table_lock);
static DECLARE_RWSEM(table_rwsem);
static DECLARE_COMPLETION(table_locked);

#define lock_table()	(rwsem ? down_write(&table_rwsem) : mutex_lock(&table_lock))
#define unlock_table()	(rwsem ? up_write(&table_rwsem) : mutex_unlock(&table_lock))

static void slow_fill_table(struct work_struct *work)
{
	u64 ns = 0;

	lock_table();
	complete(&table_locked);
	for (unsigned int i = 0; i < lock; i++) {
		ns += inject_time(inject_work(1));
		cond_resched();
	}
	unlock_table();
	inject_report("lock", ns);
}

static DECLARE_WORK(fill_work, slow_fill_table);

static int __init slow_owner_init(void)
{
	if (lock) {
		schedule_work_on(cpumask_last(cpu_online_mask), &fill_work);
		wait_for_completion(&table_locked);
	}
	return 0;
}
device_initcall(slow_owner_init);

static int __init slow_waiter_init(void)
{
	if (lock) {
		lock_table();
		unlock_table();
	}
	return 0;
}
device_initcall(slow_waiter_init);

static void slow_hog_cpu(struct work_struct *work)
{
	inject_report("hog", inject_time(inject_work(hog)));
}

static DECLARE_WORK(hog_work, slow_hog_cpu);

/* It waits for a moment of its own, and then for the CPU. */
static int __init slow_yield_init(void)
{
	if (hog) {
		schedule_work(&hog_work);
		schedule_timeout_uninterruptible(1);
	}
	return 0;
}
late_initcall(slow_yield_init);

static void slow_housekeeping(struct work_struct *work)
{
	msleep(background);
}

static DECLARE_WORK(background_work, slow_housekeeping);

static int __init slow_background_init(void)
{
	if (background) {
		queue_work(system_long_wq, &background_work);
		schedule_timeout_uninterruptible(1);
	}
	return 0;
}
core_initcall(slow_background_init);
