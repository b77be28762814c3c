/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INJECT_STEP_H
#define INJECT_STEP_H

#include <linux/kconfig.h>

#if IS_ENABLED(CONFIG_PERF_BOOT_INJECT)
void inject_slow_step(const char *name);
#else
static inline void inject_slow_step(const char *name) { }
#endif

#endif /* INJECT_STEP_H */
