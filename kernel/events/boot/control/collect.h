/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_COLLECT_H
#define _PERF_BOOT_COLLECT_H

#include "log/profile.h"

void perf_boot_collect_metadata(struct perf_boot_metadata *metadata, u64 end,
				enum perf_boot_stop_reason stop_reason);
void perf_boot_collect_logs(struct perf_boot_profile *profile);

#endif /* _PERF_BOOT_COLLECT_H */
