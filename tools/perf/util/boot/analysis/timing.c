// SPDX-License-Identifier: GPL-2.0
/* Computes the times of segments from the graph and a duration for each segment. */
#include <linux/kernel.h>
#include "timing.h"

struct propagation {
	struct boot_timing *timing;
	const u64 *durations;
	u32 *next_segments;			/* by thread id: the first without an end yet */
	DECLARE_BOOT_ARRAY(stack, u32);		/* segments whose start is needed */
};

static size_t get_index(const struct boot_timing *timing, const struct boot_segment *segment)
{
	return segment - timing->profile->segments.items;
}

u64 boot_timing__get_end(const struct boot_timing *timing, const struct boot_segment *segment)
{
	return timing->ends[get_index(timing, segment)];
}

u64 boot_timing__get_start(const struct boot_timing *timing, const struct boot_segment *segment)
{
	const struct boot_segment *previous = boot_segment__get_previous(segment, timing->profile);

	return previous ? boot_timing__get_end(timing, previous) : 0;
}

/* Work is spread evenly over a running segment. @duration is ignored for other kinds. */
static u64 get_position_time(const struct boot_timing *timing, const struct boot_segment *segment,
			     u64 offset, u64 duration)
{
	u64 recorded = segment->recorded_end -
		       boot_segment__get_recorded_start(segment, timing->profile);

	if (segment->kind == BOOT_SEGMENT_RUNNING && duration != recorded)
		offset = offset < recorded ? (u64)((double)duration * offset / recorded) : duration;
	return boot_timing__get_start(timing, segment) + offset;
}

static u64 get_time(const struct boot_timing *timing, struct boot_position position)
{
	const struct boot_segment *segment = &timing->profile->segments.items[position.segment];

	return get_position_time(timing, segment, position.offset,
				 boot_timing__get_end(timing, segment) -
				 boot_timing__get_start(timing, segment));
}

u64 boot_timing__get_source_time(const struct boot_timing *timing,
				 const struct boot_segment *segment)
{
	if (segment->source_segment == BOOT_NO_INDEX)
		return 0;
	return get_time(timing,
			(struct boot_position){ segment->source_segment, segment->source_offset });
}

u64 boot_timing__convert_time(const struct boot_timing *timing, const struct boot_thread *thread,
			      u64 recorded_time)
{
	if (recorded_time == UINT64_MAX)
		return recorded_time;
	return get_time(timing, boot_thread__find_position(timing->profile, thread, recorded_time));
}

const struct boot_segment *boot_timing__find_segment(const struct boot_timing *timing,
						     const struct boot_thread *thread, u64 time)
{
	u32 low = thread->first_segment, high = thread->last_segment;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (timing->ends[middle] > time)
			high = middle;
		else
			low = middle + 1;
	}
	return &timing->profile->segments.items[low];
}

u64 *boot_profile__get_durations(const struct boot_profile *profile)
{
	const struct boot_segment *segments = profile->segments.items;
	u64 *durations = boot_new_array(u64, profile->segments.nr);

	for (size_t i = 0; i < profile->segments.nr; i++) {
		u64 ready = boot_segment__get_recorded_start(&segments[i], profile);
		u32 source = segments[i].source_segment;

		if (source != BOOT_NO_INDEX) {
			u64 start = boot_segment__get_recorded_start(&segments[source], profile);

			ready = max(ready, start + segments[i].source_offset);
		}
		durations[i] = segments[i].recorded_end - ready;
	}
	return durations;
}

/* Set the end of the segment @index, or else push the segment whose start that depends on. */
static void process_segment(struct propagation *propagation, u32 index)
{
	struct boot_timing *timing = propagation->timing;
	const struct boot_segment *segments = timing->profile->segments.items;
	const struct boot_segment *segment = &segments[index];
	u64 ready = boot_timing__get_start(timing, segment);
	u32 source = segment->source_segment;

	if (source != BOOT_NO_INDEX) {
		if (propagation->next_segments[segments[source].thread_id] < source) {
			*boot_array__add(&propagation->stack) = source;
			return;
		}
		ready = max(ready, get_position_time(timing, &segments[source],
						     segment->source_offset,
						     propagation->durations[source]));
	}
	timing->ends[index] = ready + propagation->durations[index];
	propagation->next_segments[segment->thread_id]++;
}

/* A depth-first traversal, with its own stack because any number of threads can form a chain. */
static void process_thread(struct propagation *propagation, const struct boot_thread *thread)
{
	const struct boot_segment *segments = propagation->timing->profile->segments.items;
	const u32 *next_segments = propagation->next_segments;

	while (next_segments[thread->id] <= thread->last_segment) {
		const u32 *top = boot_array__last(&propagation->stack);
		u32 next = next_segments[top ? segments[*top].thread_id : thread->id];

		if (top && next >= *top)
			propagation->stack.nr--;
		else
			process_segment(propagation, next);
	}
}

void boot_timing__init(struct boot_timing *timing, const struct boot_profile *profile,
		       const u64 *durations)
{
	struct propagation propagation = {
		timing, durations, boot_new_array(u32, profile->threads.nr), {}
	};

	timing->profile = profile;
	timing->ends = boot_new_array(u64, profile->segments.nr);

	boot_array__for_each(thread, &profile->threads)
		propagation.next_segments[(*thread)->id] = (*thread)->first_segment;
	boot_array__for_each(thread, &profile->threads)
		process_thread(&propagation, *thread);

	boot_array__exit(&propagation.stack);
	free(propagation.next_segments);
}

void boot_timing__exit(struct boot_timing *timing)
{
	free(timing->ends);
}
