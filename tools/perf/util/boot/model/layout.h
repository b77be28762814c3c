/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_LAYOUT_H
#define __PERF_BOOT_LAYOUT_H

#include "profile.h"

/* Once all records are read: nest the spans, and set the ranges of samples and CPU intervals. */
void boot_profile__lay_out(struct boot_profile *profile);

#endif /* __PERF_BOOT_LAYOUT_H */
