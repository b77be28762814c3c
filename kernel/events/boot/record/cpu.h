/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_CPU_H
#define _PERF_BOOT_CPU_H

#include <linux/init.h>

void __init perf_boot_cpus_init(void);
void perf_boot_cpus_exit(void);

#endif /* _PERF_BOOT_CPU_H */
