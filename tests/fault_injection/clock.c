// SPDX-License-Identifier: GPL-2.0
/* /sys/module/clock/parameters/now: ns since start_kernel(), with or without the profiler. */

#include <linux/init.h>
#include <linux/smp.h>
#include <linux/sysfs.h>

#include "inject.h"

static u64 entry;

#ifdef CONFIG_X86
/* The first call of start_kernel(), which x86 leaves to a weak stub. */
void __init smp_setup_processor_id(void)
{
	/* get_cycles() does not know yet that there is a TSC. */
	entry = rdtsc();
}
#else
/* As near as a inject gets: with clock_start as the first word of the command line. */
static int __init clock_start(char *unused)
{
	entry = inject_now();
	return 0;
}
early_param("clock_start", clock_start);
#endif

static int get_now(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%llu\n", inject_now() - entry);
}

static const struct kernel_param_ops now_ops = { .get = get_now };
module_param_cb(now, &now_ops, NULL, 0444);

INJECT_OPTION(report);

/* The last thing that a inject sees of the boot. */
static int __init clock_report(void)
{
	if (report)
		inject_report("boot", inject_now() - entry);
	return 0;
}
late_initcall_sync(clock_report);
