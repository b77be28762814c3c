// SPDX-License-Identifier: GPL-2.0
/*
 * A PMU for QEMU's x86, which has none. It counts 2 cycles a ns and interrupts
 * by an hrtimer. With pmu.on=1 it has no branch stacks; with pmu.on=2 each
 * sample has a call from pmu_from() to pmu_to(). With pmu.on=3 it serves CPU 0
 * alone, and a later PMU serves CPU 1, which runs at half the speed.
 *
 * On one CPU, pmu.speed= sets the cycles a ns from the late initcalls on. pmu.stall_us= stops
 * the counter for that long, in turns with as much work, for 100 ms of each. On arm64 it
 * stops the real PMU. pmu.slow=1 reports each interrupt as slow.
 */

#include <linux/delay.h>
#include <linux/perf_event.h>
#include <asm/irq_regs.h>

#include "inject.h"

#define TWO_KINDS	3

INJECT_OPTION(on);
INJECT_OPTION(speed);
INJECT_OPTION(stall_us);
INJECT_OPTION(slow);

static unsigned int current_speed = 2;

struct counter {
	struct hrtimer			timer;
	struct perf_event		*event;
	struct perf_branch_stack	stack;
	struct perf_branch_entry	entry;
};

static DEFINE_PER_CPU(struct counter, counters);

static noinline void pmu_from(void)
{
	cpu_relax();
}

static noinline void pmu_to(void)
{
	barrier();
}

static unsigned int cycles_per_ns(struct perf_event *event)
{
	return on == TWO_KINDS && event->cpu ? 1 : current_speed;
}

static void pmu_read(struct perf_event *event)
{
	u64 now = inject_now() * cycles_per_ns(event);

	local64_add(now - local64_xchg(&event->hw.prev_count, now), &event->count);
}

static ktime_t ns_of(struct perf_event *event, u64 cycles)
{
	return div_u64(cycles, cycles_per_ns(event));
}

static enum hrtimer_restart overflow(struct hrtimer *timer)
{
	struct counter *counter = container_of(timer, struct counter, timer);
	struct perf_event *event = counter->event;
	struct perf_sample_data data;

	pmu_read(event);
	perf_sample_data_init(&data, 0, event->hw.sample_period);
	if (has_branch_stack(event)) {
		counter->stack.nr = 1;
		counter->entry.from = (unsigned long)pmu_from;
		counter->entry.to = (unsigned long)pmu_to;
		data.br_stack = &counter->stack;
		data.sample_flags |= PERF_SAMPLE_BRANCH_STACK;
	}
	perf_event_overflow(event, &data, get_irq_regs());
	if (slow)
		perf_sample_event_took(NSEC_PER_MSEC);
	hrtimer_forward_now(timer, ns_of(event, event->hw.sample_period));
	return HRTIMER_RESTART;
}

static void pmu_start(struct perf_event *event, int flags)
{
	struct counter *counter = this_cpu_ptr(&counters);
	s64 left = local64_read(&event->hw.period_left);

	local64_set(&event->hw.prev_count, inject_now() * cycles_per_ns(event));
	counter->event = event;
	if (!current_speed)
		return;
	inject_hrtimer_setup(&counter->timer, overflow, HRTIMER_MODE_REL_HARD);
	hrtimer_start(&counter->timer, ns_of(event, left > 0 ? left : event->hw.sample_period),
		      HRTIMER_MODE_REL_PINNED_HARD);
}

static void pmu_stop(struct perf_event *event, int flags)
{
	struct hrtimer *timer = &this_cpu_ptr(&counters)->timer;

	if (!current_speed)
		return;
	local64_set(&event->hw.period_left, hrtimer_get_remaining(timer) * cycles_per_ns(event));
	hrtimer_cancel(timer);
	pmu_read(event);
}

static int pmu_add(struct perf_event *event, int flags)
{
	pmu_start(event, flags);
	return 0;
}

static struct pmu pmus[2];

static int pmu_event_init(struct perf_event *event)
{
	if (event->attr.type != PERF_TYPE_HARDWARE ||
	    (on == TWO_KINDS && event->pmu - pmus != event->cpu))
		return -ENOENT;
	pr_info("inject: PMU %s takes CPU %d\n", event->pmu->name, event->cpu);
	return has_branch_stack(event) && on < 2 ? -EOPNOTSUPP : 0;
}

static const struct pmu methods __initconst = {
	.task_ctx_nr	= perf_invalid_context,
	.event_init	= pmu_event_init,
	.add		= pmu_add,
	.del		= pmu_stop,
	.start		= pmu_start,
	.stop		= pmu_stop,
	.read		= pmu_read,
};

static int __init pmu_register(void)
{
	pmus[0] = methods;
	return on ? perf_pmu_register(&pmus[0], "injected", PERF_TYPE_RAW) : 0;
}
device_initcall(pmu_register);

static int __init pmu_register_slow(void)
{
	pmus[1] = methods;
	return on == TWO_KINDS ? perf_pmu_register(&pmus[1], "slow", -1) : 0;
}
device_initcall_sync(pmu_register_slow);

static void __init set_speed(unsigned int value)
{
	struct perf_event *event;

	local_irq_disable();
	event = this_cpu_read(counters.event);
	if (event)
		pmu_stop(event, 0);
	current_speed = value;
	if (event)
		pmu_start(event, 0);
#ifdef CONFIG_ARM64
	write_sysreg((read_sysreg(pmcr_el0) & ~1UL) | !!value, pmcr_el0);
#endif
	local_irq_enable();
}

static noinline u64 __init work_without_cycles(void)
{
	u64 ns;

	set_speed(0);
	ns = inject_spin_ns(stall_us * NSEC_PER_USEC);
	set_speed(2);
	return ns;
}

static noinline u64 __init work_with_cycles(void)
{
	return inject_spin_ns(stall_us * NSEC_PER_USEC);
}

static int __init pmu_disturb(void)
{
	u64 stalled = 0, counted = 0;

	/* Until then, cpu-clock fires only on the tick. */
	while ((speed || stall_us) && READ_ONCE(hrtimer_resolution) > 1)
		msleep(20);

	if (speed) {
		set_speed(speed);
		inject_burn(50);
	}
	while (stall_us && stalled < 100 * NSEC_PER_MSEC) {
		stalled += work_without_cycles();
		counted += work_with_cycles();
	}
	if (stall_us) {
		inject_report("work_without_cycles", stalled);
		inject_report("work_with_cycles", counted);
	}
	return 0;
}
late_initcall(pmu_disturb);
