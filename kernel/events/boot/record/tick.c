// SPDX-License-Identifier: GPL-2.0
/*
 * Samples between periodic ticks, which are the only timer interrupts until high-resolution
 * timers start. The tick's device is programmed to interrupt early, and the kernel's handler gets
 * only the interrupt that comes at the tick's own time.
 */

#include <linux/clockchips.h>
#include <linux/perf_boot.h>
#include <asm/irq_regs.h>

#include "base/clock.h"
#include "record/sample.h"
#include "record/tick.h"

#ifndef perf_boot_arch_can_reload
static inline bool perf_boot_arch_can_reload(const struct clock_event_device *device)
{
	return false;
}
#endif

/* An interrupt that is early by less than this part of a tick is the tick. */
#define TOLERANCE_SHIFT		8

/**
 * struct tick - the periodic tick of one CPU
 * @device: the device that the profiler has programmed, or NULL
 * @handler: its handler at that time
 * @next_event: its next_event at that time
 * @due: the time of the next tick, by the profiler's clock
 * @interval: between samples in ns, which is a fraction of a tick; or 0
 * @is_in_handler: the kernel's handler is running
 * @is_paused: the CPU is idle, and gets no samples
 */
struct tick {
	struct clock_event_device	*device;
	void				(*handler)(struct clock_event_device *device);
	ktime_t				next_event;
	u64				due;
	u32				interval;
	bool				is_in_handler;
	bool				is_paused;
};

static DEFINE_PER_CPU(struct tick, ticks);

static bool can_program(struct clock_event_device *device)
{
	return device->set_next_event &&
	       (clockevent_state_oneshot(device) ||
		(clockevent_state_periodic(device) && perf_boot_arch_can_reload(device)));
}

/* False once the kernel has changed the device's mode, its handler or its expiry. */
static bool owns_device(const struct tick *tick)
{
	return tick->device && tick->device->event_handler == tick->handler &&
	       tick->device->next_event == tick->next_event && can_program(tick->device);
}

/* Requests an interrupt at the tick, or a multiple of @interval before it unless that is 0. */
static void program_device(const struct tick *tick, u32 interval)
{
	struct clock_event_device *device = tick->device;
	u64 remaining = perf_boot_get_elapsed(perf_boot_read_clock(), tick->due);
	u32 delay = div_u64(remaining << PERF_BOOT_TICK_SHIFT, perf_boot_tick_mult);

	/* The interrupted code always gets half of an interval. */
	if (interval && delay > interval / 2)
		delay = (delay - interval / 2) % interval + interval / 2;
	delay = clamp_t(u64, delay, device->min_delta_ns, device->max_delta_ns);

	/* A device refuses a time that has passed while it was programmed. */
	while (device->set_next_event((u64)delay * device->mult >> device->shift, device) &&
	       delay < NSEC_PER_SEC)
		delay = 2 * delay + 1;
}

static void run_handler(struct tick *tick, struct clock_event_device *device, u64 now)
{
	u64 period = perf_boot_ns_to_ticks(TICK_NSEC);
	s64 delay;

	if (!tick->device)
		tick->due = now;
	tick->handler = device->event_handler;
	tick->is_in_handler = true;
	tick->handler(device);
	tick->is_in_handler = false;
	if (!tick->interval || !can_program(device))
		return;

	tick->device = device;
	tick->next_event = device->next_event;
	delay = clockevent_state_oneshot(device) ? device->next_event - ktime_get() : TICK_NSEC;
	if (delay != TICK_NSEC) {
		tick->due = perf_boot_read_clock() + perf_boot_ns_to_ticks(max(delay, 0LL));
		return;
	}
	/*
	 * The device is periodic, or jiffies are the clock and would lose each sample's time. Like
	 * a periodic device, keep the phase and lose the ticks that have passed.
	 */
	do {
		tick->due += period;
	} while (tick->due <= now);
}

/**
 * __perf_boot_handle_tick() - handle an interrupt of the periodic tick's device
 * @device: the device
 *
 * Context: The device's interrupt.
 * Return: false if this is a true tick, which the caller must handle.
 */
bool __perf_boot_handle_tick(struct clock_event_device *device)
{
	struct tick *tick = this_cpu_ptr(&ticks);
	u64 now;

	if (tick->is_in_handler || (!tick->device && READ_ONCE(perf_boot_period) >= TICK_NSEC))
		return false;

	now = perf_boot_read_clock();
	if (tick->device != device || !owns_device(tick))
		tick->device = NULL;
	if (!tick->device || now + perf_boot_ns_to_ticks(TICK_NSEC >> TOLERANCE_SHIFT) >= tick->due)
		run_handler(tick, device, now);
	else if (get_irq_regs())
		perf_boot_record_sample(PERF_BOOT_CPU_CLOCK, get_irq_regs(), tick->interval, 0,
					NULL);

	if (owns_device(tick))
		program_device(tick, tick->is_paused ? 0 : tick->interval);
	return true;
}

/**
 * perf_boot_divide_tick() - request samples between this CPU's ticks
 * @period: the time between samples in ns, or TICK_NSEC for none
 *
 * Context: An hrtimer's callback, without high resolution.
 * Return: the time in ns between the samples up to now.
 */
u32 perf_boot_divide_tick(u32 period)
{
	struct tick *tick = this_cpu_ptr(&ticks);
	u32 count = DIV_ROUND_UP(TICK_NSEC - (TICK_NSEC >> TOLERANCE_SHIFT), period);
	u32 previous = tick->is_in_handler && tick->device ? tick->interval : TICK_NSEC;

	if (tick->is_in_handler && (count > 1 || tick->device) && perf_boot_has_counter &&
	    perf_boot_arch_counter_hz() && perf_boot_arch_counter_stable())
		tick->interval = TICK_NSEC / count;
	else
		tick->interval = 0;
	return count > 1 ? previous : roundup(period, TICK_NSEC);
}

/**
 * perf_boot_pause_tick() - stop or resume the samples between this CPU's ticks
 * @is_paused: true to stop them
 *
 * Context: Interrupts disabled.
 */
void perf_boot_pause_tick(bool is_paused)
{
	struct tick *tick = this_cpu_ptr(&ticks);

	tick->is_paused = is_paused;
	/* Near the tick, its interrupt may be the one that is being entered. */
	if (owns_device(tick) &&
	    perf_boot_read_clock() + perf_boot_ns_to_ticks(tick->interval) < tick->due)
		program_device(tick, is_paused ? 0 : tick->interval);
}

/**
 * perf_boot_restore_tick() - return the tick's device to the kernel
 *
 * Context: The CPU's hotplug thread, once its cpu-clock event is released.
 */
void perf_boot_restore_tick(void)
{
	struct tick *tick = this_cpu_ptr(&ticks);

	local_irq_disable();
	if (owns_device(tick) && clockevent_state_oneshot(tick->device))
		program_device(tick, 0);
	else if (owns_device(tick))
		tick->device->set_state_periodic(tick->device);
	*tick = (struct tick) { };
	local_irq_enable();
}
