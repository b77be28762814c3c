// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the steps of a CPU until timers sample it. Those before the parameter is parsed are
 * stored on every boot, and replayed if the recording starts.
 */

#include <linux/perf_boot.h>

#include "base/clock.h"
#include "record/sample.h"
#include "record/step.h"

#define MAX_STORED_STEPS	128

static struct stored_step {
	struct perf_boot_step	step;
	u64			start_time;
} stored_steps[MAX_STORED_STEPS] __initdata;
static unsigned int stored_count __initdata = 1;
static bool is_storing = true;

/* Per-CPU data does not work this early. In a full array, the last step replaces the previous. */
static noinline void __ref store_step(const struct perf_boot_step *step)
{
	if (stored_count < MAX_STORED_STEPS)
		stored_count++;
	else
		stored_steps[stored_count - 2].step.caller = 0;
	stored_steps[stored_count - 1] =
		(struct stored_step) { *step, perf_boot_read_counter() - perf_boot_origin };
}

static noinline void record_step(const struct perf_boot_step *step)
{
	struct perf_boot_log *log = perf_boot_log_get();

	if (log && log->sampler.has_steps)
		perf_boot_switch_step(log, step);
	perf_boot_log_put();
}

/**
 * perf_boot_restore_step() - end the current step, and continue another
 * @step: from perf_boot_save_step()
 *
 * Context: Process context, on a CPU that RCU watches or on the boot CPU.
 */
void perf_boot_restore_step(const struct perf_boot_step *step)
{
	if (unlikely(is_storing))
		store_step(step);
	else if (perf_boot_is_recording())
		record_step(step);
}

/**
 * perf_boot_begin_step() - end the current step, and begin the next in the calling function
 * @name: a string that is not init data, or NULL
 * @function: if @name is NULL, the function that the step calls; or NULL for the caller's own code
 *
 * Context: Process context, on a CPU that RCU watches or on the boot CPU.
 */
noinline void perf_boot_begin_step(const char *name, const void *function)
{
	if (unlikely(is_storing) || perf_boot_is_recording())
		perf_boot_restore_step(&(struct perf_boot_step) {
			name, (unsigned long)function, _RET_IP_,
		});
}

/**
 * perf_boot_save_step() - get the current step
 *
 * Context: Process context, on a CPU that RCU watches or on the boot CPU.
 * Return: the step, which need not be open.
 */
struct perf_boot_step __ref perf_boot_save_step(void)
{
	struct perf_boot_step step = { };
	struct perf_boot_log *log;

	if (unlikely(is_storing))
		return stored_steps[stored_count - 1].step;
	if (!perf_boot_is_recording())
		return step;

	log = perf_boot_log_get();
	if (log)
		step = log->sampler.step;
	perf_boot_log_put();
	return step;
}

/**
 * perf_boot_replay_steps() - stop storing steps, and sample the stored ones if there is a log
 *
 * Only the first call has an effect.
 *
 * Context: The boot CPU, during early boot, with no NMI source.
 */
void __init perf_boot_replay_steps(void)
{
	u64 origin = perf_boot_origin;
	unsigned int i;

	/* The clock is set back to each step in turn. */
	for (i = 0; is_storing && perf_boot_is_recording() && i < stored_count; i++) {
		perf_boot_clock_resume(stored_steps[i].start_time);
		record_step(&stored_steps[i].step);
	}
	perf_boot_origin = origin;
	is_storing = false;
}

/**
 * perf_boot_end_steps() - end this CPU's last step
 *
 * Context: The CPU's idle task, before it has run any other.
 */
void perf_boot_end_steps(void)
{
	struct perf_boot_log *log = perf_boot_log_get();

	if (log) {
		perf_boot_switch_step(log, &(struct perf_boot_step) { });
		log->sampler.has_steps = false;
	}
	perf_boot_log_put();
}
