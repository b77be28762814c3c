/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_CORE_H
#define _PERF_BOOT_CORE_H

#include <linux/notifier.h>

#include "log/profile.h"

/* Called once, in process context, when the profile is released. */
extern struct blocking_notifier_head perf_boot_release_notifiers;

int perf_boot_stop(void);
int perf_boot_release(void);
struct perf_boot_profile *perf_boot_profile_get(void);
struct perf_boot_profile *perf_boot_get_final_profile(void);
void perf_boot_profile_put(struct perf_boot_profile *profile);

#endif /* _PERF_BOOT_CORE_H */
