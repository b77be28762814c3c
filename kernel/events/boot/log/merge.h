/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_MERGE_H
#define _PERF_BOOT_MERGE_H

#include <linux/timerqueue.h>

#include "log/profile.h"

struct perf_boot_cursor {
	struct timerqueue_node	node;		/* queued under the next record's time */
	size_t			offset;
};

struct perf_boot_merge {
	const struct perf_boot_profile	*profile;
	struct timerqueue_head		queue;
	struct perf_boot_cursor		*cursors;	/* one for each slice */
};

int perf_boot_merge_init(struct perf_boot_merge *merge, const struct perf_boot_profile *profile);
void perf_boot_merge_exit(struct perf_boot_merge *merge);
void perf_boot_merge_refill(struct perf_boot_merge *merge);
const struct perf_boot_record *perf_boot_merge_peek(struct perf_boot_merge *merge,
						    unsigned int *slice);
void perf_boot_merge_advance(struct perf_boot_merge *merge);

#endif /* _PERF_BOOT_MERGE_H */
