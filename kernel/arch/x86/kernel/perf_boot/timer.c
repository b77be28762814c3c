// SPDX-License-Identifier: GPL-2.0
/*
 * Programs the legacy timer until the kernel initializes it: channel 0 of the PIT, or
 * timer 0 of the HPET if the PIT is absent or its clock is gated.
 */

#include <linux/i8253.h>
#include <linux/io.h>
#include <linux/math64.h>
#include <linux/timex.h>
#include <asm/hpet.h>

#include "early.h"

#define PIT_LATCH_COUNT		0x00
#define PIT_READ_STATUS		0xe2
#define PIT_RATE_GENERATOR	0x34	/* low byte then high, mode 2, binary */
#define PIT_MODE_BITS		0x0f
#define PIT_BOTH_BYTES		0x30

/* The PIT counts every 838 ns. One that is gated costs all of these polls. */
#define PIT_POLLS		64
#define HPET_POLLS		1000

/* Room for the 32 timers that the ID register can announce. */
#define HPET_MAP_SIZE		HPET_Tn_CFG(32)

static struct {
	bool		pit;
	u8		pit_status;
	void __iomem	*hpet;
	u32		hpet_config;
	u32		timer_config;
	u32		comparator;
	u32		counter;
} saved __initdata;

static void __init pit_program(u8 mode, u16 count)
{
	outb_p(mode, PIT_MODE);
	outb_p(count & 0xff, PIT_CH0);
	outb_p(count >> 8, PIT_CH0);
}

static u16 __init pit_read_count(void)
{
	u16 low;

	outb_p(PIT_LATCH_COUNT, PIT_MODE);
	low = inb_p(PIT_CH0);
	return inb_p(PIT_CH0) << 8 | low;
}

/* The firmware's count cannot be read back, so restore the conventional 65536. */
static void __init pit_stop(void)
{
	pit_program(PIT_BOTH_BYTES | (saved.pit_status & PIT_MODE_BITS), 0);
}

static u32 __init pit_set(u32 period)
{
	u16 count = min_t(u64, DIV_ROUND_CLOSEST_ULL((u64)period * PIT_TICK_RATE, NSEC_PER_SEC),
			  U16_MAX);

	pit_program(PIT_RATE_GENERATOR, count);
	return div_u64((u64)count * NSEC_PER_SEC, PIT_TICK_RATE);
}

static u32 __init pit_start(u32 period)
{
	unsigned int i;
	u16 first;

	if (!perf_boot_may_use_pit())
		return 0;

	outb_p(PIT_READ_STATUS, PIT_MODE);
	saved.pit_status = inb_p(PIT_CH0);
	if (saved.pit_status == 0xff)
		return 0;

	period = pit_set(period);
	first = pit_read_count();
	for (i = 0; i < PIT_POLLS; i++) {
		if (pit_read_count() != first) {
			saved.pit = true;
			return period;
		}
	}
	pit_stop();
	return 0;
}

static void __init hpet_stop(void)
{
	void __iomem *hpet = saved.hpet;

	writel(saved.hpet_config & ~HPET_CFG_ENABLE, hpet + HPET_CFG);
	writel(saved.timer_config, hpet + HPET_Tn_CFG(0));
	writel(saved.comparator, hpet + HPET_Tn_CMP(0));
	if (!(saved.hpet_config & HPET_CFG_ENABLE))
		writel(saved.counter, hpet + HPET_COUNTER);
	writel(saved.hpet_config, hpet + HPET_CFG);
}

/* Returns true if @hpet supports periodic legacy mode and none of its timers is enabled. */
static bool __init hpet_is_free(void __iomem *hpet)
{
	u32 id = readl(hpet + HPET_ID), femtoseconds = readl(hpet + HPET_PERIOD);
	unsigned int timer;

	if (id == U32_MAX || !(id & HPET_ID_LEGSUP) || readl(hpet + HPET_CFG) == U32_MAX ||
	    femtoseconds < HPET_MIN_PERIOD || femtoseconds > HPET_MAX_PERIOD ||
	    !(readl(hpet + HPET_Tn_CFG(0)) & HPET_TN_PERIODIC_CAP))
		return false;

	for (timer = 0; timer <= (id & HPET_ID_NUMBER) >> HPET_ID_NUMBER_SHIFT; timer++) {
		if (readl(hpet + HPET_Tn_CFG(timer)) & HPET_TN_ENABLE)
			return false;
	}
	return true;
}

static u32 __init hpet_set(u32 period)
{
	void __iomem *hpet = saved.hpet;
	u32 count = div_u64((u64)period * (FSEC_PER_SEC / NSEC_PER_SEC), readl(hpet + HPET_PERIOD));

	/* A periodic timer can be programmed safely only while the counter is stopped. */
	writel(saved.hpet_config & ~HPET_CFG_ENABLE, hpet + HPET_CFG);
	writel((saved.timer_config & ~(HPET_TN_LEVEL | HPET_TN_FSB)) | HPET_TN_ENABLE |
	       HPET_TN_PERIODIC | HPET_TN_SETVAL | HPET_TN_32BIT, hpet + HPET_Tn_CFG(0));
	/* The first write sets the next match and the second the period, after a pause. */
	writel(readl(hpet + HPET_COUNTER) + count, hpet + HPET_Tn_CMP(0));
	readl(hpet + HPET_Tn_CMP(0));
	writel(count, hpet + HPET_Tn_CMP(0));
	writel(saved.hpet_config | HPET_CFG_ENABLE | HPET_CFG_LEGACY, hpet + HPET_CFG);
	return period;
}

static bool __init hpet_run(void __iomem *hpet, u32 period)
{
	unsigned int i;
	u32 first;

	saved.hpet = hpet;
	saved.hpet_config = readl(hpet + HPET_CFG);
	saved.timer_config = readl(hpet + HPET_Tn_CFG(0));
	saved.comparator = readl(hpet + HPET_Tn_CMP(0));
	saved.counter = readl(hpet + HPET_COUNTER);

	hpet_set(period);
	first = readl(hpet + HPET_COUNTER);
	for (i = 0; i < HPET_POLLS; i++) {
		if (readl(hpet + HPET_COUNTER) != first)
			return true;
	}
	hpet_stop();
	saved.hpet = NULL;
	return false;
}

static u32 __init hpet_start(u32 period)
{
	phys_addr_t address = perf_boot_find_hpet();
	void __iomem *hpet = address ? early_ioremap(address, HPET_MAP_SIZE) : NULL;

	if (!hpet)
		return 0;
	if (hpet_is_free(hpet) && hpet_run(hpet, period))
		return period;
	early_iounmap(hpet, HPET_MAP_SIZE);
	return 0;
}

/**
 * perf_boot_timer_start() - start the PIT, or else the HPET
 * @period: the requested period in ns
 *
 * Context: The boot CPU, during early boot.
 * Return: the actual period in ns, or 0 if no timer is usable.
 */
u32 __init perf_boot_timer_start(u32 period)
{
	return pit_start(period) ?: hpet_start(period);
}

/**
 * perf_boot_timer_set() - change the period of the running timer
 * @period: the requested period in ns
 *
 * This is safe in an NMI because the kernel does not use the HPET or PIT channel 0 yet, and
 * each PIT channel has its own state.
 *
 * Context: The boot CPU, including its NMI.
 * Return: the actual period in ns.
 */
u32 __init perf_boot_timer_set(u32 period)
{
	return saved.pit ? pit_set(period) : hpet_set(period);
}

/**
 * perf_boot_timer_stop() - restore the firmware's configuration of the timer
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_timer_stop(void)
{
	if (saved.pit) {
		pit_stop();
	} else {
		hpet_stop();
		early_iounmap(saved.hpet, HPET_MAP_SIZE);
	}
}
