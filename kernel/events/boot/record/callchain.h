/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_CALLCHAIN_H
#define _PERF_BOOT_CALLCHAIN_H

#include <linux/stacktrace.h>

#include "base/clock.h"	/* for <asm/perf_boot.h> */
#include "log/frames.h"

#ifndef perf_boot_arch_unwind_current
#define perf_boot_arch_unwind_current(ip, max_entries)	stack_trace_save(ip, max_entries, 0)
#endif

struct pt_regs;
struct task_struct;

void perf_boot_unwind_regs(struct perf_boot_callchain *chain, struct pt_regs *regs);
void perf_boot_unwind_caller(struct perf_boot_callchain *chain, unsigned long caller,
			     const void *callee);
void perf_boot_set_call(struct perf_boot_callchain *chain, unsigned long caller,
			unsigned long callee);
bool perf_boot_unwind_wait(struct perf_boot_callchain *chain);
void perf_boot_unwind_task(struct perf_boot_callchain *chain, struct task_struct *task);

#endif /* _PERF_BOOT_CALLCHAIN_H */
