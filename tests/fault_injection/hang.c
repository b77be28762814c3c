// SPDX-License-Identifier: GPL-2.0
/* Boots that never finish. Each fails once: after a reset, the same kernel boots. */

#include <linux/completion.h>
#include <linux/init.h>
#include <linux/io.h>
#include <linux/mm.h>
#include <linux/prandom.h>
#include <linux/timer.h>

#include "inject.h"

#define FAILED_BEFORE	0x64656c6961666f6eULL

INJECT_OPTION(by_panic);	/* 2 with interrupts disabled */
INJECT_OPTION(by_loop);
INJECT_OPTION(by_wait);
INJECT_OPTION(damage);		/* a seed */

/* Every boot is the first, unless reserve_mem= has a region "inject" to outlive a reset. */
static bool __init first_boot(void)
{
	bool first = true;
#if PERF_BOOT_HAS_RESERVE_MEM
	phys_addr_t start, size;
	u64 *flag;

	if (reserve_mem_find_by_name("inject", &start, &size)) {
		flag = phys_to_virt(start);
		first = *flag != FAILED_BEFORE;
		*flag = FAILED_BEFORE;
	}
#endif
	return first;
}

static void ask_for_reset(struct timer_list *timer)
{
	pr_emerg("inject: reset me\n");
}

static void __init reset_soon(void)
{
	static DEFINE_TIMER(timer, ask_for_reset);

	mod_timer(&timer, jiffies + 2 * HZ);
}

static int __init hang_in_panic(void)
{
	if (by_panic && first_boot()) {
		if (by_panic == 2)
			local_irq_disable();
		inject_spin(20);
		panic("injected");
	}
	return 0;
}
late_initcall(hang_in_panic);

static int __init hang_in_loop(void)
{
	if (by_loop && first_boot()) {
		reset_soon();
		for (;;)
			inject_spin(1000);
	}
	return 0;
}
late_initcall(hang_in_loop);

static int __init hang_in_wait(void)
{
	static DECLARE_COMPLETION(never);

	if (by_wait && first_boot()) {
		reset_soon();
		wait_for_completion(&never);
	}
	return 0;
}
late_initcall(hang_in_wait);

#if PERF_BOOT_HAS_RESERVE_MEM
/* Flips bytes where the first boot's profile is dense, before the second looks at it. */
static int __init damage_region(char *name)
{
	phys_addr_t start, size;
	struct rnd_state random;
	unsigned int flips;
	u32 offset;

	if (!reserve_mem_find_by_name(name, &start, &size))
		return 1;

	prandom_seed_state(&random, damage);
	for (flips = 1 << (damage % 6); flips; flips--) {
		offset = prandom_u32_state(&random) % min_t(u32, size, SZ_256K);
		((u8 *)phys_to_virt(start))[offset] ^= prandom_u32_state(&random) | 1;
	}
	return 1;
}
__setup("damage_region=", damage_region);

/* Flips the byte at @offset from each occurrence of @text in the region @name. */
static int __init damage_near_text(const char *name, const char *text, size_t offset)
{
	size_t i, length = strlen(text);
	phys_addr_t start, size;
	char *region;

	if (!reserve_mem_find_by_name(name, &start, &size))
		return 1;

	region = phys_to_virt(start);
	for (i = 0; i + length + offset < size; i++) {
		if (region[i] == text[0] && !memcmp(region + i, text, length))
			region[i + offset] ^= 1;
	}
	return 1;
}

/* The byte follows the magic number, the version and the checksum. */
static int __init damage_header(char *name)
{
	return damage_near_text(name, "bootkept", 16);
}
__setup("damage_header=", damage_header);

static int __init damage_records(char *name)
{
	return damage_near_text(name, "initcall-fs", 0);
}
__setup("damage_records=", damage_records);
#endif
