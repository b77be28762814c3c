// SPDX-License-Identifier: GPL-2.0
/* One wait of each kind, each in an initcall of its own, with waits.all=1. */

#include <linux/async.h>
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/mutex.h>
#include <linux/platform_device.h>
#include <linux/workqueue.h>

#include "inject.h"

INJECT_OPTION(all);

#define timed(name, statement)				\
do {							\
	u64 start = inject_now();			\
							\
	statement;					\
	inject_report(name, inject_now() - start);	\
} while (0)

static int __init burn_then_sleep(void)
{
	if (all) {
		inject_report("burn", inject_spin(50));
		timed("sleep", msleep(200));
	}
	return 0;
}
late_initcall(burn_then_sleep);

static int __init sleep_repeatedly(void)
{
	u64 start = inject_now();
	unsigned int i;

	if (!all)
		return 0;

	for (i = 0; i < 1000; i++)
		usleep_range(40, 40);
	inject_report("sleeps", inject_now() - start);
	return 0;
}
late_initcall_sync(sleep_repeatedly);

static DEFINE_MUTEX(contended);
static DECLARE_COMPLETION(held);

static void hold_mutex(struct work_struct *work)
{
	mutex_lock(&contended);
	complete(&held);
	msleep(80);
	mutex_unlock(&contended);
	barrier();
}

static int __init wait_for_mutex(void)
{
	static DECLARE_WORK(holder, hold_mutex);

	if (all) {
		schedule_work(&holder);
		wait_for_completion(&held);
		timed("mutex", mutex_lock(&contended));
		mutex_unlock(&contended);
	}
	return 0;
}
late_initcall(wait_for_mutex);

static int complete_later(void *done)
{
	inject_spin(60);
	complete(done);
	return 0;
}

static int __init wait_for_thread(void)
{
	static DECLARE_COMPLETION(done);

	if (all) {
		kthread_run(complete_later, &done, "completer");
		timed("completion", wait_for_completion(&done));
	}
	return 0;
}
late_initcall(wait_for_thread);

static int hog_cpu(void *unused)
{
	inject_burn(40);
	return 0;
}

/* Gives its CPU to a thread that does not give it back for a while. */
static int __init yield_to_hog(void)
{
	struct task_struct *hog;

	if (!all)
		return 0;

	hog = kthread_create(hog_cpu, NULL, "hog");
	if (IS_ERR(hog))
		return PTR_ERR(hog);
	migrate_disable();
	kthread_bind(hog, smp_processor_id());
	sched_set_fifo(hog);
	timed("yield", wake_up_process(hog); schedule());
	migrate_enable();
	return 0;
}
late_initcall(yield_to_hog);

static int async_probe(struct platform_device *device)
{
	timed("async_probe", msleep(120));
	return 0;
}

static struct platform_driver async_driver = {
	.probe	= async_probe,
	.driver	= { .name = "inject-async", .probe_type = PROBE_PREFER_ASYNCHRONOUS },
};

static int __init wait_for_async_probe(void)
{
	if (all) {
		platform_device_register_simple("inject-async", 0, NULL, 0);
		if (platform_driver_register(&async_driver))
			return -ENODEV;
		timed("async", async_synchronize_full());
	}
	return 0;
}
late_initcall(wait_for_async_probe);

static int deferring_probe(struct platform_device *device)
{
	static bool deferred;

	if (!deferred) {
		deferred = true;
		return -EPROBE_DEFER;
	}
	inject_report("deferred_burn", inject_spin(10));
	timed("deferred_sleep", msleep(70));
	return 0;
}

static struct platform_driver deferring_driver = {
	.probe	= deferring_probe,
	.driver	= { .name = "inject-deferring" },
};

static int __init register_deferring(void)
{
	if (!all)
		return 0;
	platform_device_register_simple("inject-deferring", 0, NULL, 0);
	return platform_driver_register(&deferring_driver);
}
device_initcall(register_deferring);

static int wait_forever(void *unused)
{
	static DECLARE_COMPLETION(never);

	wait_for_completion_killable(&never);
	return 0;
}

static int __init start_waiter(void)
{
	if (all)
		kthread_run(wait_forever, NULL, "blocked");
	return all ? -ENXIO : 0;
}
device_initcall(start_waiter);
