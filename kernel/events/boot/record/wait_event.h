/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_WAIT_EVENT_H
#define _PERF_BOOT_WAIT_EVENT_H

#include <linux/percpu.h>

#include "log/records.h"

DECLARE_PER_CPU(struct hlist_head, perf_wait_events);

/* Interrupts are off. */
static inline bool perf_wait_has_events(void)
{
	return unlikely(__this_cpu_read(perf_wait_events.first));
}

void perf_wait_deliver(enum perf_wait_kind kind, u64 blocked, u64 runnable);

#endif /* _PERF_BOOT_WAIT_EVENT_H */
