/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_TIMER_H
#define _PERF_BOOT_TIMER_H

#include "log/records.h"

bool perf_boot_find_timer_origin(struct perf_boot_queuer *queuer);
void perf_boot_set_wait_cause(struct perf_wait *wait);

#endif /* _PERF_BOOT_TIMER_H */
