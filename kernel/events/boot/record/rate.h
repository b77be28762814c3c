/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_RATE_H
#define _PERF_BOOT_RATE_H

#include <linux/types.h>

/**
 * struct perf_boot_rate - compares one CPU's cycle counter with the clock
 * @highest: the highest rate so far, in cycles per tick as a fixed-point number; 0 if unknown
 * @count: the counter at the last overflow
 * @time: the clock at the last overflow; 0 before the first
 * @base_count: the counter at the last overflow, or at the end of a later pause
 * @base_time: perf_boot_get_busy_time() at that moment
 * @probation: the number of periods at the highest rate that remain until it is trusted again
 */
struct perf_boot_rate {
	u64	highest;
	u64	count;
	u64	time;
	u64	base_count;
	u64	base_time;
	u8	probation;
};

/* Returns true if overflows of the counter are evenly spaced in time. */
static inline bool perf_boot_rate_is_steady(const struct perf_boot_rate *rate)
{
	return rate->time && rate->highest && !rate->probation;
}

void perf_boot_rate_set(struct perf_boot_rate *rate, u64 cycles, u64 ticks);
u64 perf_boot_rate_get_cycles(const struct perf_boot_rate *rate, u64 ticks);
void perf_boot_rate_rebase(struct perf_boot_rate *rate, u64 count);
u64 perf_boot_rate_check(struct perf_boot_rate *rate, u64 count);
u64 perf_boot_rate_update(struct perf_boot_rate *rate, u64 count);

#endif /* _PERF_BOOT_RATE_H */
