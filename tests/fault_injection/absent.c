// SPDX-License-Identifier: GPL-2.0
/* CPUs that are possible but not present, which Linux does not find in QEMU's emulated PC. */

#include <linux/cpumask.h>
#include <linux/init.h>

#include "inject.h"

INJECT_OPTION(plug);	/* how many turn up again, in time for smp_init() */

/* Parameters are parsed before the profiler gives each CPU its log. */
static int __init absent_cpus(char *unused)
{
	init_cpu_present(cpumask_of(0));
	return 1;
}
__setup("absent_cpus", absent_cpus);

static int __init plug_cpus(void)
{
	unsigned int cpu;

	for (cpu = 1; cpu <= plug && cpu < nr_cpu_ids; cpu++)
		set_cpu_present(cpu, true);
	return 0;
}
early_initcall(plug_cpus);
