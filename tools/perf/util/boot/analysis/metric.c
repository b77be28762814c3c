// SPDX-License-Identifier: GPL-2.0
/* The values of one time in the boots of a comparison, and their descriptive statistics. */
#include "metric.h"

void boot_metric__commit(struct boot_metric *metric, int side)
{
	if (metric->current)
		*boot_array__add(&metric->sides[side]) = metric->current;
	metric->current = 0;
}

static int compare_values(const void *a, const void *b)
{
	return boot_compare(*(const u64 *)a, *(const u64 *)b);
}

void boot_metric__complete(struct boot_metric *metric, int side, size_t boot_count)
{
	while (metric->sides[side].nr < boot_count)
		boot_array__add(&metric->sides[side]);
	boot_array__sort(&metric->sides[side], compare_values);
}

void boot_metric__exit(struct boot_metric *metric)
{
	for (int side = 0; side < BOOT_NR_SIDES; side++)
		boot_array__exit(&metric->sides[side]);
}

u64 boot_metric__get_mean(const struct boot_metric *metric, int side)
{
	u64 sum = 0;

	boot_array__for_each(value, &metric->sides[side])
		sum += *value;
	return sum / metric->sides[side].nr;
}

u64 boot_metric__get_median(const struct boot_metric *metric, int side)
{
	const struct boot_values *values = &metric->sides[side];

	return (values->items[(values->nr - 1) / 2] + values->items[values->nr / 2]) / 2;
}

s64 boot_metric__get_change(const struct boot_metric *metric)
{
	return boot_metric__get_median(metric, BOOT_NEW) -
	       boot_metric__get_median(metric, BOOT_OLD);
}

u64 boot_metric__get_spread(const struct boot_metric *metric)
{
	u64 spread = 0;

	/* A side with a single boot is assumed to have the range of the other side. */
	for (int side = 0; side < BOOT_NR_SIDES; side++) {
		int source = metric->sides[side].nr > 1 ? side : !side;

		spread += boot_metric__get_max(metric, source) -
			  boot_metric__get_min(metric, source);
	}
	return spread;
}
