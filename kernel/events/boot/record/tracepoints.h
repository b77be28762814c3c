/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_TRACEPOINTS_H
#define _PERF_BOOT_TRACEPOINTS_H

#include "log/profile.h"

#ifdef CONFIG_EVENT_TRACING
void __init perf_boot_tracepoints_init(void);
void perf_boot_tracepoints_stop(void);
void perf_boot_tracepoints_free(void);
int perf_boot_collect_tracepoints(struct perf_boot_profile *profile, bool all);
#else
static inline void perf_boot_tracepoints_init(void) { }
static inline void perf_boot_tracepoints_stop(void) { }
static inline void perf_boot_tracepoints_free(void) { }
static inline int perf_boot_collect_tracepoints(struct perf_boot_profile *profile, bool all)
{
	return 0;
}
#endif

#endif /* _PERF_BOOT_TRACEPOINTS_H */
