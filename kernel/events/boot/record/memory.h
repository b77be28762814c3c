/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_MEMORY_H
#define _PERF_BOOT_MEMORY_H

#include "log/log.h"

/**
 * struct perf_boot_log_provider - memory to use for the logs in preference to memblock
 * @init: returns the bytes that @nr_logs logs can share, or 0 if it provides none
 * @alloc_log: returns an initialized log of @bytes for @cpu, or NULL
 */
struct perf_boot_log_provider {
	u64			(*init)(unsigned int nr_logs);
	struct perf_boot_log	*(*alloc_log)(unsigned int cpu, size_t bytes);
};

/* The bytes allocated for each CPU's log. */
extern size_t perf_boot_log_bytes;

struct perf_boot_log *perf_boot_get_cpu_log(unsigned int cpu);

void __init perf_boot_init_early_log(void);
void __init perf_boot_grow_early_log(void);
int __init perf_boot_alloc_percpu_logs(const struct perf_boot_log_provider *provider);
void perf_boot_alloc_hotplug_log(unsigned int cpu);
bool perf_boot_is_any_log_full(void);
void perf_boot_deactivate_logs(void);
unsigned long perf_boot_trim_logs(void);
void perf_boot_free_logs(void);

#endif /* _PERF_BOOT_MEMORY_H */
