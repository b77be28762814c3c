// SPDX-License-Identifier: GPL-2.0
/*
 * trace=: records tracepoints. Each gets ftrace's own probe, with a
 * trace_event_file that belongs to no trace_array; for those, the probe's
 * reserve and commit come here and fill the record in place. Unlike a perf
 * event, that works from trace_init() on, and on a CPU that is starting.
 */

#include <linux/module.h>
#include <linux/perf_boot.h>
#include <linux/slab.h>
#include <linux/trace_events.h>
#include <linux/xarray.h>

#include "../../../trace/trace_output.h"
#include "base/globs.h"
#include "base/warnings.h"
#include "log/log.h"
#include "perfdata/formats.h"
#include "record/tracepoints.h"

/**
 * struct attachment - a tracepoint that matched trace=
 * @file: the probe's argument; its event_call is NULL once the module is unloaded
 * @index: its index in the profile's tracepoints
 * @attached: the probe is registered
 * @fired: it has produced records, whether stored or dropped
 * @lost: the number of dropped records
 * @text: its system, name and format, each terminated by a NUL; generated on demand
 */
struct attachment {
	struct trace_event_file	file;
	u16			index;
	bool			attached;
	bool			fired;
	atomic_long_t		lost;
	char			*text;
};

/* Protects the variables below and the entries. Taken before event_mutex. */
static DEFINE_MUTEX(attachments_lock);
static DEFINE_XARRAY(attachments);
static unsigned int nr_attachments;
static bool stopped;

/**
 * perf_boot_trace_reserve() - replace trace_event_buffer_reserve() for trace=
 * @buffer: receives the state for perf_boot_trace_commit()
 * @file: the probe's argument, embedded in a struct attachment
 * @size: the size of the trace entry
 *
 * Context: Any context.
 * Return: the entry to fill in, with preemption disabled; or NULL.
 */
void *perf_boot_trace_reserve(struct trace_event_buffer *buffer, struct trace_event_file *file,
			      unsigned long size)
{
	struct attachment *attachment = container_of(file, struct attachment, file);
	unsigned int context = tracing_gen_ctx_dec();
	struct perf_boot_log *log = perf_boot_log_get();
	struct perf_boot_trace *record = NULL;

	if (log && !READ_ONCE(attachment->fired))
		WRITE_ONCE(attachment->fired, true);
	if (size <= PERF_MAX_TRACE_SIZE)
		record = perf_boot_reserve(log, PERF_BOOT_RECORD_TRACE, sizeof(*record) + size,
					   NULL);
	if (!record) {
		if (log)
			atomic_long_inc(&attachment->lost);
		perf_boot_log_put();
		return NULL;
	}

	record->probe = (unsigned long)file->event_call->class->probe;
	record->index = attachment->index;
	record->size = size;
	/* The probe does not write padding or the unused part of a string array. */
	memset(record->entry, 0, size);
	tracing_generic_entry_update((struct trace_entry *)record->entry,
				     perf_boot_get_tracepoint_id(PERF_BOOT_EVENTS +
								 attachment->index),
				     context);

	/* ftrace uses these two members for its ring buffer and its reserved event. */
	buffer->buffer = (void *)log;
	buffer->event = (void *)record;
	buffer->trace_file = file;
	buffer->entry = record->entry;
	return record->entry;
}

/**
 * perf_boot_trace_commit() - commit a trace entry, and enable preemption
 * @buffer: from perf_boot_trace_reserve()
 *
 * Context: Any context.
 */
void perf_boot_trace_commit(struct trace_event_buffer *buffer)
{
	perf_boot_commit((void *)buffer->buffer, (void *)buffer->event);
	perf_boot_log_put();
}

static int attach_probe(struct trace_event_call *call)
{
	struct attachment *attachment;
	int err;

	if (nr_attachments == PERF_BOOT_MAX_TRACEPOINTS)
		return -ENOSPC;
	attachment = kzalloc(sizeof(*attachment), GFP_KERNEL);
	if (!attachment)
		return -ENOMEM;

	attachment->file.event_call = call;
	attachment->index = nr_attachments;
	err = xa_insert(&attachments, nr_attachments, attachment, GFP_KERNEL);
	if (err) {
		kfree(attachment);
		return err;
	}
	nr_attachments++;

	err = tracepoint_probe_register(call->tp, call->class->probe, &attachment->file);
	attachment->attached = !err;
	return err;
}

static void detach_probe(struct attachment *attachment)
{
	struct trace_event_call *call = attachment->file.event_call;

	if (attachment->attached)
		tracepoint_probe_unregister(call->tp, call->class->probe, &attachment->file);
	attachment->attached = false;
}

/* @module is NULL for the core kernel. Dynamic and per-syscall events have no such probe. */
static void attach_matching(struct module *module)
{
	struct trace_event_call *call;
	int err;

	mutex_lock(&event_mutex);
	list_for_each_entry(call, &ftrace_events, list) {
		if (!(call->flags & TRACE_EVENT_FL_TRACEPOINT) || call->module != module ||
		    call->class->reg != trace_event_reg ||
		    !perf_boot_globs_match(&perf_boot_options.trace, call->class->system,
					   trace_event_name(call), true))
			continue;

		err = attach_probe(call);
		if (err)
			perf_boot_warn("cannot trace %s:%s: error %d",
				       call->class->system, trace_event_name(call), err);
	}
	mutex_unlock(&event_mutex);
}

/*
 * The kernel stores "char[16] comm", where the format has "char comm[16]". ftrace's
 * f_show() does the same conversion, but is static and needs an open tracefs file.
 */
static void write_field(struct perf_boot_output *out, const struct ftrace_event_field *field)
{
	bool array = !str_has_prefix(field->type, "__data_loc") && strchr(field->type, '[');
	int length = array ? strcspn(field->type, "[") : strlen(field->type);

	perf_boot_printf(out, "\tfield:%.*s %s", length, field->type, field->name);
	if (array && field->len)
		perf_boot_printf(out, "[%d]", field->len);
	else if (array)
		perf_boot_printf(out, "[]");
	perf_boot_printf(out, ";\toffset:%u;\tsize:%u;\tsigned:%d;\n", field->offset, field->size,
			 !!field->is_signed);
}

static void write_description(struct perf_boot_output *out, const struct attachment *attachment)
{
	struct trace_event_call *call = attachment->file.event_call;
	const struct ftrace_event_field *field;

	emit_string(out, call->class->system);
	perf_boot_printf(out, "%s:", call->class->system);
	emit_string(out, trace_event_name(call));

	perf_boot_write_format_start(out, trace_event_name(call),
				     PERF_BOOT_EVENTS + attachment->index);
	list_for_each_entry_reverse(field, trace_get_fields(call), link)
		write_field(out, field);
	perf_boot_printf(out, "\nprint fmt: %s\n", call->print_fmt);
	emit_u8(out, 0);
}

/* Called as late as possible: ftrace replaces enum names in formats during the boot. */
static int save_description(struct attachment *attachment)
{
	struct perf_boot_output out = { };

	if (attachment->text || !attachment->file.event_call)
		return 0;

	down_read(&trace_event_sem);
	write_description(&out, attachment);
	out = (struct perf_boot_output) { kmalloc(out.used, GFP_KERNEL), out.used };
	if (out.buffer)
		write_description(&out, attachment);
	up_read(&trace_event_sem);

	attachment->text = (char *)out.buffer;
	return attachment->text ? 0 : -ENOMEM;
}

#ifdef CONFIG_MODULES
static void detach_module(struct module *module)
{
	struct attachment *attachment;
	unsigned long index;

	xa_for_each(&attachments, index, attachment) {
		if (attachment->file.event_call && attachment->file.event_call->module == module)
			detach_probe(attachment);
	}
	tracepoint_synchronize_unregister();

	xa_for_each(&attachments, index, attachment) {
		if (!attachment->file.event_call || attachment->file.event_call->module != module)
			continue;
		if (attachment->fired && save_description(attachment))
			pr_err("no memory for the format of a tracepoint: its records are lost\n");
		attachment->file.event_call = NULL;
	}
}

static int on_module_coming(struct notifier_block *notifier, unsigned long state, void *data)
{
	mutex_lock(&attachments_lock);
	if (state == MODULE_STATE_COMING && !stopped)
		attach_matching(data);
	mutex_unlock(&attachments_lock);
	return NOTIFY_OK;
}

static int on_module_going(struct notifier_block *notifier, unsigned long state, void *data)
{
	mutex_lock(&attachments_lock);
	if (state == MODULE_STATE_GOING)
		detach_module(data);
	mutex_unlock(&attachments_lock);
	return NOTIFY_OK;
}
#else
#define on_module_coming NULL
#define on_module_going NULL
#endif

/* ftrace's notifier, of priority 1, adds and removes a module's events. */
static struct notifier_block after_ftrace = { .notifier_call = on_module_coming };
static struct notifier_block before_ftrace = { .notifier_call = on_module_going, .priority = 2 };

/**
 * perf_boot_tracepoints_init() - attach probes to the tracepoints that match trace=
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_tracepoints_init(void)
{
	if (!perf_boot_options.trace.count)
		return;

	mutex_lock(&attachments_lock);
	attach_matching(NULL);
	mutex_unlock(&attachments_lock);
	register_module_notifier(&after_ftrace);
	register_module_notifier(&before_ftrace);
}

/**
 * perf_boot_tracepoints_stop() - detach all probes
 *
 * Context: Process context. May sleep.
 */
void perf_boot_tracepoints_stop(void)
{
	struct attachment *attachment;
	unsigned long index;

	mutex_lock(&attachments_lock);
	stopped = true;
	xa_for_each(&attachments, index, attachment) {
		detach_probe(attachment);
		cond_resched();
	}
	mutex_unlock(&attachments_lock);
}

/**
 * perf_boot_tracepoints_free() - free the descriptions of the tracepoints
 *
 * Context: Process context. May sleep. No profile may still refer to them.
 */
void perf_boot_tracepoints_free(void)
{
	struct attachment *attachment;
	unsigned long index;

	if (!perf_boot_options.trace.count)
		return;

	unregister_module_notifier(&after_ftrace);
	unregister_module_notifier(&before_ftrace);
	tracepoint_synchronize_unregister();
	xa_for_each(&attachments, index, attachment) {
		kfree(attachment->text);
		kfree(attachment);
	}
	xa_destroy(&attachments);
}

static int describe_tracepoint(struct perf_boot_tracepoint *tracepoint,
			       struct attachment *attachment, bool all)
{
	bool is_listed = all || READ_ONCE(attachment->fired);
	int err = is_listed ? save_description(attachment) : 0;

	if (is_listed && attachment->text) {
		tracepoint->system = attachment->text;
		tracepoint->name = tracepoint->system + strlen(tracepoint->system) + 1;
		tracepoint->format = tracepoint->name + strlen(tracepoint->name) + 1;
		tracepoint->lost = atomic_long_read(&attachment->lost);
	}
	return err;
}

/**
 * perf_boot_collect_tracepoints() - list the traced tracepoints in a profile
 * @profile: the profile
 * @all: true to include the tracepoints that have not fired
 *
 * Call it after perf_boot_collect_logs(), so that every record's tracepoint is listed.
 *
 * Context: Process context. May sleep.
 * Return: 0, or -ENOMEM.
 */
int perf_boot_collect_tracepoints(struct perf_boot_profile *profile, bool all)
{
	struct perf_boot_tracepoint *list;
	struct attachment *attachment;
	unsigned long index;
	int err = 0;

	if (!perf_boot_options.trace.count)
		return 0;

	mutex_lock(&attachments_lock);
	list = kvcalloc(nr_attachments, sizeof(*list), GFP_KERNEL);
	xa_for_each(&attachments, index, attachment)
		err = err ?: list ? describe_tracepoint(&list[index], attachment, all) : -ENOMEM;
	if (!err) {
		swap(profile->tracepoints, list);
		profile->nr_tracepoints = nr_attachments;
	}
	mutex_unlock(&attachments_lock);
	kvfree(list);
	return err;
}
