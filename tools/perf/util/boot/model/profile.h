/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A boot profile in memory. It is immutable once boot_profile__read() has returned it.
 * Documentation/admin-guide/perf-boot/analysis.rst describes the model.
 *
 * Times are ns since the entry of start_kernel(), and a range excludes its end. Arrays
 * are in time order. Strings are interned and can contain any byte, so every output
 * must escape them.
 */
#ifndef __PERF_BOOT_PROFILE_H
#define __PERF_BOOT_PROFILE_H

#include <stdbool.h>
#include <linux/perf_boot.h>
#include <linux/types.h>
#include "util/boot/file/metadata.h"

/* The kernel's -EPROBE_DEFER */
#define BOOT_PROBE_DEFERRED (-517)

#define BOOT_MAX_COMM_LENGTH 15

struct boot_object;
struct boot_segment;
struct boot_thread;
struct boot_unit;

/* A program or a library */
struct boot_code_file {
	const char *path;
	const char *build_id;			/* "" if it has none */
	const char *label;			/* "[libc.so.6]", for a function without a symbol */
	u32 id;					/* index in boot_profile.files */
};

/* The innermost function of a call chain. Equal chains share one frame. */
struct boot_frame {
	const struct boot_frame *caller;	/* NULL for the outermost function */
	const char *function;			/* "[unknown]" if it has no symbol */
	u64 address;				/* see boot_input.keep_addresses */
	const struct boot_object *object;	/* that the chain shows, or NULL */
	const struct boot_code_file *file;	/* NULL in the kernel, or if unknown */
	u32 id;					/* index in boot_profile.frames */
	u32 traits;				/* of @function; private to functions.c */
	u16 depth;				/* number of callers */
	bool user:1;
	bool is_step:1;				/* a timed statement of the early boot */
	bool spinning:1;			/* boot_frame__find_spinner() is not NULL */
};

/* 39 hours. Samples take most of the memory, and this lets one fit in 32 bytes. */
#define BOOT_PERIOD_BITS 47

/*
 * The time for which a CPU sample stands. The samples of a thread overlap neither each
 * other nor its waits, but there can be gaps between them.
 */
struct boot_sample {
	u64 start, end;
	const struct boot_frame *frame;		/* can be NULL if @unsampled */
	u64 period:BOOT_PERIOD_BITS;		/* as recorded, in ns */
	u64 cpu:16;
	u64 unsampled:1;	/* no source covered it; @frame enabled interrupts again */
};

#define BOOT_WAIT_KIND(symbol, ...) BOOT_WAIT_##symbol,

enum boot_wait_kind {
	PERF_BOOT_WAIT_KINDS(BOOT_WAIT_KIND)
	BOOT_WAIT_OTHER,			/* any kind that a later kernel adds */
};

#define BOOT_WAIT_CAUSE(symbol, ...) BOOT_BY_##symbol,

enum boot_wait_cause {
	PERF_BOOT_WAIT_CAUSES(BOOT_WAIT_CAUSE)
	BOOT_BY_UNKNOWN,			/* the profile cannot tell if the waker mattered */
};

/* The thread was blocked from @start to @woken, and runnable from then to @end. */
struct boot_wait {
	u64 start, woken, end;
	u64 deadline;				/* of its timeout, or 0 */
	u64 armed;				/* when @armer set the time at which it ended */
	const struct boot_thread *armer;	/* of the timer that ended it, or NULL */
	const struct boot_frame *frame;		/* where it blocked, or NULL */
	const struct boot_thread *waker;	/* the thread that woke or forked it, or NULL */
	const struct boot_frame *waker_frame;	/* or NULL */
	u32 cpu;				/* where it ran again */
	u32 queue_cpu;				/* whose run queue it mostly waited in */
	enum boot_wait_kind kind;
	u8 cause;				/* enum boot_wait_cause */
	bool for_lock;				/* a futex; other locks are known by @frame */
	bool by_interrupt;			/* @waker was only the interrupted thread */
	bool open;				/* in progress when the profile ended */
};

/*
 * The sums of the waits between @start and @end that were too short for records of their
 * own. One of them, chosen in proportion to its length, supplies the other members.
 */
struct boot_short_waits {
	u64 start, end;
	u64 blocked, runnable;
	u64 run_time;				/* the range, less the recorded waits in it */
	const struct boot_frame *frame;		/* or NULL */
	const struct boot_span *span;		/* the innermost one at @end, or NULL */
	const struct boot_thread *waker;	/* NULL for an interrupt */
	const struct boot_thread *holder;	/* had the CPU before; NULL if that was idle */
	const struct boot_object *object;	/* the disk that ended it, or NULL */
	u32 cpu;
	bool is_idle;				/* a kernel thread that had no work */
};

#define BOOT_SPAN_KIND(symbol, ...) BOOT_SPAN_##symbol,

enum boot_span_kind {
	PERF_BOOT_SPAN_KINDS(BOOT_SPAN_KIND)
	BOOT_NR_SPAN_KINDS
};

struct boot_off_cpu_time {
	u64 blocked, runnable;
};

/* A named range that the kernel timed exactly, such as an initcall. */
struct boot_span {
	u64 start, end;
	enum boot_span_kind kind;
	u32 id;					/* index in boot_profile.spans */
	const char *name;
	const char *detail;			/* "" for none */
	const struct boot_thread *thread;	/* NULL for a phase */
	const struct boot_span *parent;		/* the enclosing span of @thread, or NULL */
	const struct boot_thread *queuer;	/* the thread that queued the job, or NULL */
	const char *queuer_function;		/* or NULL */
	u64 queue_time;
	u64 delay;				/* from @queue_time until its timer expired */
	const struct boot_frame *frame;		/* the function of a job with a @delay */
	const struct boot_span *started_cpu;	/* of a bring-up: that CPU's start-up, or NULL */
	const char *deferral_reason;		/* that a probe gave, or NULL */
	struct boot_off_cpu_time off_cpu;	/* exact, including short waits */
	u64 dmesg_start, dmesg_end;		/* of a phase, by the kernel log's clock */
	u32 depth;				/* number of enclosing spans */
	int result;
	bool open;				/* in progress when the profile ended */
	bool periodic;				/* the job has queued itself again */
	bool is_device_bound;			/* of a probe: this or another one succeeded */

	/* These exclude nested spans; see slices.c. */
	struct boot_off_cpu_time short_waits;	/* below the threshold, so without records */
	u64 sampled_time, gap_time;		/* outside of waits: in and between samples */
};

/* From @start to the next boundary, the innermost span is @span, which can be NULL. */
struct boot_span_boundary {
	u64 start;
	const struct boot_span *span;
};

#define BOOT_OBJECT_CLASS(symbol, ...) BOOT_OBJECT_##symbol,

enum boot_object_class {
	PERF_BOOT_OBJECT_CLASSES(BOOT_OBJECT_CLASS)
	BOOT_NR_RECORDED_CLASSES,
	/* These are derived from call chains. */
	BOOT_OBJECT_SYSCALL = BOOT_NR_RECORDED_CLASSES,
	BOOT_OBJECT_SOFTIRQ,
	BOOT_OBJECT_RECLAIM,
	/* This is from systemd. */
	BOOT_OBJECT_UNIT,
	BOOT_NR_OBJECT_CLASSES
};

/* One use of a named thing by a thread, such as a request to a disk. */
struct boot_object {
	enum boot_object_class class;
	const char *name;
	const char *title;			/* "disk vda" */
	const char *detail;			/* depends on the class; can be NULL */
	struct boot_object *parent;		/* that encloses it in its thread, or NULL */
	const struct boot_thread *thread;	/* NULL if a call chain shows it */
	u64 start;
	u32 count;				/* of its class's unit; 0 if unknown */
	u32 bytes;
	int result;				/* 0, or a negative error */
};

/* From @time on, user space could use @device. */
struct boot_new_device {
	u64 time;
	const struct boot_object *device;
};

/* @object is the innermost one of its thread. */
struct boot_object_range {
	u64 start, end;
	struct boot_object *object;
};

/* From @start on, the thread runs @program. */
struct boot_exec {
	u64 start;
	const char *program;			/* a script, and not its interpreter */
	const char *interpreter;		/* that was executed for @program, or NULL */
	const struct boot_object *script;	/* NULL if @program is not a script */
	const struct boot_object *calling_script;	/* that executed @program, or NULL */
	u64 first_start;			/* of @program in any thread */
	bool executed;				/* false after a fork or a rename */
};

/* From @start on, the process belongs to @unit, which can be NULL. */
struct boot_membership {
	u64 start;
	const struct boot_unit *unit;
};

/* A worker of udev ran the rules for @device, which is a path below /sys. */
struct boot_uevent {
	u64 start, end;
	const char *device;
};

/* At @time, the thread took a result that @producer had finished at @produced. */
struct boot_join {
	u64 time, produced;
	const struct boot_thread *producer;
};

enum boot_site_kind {
	BOOT_SITE_TRACEPOINT,
	BOOT_SITE_CALL,
	BOOT_SITE_IRQCALL,
	BOOT_NR_SITE_KINDS
};

/* A tracepoint of trace=, or a pair of caller and callee of calls=. */
struct boot_trace_site {
	enum boot_site_kind kind;
	u32 id;					/* index in boot_profile.sites */
	const char *name;
	const char *caller;			/* NULL for a tracepoint */
	u64 count;
};

struct boot_trace_hit {
	u64 time;
	const struct boot_trace_site *site;
};

struct boot_thread {
	int pid, tid;				/* each CPU has its own thread with id 0 */
	u32 id;					/* index in boot_profile.threads */
	u32 first_segment, last_segment;	/* indexes in boot_profile.segments */
	bool user;				/* it ran a program at some time */
	const struct boot_thread *parent;	/* that created it, or NULL */
	const struct boot_thread *process;	/* the first thread of its process */
	const char *comm;			/* its last name */
	const char *kernel_comm;		/* its name before its first program, or NULL */
	u64 start, end;				/* its life; @end is 0 if no record shows it */
	u64 exit_time;				/* or 0; it still runs for a moment after that */
	u64 idle_start;				/* UINT64_MAX unless @tid is 0 */
	DECLARE_BOOT_ARRAY(samples, struct boot_sample);
	DECLARE_BOOT_ARRAY(waits, struct boot_wait);
	DECLARE_BOOT_ARRAY(short_waits, struct boot_short_waits);
	DECLARE_BOOT_ARRAY(spans, const struct boot_span *);	/* parents before children */
	DECLARE_BOOT_ARRAY(boundaries, struct boot_span_boundary);
	DECLARE_BOOT_ARRAY(execs, struct boot_exec);
	DECLARE_BOOT_ARRAY(objects, struct boot_object_range);
	DECLARE_BOOT_ARRAY(memberships, struct boot_membership);	/* in @process only */
	DECLARE_BOOT_ARRAY(joins, struct boot_join);
	DECLARE_BOOT_ARRAY(uevents, struct boot_uevent);
	DECLARE_BOOT_ARRAY(hits, struct boot_trace_hit);	/* see boot_input.keep_hits */
};

/* @thread had the CPU. The ends are exact where a wait was recorded, and otherwise sampled. */
struct boot_cpu_interval {
	u64 start, end;
	const struct boot_thread *thread;
};

struct boot_cpu {
	struct boot_thread *idle_thread;	/* NULL if the CPU never ran */
	DECLARE_BOOT_ARRAY(intervals, struct boot_cpu_interval);	/* gaps are unknown */
};

/* The point at which the boot counts as complete. */
struct boot_finish {
	const struct boot_thread *thread;
	const struct boot_unit *unit;		/* whose job ends then, or NULL */
	u64 time;
	const char *title;			/* "SYSTEM_RUNNING", "mark app ready" */
	u64 total;				/* @time, or since reset with from_reset */
	const char *missing;			/* an end point that the profile lacks, or NULL */
	bool reached;				/* if not, @time is the end of the profile */
	bool assumed;				/* in user space, and nobody named it */
};

/* A part of the time from reset to start_kernel() */
struct boot_pre_kernel_part {
	const char *name;
	u64 time;
};

/* The times that systemd gave when the profile was saved. Without those, all members are 0. */
struct boot_systemd {
	u64 start;				/* on the final root file system */
	u64 jobs_start;				/* when it had loaded the units */
	u64 last_job_end;			/* 0 if jobs were pending */
	const struct boot_unit *default_target;	/* or NULL */
	DECLARE_BOOT_ARRAY(missing_devices, struct boot_unit *);
};

struct boot_profile {
	const char *path;
	struct boot_metadata metadata;
	struct boot_finish finish;
	struct boot_systemd systemd;
	bool symbols_missing;			/* kernel functions are named by address */
	bool has_wait_causes;			/* the kernel recorded timers and short waits */
	u64 sample_count;
	const struct boot_thread *first_thread;	/* the one that ran start_kernel() */
	const struct boot_thread *init;		/* process 1, or NULL */
	DECLARE_BOOT_ARRAY(pre_kernel, struct boot_pre_kernel_part);	/* in order */
	DECLARE_BOOT_ARRAY(threads, struct boot_thread *);
	DECLARE_BOOT_ARRAY(cpus, struct boot_cpu);		/* by CPU number */
	DECLARE_BOOT_ARRAY(spans, struct boot_span *);		/* including phases */
	DECLARE_BOOT_ARRAY(phases, struct boot_span_boundary);	/* without gaps, from 0 */
	DECLARE_BOOT_ARRAY(frames, struct boot_frame *);	/* callers before callees */
	DECLARE_BOOT_ARRAY(files, struct boot_code_file *);
	DECLARE_BOOT_ARRAY(objects, struct boot_object *);
	DECLARE_BOOT_ARRAY(units, struct boot_unit *);		/* see units.h */
	DECLARE_BOOT_ARRAY(new_devices, struct boot_new_device);
	DECLARE_BOOT_ARRAY(sites, struct boot_trace_site *);
	DECLARE_BOOT_ARRAY(segments, struct boot_segment);	/* see graph.h */
	const char *reference_symbol;		/* locates the kernel in its vmlinux */
	u64 reference_address;
};

void boot_profile__delete(const struct boot_profile *profile);

/* These look up what covers @time, and return NULL if nothing does. */
const struct boot_span *boot_profile__find_phase(const struct boot_profile *profile, u64 time);
const struct boot_span *boot_thread__find_span(const struct boot_thread *thread, u64 time);
const struct boot_exec *boot_thread__find_exec(const struct boot_thread *thread, u64 time);
const char *boot_thread__find_program(const struct boot_thread *thread, u64 time);

/* Return the thread that was busy on @cpu at @time, or NULL. Lower @end to its next change. */
const struct boot_thread *boot_cpu__find_holder(const struct boot_cpu *cpu, u64 time, u64 *end);

/* Likewise for the CPU that @wait was queued for at @time, to which this sets @cpu. */
const struct boot_thread *boot_wait__find_holder(const struct boot_wait *wait,
						 const struct boot_profile *profile, u64 time,
						 u64 *end, u32 *cpu);

/* Return the last time at which a record shows @thread on a CPU. */
u64 boot_thread__get_last_run_time(const struct boot_thread *thread);

/* Return the name that @thread had at @time. Process 1 is "init" until its first program. */
const char *boot_thread__get_name_at(const struct boot_thread *thread, u64 time);

/* Return "name [tid]". */
const char *boot_thread__get_title_at(const struct boot_thread *thread, u64 time);

#define boot_thread__get_name(thread)	boot_thread__get_name_at(thread, UINT64_MAX)
#define boot_thread__get_title(thread)	boot_thread__get_title_at(thread, UINT64_MAX)

/* Return "initcall foo_init" or "probe driver device"; for a phase, only its name. */
const char *boot_span__get_title(const struct boot_span *span);

/* Return whether @glob matches the name, the detail or the title of @span. */
bool boot_span__matches(const struct boot_span *span, const char *glob);

const char *boot_span_kind__get_name(enum boot_span_kind kind);
const char *boot_wait_kind__get_name(enum boot_wait_kind kind);

static inline u64 boot_span__get_duration(const struct boot_span *span)
{
	return span->end - span->start;
}

/* Return whether a thread ended @wait, as opposed to an interrupt or an unknown cause. */
static inline bool boot_wait__has_waker(const struct boot_wait *wait)
{
	return wait->waker && !wait->by_interrupt;
}

/* Return when the CPU became idle. If it never worked, that is not after @interval->start. */
static inline u64 boot_cpu_interval__get_busy_end(const struct boot_cpu_interval *interval)
{
	return interval->end < interval->thread->idle_start ? interval->end :
							      interval->thread->idle_start;
}

#endif /* __PERF_BOOT_PROFILE_H */
