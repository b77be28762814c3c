// SPDX-License-Identifier: GPL-2.0
/* Drivers that take their time. */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/init.h>
#include <linux/platform_device.h>
#include "inject.h"

#define CHAIN_LENGTH 4

INJECT_OPTION(timeout);
INJECT_OPTION(early);		/* an async probe that is over before anyone asks */
INJECT_OPTION(defer);		/* for each attempt */

static noinline int slow_ask_firmware(unsigned int ms)
{
	DECLARE_COMPLETION_ONSTACK(answer);
	u64 start = inject_now();

	wait_for_completion_timeout(&answer, msecs_to_jiffies(ms));
	inject_report("timeout", inject_now() - start);
	return 0;
}

static int slow_disk_probe(struct platform_device *device)
{
	return slow_ask_firmware(timeout ?: early);
}

static struct platform_driver slow_disk_driver = {
	.probe = slow_disk_probe,
	.driver = { .name = "slow-disk", .probe_type = PROBE_PREFER_ASYNCHRONOUS },
};

static int __init slow_disk_init(void)
{
	if (!timeout && !early)
		return 0;

	platform_device_register_simple("slow-disk", 0, NULL, 0);
	platform_driver_register(&slow_disk_driver);
	/* Let it start, on one CPU too. */
	schedule_timeout_uninterruptible(2);
	return 0;
}
subsys_initcall(slow_disk_init);

static int links_bound;
static u64 chain_ns;

/* Each link needs the one that is registered after it, and finds that out late. */
static int slow_link_probe(struct platform_device *device)
{
	u64 start = inject_now();

	msleep(defer);
	chain_ns += inject_now() - start;

	if (device->id != CHAIN_LENGTH - 1 - links_bound)
		return -EPROBE_DEFER;
	if (++links_bound == CHAIN_LENGTH)
		inject_report("chain", chain_ns);
	return 0;
}

static struct platform_driver slow_link_driver = {
	.probe = slow_link_probe,
	.driver = { .name = "slow-link" },
};

static int __init slow_chain_init(void)
{
	if (!defer)
		return 0;

	for (int id = 0; id < CHAIN_LENGTH; id++)
		platform_device_register_simple("slow-link", id, NULL, 0);
	return platform_driver_register(&slow_link_driver);
}
device_initcall(slow_chain_init);
