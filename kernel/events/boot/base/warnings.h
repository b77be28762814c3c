/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_WARNINGS_H
#define _PERF_BOOT_WARNINGS_H

#include <linux/compiler.h>

#define PERF_BOOT_WARNINGS_SIZE		2048

extern char perf_boot_warnings[PERF_BOOT_WARNINGS_SIZE];

__printf(1, 2) void perf_boot_warn(const char *fmt, ...);

#endif /* _PERF_BOOT_WARNINGS_H */
