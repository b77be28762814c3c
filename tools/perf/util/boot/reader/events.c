// SPDX-License-Identifier: GPL-2.0
/* Converts the samples of each event into the objects of a profile. */
#include <errno.h>
#include <string.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/trace-event.h"
#include "util/boot/base/compat.h"
#include "events.h"
#include "object-records.h"
#include "sideband.h"
#include "symbol-name.h"

enum field {
	KIND, BLOCKED, RUNNABLE, WAKER, WAKER_CPU, WAKER_CONTEXT, QUEUE_CPU, PREV, OPEN, PID,
	ID, NAME, DETAIL, DMESG, QUEUER, QUEUER_CPU, QUEUER_CONTEXT, QUEUER_FUNCTION, QUEUED,
	RESULT, SINCE, CAUSE, DEADLINE, ARMER, ARMED, LOCK, READY, PERIODIC, CLASS, BYTES, COUNT,
	SEQUENCE, NR_FIELDS
};

static const char * const field_names[NR_FIELDS] = {
	"kind", "blocked", "runnable", "waker", "waker_cpu", "waker_context", "queue_cpu", "prev",
	"open", "pid", "id", "name", "detail", "dmesg", "queuer", "queuer_cpu", "queuer_context",
	"queuer_function", "queued", "result", "since", "cause", "deadline", "armer", "armed",
	"lock", "ready", "periodic", "class", "bytes", "count", "sequence",
};

struct record;

struct handler {
	const char *event;
	int (*add)(struct record *record);
	u64 required_fields;			/* a bit for each enum field */
	u64 optional_fields;			/* likewise; these read as 0 if absent */
};

/* The handler and the field offsets of one event, in evsel->priv. */
struct binding {
	const struct handler *handler;
	struct tep_format_field *fields[NR_FIELDS];
	u32 min_raw_size;
	bool needs_swap;
	const char *name;
};

struct record {
	struct boot_reader *reader;
	const struct binding *binding;
	struct perf_sample *sample;
	struct machine *machine;
	struct boot_thread *thread;
};

static u64 get_number(const struct record *record, enum field field)
{
	if (!record->binding->fields[field])
		return 0;
	return format_field__intval(record->binding->fields[field], record->sample,
				    record->binding->needs_swap);
}

/* Return NULL if the field is absent, or if the string lies outside of the record. */
static const char *get_string(const struct record *record, enum field field)
{
	const struct tep_format_field *format = record->binding->fields[field];
	u32 offset, size;
	char text[256];

	if (!format)
		return NULL;

	offset = format->offset;
	size = format->size;
	if (format->flags & TEP_FIELD_IS_DYNAMIC) {
		offset = get_number(record, field) & 0xffff;
		size = get_number(record, field) >> 16;
	}
	if (offset + size > record->sample->raw_size)
		return NULL;

	size = min_t(u32, size, sizeof(text) - 1);
	memcpy(text, record->sample->raw_data + offset, size);
	text[size] = '\0';
	return boot_intern(text);
}

static struct boot_thread *get_thread(const struct record *record, enum field tid, u32 cpu)
{
	return boot_reader__findnew_thread(record->reader, get_number(record, tid), cpu);
}

static const struct boot_frame *get_chain(const struct record *record, bool use_ip)
{
	return boot_resolver__resolve_chain(record->reader->resolver, record->machine,
					    record->sample, use_ip);
}

static const char *resolve_function(const struct record *record, u64 address)
{
	return boot_resolver__resolve_function(record->reader->resolver, record->machine, address);
}

/* Note that @thread had the CPU of @record at the time of @record. */
static void update_cpu_interval(const struct record *record, const struct boot_thread *thread)
{
	struct boot_cpu *cpu = &record->reader->profile->cpus.items[record->sample->cpu];
	struct boot_cpu_interval *interval = boot_array__last(&cpu->intervals);

	if (!interval || interval->thread != thread) {
		interval = boot_array__add(&cpu->intervals);
		interval->thread = thread;
		interval->start = record->sample->time;
	}
	interval->end = record->sample->time;
}

static int add_cpu_sample(struct record *record)
{
	struct boot_profile *profile = record->reader->profile;
	struct boot_sample *sample = boot_array__add(&record->thread->samples);
	u64 period = record->sample->period;

	if (profile->metadata.cycles_hz)
		period = min_t(double, (double)period * NSEC_PER_SEC / profile->metadata.cycles_hz,
			       record->sample->time);
	else if (period > record->sample->time)
		return -EINVAL;

	sample->end = record->sample->time;
	sample->period = min_t(u64, period, BIT_ULL(BOOT_PERIOD_BITS) - 1);
	sample->cpu = record->sample->cpu;
	sample->frame = get_chain(record, /*use_ip=*/true);
	sample->unsampled = sample->frame->function == record->reader->unsampled_function;
	if (sample->unsampled)
		sample->frame = sample->frame->caller;
	else
		profile->sample_count++;

	update_cpu_interval(record, record->thread);
	return 0;
}

static void set_wait_cause(const struct record *record, struct boot_wait *wait)
{
	u64 cause = get_number(record, CAUSE);

	wait->cause = cause < BOOT_BY_UNKNOWN ? cause : BOOT_BY_WAKEUP;
	wait->deadline = min_t(u64, get_number(record, DEADLINE), INT64_MAX / 2);
	wait->for_lock = get_number(record, LOCK);
	if (cause == BOOT_BY_TIMER || cause == BOOT_BY_PERIODIC) {
		wait->armer = get_thread(record, ARMER, 0);
		wait->armed = min(get_number(record, ARMED), wait->woken);
	}
}

static int add_wait(struct record *record)
{
	u64 blocked = get_number(record, BLOCKED), runnable = get_number(record, RUNNABLE);
	u64 earliest, end = record->sample->time;
	struct boot_reader *reader = record->reader;
	struct boot_thread *thread = record->thread, *prev;
	struct boot_wait *wait;

	if (runnable > end || blocked > end - runnable)
		return -EINVAL;

	/* Replace the placeholder of process_fork(). */
	if (get_number(record, KIND) == BOOT_WAIT_NEW && thread->waits.nr == 1)
		thread->waits.nr = 0;
	wait = boot_array__last(&thread->waits);
	earliest = wait ? min(wait->end, end) : 0;

	wait = boot_array__add(&thread->waits);
	wait->end = end;
	/* The timestamps come from different CPUs, so they can overlap the previous wait. */
	wait->woken = max(end - runnable, earliest);
	wait->start = max(end - runnable - blocked, earliest);
	wait->kind = min_t(u64, get_number(record, KIND), BOOT_WAIT_OTHER);
	wait->frame = get_chain(record, /*use_ip=*/false);
	wait->waker = get_thread(record, WAKER, get_number(record, WAKER_CPU));
	wait->waker_frame = reader->waker_frames.items[thread->id];
	wait->by_interrupt = get_number(record, WAKER_CONTEXT);
	wait->cpu = record->sample->cpu;
	wait->queue_cpu = get_number(record, QUEUE_CPU);
	wait->open = get_number(record, OPEN);
	reader->waker_frames.items[thread->id] = NULL;
	set_wait_cause(record, wait);

	if (wait->queue_cpu >= reader->profile->cpus.nr)
		wait->queue_cpu = wait->cpu;
	if (wait->open)
		return 0;

	prev = get_thread(record, PREV, wait->cpu);
	if (prev)
		update_cpu_interval(record, prev);
	update_cpu_interval(record, thread);
	return 0;
}

static int add_short_waits(struct record *record)
{
	const struct boot_short_waits *last = boot_array__last(&record->thread->short_waits);
	u64 end = record->sample->time, kind = get_number(record, KIND);
	u64 start = min(max(get_number(record, SINCE), last ? last->end : 0), end);
	const struct boot_thread *holder = get_thread(record, PREV, record->sample->cpu);
	struct boot_short_waits waits = {
		.start = start,
		.end = end,
		.blocked = min(get_number(record, BLOCKED), end - start),
		.runnable = min(get_number(record, RUNNABLE), end - start),
		.frame = get_chain(record, /*use_ip=*/false),
		.holder = holder && holder->tid ? holder : NULL,
		.cpu = record->sample->cpu,
		.is_idle = kind == BOOT_WAIT_IDLE,
	};

	if (!get_number(record, WAKER_CONTEXT))
		waits.waker = get_thread(record, WAKER, get_number(record, WAKER_CPU));
	if (start < end)
		*boot_array__add(&record->thread->short_waits) = waits;
	return 0;
}

static int add_wakeup(struct record *record)
{
	const struct boot_thread *wakee = get_thread(record, PID, record->sample->cpu);

	if (wakee)
		record->reader->waker_frames.items[wakee->id] = get_chain(record, /*use_ip=*/false);
	return 0;
}

static int add_object(struct record *record)
{
	const char *detail = get_string(record, DETAIL);
	u64 class = get_number(record, CLASS);
	struct boot_object_record fields = {
		.object = {
			.class = class,
			.name = get_string(record, NAME),
			.detail = detail && *detail ? detail : NULL,
			.start = get_number(record, SINCE),
			.count = get_number(record, COUNT),
			.bytes = get_number(record, BYTES),
			.result = get_number(record, RESULT),
		},
		.thread = record->thread,
		.frame = get_chain(record, /*use_ip=*/true),
		.end = record->sample->time,
		.sequence = get_number(record, SEQUENCE),
	};

	if (!fields.object.name || fields.object.start > fields.end)
		return -EINVAL;
	if (class < BOOT_NR_RECORDED_CLASSES)
		boot_reader__add_object(record->reader, &fields);
	return 0;
}

/* Stands for an exec, and for every span whose kind a later kernel added. */
static struct boot_span ignored_span;

/* In a profile without symbols, @name is an address, which a vmlinux may resolve. */
static const char *get_function_name(const struct record *record, const char *name)
{
	if (strstarts(name, "0x"))
		return resolve_function(record, strtoull(name, NULL, 16)) ?: name;
	return boot_symbol__get_kernel_name(name);
}

static void **get_span_slot(const struct record *record)
{
	u64 id = get_number(record, ID);

	return boot_map__get_slot(&record->reader->spans, id, id >> 32);
}

static void set_queuer(const struct record *record, struct boot_span *span)
{
	const char *function = get_string(record, QUEUER_FUNCTION);
	u64 ready = min(get_number(record, READY), span->start);

	span->queue_time = min(get_number(record, QUEUED), span->start);
	if (function && *function)
		span->queuer_function = get_function_name(record, function);
	if (get_number(record, QUEUER_CONTEXT))
		return;

	span->queuer = get_thread(record, QUEUER, get_number(record, QUEUER_CPU));
	span->periodic = get_number(record, PERIODIC);
	if (span->queuer && ready > span->queue_time)
		span->delay = ready - span->queue_time;
	if (span->kind == BOOT_SPAN_WORK)
		span->frame = get_chain(record, /*use_ip=*/true);
}

static int begin_span(struct record *record)
{
	struct boot_profile *profile = record->reader->profile;
	u64 kind = get_number(record, KIND);
	struct boot_span *span;

	if (kind == BOOT_SPAN_EXEC)
		boot_thread__complete_program_name(record->thread, get_string(record, NAME) ?: "");
	if (kind == BOOT_SPAN_EXEC || kind >= BOOT_NR_SPAN_KINDS) {
		*get_span_slot(record) = &ignored_span;
		return 0;
	}

	span = boot_new(struct boot_span);
	span->id = profile->spans.nr;
	*boot_array__add(&profile->spans) = span;
	*get_span_slot(record) = span;

	span->start = record->sample->time;
	span->end = profile->metadata.end_time;
	span->open = true;
	span->kind = kind;
	span->name = get_string(record, NAME);
	span->detail = get_string(record, DETAIL);
	if (!span->name || !span->detail)
		return -EINVAL;
	if (span->kind == BOOT_SPAN_INITCALL || span->kind == BOOT_SPAN_ASYNC ||
	    span->kind == BOOT_SPAN_WORK)
		span->name = get_function_name(record, span->name);

	if (span->kind == BOOT_SPAN_PHASE) {
		profile->first_thread = profile->first_thread ?: record->thread;
		span->dmesg_start = get_number(record, DMESG);
		*boot_array__add(&profile->phases) =
			(struct boot_span_boundary){ span->start, span };
		return 0;
	}

	span->thread = record->thread;
	*boot_array__add(&record->thread->spans) = span;
	set_queuer(record, span);
	return 0;
}

static int end_span(struct record *record)
{
	const struct boot_profile *profile = record->reader->profile;
	struct boot_span *span = *get_span_slot(record);
	u64 duration;

	if (span == &ignored_span)
		return 0;

	/* The begin record can be missing only if records were lost. */
	if (!span || !span->open)
		return profile->metadata.lost.nr ? 0 : -EINVAL;

	span->end = record->sample->time;
	span->open = false;
	span->result = get_number(record, RESULT);
	span->dmesg_end = get_number(record, DMESG);

	/* The name of a module is not known at first. */
	if (span->kind == BOOT_SPAN_MODULE)
		span->name = get_string(record, NAME) ?: span->name;
	/* These kernels read the totals of the last phase after the deadline. */
	if (!profile->has_wait_causes && !span->thread && span->end == profile->metadata.end_time &&
	    !strcmp(profile->metadata.stop_reason, "timer"))
		return 0;

	duration = boot_span__get_duration(span);
	span->off_cpu.blocked = min(get_number(record, BLOCKED), duration);
	span->off_cpu.runnable =
		min(get_number(record, RUNNABLE), duration - span->off_cpu.blocked);
	return 0;
}

static struct boot_trace_site *findnew_site(struct boot_reader *reader, enum boot_site_kind kind,
					    const char *name, const char *caller)
{
	struct boot_trace_site **site =
		(void *)boot_map__get_slot(&reader->sites[kind], name, caller);

	if (!*site) {
		*site = boot_new(struct boot_trace_site);
		**site = (struct boot_trace_site){ kind, reader->profile->sites.nr, name, caller,
						   0 };
		*boot_array__add(&reader->profile->sites) = *site;
	}
	return *site;
}

static int add_hit(struct record *record, struct boot_trace_site *site)
{
	struct boot_thread *thread = record->thread;
	u64 time = record->sample->time;

	site->count++;
	if (thread->tid) {
		thread->start = thread->start ?: time;
		thread->end = time;
	}
	if (record->reader->input->keep_hits)
		*boot_array__add(&thread->hits) = (struct boot_trace_hit){ time, site };
	return 0;
}

static int add_tracepoint(struct record *record)
{
	return add_hit(record, findnew_site(record->reader, BOOT_SITE_TRACEPOINT,
					    record->binding->name, NULL));
}

static int add_call_hit(struct record *record, enum boot_site_kind kind)
{
	u64 callee = record->sample->addr, caller = record->sample->ip;
	struct boot_trace_site **site =
		(void *)boot_map__get_slot(&record->reader->sites_by_address, callee, caller);

	if (!*site || (*site)->kind != kind)
		*site = findnew_site(record->reader, kind,
				     resolve_function(record, callee) ?: boot_intern("[unknown]"),
				     resolve_function(record, caller) ?: boot_intern("[unknown]"));
	return add_hit(record, *site);
}

static int add_call(struct record *record)
{
	return add_call_hit(record, BOOT_SITE_CALL);
}

static int add_irqcall(struct record *record)
{
	return add_call_hit(record, BOOT_SITE_IRQCALL);
}

#define WAIT_FIELDS	(BIT(KIND) | BIT(BLOCKED) | BIT(RUNNABLE) | BIT(WAKER) | BIT(WAKER_CPU) | \
			 BIT(WAKER_CONTEXT) | BIT(QUEUE_CPU) | BIT(PREV) | BIT(OPEN))
#define BEGIN_FIELDS	(BIT(ID) | BIT(KIND) | BIT(NAME) | BIT(DETAIL) | BIT(DMESG) |	\
			 BIT(QUEUER) | BIT(QUEUER_CPU) | BIT(QUEUER_CONTEXT) |		\
			 BIT(QUEUER_FUNCTION) | BIT(QUEUED))
#define END_FIELDS	(BIT(ID) | BIT(NAME) | BIT(DMESG) | BIT(RESULT) | BIT(BLOCKED) |	\
			 BIT(RUNNABLE))
#define CAUSE_FIELDS	(BIT(CAUSE) | BIT(DEADLINE) | BIT(ARMER) | BIT(ARMED) | BIT(LOCK))
#define SHORT_FIELDS	(BIT(SINCE) | BIT(KIND) | BIT(BLOCKED) | BIT(RUNNABLE) | BIT(WAKER) | \
			 BIT(WAKER_CPU) | BIT(WAKER_CONTEXT) | BIT(PREV))
#define OBJECT_FIELDS	(BIT(CLASS) | BIT(NAME) | BIT(SINCE) | BIT(RESULT) | BIT(BYTES))
#define DETAIL_FIELDS	(BIT(DETAIL) | BIT_ULL(COUNT) | BIT_ULL(SEQUENCE))

static const struct handler handlers[] = {
	{ "cycles",	 add_cpu_sample,  0,		0 },
	{ "cpu-clock",	 add_cpu_sample,  0,		0 },
	{ "wait-time",	 add_wait,	  WAIT_FIELDS,	CAUSE_FIELDS },
	{ "runnable",	 add_wait,	  WAIT_FIELDS,	CAUSE_FIELDS },
	{ "short-waits", add_short_waits, SHORT_FIELDS,	0 },
	{ "wakeup",	 add_wakeup,	  BIT(PID),	0 },
	{ "boot:begin",	 begin_span,	  BEGIN_FIELDS,	BIT(READY) | BIT(PERIODIC) },
	{ "boot:end",	 end_span,	  END_FIELDS,	0 },
	{ "boot:object", add_object,	  OBJECT_FIELDS, DETAIL_FIELDS },
	{ "calls",	 add_call,	  0,		0 },
	{ "irqcalls",	 add_irqcall,	  0,		0 },
};

/* Return NULL for an event that is to be ignored. */
static const struct handler *find_handler(struct evsel *evsel)
{
	static const struct handler tracepoint = { "tracepoint", add_tracepoint, 0, 0 };

	for (size_t i = 0; i < ARRAY_SIZE(handlers); i++) {
		if (!strcmp(evsel__name(evsel), handlers[i].event))
			return &handlers[i];
	}
	return evsel->core.attr.type == PERF_TYPE_TRACEPOINT ? &tracepoint : NULL;
}

static int bind_event(struct evsel *evsel, const struct handler *handler)
{
	const u64 required_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
				  PERF_SAMPLE_PERIOD;
	struct binding *binding = boot_new(struct binding);

	evsel->priv = binding;
	binding->handler = handler;
	binding->needs_swap = evsel->needs_swap;
	binding->name = boot_intern(evsel__name(evsel));

	if ((evsel->core.attr.sample_type & required_type) != required_type ||
	    (handler->required_fields && !evsel__tp_format(evsel)))
		return -EINVAL;

	for (int i = 0; i < NR_FIELDS; i++) {
		struct tep_format_field *field;

		if (!((handler->required_fields | handler->optional_fields) & BIT_ULL(i)))
			continue;
		field = evsel__field(evsel, field_names[i]);
		if (!field && handler->optional_fields & BIT_ULL(i))
			continue;
		if (!field || (u32)field->offset > USHRT_MAX || (u32)field->size > USHRT_MAX)
			return -EINVAL;
		binding->fields[i] = field;
		binding->min_raw_size = max_t(u32, binding->min_raw_size,
					      field->offset + field->size);
	}
	return 0;
}

int boot_reader__bind_events(struct boot_reader *reader)
{
	struct evlist *evlist = reader->file.session->evlist;
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		const struct handler *handler = find_handler(evsel);

		if (handler && bind_event(evsel, handler))
			return boot_file__set_error(&reader->file, "damaged: %s lacks a field",
						    handler->event);
		if (handler && handler->add == add_short_waits)
			reader->profile->has_wait_causes =
				!boot_metadata__lacks_hooks(&reader->profile->metadata, "timers");
	}
	if (!evlist__first(evlist)->priv)
		return boot_file__set_error(&reader->file, "damaged: it has no sampling event");
	return 0;
}

void boot_reader__unbind_events(struct boot_reader *reader)
{
	struct evsel *evsel;

	evlist__for_each_entry(reader->file.session->evlist, evsel)
		zfree(&evsel->priv);
}

int boot_reader__add_sample(struct boot_reader *reader, struct evsel *evsel,
			    struct perf_sample *sample, struct machine *machine)
{
	const struct binding *binding = evsel->priv;
	struct record record = { reader, binding, sample, machine, NULL };

	/* The perf core reports tid -1 for a thread that is exiting. */
	if (!binding || (int)sample->tid == -1)
		return 0;

	if (sample->cpu < reader->profile->cpus.nr)
		record.thread = boot_reader__findnew_thread(reader, sample->tid, sample->cpu);

	if (!record.thread || sample->time < reader->last_time ||
	    sample->time > reader->profile->metadata.end_time ||
	    sample->raw_size < binding->min_raw_size || binding->handler->add(&record))
		return boot_file__set_error(&reader->file, "damaged: bad %s record after %.3f ms",
					    binding->handler->event, reader->last_time / 1e6);

	record.thread->pid = sample->pid;
	reader->last_time = sample->time;
	return 0;
}
