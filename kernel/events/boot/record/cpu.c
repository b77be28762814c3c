// SPDX-License-Identifier: GPL-2.0
/* Handles CPU bring-up, CPU hotplug, and system suspend. */

#include <linux/cpuhotplug.h>

#include "base/clock.h"
#include "base/state.h"
#include "base/warnings.h"
#include "record/cpu.h"
#include "record/events.h"
#include "record/memory.h"
#include "record/sample.h"
#include "record/span.h"
#include "record/step.h"

struct startup {
	struct perf_boot_queuer	requester;
	struct perf_boot_span	span;
	unsigned long		first_offset;	/* of its records in the log */
};

static DEFINE_PER_CPU(struct startup, cpu_startups);
static int hotplug_state;

static void open_cpu_span(struct perf_boot_span *span, enum perf_boot_span_kind kind,
			  unsigned int cpu, unsigned long caller,
			  const struct perf_boot_queuer *requester)
{
	char name[16];

	snprintf(name, sizeof(name), "cpu%u", cpu);
	perf_boot_open_span(span, kind, caller - 1, name, NULL, requester);
}

/**
 * __perf_boot_cpu_up() - begin the span of a CPU's bring-up, and allocate its log
 * @span: the span's state, which the caller keeps until the span ends
 * @cpu: the CPU to be started
 *
 * Context: Process context, before the CPU hotplug lock is taken. Takes perf_boot_lock.
 */
void __perf_boot_cpu_up(struct perf_boot_span *span, unsigned int cpu)
{
	mutex_lock(&perf_boot_lock);
	if (perf_boot_state == PERF_BOOT_RECORDING)
		perf_boot_alloc_hotplug_log(cpu);
	mutex_unlock(&perf_boot_lock);

	open_cpu_span(span, PERF_BOOT_CPU, cpu, _RET_IP_, NULL);
	perf_boot_init_queuer(&per_cpu(cpu_startups.requester, cpu),
			      perf_boot_get_call_address(_RET_IP_));
}

/**
 * __perf_boot_cpu_starting() - start sampling, and begin the cpu-start span
 *
 * An architecture may call this before notify_cpu_starting() does; the first call counts.
 *
 * Context: The starting CPU, with interrupts disabled.
 */
void __perf_boot_cpu_starting(void)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);
	struct startup *startup = raw_cpu_ptr(&cpu_startups);

	if (!log || perf_boot_span_is_open(&startup->span))
		return;

	startup->first_offset = log->committed;
	perf_boot_start_sampling(log, perf_boot_read_clock());
	/* After a suspend, CPUs start without a call of the cpu_up hook. */
	open_cpu_span(&startup->span, PERF_BOOT_CPU_START, raw_smp_processor_id(), _RET_IP_,
		      startup->requester.caller ? &startup->requester : NULL);
	startup->requester.caller = 0;
}

/**
 * __perf_boot_cpu_started() - end the cpu-start span
 *
 * Context: The starting CPU, before it enters the idle loop.
 */
void __perf_boot_cpu_started(void)
{
	struct perf_boot_span *span = raw_cpu_ptr(&cpu_startups.span);

	perf_boot_end_steps();
	perf_boot_span_end(span, 0);
	perf_boot_span_clear(span);
}

/*
 * A CPU's counter can be offset until the CPU is online, and x86 may step it meanwhile.
 * Adds @skew to the times recorded since its start, clamped between the request and now.
 */
static void correct_startup_times(struct perf_boot_log *log, const struct startup *startup,
				  s64 skew)
{
	u64 now = perf_boot_read_clock(), start = startup->requester.time, time = start;
	struct perf_boot_sample *sample;
	struct perf_boot_record *record;

	perf_boot_for_each_record(record, log->data + startup->first_offset,
				  log->committed - startup->first_offset) {
		if (record->time + skew >= time && record->time + skew <= now)
			time = record->time + skew;
		record->time = time;
		if (record->type == PERF_BOOT_RECORD_SAMPLE) {
			sample = (struct perf_boot_sample *)record;
			sample->elapsed = min(sample->elapsed, time - start);
		}
		perf_boot_persist_record(log, record);
	}
	log->sampler.last = clamp(log->sampler.last + skew, start, now);
	log->sampler.due = log->sampler.last;
}

static void align_clock(void)
{
	s64 skew = perf_boot_clock_measure_skew();
	struct perf_boot_log *log;

	local_irq_disable();
	this_cpu_add(perf_boot_skew, skew);
	log = this_cpu_read(perf_boot_active_log);
	if (log)
		correct_startup_times(log, this_cpu_ptr(&cpu_startups), skew);
	local_irq_enable();
}

static int on_cpu_online(unsigned int cpu)
{
	if (num_online_cpus() > 1)
		align_clock();
	perf_boot_events_open();
	return 0;
}

static int on_cpu_offline(unsigned int cpu)
{
	struct perf_boot_log *log;

	perf_boot_events_close();
	log = perf_boot_log_get();
	if (log)
		perf_boot_stop_sampling(log);
	perf_boot_log_put();
	return 0;
}

/* A suspend can reset the counter. The suspended time is excluded from the profile. */
static struct perf_boot_log *suspended_log;
static u64 suspended_at;

/**
 * perf_boot_suspend() - deactivate this CPU's log for a system suspend
 *
 * Context: The only online CPU, with interrupts disabled.
 */
void perf_boot_suspend(void)
{
	suspended_log = this_cpu_xchg(perf_boot_active_log, NULL);
	suspended_at = perf_boot_read_clock();
}

/**
 * perf_boot_resume() - continue the timeline and the log after a system suspend
 *
 * Context: The only online CPU, with interrupts disabled.
 */
void perf_boot_resume(void)
{
	perf_boot_clock_resume(suspended_at);
	this_cpu_write(perf_boot_active_log, suspended_log);
}

/**
 * perf_boot_cpus_init() - register the hotplug callbacks that create the sampling events
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_cpus_init(void)
{
	hotplug_state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "perf/boot:online",
					  on_cpu_online, on_cpu_offline);
	if (hotplug_state < 0)
		perf_boot_warn("only checkpoints will sample: no CPU hotplug state (%d)",
			       hotplug_state);
}

/**
 * perf_boot_cpus_exit() - remove the hotplug callbacks, which releases all sampling events
 *
 * Context: Process context. Takes the CPU hotplug lock.
 */
void perf_boot_cpus_exit(void)
{
	if (hotplug_state > 0)
		cpuhp_remove_state(hotplug_state);
}
