// SPDX-License-Identifier: GPL-2.0
/* CPU burners at each stage of the boot, for the sources that sample it. */

#include <linux/init.h>
#include <linux/irqflags.h>
#include <linux/jiffies.h>
#include <linux/smp.h>
#include <linux/string.h>
#include <linux/workqueue.h>

#include "inject.h"

INJECT_OPTION(early);
INJECT_OPTION(late);
INJECT_OPTION(second_cpu);
INJECT_OPTION(irqs_off);

/* Parameters are parsed after setup_arch() and before mm_core_init(). */
static int __init burn_before_mm(char *ms)
{
	unsigned int length;

	if (!kstrtouint(ms, 10, &length))
		inject_burn(length);
	return 1;
}
__setup("burn_before_mm=", burn_before_mm);

static int __init burn_early(void)
{
	unsigned long start = jiffies;

	if (!early)
		return 0;

	inject_burn(early);
	inject_report("early_jiffies", jiffies_to_nsecs(jiffies - start));
	return 0;
}
early_initcall(burn_early);

static int __init burn_late(void)
{
	if (late)
		inject_burn(late);
	return 0;
}
late_initcall(burn_late);

static long burn_second_cpu(void *unused)
{
	inject_burn(second_cpu);
	return 0;
}

static int __init start_second_cpu(void)
{
	return second_cpu ? work_on_cpu(1, burn_second_cpu, NULL) : 0;
}
late_initcall(start_second_cpu);

static int __init burn_irqs_off(void)
{
	u64 elapsed;

	if (!irqs_off)
		return 0;

	local_irq_disable();
	elapsed = inject_spin(irqs_off);
	local_irq_enable();
	inject_report(__func__, elapsed);
	return 0;
}
late_initcall(burn_irqs_off);
