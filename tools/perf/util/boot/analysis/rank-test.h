/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_RANK_TEST_H
#define __PERF_BOOT_RANK_TEST_H

#include "metric.h"

/* The one-sided p-value up to which the boots confirm a change of the total. */
#define BOOT_SIGNIFICANCE 0.05

/* The Mann-Whitney test for given numbers of old and new boots. A zeroed test can be freed. */
struct boot_rank_test {
	size_t old_count, new_count;
	double *cumulative;	/* by U, up to half of the pairs; NULL if they are too many */
};

void boot_rank_test__init(struct boot_rank_test *test, size_t old_count, size_t new_count);
void boot_rank_test__exit(struct boot_rank_test *test);

/* Return the one-sided p-value for a change of @metric in the direction of its medians. */
double boot_rank_test__get_p_value(const struct boot_rank_test *test,
				   const struct boot_metric *metric);

/* Estimate how many boots on each side would confirm a change that these do not. */
size_t boot_rank_test__estimate_boot_count(const struct boot_rank_test *test,
					   const struct boot_metric *metric);

#endif /* __PERF_BOOT_RANK_TEST_H */
