/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_SYMBOLS_H
#define _PERF_BOOT_SYMBOLS_H

#include <linux/init.h>
#include <linux/types.h>

extern bool perf_boot_has_symbols;

void __init perf_boot_symbols_init(void);
void perf_boot_symbols_exit(void);

#endif /* _PERF_BOOT_SYMBOLS_H */
