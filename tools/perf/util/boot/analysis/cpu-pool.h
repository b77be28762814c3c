/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The CPUs of a replay, which all runs share equally. Each run therefore advances by one common
 * measure, the progress. Times are in ns.
 */
#ifndef __PERF_BOOT_CPU_POOL_H
#define __PERF_BOOT_CPU_POOL_H

#include <math.h>
#include <linux/time64.h>

/*
 * Runs that a change shifts against each other by less than this keep their recorded schedule.
 * Otherwise each such overlap would delay further runs, and any change would lengthen a large
 * boot by 1 to 3%.
 */
#define BOOT_SCHEDULE_TOLERANCE	((double)NSEC_PER_MSEC)

struct boot_cpu_pool {
	double cpu_count, run_count;
	double credit;		/* recent idle time, which runs use up before they slow down */
};

/* Return @time, with the part that the credit does not cover multiplied by @factor. */
static inline double boot_cpu_pool__scale(const struct boot_cpu_pool *pool, double time,
					  double factor)
{
	double covered;

	if (pool->run_count <= pool->cpu_count)
		return time;
	covered = fmin(time, pool->credit / (pool->run_count - pool->cpu_count));
	return covered + (time - covered) * factor;
}

static inline double boot_cpu_pool__get_duration(const struct boot_cpu_pool *pool, double progress)
{
	return boot_cpu_pool__scale(pool, progress, pool->run_count / pool->cpu_count);
}

/* Return the progress during @duration. */
static inline double boot_cpu_pool__advance(struct boot_cpu_pool *pool, double duration)
{
	double progress = boot_cpu_pool__scale(pool, duration, pool->cpu_count / pool->run_count);

	pool->credit += (pool->cpu_count - pool->run_count) * duration;
	pool->credit = fmax(0, fmin(pool->credit, BOOT_SCHEDULE_TOLERANCE));
	return progress;
}

#endif /* __PERF_BOOT_CPU_POOL_H */
