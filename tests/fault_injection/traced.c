// SPDX-License-Identifier: GPL-2.0
/* A known sequence of calls, some of them from a timer's interrupt, with traced.run=1. */

#include <linux/hrtimer.h>
#include <linux/init.h>

#include "inject.h"

INJECT_OPTION(run);

static unsigned int leaves;

static noinline void traced_leaf(void)
{
	WRITE_ONCE(leaves, leaves + 1);
}

static noinline void __init traced_inner(void)
{
	traced_leaf();
	traced_leaf();
	barrier();
}

static noinline void __init traced_outer(void)
{
	traced_inner();
	traced_leaf();
	barrier();
}

static enum hrtimer_restart traced_timer(struct hrtimer *timer)
{
	traced_leaf();
	return HRTIMER_NORESTART;
}

static int __init traced_start(void)
{
	static struct hrtimer timer;
	unsigned int i;

	if (!run)
		return 0;

	inject_hrtimer_setup(&timer, traced_timer, HRTIMER_MODE_REL_HARD);
	hrtimer_start(&timer, 5 * NSEC_PER_MSEC, HRTIMER_MODE_REL_PINNED_HARD);
	for (i = 0; i < 20; i++) {
		traced_outer();
		inject_spin(1);
	}
	return 0;
}
late_initcall(traced_start);
