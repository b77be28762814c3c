/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_EVENTS_H
#define _PERF_BOOT_EVENTS_H

#include <linux/percpu.h>
#include <linux/types.h>

struct perf_event;

#define PERF_BOOT_PAUSE_BUDGET	2	/* a periodic tick ends the first pause early */

/* cpu-clock and cycles */
#define PERF_BOOT_CPU_EVENTS	2

/* Any change to an event runs on its CPU and so ends the pause first. */
DECLARE_PER_CPU(bool, perf_boot_paused);

/*
 * The number of pauses that this CPU may start. A pause reprograms the event twice, which
 * is too expensive for every idle entry. A sample of the idle task, or a pause that
 * skipped a sample, resets it to PERF_BOOT_PAUSE_BUDGET.
 */
DECLARE_PER_CPU(u8, perf_boot_pause_budget);

/* Any context. A PMU with a narrow counter can overflow even during a pause. */
static inline bool perf_boot_is_sampling_paused(void)
{
	return raw_cpu_read(perf_boot_paused);
}

void perf_boot_events_resumed(void);
void perf_boot_events_open(void);
void perf_boot_events_close(void);
void perf_boot_events_report(void);
u64 perf_boot_get_cycles_hz(void);
u64 perf_boot_get_branch_type(void);
struct perf_event *perf_boot_get_active_event(unsigned int index);

#endif /* _PERF_BOOT_EVENTS_H */
