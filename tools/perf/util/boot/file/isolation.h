/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_ISOLATION_H
#define __PERF_BOOT_ISOLATION_H

#include <stdbool.h>

/* The start of the name of the reference symbol, which the kernel's map is named after */
#define BOOT_REFERENCE_PREFIX "perf_boot_reference_"

struct dso;
struct map;

/* If @map_name is that of a kernel, enable isolation for a boot profile and else disable it. */
void boot_isolation__update(const char *map_name);

/* Return whether perf is processing the records of a boot profile. */
bool boot_isolation__is_enabled(void);

/* Like dso__load(). With isolation, a file that would crash or hang it gives no symbols. */
int boot_isolation__load_dso(struct dso *dso, struct map *map);

#endif /* __PERF_BOOT_ISOLATION_H */
