/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_LIFETIME_H
#define __PERF_BOOT_LIFETIME_H

#include "profile.h"

/* Set the start and the end of each thread, and first_start in each exec. */
void boot_profile__set_lifetimes(struct boot_profile *profile);

#endif /* __PERF_BOOT_LIFETIME_H */
