/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _X86_PERF_BOOT_EARLY_H
#define _X86_PERF_BOOT_EARLY_H

#include <linux/init.h>
#include <linux/types.h>

/* Where a PC's chipset wires the PIT, and the HPET's timer 0 in legacy mode. */
#define TIMER_PIN	2

/* platform.c */
const char * __init perf_boot_find_ioapic(phys_addr_t *address);
bool __init perf_boot_may_use_pit(void);
phys_addr_t __init perf_boot_find_hpet(void);

/* timer.c */
u32 __init perf_boot_timer_start(u32 period);
u32 __init perf_boot_timer_set(u32 period);
void __init perf_boot_timer_stop(void);

#endif /* _X86_PERF_BOOT_EARLY_H */
