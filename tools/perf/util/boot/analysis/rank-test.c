// SPDX-License-Identifier: GPL-2.0
/*
 * The Mann-Whitney test. U counts the pairs of an old and a new boot that contradict the
 * change. A tie counts half, and U is rounded up, which makes the test conservative.
 */
#include <math.h>
#include <linux/kernel.h>
#include "rank-test.h"

/* Beyond 100 boots a side, the normal distribution is as good, and much cheaper. */
#define MAX_EXACT_PAIRS	10000

/* The fewest boots a side that can give BOOT_SIGNIFICANCE: 1 of 20 orders. */
#define MIN_BOOT_COUNT	3

#define ROUNDING_ERROR	0.000000000001

/* The normal quantiles of BOOT_SIGNIFICANCE and of a power of 80%. */
#define Z_SUM		(1.645 + 0.842)

void boot_rank_test__init(struct boot_rank_test *test, size_t old_count, size_t new_count)
{
	size_t small = min(old_count, new_count), large = max(old_count, new_count);
	size_t width = small * large / 2 + 1;
	double *rows, sum = 0;

	*test = (struct boot_rank_test){ old_count, new_count, NULL };
	if (small * large > MAX_EXACT_PAIRS)
		return;

	/* Row j has the probability of each U for i boots of one side and j of the other. */
	rows = boot_new_array(double, (small + 1) * width);
	for (size_t j = 0; j <= small; j++)
		rows[j * width] = 1;
	for (size_t i = 1; i <= large; i++) {
		for (size_t j = 1; j <= small; j++) {
			double *row = rows + j * width;

			for (size_t u = width; u--;)
				row[u] = (i * (u >= j ? row[u - j] : 0) + j * (row - width)[u]) /
					 (i + j);
		}
	}

	for (size_t u = 0; u < width; u++) {
		sum += rows[small * width + u];
		rows[u] = sum;
	}
	test->cumulative = rows;
}

void boot_rank_test__exit(struct boot_rank_test *test)
{
	free(test->cumulative);
}

static double count_contrary_pairs(const struct boot_metric *metric)
{
	int high_side = boot_metric__get_change(metric) > 0 ? BOOT_NEW : BOOT_OLD;
	const struct boot_values *high = &metric->sides[high_side];
	size_t below = 0, not_above = 0;
	double count = 0;

	boot_array__for_each(low, &metric->sides[!high_side]) {
		while (below < high->nr && high->items[below] < *low)
			below++;
		while (not_above < high->nr && high->items[not_above] <= *low)
			not_above++;
		count += (below + not_above) / 2.0;
	}
	return count;
}

double boot_rank_test__get_p_value(const struct boot_rank_test *test,
				   const struct boot_metric *metric)
{
	size_t pair_count = test->old_count * test->new_count;
	size_t u = ceil(count_contrary_pairs(metric));
	double variance = pair_count * (test->old_count + test->new_count + 1) / 12.0;

	if (u > pair_count / 2)
		return 1;
	/* The rounding keeps a probability of exactly 1/20 from exceeding BOOT_SIGNIFICANCE. */
	if (test->cumulative)
		return test->cumulative[u] * (1 - ROUNDING_ERROR);
	return erfc((pair_count / 2.0 - u - 0.5) / sqrt(2 * variance)) / 2;
}

/* Noether's formula, from the share of the pairs that agree with the change. */
size_t boot_rank_test__estimate_boot_count(const struct boot_rank_test *test,
					   const struct boot_metric *metric)
{
	double pair_count = test->old_count * test->new_count;
	double contrary = count_contrary_pairs(metric);
	double effect = fmax(0.5 - contrary / pair_count, 0.1);

	if (!contrary)
		return max_t(size_t, MIN_BOOT_COUNT, min(test->old_count, test->new_count) + 1);
	return fmax(ceil(Z_SUM * Z_SUM / (6 * effect * effect)),
		    min(test->old_count, test->new_count) + 1);
}
