// SPDX-License-Identifier: GPL-2.0
/* Records the phases, which divide the whole profile into consecutive intervals. */

#include <linux/perf_boot.h>
#include <linux/sched.h>
#include <linux/start_kernel.h>
#include <linux/string.h>
#include <asm/sections.h>

#include "base/clock.h"
#include "control/persist.h"
#include "control/phase.h"
#include "log/log.h"
#include "record/span.h"
#include "record/wait.h"

static struct perf_boot_phase *reserve_phase(struct perf_boot_log *log, const char *name,
					     const char *level, unsigned long function)
{
	struct perf_boot_phase *phase;
	size_t length = strlen(name);

	phase = perf_boot_reserve(log, PERF_BOOT_RECORD_PHASE, sizeof(*phase), NULL);
	if (phase) {
		phase->function = function;
		memcpy(phase->name, name, length);
		strscpy_pad(phase->name + length, level, sizeof(phase->name) - length);
	}
	return phase;
}

/**
 * perf_boot_begin_first_phase() - record the phase arch-setup, backdated to time 0
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_begin_first_phase(void)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);
	struct perf_boot_phase *phase;

	phase = reserve_phase(log, "arch-setup", "",
			      (unsigned long)dereference_kernel_function_descriptor(start_kernel));
	phase->record.time = 0;
	phase->boundary = (struct perf_boot_phase_boundary) { };
	perf_boot_commit(log, &phase->record);
}

/**
 * perf_boot_begin_phase() - end the current phase and begin the next
 * @name: the first part of the phase's name
 * @level: the initcall level to append to @name, or ""
 * @function: a return address into the phase's function
 *
 * Context: Process context.
 * Return: the time of the boundary, in ticks.
 */
u64 perf_boot_begin_phase(const char *name, const char *level, unsigned long function)
{
	struct perf_boot_log *log = perf_boot_log_get();
	unsigned long address = perf_boot_get_call_address(function);
	struct perf_boot_phase *phase = reserve_phase(log, name, level, address);
	u64 time = phase ? phase->record.time : perf_boot_read_clock();

	if (phase) {
		perf_boot_read_boundary(&phase->boundary);
		perf_boot_commit(log, &phase->record);
	}
	perf_boot_log_put();

	perf_boot_clock_update_rate();
	perf_wait_update_thresholds();
	perf_boot_persist_metadata();
	return time;
}

/**
 * __perf_boot_phase() - begin a phase in the calling function
 * @name: the first part of the phase's name
 * @level: the initcall level to append to @name, or ""
 *
 * Context: Process context.
 */
void __perf_boot_phase(const char *name, const char *level)
{
	perf_boot_begin_phase(name, level, _RET_IP_);
}
