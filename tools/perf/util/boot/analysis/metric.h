/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_METRIC_H
#define __PERF_BOOT_METRIC_H

#include <linux/types.h>
#include "util/boot/base/array.h"

enum { BOOT_OLD, BOOT_NEW, BOOT_NR_SIDES };

/* The values of one side, in ascending order once they are complete. */
struct boot_values {
	u64 *items;
	size_t nr;
};

/* A time that is measured in each boot. A zeroed metric is empty. */
struct boot_metric {
	struct boot_values sides[BOOT_NR_SIDES];
	u64 current;				/* in the boot that is being added */
};

/* Add the current value to @side, unless it is 0. */
void boot_metric__commit(struct boot_metric *metric, int side);

/* Add a 0 for each boot without a value, and sort. The other functions require this. */
void boot_metric__complete(struct boot_metric *metric, int side, size_t boot_count);
void boot_metric__exit(struct boot_metric *metric);

u64 boot_metric__get_mean(const struct boot_metric *metric, int side);
u64 boot_metric__get_median(const struct boot_metric *metric, int side);

static inline u64 boot_metric__get_min(const struct boot_metric *metric, int side)
{
	return metric->sides[side].items[0];
}

static inline u64 boot_metric__get_max(const struct boot_metric *metric, int side)
{
	return *boot_array__last(&metric->sides[side]);
}

/* Return the new median less the old one. */
s64 boot_metric__get_change(const struct boot_metric *metric);

/* Return the sum of the ranges of both sides, which is 0 with one boot on each. */
u64 boot_metric__get_spread(const struct boot_metric *metric);

#endif /* __PERF_BOOT_METRIC_H */
