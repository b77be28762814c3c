// SPDX-License-Identifier: GPL-2.0
/* Work that is far shorter than a period, on a CPU that otherwise idles. */

#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/sched.h>
#include <linux/workqueue.h>

#include "inject.h"

#define BURST_NS	300000
#define EVERY_NS	5370000	/* so that the bursts fall on every phase of the period */

INJECT_OPTION(count);

static DECLARE_COMPLETION(done);
static u64 softirq_ns;

static enum hrtimer_restart bursts_in_softirq(struct hrtimer *timer)
{
	static unsigned int bursts;

	softirq_ns += inject_spin_ns(BURST_NS);
	hrtimer_forward_now(timer, EVERY_NS);
	if (++bursts < count)
		return HRTIMER_RESTART;
	complete(&done);
	return HRTIMER_NORESTART;
}

static long bursts_in_task(void *unused)
{
	static struct hrtimer timer;
	ktime_t next = ktime_get();
	unsigned int i;
	u64 elapsed = 0;

	for (i = 0; i < count; i++) {
		next += EVERY_NS;
		set_current_state(TASK_UNINTERRUPTIBLE);
		schedule_hrtimeout(&next, HRTIMER_MODE_ABS_PINNED);
		elapsed += inject_spin_ns(BURST_NS);
	}
	inject_report(__func__, elapsed);

	inject_hrtimer_setup(&timer, bursts_in_softirq, HRTIMER_MODE_REL_SOFT);
	hrtimer_start(&timer, 0, HRTIMER_MODE_REL_PINNED_SOFT);
	return 0;
}

static int __init bursts_init(void)
{
	if (!count)
		return 0;

	/* Until then, each burst would start on a tick and end before the next. */
	while (READ_ONCE(hrtimer_resolution) > 1)
		msleep(20);
	work_on_cpu(1, bursts_in_task, NULL);
	wait_for_completion(&done);
	inject_report("bursts_in_softirq", softirq_ns);
	return 0;
}
late_initcall(bursts_init);
