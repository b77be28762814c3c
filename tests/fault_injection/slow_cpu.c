// SPDX-License-Identifier: GPL-2.0
/* Ways to keep process 1 busy. */
#include <linux/console.h>
#include <linux/delay.h>
#include <linux/init.h>
#include <linux/irqflags.h>
#include "inject.h"

INJECT_OPTION(line);		/* for each line on a console */
INJECT_OPTION(delay);
INJECT_OPTION(masked);
INJECT_OPTION(sleeps);
INJECT_OPTION(regress);		/* 1 for what the build has */

static u64 console_ns;

static void slow_console_write(struct console *console, const char *text, unsigned int size)
{
	console_ns += inject_time(inject_work(line));
}

static struct console slow_console = {
	.name = "slow",
	.write = slow_console_write,
	.flags = CON_ENABLED | CON_PRINTBUFFER,
	.index = -1,
};

static int __init slow_console_init(void)
{
	if (line)
		register_console(&slow_console);
	return 0;
}
console_initcall(slow_console_init);

static int __init slow_console_exit(void)
{
	if (line) {
		unregister_console(&slow_console);
		inject_report("console", console_ns);
	}
	return 0;
}
late_initcall_sync(slow_console_exit);

static noinline void slow_reset_chip(void)
{
	inject_report("delay", inject_time(mdelay(delay)));
}

static int __init slow_delay_init(void)
{
	if (delay)
		slow_reset_chip();
	return 0;
}
device_initcall(slow_delay_init);

static int __init slow_masked_init(void)
{
	u64 ns;

	if (!masked)
		return 0;

	local_irq_disable();
	ns = inject_time(inject_work(masked));
	local_irq_enable();
	inject_report("masked", ns);
	return 0;
}
device_initcall(slow_masked_init);

static int __init slow_sleeps_init(void)
{
	u64 start;

	if (!sleeps)
		return 0;

	inject_report("before_sleeps", inject_time(inject_work(30)));

	start = inject_now();
	for (unsigned int i = 0; i < sleeps; i++)
		usleep_range(900, 1000);
	inject_report("sleeps", inject_now() - start);
	return 0;
}
late_initcall(slow_sleeps_init);

static noinline void slow_verify_table(unsigned int ms)
{
	inject_report("regression", inject_time(inject_work(ms)));
}

/* It has some work of its own, so that a regression makes it slower, not new. */
static int __init slow_table_init(void)
{
	if (!regress)
		return 0;

	inject_work(10);
	if (regress > 1 || IS_ENABLED(CONFIG_PERF_BOOT_INJECT_REGRESSION))
		slow_verify_table(regress > 1 ? regress : 20);
	return 0;
}
device_initcall(slow_table_init);
