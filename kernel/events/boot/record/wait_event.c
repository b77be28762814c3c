// SPDX-License-Identifier: GPL-2.0
/*
 * The perf event wait-time, for use after the boot. It counts the ns that tasks were
 * blocked, and generates one sample for each wait of at least min_us:
 *
 *   period	the time blocked
 *   weight	the time then spent runnable
 *   raw	both times and the kind, as struct wait_raw
 *
 * A sample describes only the task that waited, so perf's own permission checks are
 * sufficient.
 */

#include <linux/perf_event.h>
#include <linux/sched/task_stack.h>

#include "base/compat.h"
#include "record/wait.h"
#include "record/wait_event.h"

#define MIN_US_MASK	GENMASK_ULL(31, 0)

struct wait_raw {
	u32	kind;
	u64	blocked;
	u64	runnable;
} __packed;

/* The events that are scheduled in. Changed and read with interrupts off. */
DEFINE_PER_CPU(struct hlist_head, perf_wait_events);

static void sample_wait(struct perf_event *event, struct pt_regs *regs, struct wait_raw *fields)
{
	struct perf_raw_record raw = { .frag = { .data = fields, .size = sizeof(*fields) } };
	struct perf_sample_data data;

	/* Every wait is in the kernel, so report the user registers at kernel entry instead. */
	if (event->attr.exclude_kernel) {
		if (!current->mm || (current->flags & (PF_KTHREAD | PF_IO_WORKER)))
			return;
		regs = task_pt_regs(current);
	}

	perf_sample_data_init(&data, 0, fields->blocked);
	perf_sample_save_raw_data(&data, event, &raw);
	data.weight.full = fields->runnable;
	data.sample_flags |= event->attr.sample_type & PERF_SAMPLE_WEIGHT_TYPE;

	/* Disable throttling: the cost of a context switch already limits the sample rate. */
	event->hw.interrupts = 0;
	perf_event_overflow(event, &data, regs);
}

/**
 * perf_wait_deliver() - pass the current task's finished wait to the wait-time events
 * @kind: the wait's kind
 * @blocked: the ticks spent blocked
 * @runnable: the ticks then spent waiting for a CPU
 *
 * Context: Interrupts disabled.
 */
void perf_wait_deliver(enum perf_wait_kind kind, u64 blocked, u64 runnable)
{
	struct wait_raw fields = { kind, perf_wait_ticks_to_ns(blocked),
				   perf_wait_ticks_to_ns(runnable) };
	struct pt_regs regs = { };
	struct perf_event *event;

	perf_fetch_caller_regs(&regs);
	hlist_for_each_entry(event, this_cpu_ptr(&perf_wait_events), hlist_entry) {
		if (event->hw.state & PERF_HES_STOPPED)
			continue;
		local64_add(fields.blocked, &event->count);
		if (is_sampling_event(event) && fields.blocked &&
		    fields.blocked >= event->attr.config * NSEC_PER_USEC)
			sample_wait(event, &regs, &fields);
	}
}

static void wait_event_destroy(struct perf_event *event)
{
	perf_wait_disable(false);
}

static int wait_event_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->attr.config & ~MIN_US_MASK)
		return -EINVAL;
	if (has_branch_stack(event))
		return -EOPNOTSUPP;

	/* There is no rate to adjust, and frequency mode would replace our periods. */
	if (is_sampling_event(event)) {
		event->attr.freq = 0;
		event->attr.sample_period = 1;
		event->hw.sample_period = 1;
	}

	perf_wait_enable(false);
	event->destroy = wait_event_destroy;
	return 0;
}

static void wait_event_start(struct perf_event *event, int flags)
{
	event->hw.state = 0;
}

static void wait_event_stop(struct perf_event *event, int flags)
{
	event->hw.state = PERF_HES_STOPPED;
}

static int wait_event_add(struct perf_event *event, int flags)
{
	event->hw.state = flags & PERF_EF_START ? 0 : PERF_HES_STOPPED;
	hlist_add_head(&event->hlist_entry, this_cpu_ptr(&perf_wait_events));
	return 0;
}

static void wait_event_del(struct perf_event *event, int flags)
{
	hlist_del(&event->hlist_entry);
}

static void wait_event_read(struct perf_event *event)
{
}

PMU_FORMAT_ATTR(min_us, "config:0-31");

static struct perf_pmu_events_attr wait_time_attr = {
	.attr		= { .attr = { .name = "wait-time", .mode = 0444 },
			    .show = perf_event_sysfs_show },
	.event_str	= "min_us=100",
};

static struct attribute *format_attrs[] = { &format_attr_min_us.attr, NULL };
static struct attribute *event_attrs[] = { &wait_time_attr.attr.attr, NULL };

static const struct attribute_group format_group = { .name = "format", .attrs = format_attrs };
static const struct attribute_group event_group = { .name = "events", .attrs = event_attrs };
static const struct attribute_group *attr_groups[] = { &format_group, &event_group, NULL };

static struct pmu wait_pmu = {
	.task_ctx_nr	= perf_sw_context,
	.capabilities	= PERF_PMU_CAP_NO_NMI,
	.attr_groups	= attr_groups,
	.event_init	= wait_event_init,
	.add		= wait_event_add,
	.del		= wait_event_del,
	.start		= wait_event_start,
	.stop		= wait_event_stop,
	.read		= wait_event_read,
};

static int __init wait_pmu_init(void)
{
	/* Without its hooks the event would always count 0. */
	return PERF_BOOT_HOOKED_WAITS ? perf_pmu_register(&wait_pmu, "wait", -1) : 0;
}
subsys_initcall(wait_pmu_init);
