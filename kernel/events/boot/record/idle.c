// SPDX-License-Identifier: GPL-2.0
/*
 * Pauses sampling on an idle CPU: its events skip periods until something else wakes the
 * CPU. Each wake-up may contend for the timekeeper's lock. With more virtual than
 * physical CPUs, sampling timers at any frequency can keep that lock contended forever.
 *
 * An event keeps counting and keeps its phase, so work that is shorter than a period is
 * as likely to be sampled as on a CPU that never pauses.
 */

#include <linux/perf_boot.h>
#include <linux/perf_event.h>

#include "base/options.h"
#include "record/events.h"
#include "record/sample.h"
#include "record/tick.h"

#define MAX_PAUSE_PERIODS	((u64)U32_MAX)	/* in periods */

static DEFINE_PER_CPU(struct perf_event *, paused_events[PERF_BOOT_CPU_EVENTS]);

/* With keep=, the last idle sample dates a reset. CPU 1 takes one too, in case CPU 0 hangs. */
static bool must_sample_idle(void)
{
	return perf_boot_options.keep[0] && smp_processor_id() < 2;
}

static void stop_event(struct perf_event *event)
{
	perf_pmu_disable(event->pmu);
	event->pmu->stop(event, PERF_EF_UPDATE);
}

static void restart_event(struct perf_event *event)
{
	event->pmu->start(event, PERF_EF_RELOAD);
	perf_pmu_enable(event->pmu);
}

static void pause_event(struct perf_event *event)
{
	stop_event(event);
	local64_add(MAX_PAUSE_PERIODS * event->hw.sample_period, &event->hw.period_left);
	restart_event(event);
}

static void resume_event(struct perf_event *event)
{
	u64 period = event->hw.sample_period, remaining_periods, remainder;

	stop_event(event);
	remaining_periods = div64_u64_rem(max_t(s64, local64_read(&event->hw.period_left) - 1, 0),
					  period, &remainder);
	local64_set(&event->hw.period_left, remainder + 1);
	if (remaining_periods < MAX_PAUSE_PERIODS)
		__this_cpu_write(perf_boot_pause_budget, PERF_BOOT_PAUSE_BUDGET);
	restart_event(event);
}

/**
 * __perf_boot_idle() - note that this CPU is idle, and pause its events if its budget allows
 *
 * Context: The idle loop, with interrupts disabled, before it computes the sleep length.
 */
void __perf_boot_idle(void)
{
	struct perf_event *event;
	unsigned int i;

	perf_boot_enter_idle();
	if (!__this_cpu_read(perf_boot_pause_budget) || perf_boot_is_sampling_paused() ||
	    must_sample_idle())
		return;

	__this_cpu_dec(perf_boot_pause_budget);
	__this_cpu_write(perf_boot_paused, true);
	for (i = 0; i < PERF_BOOT_CPU_EVENTS; i++) {
		event = perf_boot_get_active_event(i);
		__this_cpu_write(paused_events[i], event);
		if (event)
			pause_event(event);
	}
	perf_boot_pause_tick(true);
}

static noinline void end_pause(void)
{
	struct perf_event *event;
	unsigned int i;

	__this_cpu_write(perf_boot_paused, false);
	for (i = 0; i < PERF_BOOT_CPU_EVENTS; i++) {
		event = __this_cpu_read(paused_events[i]);
		if (event)
			resume_event(event);
	}
	perf_boot_pause_tick(false);
	perf_boot_events_resumed();
}

/**
 * __perf_boot_awake() - note that this CPU is busy, and resume its events
 *
 * Context: Interrupt entry, or the exit of the idle loop.
 */
void __perf_boot_awake(void)
{
	unsigned long flags;

	if (likely(!is_idle_task(current)))
		return;

	local_irq_save(flags);
	perf_boot_exit_idle();
	if (perf_boot_is_sampling_paused())
		end_pause();
	local_irq_restore(flags);
}
