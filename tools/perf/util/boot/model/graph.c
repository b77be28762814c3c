// SPDX-License-Identifier: GPL-2.0
/* Builds the dependency graph from the waits, the outermost spans and the CPU intervals. */
#include <linux/kernel.h>
#include "functions.h"
#include "graph.h"

/* A thread that was created for one job never idles. Any other does within this many waits. */
#define SERVER_DETECTION_WAITS 16

struct builder {
	struct boot_profile *profile;
	const struct boot_thread *thread;
	u64 now;			/* the end of the thread's last segment */
	size_t next_boundary;		/* index in the thread's span boundaries */
	const struct boot_span *job;	/* the outermost span at @now, or NULL */
	bool is_server;
};

/*
 * Add a segment up to @end. Until resolve_sources() runs, the source of its edge is held
 * as a thread id and a recorded time, because that thread may have no segments yet.
 */
static struct boot_segment *add_segment(struct builder *builder, enum boot_segment_kind kind,
					u64 end)
{
	struct boot_segment *segment = boot_array__add(&builder->profile->segments);

	builder->now = max(builder->now, end);
	*segment = (struct boot_segment){
		.recorded_end = builder->now,
		.source_segment = BOOT_NO_INDEX,
		.thread_id = builder->thread->id,
		.wait_index = BOOT_NO_INDEX,
		.job_id = builder->job ? builder->job->id : BOOT_NO_INDEX,
		.kind = kind,
		.in_span = builder->job,
		.is_server = builder->is_server,
	};
	return segment;
}

/* @source can be NULL. */
static void set_edge(struct boot_segment *segment, enum boot_edge_kind kind,
		     const struct boot_thread *source, u64 time)
{
	segment->edge_kind = kind;
	if (source) {
		segment->source_segment = source->id;
		segment->source_offset = min(time, segment->recorded_end);
	}
}

static void resolve_sources(struct boot_profile *profile)
{
	boot_array__for_each(segment, &profile->segments) {
		struct boot_position source;

		if (segment->source_segment == BOOT_NO_INDEX)
			continue;
		source = boot_thread__find_position(profile,
						    profile->threads.items[segment->source_segment],
						    segment->source_offset);
		segment->source_segment = source.segment;
		segment->source_offset = source.offset;
	}
}

/* Update the current job, and return when it next changes. Nested spans are ignored. */
static u64 advance_job(struct builder *builder)
{
	const struct boot_thread *thread = builder->thread;

	for (; builder->next_boundary < thread->boundaries.nr; builder->next_boundary++) {
		const struct boot_span_boundary *boundary =
			&thread->boundaries.items[builder->next_boundary];
		const struct boot_span *span = boundary->span;

		if (span && (span->parent || span == builder->job))
			continue;
		if (boundary->start > builder->now)
			return boundary->start;
		builder->job = span;
	}
	return UINT64_MAX;
}

/* Add one running segment for each job up to @end, and one for each range between jobs. */
static void add_running_segments(struct builder *builder, u64 end)
{
	for (u64 next = advance_job(builder); builder->now < end; next = advance_job(builder)) {
		const struct boot_span *job = builder->job;

		if (job && job->start == builder->now && job->queuer &&
		    (job->queuer != job->thread || job->delay))
			set_edge(add_segment(builder, BOOT_SEGMENT_PENDING, job->start),
				 BOOT_EDGE_QUEUE, job->queuer, job->queue_time);
		add_segment(builder, BOOT_SEGMENT_RUNNING, min(next, end));
	}
}

static void set_wakeup_edge(struct boot_segment *segment, const struct boot_thread *thread,
			    const struct boot_wait *wait)
{
	if (!boot_wait__has_waker(wait) || wait->waker == thread)
		set_edge(segment, BOOT_EDGE_TIMER, wait->armer, wait->armed);
	else if (wait->for_lock || boot_frame__waits_for_lock(wait->frame))
		set_edge(segment, BOOT_EDGE_LOCK, wait->waker, wait->woken);
	else if (boot_frame__waits_for_jobs(wait->frame))
		set_edge(segment, BOOT_EDGE_JOIN, wait->waker, wait->woken);
	else
		set_edge(segment, BOOT_EDGE_WAKEUP, wait->waker, wait->woken);
}

/* The edge has no source if the CPU was idle, or if what it ran is unknown. */
static void set_cpu_edge(struct boot_segment *segment, const struct builder *builder,
			 const struct boot_wait *wait)
{
	const struct boot_cpu *cpu = &builder->profile->cpus.items[wait->cpu];
	size_t next = boot_array__upper_bound(&cpu->intervals, start, wait->end - 1);
	const struct boot_cpu_interval *last = next ? &cpu->intervals.items[next - 1] : NULL;
	u64 release_time = last ? boot_cpu_interval__get_busy_end(last) : 0;
	bool was_busy = release_time > wait->woken && release_time > last->start &&
			last->thread != builder->thread && !wait->open;

	set_edge(segment, BOOT_EDGE_CPU, was_busy ? last->thread : NULL, release_time);
}

static void add_wait_segments(struct builder *builder, u32 wait_index)
{
	const struct boot_wait *wait = &builder->thread->waits.items[wait_index];
	struct boot_segment *segment;

	if (wait->kind == BOOT_WAIT_IDLE && wait_index < SERVER_DETECTION_WAITS)
		builder->is_server = true;

	if (wait->woken > builder->now) {
		segment = add_segment(builder, BOOT_SEGMENT_BLOCKED, wait->woken);
		segment->wait_index = wait_index;
		set_wakeup_edge(segment, builder->thread, wait);
	}
	if (wait->end > builder->now) {
		segment = add_segment(builder, BOOT_SEGMENT_RUNNABLE, wait->end);
		segment->wait_index = wait_index;
		set_cpu_edge(segment, builder, wait);
	}
}

static void add_thread_segments(struct boot_profile *profile, struct boot_thread *thread)
{
	struct builder builder = { .profile = profile, .thread = thread };
	const struct boot_wait *waits = thread->waits.items;

	thread->first_segment = profile->segments.nr;
	if (thread->waits.nr && waits[0].kind == BOOT_WAIT_NEW)
		set_edge(add_segment(&builder, BOOT_SEGMENT_UNBORN, waits[0].start), BOOT_EDGE_FORK,
			 waits[0].waker, waits[0].start);

	for (size_t i = 0; i < thread->waits.nr; i++) {
		add_running_segments(&builder, waits[i].start);
		add_wait_segments(&builder, i);
	}

	/* The last segment is always a running one, even if it has to be empty. */
	if (builder.now < profile->metadata.end_time)
		add_running_segments(&builder, profile->metadata.end_time);
	else
		add_segment(&builder, BOOT_SEGMENT_RUNNING, builder.now);
	thread->last_segment = profile->segments.nr - 1;
}

void boot_profile__build_graph(struct boot_profile *profile)
{
	boot_array__for_each(thread, &profile->threads)
		add_thread_segments(profile, *thread);
	resolve_sources(profile);
}

struct boot_position boot_thread__find_position(const struct boot_profile *profile,
						const struct boot_thread *thread, u64 time)
{
	DECLARE_BOOT_ARRAY(segments, const struct boot_segment) = {
		&profile->segments.items[thread->first_segment],
		thread->last_segment - thread->first_segment,
	};
	/* A time on a boundary belongs to the segment that ends there. */
	size_t index = time ? boot_array__upper_bound(&segments, recorded_end, time - 1) : 0;

	return (struct boot_position){
		.segment = thread->first_segment + index,
		.offset = time - boot_segment__get_recorded_start(&segments.items[index], profile),
	};
}

u64 boot_segment__get_recorded_start(const struct boot_segment *segment,
				     const struct boot_profile *profile)
{
	const struct boot_segment *previous = boot_segment__get_previous(segment, profile);

	return previous ? previous->recorded_end : 0;
}

const struct boot_wait *boot_segment__get_wait(const struct boot_segment *segment,
					       const struct boot_profile *profile)
{
	if (segment->wait_index == BOOT_NO_INDEX)
		return NULL;
	return &boot_segment__get_thread(segment, profile)->waits.items[segment->wait_index];
}

const struct boot_span *boot_segment__get_job(const struct boot_segment *segment,
					      const struct boot_profile *profile)
{
	return profile->spans.items[segment->job_id];
}

const struct boot_thread *boot_segment__get_source_thread(const struct boot_segment *segment,
							  const struct boot_profile *profile)
{
	if (segment->source_segment == BOOT_NO_INDEX)
		return NULL;
	return boot_segment__get_thread(&profile->segments.items[segment->source_segment], profile);
}
