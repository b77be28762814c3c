/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_ORIGIN_H
#define _PERF_BOOT_ORIGIN_H

#include <linux/init.h>
#include <linux/workqueue.h>

#include "log/records.h"

/**
 * struct perf_boot_request - identifies a pending work item or timer
 * @object: the work item or timer, which is never dereferenced
 * @tag: tells the uses of one address apart: the item's function, or the timer's expiry
 * @tolerance: the difference up to which two tags are equal
 */
struct perf_boot_request {
	const void	*object;
	u64		tag;
	u32		tolerance;
};

static inline struct perf_boot_request perf_boot_get_work_request(const struct work_struct *work)
{
	return (struct perf_boot_request) { work, (unsigned long)work->func };
}

void __init perf_boot_origins_init(void);
void perf_boot_origins_exit(void);
void perf_boot_store_origin(const struct perf_boot_request *request,
			    const struct perf_boot_queuer *queuer);
bool perf_boot_find_origin(const struct perf_boot_request *request, struct perf_boot_queuer *queuer,
			   bool remove);

#endif /* _PERF_BOOT_ORIGIN_H */
