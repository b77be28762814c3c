// SPDX-License-Identifier: GPL-2.0
/* Finds the key that has the most time. */
#include "util/boot/base/alloc.h"
#include "tally.h"

void boot_tally__add(struct boot_tally *tally, struct boot_map *sums, const void *key, u64 time)
{
	u64 **sum;

	/* The top key is the most frequent, so its sum is in @tally and is stale in @sums. */
	if (tally->key_count && key == tally->top_key) {
		tally->top_time += time;
		return;
	}

	sum = (void *)boot_map__get_slot(sums, tally, key);
	if (!*sum) {
		*sum = boot_new(u64);
		tally->key_count++;
	}
	time += **sum;
	**sum = time;
	if (time <= tally->top_time)
		return;

	sum = (void *)boot_map__get_slot(sums, tally, tally->top_key);
	if (*sum && tally->key_count > 1)
		**sum = tally->top_time;
	tally->top_key = key;
	tally->top_time = time;
}
