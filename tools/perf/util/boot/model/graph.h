/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The dependency graph of a profile. Its vertices are segments, which divide the time of
 * each thread from 0 to the end of the profile. A segment starts when the previous one
 * of its thread ends. Unless it is a running segment, it also has one incoming edge,
 * which gives the event that allowed it to end.
 *
 * An edge always leads forward in recorded time, so the graph has no cycles.
 */
#ifndef __PERF_BOOT_GRAPH_H
#define __PERF_BOOT_GRAPH_H

#include "profile.h"

enum boot_segment_kind {
	BOOT_SEGMENT_RUNNING,	/* on a CPU, apart from short waits; has no edge */
	BOOT_SEGMENT_UNBORN,	/* before the fork */
	BOOT_SEGMENT_PENDING,	/* ready for a job that another thread queues; recorded as empty */
	BOOT_SEGMENT_BLOCKED,
	BOOT_SEGMENT_RUNNABLE,
};

enum boot_edge_kind {
	BOOT_EDGE_NONE,
	BOOT_EDGE_FORK,		/* to UNBORN, from the parent */
	BOOT_EDGE_QUEUE,	/* to PENDING, from the thread that queued the job */
	BOOT_EDGE_WAKEUP,	/* to BLOCKED, from the waker */
	BOOT_EDGE_JOIN,		/* to BLOCKED, from the last of the awaited jobs to finish */
	BOOT_EDGE_LOCK,		/* to BLOCKED, from the owner that released the lock */
	BOOT_EDGE_TIMER,	/* to BLOCKED, from the armer of a timer; none for a device */
	BOOT_EDGE_CPU,		/* to RUNNABLE, from the thread that left the CPU */
};

#define BOOT_NO_INDEX UINT32_MAX

/* A point within a thread, independent of when its segments take place. */
struct boot_position {
	u32 segment;		/* index in boot_profile.segments, or BOOT_NO_INDEX */
	u64 offset;		/* in recorded ns */
};

struct boot_segment {
	u64 recorded_end;
	u64 source_offset;	/* the edge's source, as in struct boot_position */
	u32 source_segment;
	u32 thread_id;
	u32 wait_index;		/* in the thread's waits; for BLOCKED and RUNNABLE */
	u32 job_id;		/* in boot_profile.spans; for PENDING */
	u8 kind;		/* enum boot_segment_kind */
	u8 edge_kind;		/* enum boot_edge_kind */
	bool in_span;
	bool is_server;		/* a kernel thread that has had to wait for requests */
};

/* Create the segments and their edges. boot_profile__lay_out() must have run. */
void boot_profile__build_graph(struct boot_profile *profile);

/* Return the position that @thread had reached at the recorded @time. */
struct boot_position boot_thread__find_position(const struct boot_profile *profile,
						const struct boot_thread *thread, u64 time);

static inline const struct boot_thread *boot_segment__get_thread(const struct boot_segment *segment,
								 const struct boot_profile *profile)
{
	return profile->threads.items[segment->thread_id];
}

/* Return the preceding segment of the same thread, or NULL. */
static inline const struct boot_segment *
boot_segment__get_previous(const struct boot_segment *segment, const struct boot_profile *profile)
{
	return segment > profile->segments.items && segment[-1].thread_id == segment->thread_id ?
	       segment - 1 : NULL;
}

u64 boot_segment__get_recorded_start(const struct boot_segment *segment,
				     const struct boot_profile *profile);

/* Return the wait that @segment is a part of, or NULL. */
const struct boot_wait *boot_segment__get_wait(const struct boot_segment *segment,
					       const struct boot_profile *profile);

/* Return the job that starts at the end of the pending @segment. */
const struct boot_span *boot_segment__get_job(const struct boot_segment *segment,
					      const struct boot_profile *profile);

/* Return the thread at the source of the edge to @segment, or NULL. */
const struct boot_thread *boot_segment__get_source_thread(const struct boot_segment *segment,
							  const struct boot_profile *profile);

#endif /* __PERF_BOOT_GRAPH_H */
