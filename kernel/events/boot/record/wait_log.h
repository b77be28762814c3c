/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_WAIT_LOG_H
#define _PERF_BOOT_WAIT_LOG_H

#include "log/log.h"
#include "log/profile.h"

/* The run of a kernel thread that an interrupt has woken from an idle wait. */
struct perf_boot_idle_run {
	struct perf_boot_wait	*wait;		/* the record of that wait; NULL for no such run */
	u32			request_count;	/* of the thread, when the run began */
};

DECLARE_PER_CPU(struct perf_boot_idle_run, perf_boot_idle_run);

static inline bool perf_boot_has_idle_run(void)
{
	return unlikely(__this_cpu_read(perf_boot_idle_run.wait));
}

void perf_boot_end_idle_run(struct task_struct *prev, struct task_struct *next);
void perf_boot_log_short_waits(struct perf_wait *wait, bool is_last_current);
void perf_boot_flush_short_waits(void);
void perf_boot_log_wait(const struct perf_wait *wait, u64 now);
void perf_boot_log_wakeup(const struct task_struct *task, u64 blocked, unsigned long caller);
void perf_boot_log_open_waits(struct perf_boot_log *log);
void perf_boot_collect_open_waits(struct perf_boot_profile *profile);

#endif /* _PERF_BOOT_WAIT_LOG_H */
