/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_ADVICE_H
#define __PERF_BOOT_ADVICE_H

#include "common-causes.h"

/* These return the usual remedy, or NULL if there is none or if it is already in effect. */
const char *boot_path_entry__find_advice(const struct boot_path_entry *entry,
					 const struct boot_profile *profile);
const char *boot_common_cause__find_advice(const struct boot_common_cause *cause,
					   const struct boot_profile *profile);

#endif /* __PERF_BOOT_ADVICE_H */
