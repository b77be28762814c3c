/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_STATE_H
#define _PERF_BOOT_STATE_H

#include <linux/mutex.h>
#include <linux/types.h>

enum perf_boot_state {
	PERF_BOOT_OFF,
	PERF_BOOT_RECORDING,
	PERF_BOOT_STOPPED,
	PERF_BOOT_RELEASED,
};

/* Protects the state and the set of logs and events. Taken before the CPU hotplug lock. */
extern struct mutex perf_boot_lock;
extern enum perf_boot_state perf_boot_state;
extern u64 perf_boot_running_at;
extern u64 perf_boot_init_at;		/* the exec of init, even after the stop */

u64 perf_boot_get_deadline(void);
void perf_boot_set_hooks(bool on);

#endif /* _PERF_BOOT_STATE_H */
