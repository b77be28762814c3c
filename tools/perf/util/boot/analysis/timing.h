/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When each segment of the graph takes place, for a given set of durations.
 *
 * A segment becomes ready when the previous one of its thread has ended and the source of
 * its edge has been reached. It ends after its duration has passed from then. The duration
 * of a wait for another thread is thus only the latency, and not the time spent waiting.
 */
#ifndef __PERF_BOOT_TIMING_H
#define __PERF_BOOT_TIMING_H

#include "util/boot/model/graph.h"

struct boot_timing {
	const struct boot_profile *profile;
	u64 *ends;				/* indexed like boot_profile.segments */
};

/* Return the duration of each segment as it was recorded. The caller frees the array. */
u64 *boot_profile__get_durations(const struct boot_profile *profile);

/* Propagate @durations through the graph. The recorded ones reproduce the recorded times. */
void boot_timing__init(struct boot_timing *timing, const struct boot_profile *profile,
		       const u64 *durations);
void boot_timing__exit(struct boot_timing *timing);

u64 boot_timing__get_start(const struct boot_timing *timing, const struct boot_segment *segment);
u64 boot_timing__get_end(const struct boot_timing *timing, const struct boot_segment *segment);

/* Return when the source of the edge to @segment is reached, or 0 if it has none. */
u64 boot_timing__get_source_time(const struct boot_timing *timing,
				 const struct boot_segment *segment);

/* Return when @thread reaches the position that it had at @recorded_time. */
u64 boot_timing__convert_time(const struct boot_timing *timing, const struct boot_thread *thread,
			      u64 recorded_time);

/* Return the segment that @thread is in at @time, or its last one if it has none then. */
const struct boot_segment *boot_timing__find_segment(const struct boot_timing *timing,
						     const struct boot_thread *thread, u64 time);

#endif /* __PERF_BOOT_TIMING_H */
