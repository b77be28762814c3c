// SPDX-License-Identifier: GPL-2.0
/* The report as JSON; see Documentation/admin-guide/perf-boot/json.rst. */
#include "util/boot/analysis/polling.h"
#include "util/boot/model/objects.h"
#include "json.h"
#include "output.h"
#include "report-json.h"

/* If @span is NULL, add null. */
static void add_span(struct boot_json *json, const char *key, const struct boot_span *span)
{
	if (!span) {
		boot_json__add_string(json, key, NULL);
		return;
	}
	boot_json__open(json, key, '{');
	boot_json__add_span_identity(json, span->kind, span->name, span->detail);
	boot_json__close(json, '}');
}

/* If @cpu is negative, add null. */
static void add_cpu(struct boot_json *json, const char *key, int cpu)
{
	if (cpu < 0)
		boot_json__add_string(json, key, NULL);
	else
		boot_json__add_number(json, key, cpu);
}

static void add_callers(struct boot_json *json, const struct boot_path_entry *entry)
{
	const struct boot_node *node = entry->node;

	boot_json__open(json, "callers", '[');
	if (node && !entry->is_program)
		node = node->caller;
	for (; node && node->function; node = node->caller)
		boot_json__add_string(json, NULL, node->function);
	boot_json__close(json, ']');
}

/* If @object is NULL, add null. */
static void add_object_identity(struct boot_json *json, const char *key,
				const struct boot_object *object)
{
	if (!object) {
		boot_json__add_string(json, key, NULL);
		return;
	}
	boot_json__open(json, key, '{');
	boot_json__add_string(json, "class", boot_object_classes[object->class].name);
	boot_json__add_string(json, "name", object->name);
	boot_json__close(json, '}');
}

static void add_object(struct boot_json *json, const struct boot_entry_object *object)
{
	if (!object->name) {
		boot_json__add_string(json, "object", NULL);
		return;
	}

	boot_json__open(json, "object", '{');
	boot_json__add_string(json, "class", boot_object_classes[object->class].name);
	boot_json__add_string(json, "name", object->name);
	boot_json__add_string(json, "requester", object->requester);
	boot_json__add_number(json, "count", object->count);
	boot_json__add_number(json, "bytes", object->bytes);
	boot_json__add_number(json, "failures", object->failure_count);
	boot_json__add_number(json, "timeouts", object->timeout_count);
	boot_json__add_number(json, "range_ns", object->end - object->start);
	add_object_identity(json, "parent", object->parent);

	boot_json__open(json, "parts", '[');
	boot_array__for_each(part, &object->parts) {
		boot_json__open(json, NULL, '{');
		boot_json__add_string(json, "name", (*part)->detail);
		boot_json__add_number(json, "ns", (*part)->time);
		boot_json__add_number(json, "bytes", (*part)->bytes);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');
	boot_json__close(json, '}');
}

static void add_polling(struct boot_json *json, const struct boot_path_entry *entry)
{
	const struct boot_polling *polling = &entry->polling;

	if (!boot_path_entry__is_polling(entry)) {
		boot_json__add_string(json, "polling", NULL);
		return;
	}

	boot_json__open(json, "polling", '{');
	boot_json__add_number(json, "sleeps", polling->sleep_count);
	boot_json__add_number(json, "ns", polling->time);
	add_object_identity(json, "inferred_object", polling->device);
	boot_json__add_string(json, "inferred_cause", polling->device_cause);
	boot_json__add_number(json, "inferred_cause_ns", polling->device_cause_time);
	boot_json__close(json, '}');
}

static void add_entry(struct boot_json *json, const struct boot_path_entry *entry)
{
	boot_json__open(json, NULL, '{');
	boot_json__add_string(json, "kind", boot_time_kind__get_name(entry->kind));
	boot_json__add_string(json, "function", entry->function);
	boot_json__add_bool(json, "process", entry->is_program);
	boot_json__add_number(json, "ns", entry->time);
	boot_json__add_number(json, "start_ns", entry->start);
	boot_json__add_number(json, "resolution_ns", entry->resolution);
	if (entry->has_savings)
		boot_json__add_number(json, "savings_ns", entry->savings);
	else
		boot_json__add_string(json, "savings_ns", NULL);
	boot_json__add_string(json, "next_critical", entry->next_critical);
	boot_json__add_string(json, "next_unit", entry->next_unit ? entry->next_unit->name : NULL);
	boot_json__add_number(json, "unsampled_ns", entry->unsampled_time);
	boot_json__add_number(json, "short_waits_ns", entry->short_wait_time);
	boot_json__add_number(json, "overlap_ns", entry->overlap_time);
	boot_json__add_bool(json, "rest", entry->is_remainder);
	boot_json__add_string(json, "line", entry->source_line);
	boot_json__add_number(json, "chain_ns", entry->node ? entry->node->time : 0);
	boot_json__add_string(json, "callee", entry->callee ? entry->callee->function : NULL);
	boot_json__add_number(json, "callee_ns", entry->callee ? entry->callee->time : 0);
	add_callers(json, entry);
	add_object(json, &entry->object);
	add_polling(json, entry);
	boot_json__add_string(json, "advice", entry->advice);

	add_span(json, "in", entry->span);
	boot_json__add_string(json, "location", entry->location);
	boot_json__add_string(json, "unit", entry->unit ? entry->unit->name : NULL);
	boot_json__add_number(json, "unit_ns", entry->unit_time);
	boot_json__add_string(json, "file", entry->file ? entry->file->path : NULL);
	boot_json__add_number(json, "file_ns", entry->file_time);
	boot_json__add_string(json, "udev_device", entry->device);
	boot_json__add_string(json, "thread", entry->thread_name);
	boot_json__add_number(json, "tid", entry->thread->tid);
	boot_json__add_string(json, "queued_by", entry->queued_by);
	boot_json__add_string(json, "woken_by", entry->woken_by);
	boot_json__add_bool(json, "timer", entry->is_delay);
	boot_json__add_bool(json, "still_waiting", entry->still_waiting);

	add_span(json, "waiter", entry->waiter);
	boot_json__add_string(json, "waiting_program", entry->waiting_program);
	boot_json__add_string(json, "waited_on", entry->channel);
	boot_json__add_number(json, "waited_ns", entry->waited_time);
	add_cpu(json, "held_cpu", entry->held_cpu);
	add_cpu(json, "idle_cpu", entry->idle_cpu);
	boot_json__close(json, '}');
}

static void add_common_causes(struct boot_json *json, const struct boot_common_causes *causes)
{
	boot_json__open(json, "common_causes", '[');
	boot_array__for_each(cause, causes) {
		const struct boot_frame *frame = cause->frame;

		boot_json__open(json, NULL, '{');
		boot_json__add_string(json, "function", frame->function);
		boot_json__add_string(json, "facility", cause->facility);
		boot_json__add_number(json, "ns", cause->time);
		boot_json__add_number(json, "rows", cause->row_count);
		boot_json__add_string(json, "advice", cause->advice);
		boot_json__open(json, "callers", '[');
		while ((frame = frame->caller))
			boot_json__add_string(json, NULL, frame->function);
		boot_json__close(json, ']');
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');
}

void boot_json__add_critical_path(struct boot_json *json, const struct boot_breakdown *breakdown)
{
	boot_json__open(json, "critical_path", '[');
	boot_array__for_each(entry, &breakdown->entries)
		add_entry(json, *entry);
	boot_json__close(json, ']');
}

static void add_plan(struct boot_json *json, const struct boot_plan *plan)
{
	boot_json__open(json, "plan", '[');
	boot_array__for_each(step, plan) {
		boot_json__open(json, NULL, '{');
		boot_json__add_number(json, "row", step->row_index + 1);
		boot_json__add_number(json, "total_ns", step->boot_time);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');
}

void boot_json__add_pre_kernel(struct boot_json *json, const struct boot_profile *profile)
{
	boot_json__open(json, "before", '[');
	boot_array__for_each(part, &profile->pre_kernel) {
		boot_json__open(json, NULL, '{');
		boot_json__add_string(json, "name", part->name);
		boot_json__add_number(json, "ns", part->time);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');
}

static void add_phases(struct boot_json *json, const struct boot_analysis *analysis)
{
	boot_json__open(json, "phases", '[');
	boot_array__for_each(phase, &analysis->phases) {
		boot_json__open(json, NULL, '{');
		boot_json__add_string(json, "name", phase->span->name);
		boot_json__add_number(json, "start_ns", phase->span->start);
		boot_json__add_number(json, "ns", phase->time);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');
}

static void add_span_times(struct boot_json *json, const struct boot_span_summary *summary)
{
	boot_json__add_number(json, "cpu_ns", boot_span_summary__get_cpu_time(summary));
	boot_json__add_number(json, "blocked_ns", summary->blocked_time);
	boot_json__add_number(json, "runnable_ns", summary->runnable_time);
	boot_json__add_number(json, "count", summary->count);
}

static void add_span_summary(struct boot_json *json, const struct boot_span_summary *summary)
{
	const struct boot_span *span = summary->longest;

	boot_json__open(json, NULL, '{');
	boot_json__add_span_identity(json, span->kind, span->name, span->detail);
	boot_json__add_number(json, "ns", summary->time);
	add_span_times(json, summary);
	boot_json__add_number(json, "deferrals", summary->deferral_count);
	boot_json__add_number(json, "deferred_ns", summary->deferred_time);
	boot_json__add_string(json, "deferral_reason", summary->deferral_reason);
	boot_json__add_bool(json, "bound", span->is_device_bound);
	boot_json__add_number(json, "start_ns", span->start);
	boot_json__add_number(json, "result", span->result);
	boot_json__add_bool(json, "finished", !span->open);
	boot_json__add_bool(json, "waited_for", summary->waited_for);
	boot_json__add_string(json, "function", summary->function);
	boot_json__add_string(json, "behind", summary->blocker);
	boot_json__close(json, '}');
}

static void add_ranking(struct boot_json *json, const char *key,
			const struct boot_span_ranking *ranking)
{
	boot_json__open(json, key, '[');
	boot_array__for_each(summary, ranking)
		add_span_summary(json, summary);
	boot_json__close(json, ']');
}

static void add_spans(struct boot_json *json, const struct boot_analysis *analysis)
{
	boot_json__open(json, "spans", '[');
	boot_array__for_each(summary, &analysis->spans.list)
		add_span_summary(json, *summary);
	boot_json__close(json, ']');

	add_ranking(json, "slowest_spans", &analysis->slowest_spans);
	add_ranking(json, "off_path_spans", &analysis->off_path_spans);
}

static void add_programs(struct boot_json *json, const struct boot_programs *programs)
{
	boot_json__open(json, "programs", '[');
	boot_array__for_each(program, &programs->list) {
		boot_json__open(json, NULL, '{');
		boot_json__add_string(json, "name", (*program)->name);
		boot_json__add_number(json, "execs", (*program)->exec_count);
		boot_json__add_number(json, "start_ns", (*program)->start);
		boot_json__add_number(json, "cpu_ns", (*program)->cpu_time);
		boot_json__add_number(json, "path_ns", (*program)->path_time);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');
}

static void add_call_counts(struct boot_json *json, const char *key,
			    const struct boot_call_count *parent)
{
	boot_json__open(json, key, '[');
	boot_array__for_each(child, &parent->children) {
		boot_json__open(json, NULL, '{');
		boot_json__add_string(json, "function", (*child)->function);
		boot_json__add_number(json, "count", (*child)->count);
		boot_json__add_number(json, "in_irq", (*child)->irq_count);
		if ((*child)->children.nr)
			add_call_counts(json, "callers", *child);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');
}

static void add_last_state(struct boot_json *json, const struct boot_last_state *state)
{
	const struct boot_thread *thread = state->thread;

	boot_json__open(json, NULL, '{');
	if (state->wait)
		boot_json__add_string(json, "kind", boot_wait_kind__get_name(state->wait->kind));
	else
		boot_json__add_number(json, "cpu", state->cpu);
	boot_json__add_string(json, "thread", thread ? boot_thread__get_name(thread) : NULL);
	boot_json__add_number(json, "tid", thread ? thread->tid : 0);
	boot_json__add_number(json, "at_ns", state->time);
	add_span(json, "in", state->span);
	boot_json__open(json, "chain", '[');
	for (const struct boot_frame *frame = state->frame; frame; frame = frame->caller)
		boot_json__add_string(json, NULL, frame->function);
	boot_json__close(json, ']');
	boot_json__close(json, '}');
}

static void add_crash(struct boot_json *json, const struct boot_analysis *analysis)
{
	boot_json__open(json, "ending", '{');
	boot_json__add_string(json, "cause", analysis->profile->metadata.stop_reason);
	boot_json__add_number(json, "at_ns", analysis->profile->metadata.end_time);

	boot_json__open(json, "open_spans", '[');
	boot_array__for_each(span, &analysis->crash.open_spans) {
		boot_json__open(json, NULL, '{');
		boot_json__add_span_identity(json, (*span)->kind, (*span)->name, (*span)->detail);
		boot_json__add_number(json, "start_ns", (*span)->start);
		boot_json__add_string(json, "thread", boot_thread__get_name((*span)->thread));
		boot_json__add_number(json, "tid", (*span)->thread->tid);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');

	boot_json__open(json, "cpus", '[');
	boot_array__for_each(state, &analysis->crash.cpus)
		add_last_state(json, state);
	boot_json__close(json, ']');

	boot_json__open(json, "blocked", '[');
	boot_array__for_each(state, &analysis->crash.blocked)
		add_last_state(json, state);
	boot_json__close(json, ']');
	boot_json__close(json, '}');
}

static void add_quality(struct boot_json *json, const struct boot_analysis *analysis)
{
	const struct boot_metadata *metadata = &analysis->profile->metadata;
	const struct boot_quality *quality = &analysis->quality;

	boot_json__open(json, "trust", '{');
	boot_json__add_string(json, "event", metadata->event);
	boot_json__add_number(json, "freq", metadata->freq);
	if (quality->suggested_freq)
		boot_json__add_number(json, "suggested_freq", quality->suggested_freq);
	boot_json__add_number(json, "samples", analysis->profile->sample_count);
	boot_json__add_number(json, "interval_ns", quality->sample_interval);
	boot_json__add_number(json, "coarse_interval_ns", quality->coarse_interval);
	boot_json__add_number(json, "coarse_end_ns", quality->coarse_end);
	boot_json__add_number(json, "unsampled_ns", analysis->breakdown.unsampled_time);
	boot_json__add_number(json, "dmesg_ns", quality->dmesg_time);
	if (*metadata->no_nmi_reason)
		boot_json__add_string(json, "no_nmi", metadata->no_nmi_reason);

	boot_json__open(json, "sources", '[');
	boot_array__for_each(source, &metadata->sources) {
		boot_json__open(json, NULL, '{');
		boot_json__add_string(json, "name", source->name);
		boot_json__add_number(json, "samples", source->sample_count);
		boot_json__add_number(json, "ns", source->covered_time);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');

	boot_json__open(json, "lost", '[');
	boot_array__for_each(loss, &metadata->lost) {
		boot_json__open(json, NULL, '{');
		boot_json__add_string(json, "event", loss->event);
		boot_json__add_number(json, "count", loss->count);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');

	boot_json__open(json, "missing_symbols", '[');
	boot_array__for_each(item, &analysis->missing_symbols) {
		boot_json__open(json, NULL, '{');
		boot_json__add_string(json, "path", item->file->path);
		boot_json__add_string(json, "build_id", item->file->build_id);
		boot_json__add_number(json, "ns", item->time);
		boot_json__close(json, '}');
	}
	boot_json__close(json, ']');

	boot_json__add_strings(json, "rejected", &metadata->rejected);
	boot_json__add_strings(json, "warnings", &quality->warnings);
	boot_json__close(json, '}');
}

static void add_graph(struct boot_json *json, const char *key, const struct boot_call_graph *graph)
{
	boot_json__open(json, key, '{');
	boot_json__add_string(json, "function", graph->function);
	boot_json__add_number(json, "ns", graph->time);
	boot_json__add_number(json, "self_ns", graph->self_time);
	boot_json__add_string(json, "line", graph->source_line);
	boot_json__open(json, "callees", '[');
	boot_array__for_each(callee, &graph->callees)
		add_graph(json, NULL, callee);
	boot_json__close(json, ']');
	boot_json__close(json, '}');
}

static void add_selection(struct boot_json *json, const struct boot_selection *selection)
{
	boot_json__open(json, "selection", '{');
	boot_json__add_string(json, "title", selection->title);
	boot_json__add_number(json, "ns", selection->total_time);
	if (selection->spans.count)
		add_span_times(json, &selection->spans);
	boot_json__add_critical_path(json, &selection->breakdown);
	boot_json__open(json, "graphs", '{');
	for (int kind = 0; kind < BOOT_NR_TIME_KINDS; kind++)
		add_graph(json, boot_time_kind__get_name(kind), &selection->graphs[kind]);
	add_graph(json, "elsewhere", &selection->off_path_graph);
	boot_json__close(json, '}');
	boot_json__close(json, '}');
}

static void add_machine(struct boot_json *json, const struct boot_metadata *metadata)
{
	boot_json__open(json, "machine", '{');
	boot_json__add_string(json, "release", metadata->release);
	boot_json__add_string(json, "arch", metadata->arch);
	boot_json__add_string(json, "config", metadata->config);
	boot_json__add_string(json, "cmdline", metadata->cmdline);
	boot_json__add_number(json, "cpus", metadata->cpus_online);
	boot_json__add_number(json, "memory_bytes", metadata->memory_bytes);
	boot_json__close(json, '}');
}

void boot_write_report_json(const struct boot_analysis *analysis, FILE *out)
{
	const struct boot_metadata *metadata = &analysis->profile->metadata;
	const struct boot_finish *finish = &analysis->profile->finish;
	struct boot_json document, *json = &document;

	boot_json__begin(json, out, "perf-boot-report");
	boot_json__add_number(json, "total_ns", finish->time);
	boot_json__add_bool(json, "finished", finish->reached);
	boot_json__add_string(json, "until", finish->title);
	boot_json__add_bool(json, "until_assumed", finish->assumed);
	boot_json__add_number(json, "end_ns", metadata->end_time);
	if (metadata->running_time)
		boot_json__add_number(json, "kernel_ns", metadata->running_time);
	if (metadata->init_time)
		boot_json__add_number(json, "init_ns", metadata->init_time);
	if (metadata->pre_kernel_time)
		boot_json__add_number(json, "before_ns", metadata->pre_kernel_time);
	boot_json__add_pre_kernel(json, analysis->profile);
	if (analysis->options.has_budget) {
		boot_json__add_number(json, "budget_ns", analysis->options.budget);
		boot_json__add_bool(json, "over_budget", analysis->over_budget);
	}

	add_machine(json, metadata);
	add_phases(json, analysis);
	boot_json__add_critical_path(json, &analysis->breakdown);
	add_plan(json, &analysis->plan);
	add_common_causes(json, &analysis->common_causes);
	add_spans(json, analysis);
	boot_json__add_units(json, analysis);
	add_programs(json, &analysis->programs);
	add_call_counts(json, "calls", &analysis->calls.root);
	if (boot_metadata__is_crash(metadata))
		add_crash(json, analysis);
	boot_json__add_strings(json, "missing_hooks", &metadata->missing_hooks);
	add_quality(json, analysis);
	if (analysis->selection.title)
		add_selection(json, &analysis->selection);
	boot_json__close(json, '}');
}
