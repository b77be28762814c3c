/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_PHASE_H
#define _PERF_BOOT_PHASE_H

#include <linux/init.h>
#include <linux/types.h>

void __init perf_boot_begin_first_phase(void);
u64 perf_boot_begin_phase(const char *name, const char *level, unsigned long function);

#endif /* _PERF_BOOT_PHASE_H */
