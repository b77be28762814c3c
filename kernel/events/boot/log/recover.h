/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_RECOVER_H
#define _PERF_BOOT_RECOVER_H

#include "log/region.h"

u32 perf_boot_checksum_header(const struct perf_boot_persistent_header *header);
const struct perf_boot_persistent_header *perf_boot_find_header(const void *half, size_t size);
struct perf_boot_profile *perf_boot_recover_profile(const void *half, size_t size);

#endif /* _PERF_BOOT_RECOVER_H */
