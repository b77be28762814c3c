/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_TIMERS_H
#define __PERF_BOOT_TIMERS_H

#include "profile.h"

/* For each wait that timed out, find when its deadline was set. */
void boot_profile__link_deadlines(struct boot_profile *profile);

/* Without has_wait_causes, infer the delays of jobs, and mark the wake-ups that are in doubt. */
void boot_profile__infer_timers(struct boot_profile *profile);

#endif /* __PERF_BOOT_TIMERS_H */
