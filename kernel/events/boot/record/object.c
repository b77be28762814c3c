// SPDX-License-Identifier: GPL-2.0
/*
 * Records objects: the named things that a task waited for or worked on. An object is
 * recorded when its interval ends, and only if that was long, so a short one costs two
 * reads of the clock.
 */

#include <linux/cgroup.h>
#include <linux/device.h>

#include "base/clock.h"
#include "log/log.h"
#include "record/callchain.h"
#include "record/object.h"
#include "record/wait.h"

#define MIN_OBJECT_NS	NSEC_PER_MSEC

/* Reaches the caller of the most deeply nested wrappers of printk(). */
#define MESSAGE_DEPTH	10

/* The last group that a CPU unthrottled. Protected by the lock of its run queue. */
struct unthrottling {
	u64		time;
	const void	*css;	/* never dereferenced */
};

static DEFINE_PER_CPU(struct unthrottling, last_unthrottling);

/* A temporary log must not become full. There, writes to a console matter more than printers. */
static bool has_space(const struct perf_boot_log *log, enum perf_boot_object_class class)
{
	unsigned long quarter = log->limits[PERF_BOOT_PRIO_HIGH] / 4;

	return !log->temporary ||
	       log->committed < (class == PERF_BOOT_OBJECT_MESSAGE ? quarter : 3 * quarter);
}

static void log_with_frames(const struct perf_boot_description *description, u64 since,
			    const unsigned long *frames, unsigned int nr_frames)
{
	size_t name_size = strnlen(description->name, PERF_BOOT_NAME_SIZE - 1) + 1;
	size_t detail_size = strnlen(description->detail, PERF_BOOT_NAME_SIZE - 1) + 1;
	size_t size = offsetof(struct perf_boot_object, text) + name_size + detail_size;
	struct perf_boot_log *log = perf_boot_log_get();
	struct perf_boot_object *object = NULL;
	u64 *recorded_frames;

	if (log && has_space(log, description->class))
		object = __perf_boot_reserve(log, PERF_BOOT_RECORD_OBJECT, size, nr_frames);
	if (object) {
		object->since = min(since, object->record.time);
		object->numbers = description->numbers;
		object->class = description->class;
		strscpy(object->text, description->name, name_size);
		strscpy(object->text + name_size, description->detail, detail_size);
		recorded_frames = (u64 *)perf_boot_get_frames(&object->record);
		while (nr_frames--)
			recorded_frames[nr_frames] = frames[nr_frames];
		perf_wait_commit(log, &object->record);
	}
	perf_boot_log_put();
}

/**
 * perf_boot_log_object() - record an object of the current task that ends now
 * @description: the object
 * @since: its start, or U64_MAX if it has no duration
 * @address: an address in the function that represents it
 *
 * Context: Any context.
 */
void perf_boot_log_object(const struct perf_boot_description *description, u64 since,
			  unsigned long address)
{
	log_with_frames(description, since, &address, 1);
}

/* Out of line, so that the common case of no record needs no large stack frame. */
static noinline void log_scope(const struct perf_boot_object_scope *scope, unsigned long caller)
{
	struct perf_boot_description description;

	perf_boot_init_description(&description, 0);
	description.numbers.result = scope->result;
	description.numbers.bytes = scope->bytes;
	description.numbers.sequence = scope->sequence;
	if (perf_boot_describe_subject(scope->type, scope->subject, &description))
		perf_boot_log_object(&description, scope->start_time, caller - 1);
}

/**
 * __perf_boot_object_begin() - start the scope of an object
 *
 * Context: Any context.
 * Return: the current time.
 */
u64 __perf_boot_object_begin(void)
{
	return perf_boot_read_clock();
}
EXPORT_SYMBOL_GPL(__perf_boot_object_begin);

/**
 * __perf_boot_object_end() - end the scope of an object, and record it if it was long
 * @scope: the scope
 *
 * A write to a console is recorded however short it was, since each counts for its printer.
 *
 * Context: Any context. May sleep if the subject is a PCI bus.
 */
void __perf_boot_object_end(const struct perf_boot_object_scope *scope)
{
	u64 duration = perf_boot_get_elapsed(scope->start_time, perf_boot_read_clock());
	bool is_long = perf_wait_scale(duration) >= perf_boot_ns_to_ticks(MIN_OBJECT_NS);

	if (scope->type == PERF_BOOT_SUBJECT_CONSOLE ? is_long || !perf_wait_is_coarse() :
						       is_long && in_task())
		log_scope(scope, _RET_IP_);
}
EXPORT_SYMBOL_GPL(__perf_boot_object_end);

/* Nothing polls for a device that has no class, or that the kernel's own init sequence adds. */
static bool may_be_awaited(const struct device *device)
{
	return device->class && (current->pid > 1 || system_state == SYSTEM_RUNNING);
}

/**
 * __perf_boot_instant() - record an object that has no duration
 * @type: the type of @subject
 * @subject: the subject, or NULL for no record
 *
 * Context: Process context.
 */
void __perf_boot_instant(enum perf_boot_subject type, const void *subject)
{
	if (subject && (type != PERF_BOOT_SUBJECT_NEW_DEVICE || may_be_awaited(subject)))
		log_scope(&(struct perf_boot_object_scope) { subject, U64_MAX, type }, _RET_IP_);
}

/**
 * __perf_boot_message() - record who prints a message that the consoles will show
 * @sequence: the message's number in the kernel log
 *
 * Context: Any context.
 */
void __perf_boot_message(u64 sequence)
{
	unsigned int depth = min_t(unsigned int, MESSAGE_DEPTH, perf_boot_options.depth);
	struct perf_boot_description description;
	unsigned long frames[1 + MESSAGE_DEPTH];

	if (perf_wait_is_coarse() || !depth)
		return;

	perf_boot_init_description(&description, PERF_BOOT_OBJECT_MESSAGE);
	description.numbers.sequence = sequence;
	/* The first frame is this function's. */
	depth = perf_boot_arch_unwind_current(frames, 1 + depth) ?: 1;
	log_with_frames(&description, U64_MAX, frames + 1, depth - 1);
}

/**
 * __perf_boot_unthrottled() - note that a group's CPU quota has been renewed
 * @css: the group
 * @cpu: the CPU on which it was throttled
 *
 * Context: Under the lock of @cpu's run queue.
 */
void __perf_boot_unthrottled(const struct cgroup_subsys_state *css, int cpu)
{
	per_cpu(last_unthrottling, cpu) = (struct unthrottling) { perf_boot_read_clock(), css };
}

/**
 * perf_boot_log_throttling() - record the cgroup whose quota kept the current task waiting
 * @ready_at: the time from which the task was runnable
 *
 * Context: Under the run queue's lock, after the context switch.
 */
void perf_boot_log_throttling(u64 ready_at)
{
#ifdef CONFIG_CFS_BANDWIDTH
	const struct unthrottling *last = this_cpu_ptr(&last_unthrottling);
	const struct cgroup_subsys_state *css;

	if (likely(last->time <= ready_at))
		return;

	rcu_read_lock();
	for (css = task_css(current, cpu_cgrp_id); css && css != last->css;)
		css = css->parent;
	if (css)
		log_scope(&(struct perf_boot_object_scope) {
			css, ready_at, PERF_BOOT_SUBJECT_THROTTLED_CSS
		}, _RET_IP_);
	rcu_read_unlock();
#endif
}
