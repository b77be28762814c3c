// SPDX-License-Identifier: GPL-2.0
/* The state that all layers read. Only control/ changes it. */

#include <linux/cache.h>
#include <linux/perf_boot.h>

#include "base/clock.h"
#include "base/options.h"
#include "base/state.h"

bool perf_boot_hooks_enabled __read_mostly;
EXPORT_SYMBOL_GPL(perf_boot_hooks_enabled);
DEFINE_STATIC_KEY_FALSE(perf_boot_key);
DEFINE_MUTEX(perf_boot_lock);	/* see state.h */

enum perf_boot_state perf_boot_state;
u64 perf_boot_running_at;
u64 perf_boot_init_at;

/**
 * perf_boot_set_hooks() - enable or disable the hooks of <linux/perf_boot.h>
 * @on: true to enable them
 *
 * Before jump_label_init(), this affects only the hooks that test a variable.
 *
 * Context: Process context. May sleep.
 */
void perf_boot_set_hooks(bool on)
{
	WRITE_ONCE(perf_boot_hooks_enabled, on);
	if (!static_key_initialized)
		return;

	if (on)
		static_branch_enable(&perf_boot_key);
	else
		static_branch_disable(&perf_boot_key);
}

/**
 * perf_boot_get_deadline() - get the time of stop=
 *
 * Context: Any context.
 * Return: the time in ticks, or U64_MAX if stop= gives no time.
 */
u64 perf_boot_get_deadline(void)
{
	u64 stop = perf_boot_options.stop;

	if (stop == PERF_BOOT_STOP_RUNNING || stop >= PERF_BOOT_STOP_INIT)
		return U64_MAX;
	return mul_u64_u64_div_u64(stop, perf_boot_clock_get_hz(), NSEC_PER_SEC);
}
