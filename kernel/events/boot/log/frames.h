/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_FRAMES_H
#define _PERF_BOOT_FRAMES_H

#include <linux/types.h>

#include "base/options.h"

/* Capacity for the profiler's and the scheduler's frames, which are removed from a chain. */
#define PERF_BOOT_EXTRA_FRAMES	16

/* A call chain, in ip[first] to ip[nr - 1]. From nr on, it matches struct perf_callchain_entry. */
struct perf_boot_callchain {
	u64	first;
	u64	nr;
	u64	ip[PERF_BOOT_MAX_DEPTH + PERF_BOOT_EXTRA_FRAMES + 1];
};

#endif /* _PERF_BOOT_FRAMES_H */
