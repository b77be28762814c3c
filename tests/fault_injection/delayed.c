// SPDX-License-Identifier: GPL-2.0
/*
 * One initcall starts a delay of 300 ms. The next works for 100 ms, which is not in the way,
 * and the last waits for the delay. delayed.by= selects the mechanism.
 */

#include <linux/completion.h>
#include <linux/init.h>
#include <linux/timer.h>
#include <linux/workqueue.h>

#include "inject.h"

#define DELAY_MS	300
#define POLL_MS		20

enum { BY_WORK = 1, BY_TIMER, BY_TIMER_AND_WORK, BY_TWO_WORKS, BY_POLLING };

INJECT_OPTION(by);

static DECLARE_COMPLETION(done);
static unsigned long deadline;

static void finish_delay(struct work_struct *work)
{
	complete(&done);
}

static DECLARE_DELAYED_WORK(finish_work, finish_delay);

static void continue_delay(struct work_struct *work)
{
	schedule_delayed_work(&finish_work, msecs_to_jiffies(DELAY_MS / 2));
}

static void poll_deadline(struct work_struct *work)
{
	if (time_before(jiffies, deadline))
		schedule_delayed_work(to_delayed_work(work), msecs_to_jiffies(POLL_MS));
	else
		complete(&done);
}

static void expire_delay(struct timer_list *timer)
{
	if (by == BY_TIMER)
		complete(&done);
	else
		schedule_work(&finish_work.work);
}

static int __init delayed_start(void)
{
	static DECLARE_DELAYED_WORK(continue_work, continue_delay);
	static DECLARE_DELAYED_WORK(poll_work, poll_deadline);
	static DEFINE_TIMER(timer, expire_delay);

	deadline = jiffies + msecs_to_jiffies(DELAY_MS);
	if (by == BY_WORK)
		schedule_delayed_work(&finish_work, msecs_to_jiffies(DELAY_MS));
	else if (by == BY_TWO_WORKS)
		schedule_delayed_work(&continue_work, msecs_to_jiffies(DELAY_MS / 2));
	else if (by == BY_POLLING)
		schedule_delayed_work(&poll_work, msecs_to_jiffies(POLL_MS));
	else if (by)
		mod_timer(&timer, deadline);
	return 0;
}
late_initcall(delayed_start);

static int __init delayed_overlap(void)
{
	if (by)
		inject_burn(100);
	return 0;
}
late_initcall(delayed_overlap);

static int __init delayed_wait(void)
{
	if (by)
		wait_for_completion(&done);
	return 0;
}
late_initcall(delayed_wait);
