/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_FILE_H
#define _PERF_BOOT_FILE_H

#include "log/profile.h"

struct perf_boot_file;

struct perf_boot_file *perf_boot_file_open(const struct perf_boot_profile *profile);
void perf_boot_file_close(struct perf_boot_file *file);
u64 perf_boot_file_get_size(const struct perf_boot_file *file);
ssize_t perf_boot_file_read(struct perf_boot_file *file, void *to, size_t count, u64 offset);

#endif /* _PERF_BOOT_FILE_H */
