/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_STEP_H
#define _PERF_BOOT_STEP_H

#include <linux/init.h>

#ifdef CONFIG_PERF_BOOT_STEPS
void __init perf_boot_replay_steps(void);
void perf_boot_end_steps(void);
#else
static inline void perf_boot_replay_steps(void) { }
static inline void perf_boot_end_steps(void) { }
#endif

#endif /* _PERF_BOOT_STEP_H */
