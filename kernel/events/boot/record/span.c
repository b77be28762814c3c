// SPDX-License-Identifier: GPL-2.0
/* Records spans: named intervals, such as an initcall or a probe, that nest within a task. */

#include <linux/kallsyms.h>
#include <linux/pid_namespace.h>

#include "base/clock.h"
#include "log/log.h"
#include "record/span.h"
#include "record/wait.h"

const struct perf_boot_queuer perf_boot_no_queuer = { .tid = -1 };

/* The total time in the outermost spans of the boot task. */
static u64 boot_task_nested;

/* The boot CPU's idle task until it has forked process 1, and process 1 from then on. */
static struct task_struct *get_boot_task(void)
{
	return READ_ONCE(init_pid_ns.child_reaper);
}

/**
 * perf_boot_init_queuer() - describe the current context as the requester of some work
 * @queuer: receives the description
 * @caller: an address in the requesting function
 *
 * Context: Any context.
 */
void perf_boot_init_queuer(struct perf_boot_queuer *queuer, unsigned long caller)
{
	*queuer = (struct perf_boot_queuer) {
		.time		= perf_boot_read_clock(),
		.caller		= caller,
		.tid		= current->pid,
		.cpu		= raw_smp_processor_id(),
		.context	= interrupt_context_level(),
	};
}

/**
 * perf_boot_open_span() - record the begin of a span in the current task
 * @span: the span's state, which the caller keeps until the span ends
 * @kind: the span's kind
 * @function: an address in the span's function
 * @name: the span's name, or NULL for that of @function
 * @detail: additional text, or NULL
 * @queuer: the requester, or NULL
 *
 * Context: Any context except NMI.
 */
void perf_boot_open_span(struct perf_boot_span *span, enum perf_boot_span_kind kind,
			 unsigned long function, const char *name, const char *detail,
			 const struct perf_boot_queuer *queuer)
{
	size_t name_length = name ? strnlen(name, PERF_BOOT_NAME_SIZE - 1) : 0;
	size_t detail_length = detail ? strnlen(detail, PERF_BOOT_NAME_SIZE - 1) : 0;
	size_t size = offsetof(struct perf_boot_begin, text) + name_length + detail_length + 2;
	struct perf_boot_log *log = perf_boot_log_get();
	struct perf_wait *wait = &current->perf_wait;
	struct perf_boot_begin *begin;

	begin = __perf_boot_reserve(log, PERF_BOOT_RECORD_BEGIN, size, 0);
	span->begin = begin;
	if (!begin)
		goto out;

	begin->function = function;
	begin->queuer = *(queuer ?: &perf_boot_no_queuer);
	begin->kind = kind;
	begin->state = PERF_BOOT_SPAN_OPEN;
	if (name)
		memcpy(begin->text, name, name_length);
	begin->text[name_length] = '\0';
	if (detail)
		memcpy(begin->text + name_length + 1, detail, detail_length);
	begin->text[name_length + 1 + detail_length] = '\0';
	perf_boot_commit(log, &begin->record);

	span->id = perf_boot_make_span_id(raw_smp_processor_id(), (u8 *)begin - log->data);
	span->blocked = wait->blocked;
	span->runnable = wait->runnable;
	span->nested = 0;
	span->parent = wait->span;
	/* A work item that runs in a softirq can interrupt this and read wait->span. */
	barrier();
	wait->span = span;
out:
	perf_boot_log_put();
}

/**
 * __perf_boot_span_begin() - implement perf_boot_span_begin()
 * @span: the span's state, which the caller keeps until the span ends
 * @kind: the span's kind
 * @function: the span's function, or NULL for the caller
 * @name: the span's name, or NULL for that of @function
 * @detail: additional text, or NULL
 *
 * Context: Any context except NMI.
 */
void __perf_boot_span_begin(struct perf_boot_span *span, enum perf_boot_span_kind kind,
			    const void *function, const char *name, const char *detail)
{
	unsigned long address = (unsigned long)dereference_symbol_descriptor((void *)function);

	perf_boot_open_span(span, kind, address ?: perf_boot_get_call_address(_RET_IP_), name,
			    detail, NULL);
}

/* The begin record can be in another CPU's log, but only the span's owner modifies it. */
static void persist_begin(struct perf_boot_span *span)
{
	perf_boot_persist_record(container_of((void *)span->begin - lower_32_bits(span->id),
					      struct perf_boot_log, data), &span->begin->record);
}

static void set_span_state(struct perf_boot_span *span, enum perf_boot_span_state state)
{
	WRITE_ONCE(span->begin->state, state);
	persist_begin(span);
}

/* Returns the current task's module span, or NULL. The caller holds an active log. */
static struct perf_boot_span *get_module_span(void)
{
	struct perf_boot_span *span = current->perf_wait.span;

	return span && span->begin->kind == PERF_BOOT_MODULE ? span : NULL;
}

/**
 * __perf_boot_module_named() - set the name of the current task's module span
 * @name: the name
 *
 * Context: Process context.
 */
void __perf_boot_module_named(const char *name)
{
	struct perf_boot_span *span = perf_boot_log_get() ? get_module_span() : NULL;

	if (span) {
		strscpy_pad(span->begin->text, name, PERF_BOOT_MODULE_NAME_SIZE);
		persist_begin(span);
	}
	perf_boot_log_put();
}

/**
 * __perf_boot_module_begin() - implement perf_boot_module_begin()
 * @span: the span's state, which the caller keeps until the span ends
 * @name: the provisional name
 *
 * Context: Process context.
 */
void __perf_boot_module_begin(struct perf_boot_span *span, const char *name)
{
	char padding[PERF_BOOT_MODULE_NAME_SIZE] = "";

	memset(padding, ' ', sizeof(padding) - 1);
	if (perf_boot_log_get() && !get_module_span()) {
		perf_boot_open_span(span, PERF_BOOT_MODULE, perf_boot_get_call_address(_RET_IP_),
				    padding, NULL, NULL);
		__perf_boot_module_named(name);
	}
	perf_boot_log_put();
}

static void write_end(struct perf_boot_log *log, struct perf_boot_span *span, int result)
{
	const struct perf_wait *wait = &current->perf_wait;
	struct perf_boot_end *end;
	u64 duration;

	end = __perf_boot_reserve(log, PERF_BOOT_RECORD_END, sizeof(*end), 0);
	if (!end)
		return;

	end->id = span->id;
	end->blocked = wait->blocked - span->blocked;
	end->runnable = wait->runnable - span->runnable;
	end->nested = span->nested;
	/* The driver core makes the error of a driver's own probe positive. */
	end->result = span->begin->kind == PERF_BOOT_PROBE ? -abs(result) : result;
	duration = perf_boot_get_elapsed(span->begin->record.time, end->record.time);
	perf_boot_commit(log, &end->record);
	set_span_state(span, PERF_BOOT_SPAN_ENDED);

	if (span->parent)
		span->parent->nested += duration;
	else if (current == get_boot_task())
		boot_task_nested += duration;
}

/**
 * __perf_boot_span_end() - end the current task's innermost span
 * @span: the span's state, which the caller keeps until the span ends
 * @result: the return value of the code that it covers
 *
 * Context: Any context except NMI.
 */
void __perf_boot_span_end(struct perf_boot_span *span, int result)
{
	struct perf_boot_log *log = perf_boot_log_get();

	current->perf_wait.span = span->parent;

	/* After the stop, the begin may have been freed. */
	if (log)
		write_end(log, span, result);
	perf_boot_log_put();
}

/**
 * perf_boot_drop_span() - end the current task's innermost span, and omit it from the file
 * @span: the span's state
 *
 * If its begin is the last record of this CPU, the space is reused.
 *
 * Context: Preemption disabled, while this CPU's log is active.
 */
void perf_boot_drop_span(struct perf_boot_span *span)
{
	unsigned long offset = lower_32_bits(span->id);

	current->perf_wait.span = span->parent;
	set_span_state(span, PERF_BOOT_SPAN_DROPPED);
	if (upper_32_bits(span->id) == raw_smp_processor_id())
		perf_boot_log_truncate(raw_cpu_read(perf_boot_active_log),
				       offset + span->begin->record.size, offset);
}

/**
 * perf_boot_read_boundary() - read the log clock and the boot task's totals
 * @boundary: receives them
 *
 * Context: Any context.
 */
void perf_boot_read_boundary(struct perf_boot_phase_boundary *boundary)
{
	boundary->dmesg = local_clock();
	boundary->nested = boot_task_nested;
	perf_wait_get_totals(get_boot_task(), &boundary->blocked, &boundary->runnable);
}
