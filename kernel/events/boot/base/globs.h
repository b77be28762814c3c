/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_GLOBS_H
#define _PERF_BOOT_GLOBS_H

#include "base/options.h"

bool perf_boot_globs_match(struct perf_boot_globs *globs, const char *system, const char *name,
			   bool mark_matched);
void perf_boot_globs_report(const struct perf_boot_globs *globs, const char *option,
			    const char *description);

#endif /* _PERF_BOOT_GLOBS_H */
