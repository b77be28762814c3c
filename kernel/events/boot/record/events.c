// SPDX-License-Identifier: GPL-2.0
/*
 * The perf events that sample each CPU: cpu-clock once timers run, and cycles once a PMU
 * driver is registered. Cycles take the samples only while they keep time. cpu-clock then
 * runs at a fraction of the rate, to notice when they stop, and otherwise takes over.
 */

#include <linux/cpu.h>
#include <linux/hrtimer.h>
#include <linux/perf_boot.h>
#include <linux/perf_event.h>

#include "base/clock.h"
#include "base/state.h"
#include "base/warnings.h"
#include "record/events.h"
#include "record/rate.h"
#include "record/sample.h"
#include "record/tick.h"

#define CALIBRATION_NS	(30 * NSEC_PER_USEC)
#define MIN_CYCLES_HZ	1000000
#define STANDBY_PERIODS	4		/* between interrupts of cpu-clock while cycles sample */
#define MAX_INTERRUPTS	U64_MAX		/* private to kernel/events/core.c */

#ifndef PERF_BOOT_CYCLES_CONFIG1
#define PERF_BOOT_CYCLES_CONFIG1	0
#endif

/* Changed by the CPU's hotplug thread, or by process 1 under cpus_read_lock(). */
struct cpu_events {
	struct perf_event	*clock;
	struct perf_event	*cycles;
	struct perf_boot_rate	rate;
	u8			late;	/* consecutive late cpu-clock interrupts */
	bool			open;
	bool			has_overflowed;	/* in the current PMU interrupt */
};

DEFINE_PER_CPU(bool, perf_boot_paused);
DEFINE_PER_CPU(u8, perf_boot_pause_budget);

static DEFINE_PER_CPU(struct cpu_events, cpu_events);
static bool pmu_added, cycles_fired, has_branches;
static u64 cycles_hz;

/* In phase with the tick, samples would hit short work that follows it either always or never. */
static u32 detune_period(u32 period)
{
	return TICK_NSEC % period && period % TICK_NSEC ? period : period + period / 32;
}

static u64 get_cycles_period(const struct cpu_events *events)
{
	u32 period = detune_period(READ_ONCE(perf_boot_period));

	return perf_boot_rate_get_cycles(&events->rate, perf_boot_ns_to_ticks(period)) ?:
	       mul_u64_u32_div(cycles_hz ?: NSEC_PER_SEC, period, NSEC_PER_SEC);
}

/*
 * Applies the profiler's own throttled @period, and resets perf's interrupt count. perf
 * resets that only on ticks, and so would throttle a tickless idle CPU.
 */
static void set_period(struct perf_event *event, u64 period)
{
	event->hw.sample_period = period;
	if (event->hw.interrupts != MAX_INTERRUPTS)
		event->hw.interrupts = 0;
}

/*
 * At a high frequency, interrupt entry and exit alone can consume the whole CPU, which
 * makes @timer late. A delay of 1 ms or more is due to disabled interrupts instead.
 */
static void throttle_if_late(const struct hrtimer *timer, u32 period)
{
	s64 late = ktime_to_ns(ktime_sub(ktime_get(), hrtimer_get_expires(timer)));

	perf_boot_throttle(this_cpu_ptr(&cpu_events.late),
			   late > period / 4 && late < NSEC_PER_MSEC);
}

/* Called after each sample of an event. */
static void update_pause_budget(void)
{
	__this_cpu_write(perf_boot_pause_budget,
			 is_idle_task(current) ? PERF_BOOT_PAUSE_BUDGET : 0);
}

/* Returns the ticks for which steady cycles have stalled, if that delays their sample. */
static u64 find_stall(struct cpu_events *events)
{
	struct perf_event *cycles = READ_ONCE(events->cycles);
	u64 count;

	if (!perf_boot_is_sample_overdue())
		return 0;
	/* A counter that is gone has stood still. */
	if (!cycles || perf_event_read_local(cycles, &count, NULL, NULL))
		count = events->rate.base_count;
	return perf_boot_rate_check(&events->rate, count);
}

static void handle_clock_overflow(struct perf_event *event, struct perf_sample_data *data,
				  struct pt_regs *regs)
{
	struct cpu_events *events = this_cpu_ptr(&cpu_events);
	u32 interval = READ_ONCE(perf_boot_period);
	u64 stalled = perf_boot_rate_is_steady(&events->rate) ? find_stall(events) : 0;
	bool is_standby = perf_boot_rate_is_steady(&events->rate);

	update_pause_budget();
	if (is_standby)
		set_period(event, STANDBY_PERIODS * interval);
	else
		set_period(event, hrtimer_resolution > 1 ? interval : detune_period(interval));
	/* Without high resolution, an hrtimer fires on the tick. */
	if (hrtimer_resolution > 1)
		interval = perf_boot_divide_tick(is_standby ? max_t(u32, interval, TICK_NSEC) :
							      interval);
	/* Cycles can stop on an idle CPU, where keep= still needs samples. */
	if (is_standby && !(perf_boot_options.keep[0] && perf_boot_interrupted_idle()))
		return;

	if (unlikely(interval < NSEC_PER_MSEC) && hrtimer_resolution == 1)
		throttle_if_late(&event->hw.hrtimer, interval);
	perf_boot_record_sample(PERF_BOOT_CPU_CLOCK, regs, interval, stalled, NULL);
}

static void handle_cycles_overflow(struct perf_event *event, struct perf_sample_data *data,
				   struct pt_regs *regs)
{
	struct cpu_events *events = this_cpu_ptr(&cpu_events);
	bool was_steady = perf_boot_rate_is_steady(&events->rate);
	u64 stalled;

	events->has_overflowed = true;
	if (unlikely(!cycles_hz || perf_boot_is_sampling_paused()))
		return;
	if (unlikely(!cycles_fired))
		WRITE_ONCE(cycles_fired, true);

	stalled = perf_boot_rate_update(&events->rate, local64_read(&event->count));
	set_period(event, get_cycles_period(events));
	update_pause_budget();

	/* While cpu-clock samples, this adds only what it cannot: branches, and NMIs. */
	if (was_steady || has_branches || !events->clock ||
	    (in_nmi() && perf_boot_is_sample_overdue()))
		perf_boot_record_sample(PERF_BOOT_CYCLES, regs, perf_boot_period, stalled,
					data->sample_flags & PERF_SAMPLE_BRANCH_STACK ?
						data->br_stack : NULL);
}

/**
 * __perf_boot_owns_overflow() - test whether the PMU interrupt that just ended was the profiler's
 *
 * Slow interrupts lower perf_event_max_sample_rate for good. The profiler throttles itself.
 *
 * Context: The PMU's interrupt or NMI.
 * Return: true if so.
 */
bool __perf_boot_owns_overflow(void)
{
	return this_cpu_xchg(cpu_events.has_overflowed, false);
}

/**
 * perf_boot_get_active_event() - get one of this CPU's perf events
 * @index: below PERF_BOOT_CPU_EVENTS
 *
 * Context: Interrupts disabled.
 * Return: the event, or NULL if it is absent, inactive or throttled.
 */
struct perf_event *perf_boot_get_active_event(unsigned int index)
{
	struct cpu_events *events = this_cpu_ptr(&cpu_events);
	struct perf_event *event = index ? READ_ONCE(events->cycles) : READ_ONCE(events->clock);

	if (!event || event->state != PERF_EVENT_STATE_ACTIVE ||
	    event->hw.interrupts == MAX_INTERRUPTS)
		return NULL;
	return event;
}

/**
 * perf_boot_events_resumed() - note that this CPU's events have been updated and resumed
 *
 * Context: Interrupts disabled.
 */
void perf_boot_events_resumed(void)
{
	struct cpu_events *events = this_cpu_ptr(&cpu_events);
	struct perf_event *cycles = READ_ONCE(events->cycles);

	if (cycles)
		perf_boot_rate_rebase(&events->rate, local64_read(&cycles->count));
}

/* The period is fixed: frequency mode takes longer to settle than many boots last. */
static struct perf_event *create_event(unsigned int cpu, u32 type, u64 config, u64 period,
				       u64 branch, perf_overflow_handler_t overflow)
{
	struct perf_event_attr attr = {
		.type		= type,
		.size		= sizeof(attr),
		.config		= config,
		.config1	= type == PERF_TYPE_HARDWARE ? PERF_BOOT_CYCLES_CONFIG1 : 0,
		.sample_period	= period,
		.pinned		= 1,
	};

	if (branch) {
		attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
		attr.branch_sample_type = branch | PERF_SAMPLE_BRANCH_KERNEL |
					  PERF_SAMPLE_BRANCH_USER;
	}
	return perf_event_create_kernel_counter(&attr, cpu, NULL, overflow, NULL);
}

static struct perf_event *create_cycles(unsigned int cpu, u64 branch)
{
	return create_event(cpu, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES,
			    get_cycles_period(per_cpu_ptr(&cpu_events, cpu)), branch,
			    handle_cycles_overflow);
}

/* Clears *@slot first: the release sleeps, and the idle loop reads the pointer. */
static void release_event(struct perf_event **slot)
{
	struct perf_event *event = xchg(slot, NULL);

	if (event)
		perf_event_release_kernel(event);
}

/* Runs on the event's CPU, with interrupts off. udelay() could stop the counter. */
static void measure_cycles_hz(void *event)
{
	u64 first, last, start, ticks;

	start = perf_boot_read_clock();
	if (perf_event_read_local(event, &first, NULL, NULL))
		return;
	do {
		ticks = perf_boot_read_clock() - start;
	} while (ticks <= perf_boot_ns_to_ticks(CALIBRATION_NS));
	if (perf_event_read_local(event, &last, NULL, NULL))
		return;

	cycles_hz = mul_u64_u64_div_u64(last - first, perf_boot_clock_get_hz(), ticks);
	if (cycles_hz < MIN_CYCLES_HZ)
		cycles_hz = 0;
	else
		perf_boot_rate_set(this_cpu_ptr(&cpu_events.rate), last - first, ticks);
}

/* perf picks the PMU that serves @cpu. A CPU that none serves keeps cpu-clock. */
static void open_cycles(unsigned int cpu)
{
	struct cpu_events *events = per_cpu_ptr(&cpu_events, cpu);
	struct perf_event *event;

	if (perf_boot_options.event == PERF_BOOT_EVENT_CPU_CLOCK || events->cycles)
		return;

	events->rate = (struct perf_boot_rate) { };
	event = create_cycles(cpu, perf_boot_options.branch);
	if (!IS_ERR(event))
		has_branches = perf_boot_options.branch;
	else if (perf_boot_options.branch)
		event = create_cycles(cpu, 0);
	if (IS_ERR(event))
		return;
	events->cycles = event;
	if (cycles_hz)
		return;

	smp_call_function_single(cpu, measure_cycles_hz, event, true);
	if (!cycles_hz || perf_event_period(event, get_cycles_period(events)))
		release_event(&events->cycles);
}

/**
 * perf_boot_events_open() - create this CPU's sampling events
 *
 * Context: The CPU's hotplug thread, or the boot CPU before SMP. May sleep.
 */
void perf_boot_events_open(void)
{
	struct cpu_events *events = this_cpu_ptr(&cpu_events);
	unsigned int cpu = smp_processor_id();
	struct perf_event *event;

	event = create_event(cpu, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, perf_boot_period, 0,
			     handle_clock_overflow);
	if (IS_ERR(event))
		perf_boot_warn("CPU %u has checkpoints only: no cpu-clock event (%pe)",
			       cpu, event);
	else
		events->clock = event;

	events->open = true;
	if (cycles_hz)
		open_cycles(cpu);
}

/**
 * perf_boot_events_close() - release this CPU's sampling events
 *
 * Context: The CPU's hotplug thread, when it goes offline or the recording stops. May sleep.
 */
void perf_boot_events_close(void)
{
	struct cpu_events *events = this_cpu_ptr(&cpu_events);

	events->open = false;
	release_event(&events->cycles);
	release_event(&events->clock);
	perf_boot_restore_tick();
	events->rate = (struct perf_boot_rate) { };
}

/**
 * __perf_boot_pmu_added() - note that a PMU has been registered
 *
 * The driver is still initializing and may hold locks, so the events are created later.
 *
 * Context: Any context.
 */
void __perf_boot_pmu_added(void)
{
	WRITE_ONCE(pmu_added, true);
}

/**
 * __perf_boot_initcall_done() - create the cycles events if a PMU has been added
 *
 * Acts only between the initcalls of process 1, because a module's initcall can run inside
 * another one, under any lock.
 *
 * Context: Process context. Takes perf_boot_lock.
 */
void __perf_boot_initcall_done(void)
{
	unsigned int cpu;

	if (likely(!READ_ONCE(pmu_added)) || !is_global_init(current) || current->perf_wait.span)
		return;
	WRITE_ONCE(pmu_added, false);

	/* A stop closes the events under only cpus_read_lock(), so exclude it too. */
	mutex_lock(&perf_boot_lock);
	cpus_read_lock();
	for_each_online_cpu(cpu) {
		if (per_cpu(cpu_events.open, cpu))
			open_cycles(cpu);
	}
	cpus_read_unlock();
	mutex_unlock(&perf_boot_lock);
}

/**
 * perf_boot_get_cycles_hz() - get the nominal frequency of the cycles event
 *
 * Context: Any context.
 * Return: the frequency in Hz, or 0 if cycles has not overflowed and the profile's unit is ns.
 */
u64 perf_boot_get_cycles_hz(void)
{
	return READ_ONCE(cycles_fired) ? cycles_hz : 0;
}

/**
 * perf_boot_get_branch_type() - get the type of the samples' branch stacks
 *
 * Context: Any context.
 * Return: a PERF_SAMPLE_BRANCH_* value, or 0.
 */
u64 perf_boot_get_branch_type(void)
{
	return perf_boot_get_cycles_hz() && has_branches ? perf_boot_options.branch : 0;
}

/**
 * perf_boot_events_report() - warn if freq=, event= or branch= could not be honored
 *
 * Called at the stop, since a PMU can be registered until then.
 *
 * Context: Any context except NMI.
 */
void perf_boot_events_report(void)
{
	u32 freq = NSEC_PER_SEC / perf_boot_period;

	if (freq < perf_boot_options.freq)
		perf_boot_warn("this machine cannot sustain freq=%llu: throttled to %u Hz",
			       perf_boot_options.freq, freq);
	if (perf_boot_options.event == PERF_BOOT_EVENT_CYCLES && !perf_boot_get_cycles_hz())
		perf_boot_warn("ignoring 'event=cycles': no PMU gave a sample");
	if (perf_boot_options.branch && !perf_boot_get_branch_type())
		perf_boot_warn("ignoring 'branch=': no PMU gave cycles with branch stacks");
}
