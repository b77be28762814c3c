/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_TRIAL_H
#define __PERF_BOOT_TRIAL_H

#include <stdbool.h>

/*
 * Call @function with @argument in a child process that has no output. Return false if
 * it returns non-zero, crashes or exceeds @cpu_seconds, and true if no child can be created.
 */
bool boot_try_in_child(int (*function)(void *argument), void *argument, unsigned int cpu_seconds);

#endif /* __PERF_BOOT_TRIAL_H */
