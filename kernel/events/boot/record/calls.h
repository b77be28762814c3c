/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_CALLS_H
#define _PERF_BOOT_CALLS_H

#include <linux/init.h>

struct module;

#ifdef CONFIG_DYNAMIC_FTRACE
void __init perf_boot_calls_init(void);
void perf_boot_calls_add_module(struct module *module);
void perf_boot_calls_stop(void);
#else
static inline void perf_boot_calls_init(void) { }
static inline void perf_boot_calls_add_module(struct module *module) { }
static inline void perf_boot_calls_stop(void) { }
#endif

#endif /* _PERF_BOOT_CALLS_H */
