/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_TICK_H
#define _PERF_BOOT_TICK_H

#include <linux/types.h>

u32 perf_boot_divide_tick(u32 period);
void perf_boot_pause_tick(bool is_paused);
void perf_boot_restore_tick(void);

#endif /* _PERF_BOOT_TICK_H */
