/* SPDX-License-Identifier: GPL-2.0 */
/* Members of the JSON report that are written in one file and used in another. */
#ifndef __PERF_BOOT_REPORT_JSON_H
#define __PERF_BOOT_REPORT_JSON_H

#include "util/boot/analysis/analysis.h"
#include "json.h"

void boot_json__add_critical_path(struct boot_json *json, const struct boot_breakdown *breakdown);
void boot_json__add_pre_kernel(struct boot_json *json, const struct boot_profile *profile);
void boot_json__add_units(struct boot_json *json, const struct boot_analysis *analysis);

#endif /* __PERF_BOOT_REPORT_JSON_H */
