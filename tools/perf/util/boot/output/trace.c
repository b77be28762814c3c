// SPDX-License-Identifier: GPL-2.0
/*
 * The Trace Event Format, which the Perfetto UI reads.
 *
 * The events of one track must nest, but a thread's spans, states and calls do not nest
 * within each other. Each thread is therefore a group, which the format calls a process,
 * with one track for each of them. Events are pairs of begin and end, whose order
 * distinguishes a caller from a callee of the same duration.
 */
#include <inttypes.h>
#include <linux/kernel.h>
#include "json.h"
#include "output.h"

#define OPEN_TEXT "not over when the profile ended"

enum { BOOT_GROUP = 1, CPU_GROUP, FIRST_THREAD_GROUP };
enum { PHASE_TRACK, PATH_TRACK, MARK_TRACK };
enum { STATE_TRACK, SPAN_TRACK, CALL_TRACK, HIT_TRACK, TRACKS_PER_GROUP };

struct trace {
	FILE *out;
	const struct boot_profile *profile;
	const struct boot_timeline *timeline;
	struct boot_thread_intervals intervals;	/* of the current thread */
	u32 pid, tid;				/* of the current track */
	const char *separator;
	u64 flow_id;
};

/* Viewers require ids that are unique among all groups and tracks. */
static void select_track(struct trace *trace, u32 group, u32 track)
{
	u32 stride = TRACKS_PER_GROUP + 1;

	trace->pid = group * stride + (group > CPU_GROUP ? trace->profile->cpus.nr : 0);
	trace->tid = trace->pid + 1 + track;
}

static void write_string(struct trace *trace, const char *prefix, const char *string)
{
	fputs(prefix, trace->out);
	boot_json__write_quoted(trace->out, string);
}

/* Write an event without its closing brace. @name can be NULL. */
static void open_event(struct trace *trace, char type, u64 time, const char *name)
{
	fprintf(trace->out, "%s{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"ts\":%" PRIu64 ".%03u",
		trace->separator, type, trace->pid, trace->tid, time / 1000, (u32)(time % 1000));
	if (name)
		write_string(trace, ",\"name\":", name);
	trace->separator = ",\n";
}

/* @args has pairs of key and value, followed by NULL. Pairs whose value is NULL are omitted. */
static void close_event(struct trace *trace, const char * const *args)
{
	const char *separator = "";

	fputs(",\"args\":{", trace->out);
	for (; *args; args += 2) {
		if (args[1]) {
			write_string(trace, separator, args[0]);
			write_string(trace, ":", args[1]);
			separator = ",";
		}
	}
	fputs("}}", trace->out);
}

static void write_event(struct trace *trace, char type, u64 time, const char *name)
{
	open_event(trace, type, time, name);
	fputc('}', trace->out);
}

static void write_name_event(struct trace *trace, const char *event, const char *name)
{
	open_event(trace, 'M', 0, event);
	close_event(trace, (const char *[]){ "name", name, NULL });
}

static void begin_track(struct trace *trace, u32 group, u32 track, const char *name)
{
	select_track(trace, group, track);
	write_name_event(trace, "thread_name", name);
}

static void begin_span(struct trace *trace, const struct boot_span *span)
{
	open_event(trace, 'B', span->start, boot_span__get_title(span));
	close_event(trace, (const char *[]){
		"result", span->result ? boot_format("%d", span->result) : NULL,
		"queued by", span->queuer_function,
		"open", span->open ? OPEN_TEXT : NULL,
		NULL
	});
}

static void write_boot_group(struct trace *trace)
{
	begin_track(trace, BOOT_GROUP, PHASE_TRACK, "phases");
	write_name_event(trace, "process_name", "Boot");
	boot_array__for_each(phase, &trace->profile->phases) {
		begin_span(trace, phase->span);
		write_event(trace, 'E', phase->span->end, NULL);
	}

	begin_track(trace, BOOT_GROUP, PATH_TRACK, "critical path");
	boot_array__for_each(interval, &trace->timeline->path) {
		const struct boot_thread *waiter = interval->waiter;

		open_event(trace, 'B', interval->start, interval->entry->function);
		close_event(trace, (const char *[]){
			"kind", boot_time_kind__get_name(interval->entry->kind),
			"thread", boot_thread__get_title_at(interval->thread, interval->start),
			"holds up",
			waiter ? boot_thread__get_title_at(waiter, interval->start) : NULL,
			NULL
		});
		write_event(trace, 'E', interval->end, NULL);
	}

	begin_track(trace, BOOT_GROUP, MARK_TRACK, "marks");
	boot_array__for_each(span, &trace->profile->spans) {
		if ((*span)->kind == BOOT_SPAN_MARK)
			write_event(trace, 'i', (*span)->start, (*span)->name);
	}
}

static void write_cpu_group(struct trace *trace)
{
	select_track(trace, CPU_GROUP, 0);
	write_name_event(trace, "process_name", "CPUs");
	for (u32 number = 0; number < trace->profile->cpus.nr; number++) {
		const struct boot_cpu *cpu = &trace->profile->cpus.items[number];

		if (cpu->intervals.nr)
			begin_track(trace, CPU_GROUP, number, boot_format("cpu%u", number));

		boot_array__for_each(interval, &cpu->intervals) {
			u64 end = boot_cpu_interval__get_busy_end(interval);

			if (interval->start >= end)
				continue;
			write_event(trace, 'B', interval->start,
				    boot_thread__get_title(interval->thread));
			write_event(trace, 'E', end, NULL);
		}
	}
}

static const char *get_waker_title(const struct boot_wait *wait)
{
	if (wait->by_interrupt)
		return "an interrupt";
	return wait->waker ? boot_thread__get_title(wait->waker) : NULL;
}

/* Adjacent intervals that differ only in their call chains become one event. */
static void write_states(struct trace *trace)
{
	const struct boot_thread_interval *first = trace->intervals.items;
	const struct boot_thread_interval *end = first + trace->intervals.nr, *next;

	for (; first < end; first = next) {
		const struct boot_wait *wait = first->wait;

		for (next = first + 1; next < end; next++) {
			if (next->start != next[-1].end || next->activity != first->activity ||
			    next->wait != wait)
				break;
		}
		open_event(trace, 'B', first->start, boot_activity__get_name(first->activity));
		close_event(trace, (const char *[]){
			"woken by", wait ? get_waker_title(wait) : NULL,
			"open", wait && wait->open ? OPEN_TEXT : NULL,
			NULL
		});
		write_event(trace, 'E', next[-1].end, NULL);
	}
}

static void write_spans(struct trace *trace, const struct boot_thread *thread)
{
	const struct boot_span *innermost = NULL;

	boot_array__for_each(boundary, &thread->boundaries) {
		if (boundary->span && boundary->span->parent == innermost)
			begin_span(trace, boundary->span);
		else
			write_event(trace, 'E', boundary->start, NULL);
		innermost = boundary->span;
	}
}

/* End the calls that only @old has, and begin those that only @new has. */
static void switch_chain(struct trace *trace, const struct boot_frame *old,
			 const struct boot_frame *new, u64 time)
{
	if (old == new)
		return;

	if (old && (!new || old->depth >= new->depth)) {
		write_event(trace, 'E', time, NULL);
		switch_chain(trace, old->caller, new, time);
	} else {
		switch_chain(trace, old, new->caller, time);
		write_event(trace, 'B', time, new->function);
	}
}

static void write_calls(struct trace *trace)
{
	const struct boot_frame *chain = NULL;
	u64 end = 0;

	boot_array__for_each(interval, &trace->intervals) {
		/* The chain of unsampled time is only that of the code that followed it. */
		const struct boot_frame *frame =
			interval->activity == BOOT_UNSAMPLED ? NULL : interval->frame;

		if (interval->start != end) {
			switch_chain(trace, chain, NULL, end);
			chain = NULL;
		}
		switch_chain(trace, chain, frame, interval->start);
		chain = frame;
		end = interval->end;
	}
	switch_chain(trace, chain, NULL, end);
}

static void write_hits(struct trace *trace, const struct boot_thread *thread)
{
	boot_array__for_each(hit, &thread->hits) {
		open_event(trace, 'i', hit->time, hit->site->name);
		close_event(trace, (const char *[]){
			"caller", hit->site->caller,
			"context", hit->site->kind == BOOT_SITE_IRQCALL ? "interrupt" : NULL,
			NULL
		});
	}
}

static void write_thread_group(struct trace *trace, const struct boot_thread *thread)
{
	u32 group = FIRST_THREAD_GROUP + thread->id;

	boot_timeline__get_intervals(trace->timeline, thread, &trace->intervals);
	if (!trace->intervals.nr && !thread->spans.nr && !thread->hits.nr)
		return;

	begin_track(trace, group, STATE_TRACK, "state");
	write_name_event(trace, "process_name", boot_thread__get_title(thread));
	write_states(trace);
	begin_track(trace, group, SPAN_TRACK, "spans");
	write_spans(trace, thread);
	begin_track(trace, group, CALL_TRACK, "calls");
	write_calls(trace);
	if (thread->hits.nr)
		begin_track(trace, group, HIT_TRACK, "traced");
	write_hits(trace, thread);
}

static void write_flow_event(struct trace *trace, char type, const struct boot_thread *thread,
			     u64 time)
{
	select_track(trace, FIRST_THREAD_GROUP + thread->id, STATE_TRACK);
	open_event(trace, type, time, "wakeup");
	fprintf(trace->out, ",\"cat\":\"wakeup\",\"bp\":\"e\",\"id\":%" PRIu64 "}", trace->flow_id);
}

static void write_wakeups(struct trace *trace, const struct boot_thread *thread)
{
	boot_array__for_each(wait, &thread->waits) {
		if (!boot_wait__has_waker(wait) || wait->start == wait->end || !wait->woken ||
		    wait->woken > wait->waker->idle_start)
			continue;
		trace->flow_id++;
		write_flow_event(trace, 's', wait->waker, wait->woken - 1);
		write_flow_event(trace, 'f', thread, min(wait->woken, wait->end - 1));
	}
}

void boot_write_trace(const struct boot_analysis *analysis, FILE *out)
{
	struct trace trace = { out, analysis->profile, &analysis->timeline, .separator = "" };

	fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n", out);
	write_boot_group(&trace);
	write_cpu_group(&trace);
	boot_array__for_each(thread, &analysis->profile->threads)
		write_thread_group(&trace, *thread);

	/* A flow event binds only to events that precede it in the file. */
	boot_array__for_each(thread, &analysis->profile->threads)
		write_wakeups(&trace, *thread);
	fputs("\n]}\n", out);
	boot_array__exit(&trace.intervals);
}
