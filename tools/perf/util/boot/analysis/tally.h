/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_TALLY_H
#define __PERF_BOOT_TALLY_H

#include <linux/types.h>
#include "util/boot/base/map.h"

/* Sums time by key to find the key with the most. A zeroed tally is empty. */
struct boot_tally {
	const void *top_key;
	u64 top_time;
	u32 key_count;
};

/* Any number of tallies can share @sums, whose values must be released with free(). */
void boot_tally__add(struct boot_tally *tally, struct boot_map *sums, const void *key, u64 time);

#endif /* __PERF_BOOT_TALLY_H */
