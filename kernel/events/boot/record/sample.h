/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_SAMPLE_H
#define _PERF_BOOT_SAMPLE_H

#include "log/log.h"

struct perf_branch_stack;
struct pt_regs;

/* The sampling period in ns: that of freq=, or longer after throttling. */
extern u32 perf_boot_period;

/* Why the architecture's early NMI took no samples, or NULL. */
extern const char *perf_boot_no_nmi_reason;

void perf_boot_record_sample(enum perf_boot_source source, struct pt_regs *regs, u32 interval,
			     u64 stalled, const struct perf_branch_stack *branches);
void perf_boot_throttle(u8 *count, bool is_overrun);
void perf_boot_start_sampling(struct perf_boot_log *log, u64 start_time);
void perf_boot_switch_step(struct perf_boot_log *log, const struct perf_boot_step *step);
void perf_boot_stop_sampling(struct perf_boot_log *log);
void perf_boot_enter_idle(void);
void perf_boot_exit_idle(void);
u64 perf_boot_get_busy_time(void);
bool perf_boot_interrupted_idle(void);
bool perf_boot_is_sample_overdue(void);
void perf_boot_reset_source(void);
void perf_boot_force_checkpoint(void);

#endif /* _PERF_BOOT_SAMPLE_H */
