// SPDX-License-Identifier: GPL-2.0
/*
 * With stall.ms=, a thread on CPU 0 wakes process 1 on the idle CPU 1 and then spins. In icount
 * mode QEMU does not run CPU 1 meanwhile, like a busy host.
 */

#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/sched.h>
#include <linux/workqueue.h>

#include "inject.h"

INJECT_OPTION(ms);

static DECLARE_COMPLETION(woken);

static void stall_other_cpu(struct work_struct *work)
{
	msleep(20);
	/* A timer interrupt would end QEMU's time slice. */
	local_irq_disable();
	complete(&woken);
	inject_burn(ms);
	local_irq_enable();
}

static int __init wait_on_second_cpu(void)
{
	static DECLARE_WORK(work, stall_other_cpu);

	if (ms) {
		set_cpus_allowed_ptr(current, cpumask_of(1));
		schedule_work_on(0, &work);
		wait_for_completion(&woken);
		set_cpus_allowed_ptr(current, cpu_possible_mask);
	}
	return 0;
}
late_initcall(wait_on_second_cpu);
