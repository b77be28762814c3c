// SPDX-License-Identifier: GPL-2.0
/*
 * Decides whether a CPU's cycle counter keeps time. It stops in a guest's exits, in steal
 * time and in WFE, and slows down with the CPU's frequency. Frequent short stops look like a
 * lower frequency, and would move time to the code between them. So only the highest rate
 * that the CPU has had counts as steady.
 */

#include <linux/math64.h>

#include "base/clock.h"
#include "record/rate.h"
#include "record/sample.h"

#define RATE_SHIFT		16
#define TOLERANCE_SHIFT		4
#define PROBATION_PERIODS	8

/**
 * perf_boot_rate_set() - set the highest rate
 * @rate: this CPU's state
 * @cycles: a count of cycles
 * @ticks: the time that it took; not 0
 *
 * Context: Interrupts disabled.
 */
void perf_boot_rate_set(struct perf_boot_rate *rate, u64 cycles, u64 ticks)
{
	rate->highest = div64_u64(cycles << RATE_SHIFT, ticks);
}

/**
 * perf_boot_rate_get_cycles() - convert a time to cycles at the highest rate
 * @rate: this CPU's state
 * @ticks: the time
 *
 * Context: Any context.
 * Return: the cycles, or 0 if the rate is unknown.
 */
u64 perf_boot_rate_get_cycles(const struct perf_boot_rate *rate, u64 ticks)
{
	return mul_u64_u64_shr(ticks, rate->highest, RATE_SHIFT);
}

/**
 * perf_boot_rate_rebase() - exclude the past from the next check
 * @rate: this CPU's state
 * @count: the counter's value
 *
 * Some counters run on an idle CPU, and those cycles would hide a later stall.
 *
 * Context: Interrupts disabled.
 */
void perf_boot_rate_rebase(struct perf_boot_rate *rate, u64 count)
{
	rate->base_count = count;
	rate->base_time = perf_boot_get_busy_time();
}

/**
 * perf_boot_rate_check() - find whether the counter has fallen behind since its base
 * @rate: this CPU's state, which is put on probation if so
 * @count: the counter's value
 *
 * Context: Interrupts disabled.
 * Return: the busy ticks that the counter does not account for, or 0 if they are negligible.
 */
u64 perf_boot_rate_check(struct perf_boot_rate *rate, u64 count)
{
	u64 ticks = perf_boot_get_elapsed(rate->base_time, perf_boot_get_busy_time());
	u64 expected = perf_boot_rate_get_cycles(rate, ticks), cycles = count - rate->base_count;

	/* In a short time, the latency of the interrupt alone exceeds the tolerance. */
	if (!rate->time || ticks < perf_boot_ns_to_ticks(perf_boot_period) / 2 ||
	    cycles >= expected - (expected >> TOLERANCE_SHIFT))
		return 0;

	rate->probation = PROBATION_PERIODS;
	return ticks - div64_u64(cycles << RATE_SHIFT, rate->highest);
}

/**
 * perf_boot_rate_update() - account for an overflow of the counter
 * @rate: this CPU's state
 * @count: the counter's value
 *
 * Context: Interrupt or NMI.
 * Return: as perf_boot_rate_check().
 */
u64 perf_boot_rate_update(struct perf_boot_rate *rate, u64 count)
{
	u64 now = perf_boot_read_clock(), ticks = now - rate->time;
	u64 expected = perf_boot_rate_get_cycles(rate, ticks);
	u64 stalled = perf_boot_rate_check(rate, count);

	/* A higher rate is judged by the whole time, idle or not. */
	if (rate->time && ticks && count - rate->count > expected + (expected >> TOLERANCE_SHIFT))
		perf_boot_rate_set(rate, count - rate->count, ticks);
	if (!stalled && rate->probation)
		rate->probation--;

	rate->count = count;
	rate->time = now;
	perf_boot_rate_rebase(rate, count);
	return stalled;
}
