// SPDX-License-Identifier: GPL-2.0
/* Writes PERF_RECORD_SAMPLE, and the records that are samples with a call chain. */

#include "base/clock.h"
#include "log/weight.h"
#include "perfdata/writer.h"

static void use_address(struct perf_boot_writer *writer, u64 address)
{
	const struct perf_boot_symbol *symbol = perf_boot_names_mark_used(&writer->names, address);

	if (symbol)
		perf_boot_write_symbol(writer, symbol, false);
}

/**
 * perf_boot_write_sample() - write a PERF_RECORD_SAMPLE, and register the symbols that it uses
 * @writer: the writer
 * @args: the sample's contents
 *
 * Context: Process context. May sleep.
 */
void perf_boot_write_sample(struct perf_boot_writer *writer,
			    const struct perf_boot_sample_args *args)
{
	unsigned int i, nr_frames = writer->profile->metadata.depth ? args->nr_frames : 0;
	bool kernel_frames = nr_frames && args->frames[0] != PERF_CONTEXT_USER;
	struct perf_boot_output *out = &writer->out;
	size_t start;

	if (!args->user)
		use_address(writer, args->ip);
	for (i = 0; i < nr_frames && args->frames[i] != PERF_CONTEXT_USER; i++)
		use_address(writer, args->frames[i]);
	for (i = 0; i < args->nr_branches; i++) {
		use_address(writer, args->branches[i].from);
		use_address(writer, args->branches[i].to);
	}
	if (args->callee)
		use_address(writer, args->callee);

	start = emit_record_start(out, PERF_RECORD_SAMPLE,
				  args->user ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL);
	emit_u64(out, perf_boot_get_event_id(args->event));
	emit_u64(out, args->ip);
	emit_u32(out, writer->pid);
	emit_u32(out, writer->tid);
	emit_u64(out, writer->time);
	if (args->callee)
		emit_u64(out, args->callee);
	emit_u32(out, writer->cpu);
	emit_u32(out, 0);
	emit_u64(out, args->period);

	if (!args->callee)
		emit_u64(out, nr_frames + kernel_frames);
	if (kernel_frames)
		emit_u64(out, PERF_CONTEXT_KERNEL);
	emit_bytes(out, args->frames, nr_frames * sizeof(u64));

	if (args->raw) {
		/* The size counts the padding. */
		emit_u32(out, ALIGN(sizeof(u32) + args->raw_size, 8) - sizeof(u32));
		emit_bytes(out, args->raw, args->raw_size);
	}
	if (args->event == PERF_BOOT_EVENT_SAMPLES && writer->profile->metadata.branches) {
		emit_u64(out, args->nr_branches);
		emit_bytes(out, args->branches, args->nr_branches * sizeof(*args->branches));
	}
	emit_record_end(out, start);
}

/**
 * perf_boot_make_raw_common() - build the common fields of a sample's raw data
 * @writer: the writer
 * @event: the event's index in the file
 *
 * Context: Any context.
 * Return: the fields, for the writer's current thread.
 */
struct raw_common perf_boot_make_raw_common(const struct perf_boot_writer *writer,
					    enum perf_boot_event event)
{
	return (struct raw_common) {
		.type	= perf_boot_get_tracepoint_id(event),
		.pid	= writer->tid,
	};
}

/* ARM's system calls return to the start of ret_fast_syscall(), which no call precedes. */
static bool is_return_address(const struct perf_boot_profile *profile, u64 address, u64 callee)
{
	return !perf_boot_is_entry_code(profile, callee) &&
	       !(IS_ENABLED(CONFIG_ARM) && perf_boot_is_entry_code(profile, address));
}

/**
 * perf_boot_copy_frames() - set the call chain and the address of a sample
 * @writer: the writer, whose buffer gets the chain after one free element
 * @record: the record that has the frames
 * @args: the sample's contents
 *
 * Subtracts 1 from return addresses, which otherwise resolve to the next source line, or to
 * the next function after a call that never returns.
 *
 * Context: Any context.
 */
void perf_boot_copy_frames(struct perf_boot_writer *writer, const struct perf_boot_record *record,
			   struct perf_boot_sample_args *args)
{
	const u64 *from = perf_boot_get_frames(record);
	unsigned int i, nr = record->nr_frames;
	u64 *frames = writer->frames + 1;

	memcpy(frames, from, nr * sizeof(u64));
	for (i = 1; i < nr && from[i - 1] != PERF_CONTEXT_USER && from[i] != PERF_CONTEXT_USER;
	     i++) {
		if (is_return_address(writer->profile, from[i], from[i - 1]))
			frames[i] = perf_boot_get_call_address(from[i]);
	}

	args->frames = frames;
	args->nr_frames = nr;
	args->user = nr > 1 && frames[0] == PERF_CONTEXT_USER;
	args->ip = nr ? frames[args->user] : writer->profile->metadata.scheduler;
}

/**
 * perf_boot_write_cpu_sample() - write a sample, preceded by one for any unsampled time
 * @writer: the writer
 * @sample: the record
 *
 * Context: Process context. May sleep.
 */
void perf_boot_write_cpu_sample(struct perf_boot_writer *writer,
				const struct perf_boot_sample *sample)
{
	const struct perf_boot_metadata *metadata = &writer->profile->metadata;
	struct perf_boot_weight weight = perf_boot_compute_weight(metadata, sample);
	struct perf_boot_sample_args args = {
		.event		= PERF_BOOT_EVENT_SAMPLES,
		.period		= weight.sampled,
		.branches	= sample->branches,
		.nr_branches	= sample->nr_branches,
	};

	perf_boot_copy_frames(writer, &sample->record, &args);
	if (weight.unsampled) {
		/* User code cannot disable interrupts; there, a hypervisor caused the gap. */
		bool keeps_chain = sample->irq_delayed && !args.user;

		writer->frames[0] = metadata->unsampled_marker;
		perf_boot_write_sample(writer, &(struct perf_boot_sample_args) {
			.event		= PERF_BOOT_EVENT_SAMPLES,
			.ip		= metadata->unsampled_marker,
			.period		= weight.unsampled,
			.frames		= writer->frames,
			.nr_frames	= 1 + (keeps_chain ? args.nr_frames : 0),
		});
	}
	if (weight.sampled)
		perf_boot_write_sample(writer, &args);
}

/* Adds the part of a wait, or of a sum of waits, that lies in the open phase. */
static void account_init_wait(struct perf_boot_writer *writer, u64 blocked, u64 runnable)
{
	u64 elapsed;

	if (writer->tid != 1 || !writer->phase)
		return;

	elapsed = perf_boot_get_elapsed(perf_boot_ticks_to_ns(&writer->profile->metadata,
							      writer->phase->record.time),
					writer->time);
	writer->init_runnable += min(runnable, elapsed);
	writer->init_blocked += min(blocked, perf_boot_get_elapsed(runnable, elapsed));
}

static void write_wait_sample(struct perf_boot_writer *writer,
			      const struct perf_boot_record *record, bool has_primitive,
			      struct perf_boot_sample_args *args)
{
	perf_boot_copy_frames(writer, record, args);
	/* Make perf report rank the callers, not mutex_lock() against msleep(). */
	if (has_primitive && args->nr_frames > 1)
		args->ip = args->frames[1];
	perf_boot_write_sample(writer, args);
}

/**
 * perf_boot_write_wait() - write a wait-time or runnable sample, truncated at the profile's end
 * @writer: the writer
 * @wait: the record
 *
 * Context: Process context. May sleep.
 */
void perf_boot_write_wait(struct perf_boot_writer *writer, const struct perf_boot_wait *wait)
{
	const struct perf_boot_metadata *metadata = &writer->profile->metadata;
	bool block = wait->record.type == PERF_BOOT_RECORD_WAIT;
	bool open = wait->open || wait->record.time > metadata->end;
	bool woken = wait->kind != PERF_WAIT_PREEMPTED && wait->ready_at <= metadata->end;
	u64 off_at = min(perf_boot_ticks_to_ns(metadata, min(wait->off_at, metadata->end)),
			 writer->time);
	u64 ready_at = clamp(perf_boot_ticks_to_ns(metadata, min(wait->ready_at, metadata->end)),
			     off_at, writer->time);
	bool by_timer = woken && wait->cause >= PERF_WAIT_BY_TIMER;
	enum perf_boot_event event = block ? PERF_BOOT_EVENT_WAIT : PERF_BOOT_EVENT_RUNNABLE;
	struct raw_wait raw = {
		.common		= perf_boot_make_raw_common(writer, event),
		.blocked	= ready_at - off_at,
		.runnable	= writer->time - ready_at,
		.waker		= woken ? wait->waker : -1,
		.prev		= open ? -1 : wait->prev,
		.waker_cpu	= woken ? wait->waker_cpu : 0,
		.queue_cpu	= wait->queue_cpu,
		.kind		= wait->kind,
		.waker_context	= woken ? wait->waker_context : 0,
		.open		= open,
		.cause		= woken ? wait->cause : PERF_WAIT_BY_WAKEUP,
		.deadline	= perf_boot_ticks_to_ns(metadata, wait->deadline),
		.armed		= by_timer ? perf_boot_ticks_to_ns(metadata, wait->armed_at) : 0,
		.armer		= by_timer ? wait->armer : -1,
		.for_lock	= wait->for_lock,
	};
	struct perf_boot_sample_args args = {
		.event		= event,
		.period		= block ? raw.blocked : raw.runnable,
		.raw		= &raw,
		.raw_size	= sizeof(raw),
	};

	if (wait->off_at >= metadata->end)
		return;

	if (wait->kind != PERF_WAIT_SPINNING)
		account_init_wait(writer, raw.blocked, raw.runnable);
	write_wait_sample(writer, &wait->record, wait->primitive, &args);
}

/**
 * perf_boot_write_short_waits() - write a short-waits sample
 * @writer: the writer
 * @waits: the record
 *
 * Context: Process context. May sleep.
 */
void perf_boot_write_short_waits(struct perf_boot_writer *writer,
				 const struct perf_boot_short_waits *waits)
{
	const struct perf_boot_metadata *metadata = &writer->profile->metadata;
	struct raw_short_waits raw = {
		.common		= perf_boot_make_raw_common(writer, PERF_BOOT_EVENT_SHORT_WAITS),
		.since		= perf_boot_ticks_to_ns(metadata, waits->since),
		.blocked	= perf_boot_ticks_to_ns(metadata, waits->blocked),
		.runnable	= perf_boot_ticks_to_ns(metadata, waits->runnable),
		.waker		= waits->waker,
		.prev		= waits->prev,
		.waker_cpu	= waits->waker_cpu,
		.waker_context	= waits->waker_context,
		.kind		= waits->kind,
	};
	struct perf_boot_sample_args args = {
		.event		= PERF_BOOT_EVENT_SHORT_WAITS,
		.period		= raw.blocked + raw.runnable,
		.raw		= &raw,
		.raw_size	= sizeof(raw),
	};

	account_init_wait(writer, raw.blocked, raw.runnable);
	write_wait_sample(writer, &waits->record, waits->primitive, &args);
}

/**
 * perf_boot_write_wakeup() - write a wakeup sample
 * @writer: the writer
 * @wakeup: the record
 *
 * Context: Process context. May sleep.
 */
void perf_boot_write_wakeup(struct perf_boot_writer *writer, const struct perf_boot_wakeup *wakeup)
{
	struct raw_wakeup raw = {
		.common		= perf_boot_make_raw_common(writer, PERF_BOOT_EVENT_WAKEUP),
		.pid		= wakeup->woken,
		.context	= wakeup->context,
	};
	struct perf_boot_sample_args args = {
		.event		= PERF_BOOT_EVENT_WAKEUP,
		.period		= perf_boot_ticks_to_ns(&writer->profile->metadata,
							wakeup->blocked),
		.raw		= &raw,
		.raw_size	= sizeof(raw),
	};

	perf_boot_copy_frames(writer, &wakeup->record, &args);
	perf_boot_write_sample(writer, &args);
}

/**
 * perf_boot_write_call() - write a calls or irqcalls sample
 * @writer: the writer
 * @call: the record
 *
 * Context: Process context. May sleep.
 */
void perf_boot_write_call(struct perf_boot_writer *writer, const struct perf_boot_call *call)
{
	unsigned int event = call->record.type == PERF_BOOT_RECORD_CALL ? PERF_BOOT_EVENT_CALLS :
									  PERF_BOOT_EVENT_IRQCALLS;

	if (!perf_boot_has_event(writer->profile, event))
		return;

	perf_boot_write_sample(writer, &(struct perf_boot_sample_args) {
		.event	= event,
		.ip	= call->caller - 1,
		.callee	= call->callee,
		.period	= 1,
	});
}

/**
 * perf_boot_write_trace() - write a tracepoint's sample, or count it if its format is unknown
 * @writer: the writer
 * @trace: the record
 *
 * Context: Process context. May sleep.
 */
void perf_boot_write_trace(struct perf_boot_writer *writer, const struct perf_boot_trace *trace)
{
	const unsigned long *words = (const unsigned long *)trace->entry;
	unsigned int i, event = PERF_BOOT_EVENTS + trace->index;

	if (!perf_boot_has_event(writer->profile, event)) {
		writer->unknown_trace_records++;
		return;
	}

	/* Any field may be printed with %pS, and perf would use the nearest symbol in the file. */
	for (i = 0; i < trace->size / sizeof(*words); i++)
		use_address(writer, words[i]);

	perf_boot_write_sample(writer, &(struct perf_boot_sample_args) {
		.event		= event,
		.ip		= trace->probe,
		.period		= 1,
		.raw		= trace->entry,
		.raw_size	= trace->size,
	});
}
