/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The records in a log. Times are in ticks. Every byte of a record is written, including
 * padding. A layout change requires a new PERF_BOOT_REGION_VERSION.
 */
#ifndef _PERF_BOOT_RECORDS_H
#define _PERF_BOOT_RECORDS_H

#include <linux/buildid.h>
#include <linux/sched.h>
#include <linux/types.h>
#include <uapi/linux/perf_boot.h>
#include <uapi/linux/perf_event.h>

/* The maximum size of a span's name or detail, or of a symbol's name, including the NUL. */
#define PERF_BOOT_NAME_SIZE	128

/* A file's event ids have 16 bits, and the first 16 are for its built-in events. */
#define PERF_BOOT_MAX_TRACEPOINTS	(U16_MAX - 16)

/* The space for a module's name, which is filled in after its span has begun. */
#define PERF_BOOT_MODULE_NAME_SIZE	64

enum perf_boot_record_type {
	PERF_BOOT_RECORD_SAMPLE,
	PERF_BOOT_RECORD_WAIT,
	PERF_BOOT_RECORD_RUNNABLE,
	PERF_BOOT_RECORD_WAKEUP,
	PERF_BOOT_RECORD_BEGIN,
	PERF_BOOT_RECORD_END,
	PERF_BOOT_RECORD_PHASE,
	PERF_BOOT_RECORD_FORK,
	PERF_BOOT_RECORD_COMM,
	PERF_BOOT_RECORD_EXIT,
	PERF_BOOT_RECORD_MMAP,
	PERF_BOOT_RECORD_SYMBOL,
	PERF_BOOT_RECORD_SYMBOL_UNLOAD,
	PERF_BOOT_RECORD_CALL,
	PERF_BOOT_RECORD_IRQCALL,
	PERF_BOOT_RECORD_TRACE,
	PERF_BOOT_RECORD_SHORT_WAITS,
	PERF_BOOT_RECORD_OBJECT,
	PERF_BOOT_RECORD_TYPES
};

struct perf_boot_record {
	u8	type;
	u8	nr_frames;	/* u64s that end the record */
	u16	size;		/* a multiple of 8 */
	u32	checksum;	/* set only in a persistent log */
	u64	time;
	s32	pid;
	s32	tid;
};

/* Kernel frames come first; PERF_CONTEXT_USER stands before any user frames. */
static inline const u64 *perf_boot_get_frames(const struct perf_boot_record *record)
{
	return (const u64 *)((const u8 *)record + record->size) - record->nr_frames;
}

/* Returns an address within the call. The low bit of a Thumb return address is only a flag. */
static inline u64 perf_boot_get_call_address(u64 return_address)
{
	return (return_address & ~(u64)IS_ENABLED(CONFIG_THUMB2_KERNEL)) - 1;
}

enum perf_boot_source {
	PERF_BOOT_CHECKPOINTS,
	PERF_BOOT_TIMER_NMI,
	PERF_BOOT_CPU_CLOCK,
	PERF_BOOT_CYCLES,
	PERF_BOOT_SOURCES
};

#define PERF_BOOT_MAX_BRANCHES	64

struct perf_boot_sample {
	struct perf_boot_record	record;
	u64			elapsed;	/* since this CPU's last sample */
	union {
		u64		timed;		/* the time that a timed checkpoint measured */
		u64		stalled;	/* the time in which cycles stood still */
	};
	u32			interval;	/* the source's expected interval, in ns */
	u8			source;
	u8			irq_delayed;	/* if late, interrupts were disabled */
	u16			nr_branches;
	struct perf_branch_entry branches[];
};

/* The values are part of the file format. */
#define PERF_WAIT_KIND(symbol, ...) PERF_WAIT_##symbol,
enum perf_wait_kind {
	PERF_BOOT_WAIT_KINDS(PERF_WAIT_KIND)
	PERF_WAIT_IDLE_INTERRUPTIBLE,	/* idle in an interruptible sleep; recorded as idle */
};

/* Returns true if the task was blocked on a resource, not idle or waiting for a CPU. */
static inline bool perf_wait_is_block(enum perf_wait_kind kind)
{
	return kind <= PERF_WAIT_IO;
}

#define PERF_WAIT_CAUSE(symbol, ...) PERF_WAIT_BY_##symbol,
enum perf_wait_cause {
	PERF_BOOT_WAIT_CAUSES(PERF_WAIT_CAUSE)
};

/* Both PERF_BOOT_RECORD_WAIT and PERF_BOOT_RECORD_RUNNABLE. */
struct perf_boot_wait {
	struct perf_boot_record	record;
	u64			off_at;
	u64			ready_at;	/* U64_MAX if not woken yet */
	u64			deadline;	/* 0 for none */
	u64			armed_at;
	s32			waker;
	s32			prev;
	s32			armer;
	u16			cause;
	u16			for_lock;
	u16			waker_cpu;
	u16			queue_cpu;
	u8			kind;
	u8			waker_context;
	u8			open;
	u8			primitive;	/* the first frame is a sleeping primitive */
};

/* The sums of a task's short waits since @since. The other members describe the last one. */
struct perf_boot_short_waits {
	struct perf_boot_record	record;
	u64			since;
	u64			blocked;
	u64			runnable;
	s32			waker;
	s32			prev;
	u16			waker_cpu;
	u16			waker_context;
	u16			kind;
	u16			primitive;
};

struct perf_boot_wakeup {
	struct perf_boot_record	record;
	u64			blocked;
	s32			woken;
	u32			context;
};

/* The requester of a work item, a timer or a CPU's bring-up. */
struct perf_boot_queuer {
	u64			time;
	u64			ready_at;	/* when a timer released the request, or 0 */
	u64			caller;
	s32			tid;
	u16			cpu;
	u8			context;
	u8			periodic;	/* the timer or work item has rearmed itself */
};

enum perf_boot_span_state {
	PERF_BOOT_SPAN_OPEN,
	PERF_BOOT_SPAN_ENDED,
	PERF_BOOT_SPAN_DROPPED,			/* too short to be written */
};

struct perf_boot_begin {
	struct perf_boot_record	record;
	u64			function;
	struct perf_boot_queuer	queuer;
	u8			kind;
	u8			state;		/* changes after the commit */
	char			text[];		/* name, NUL, detail, NUL */
};

/* A span's id encodes the CPU and the log offset of its begin record. */
static inline u64 perf_boot_make_span_id(unsigned int cpu, u32 offset)
{
	return (u64)cpu << 32 | offset;
}

struct perf_boot_end {
	struct perf_boot_record	record;
	u64			id;
	u64			blocked;
	u64			runnable;
	u64			nested;
	s64			result;
};

#define PERF_BOOT_OBJECT_CLASS(symbol, ...) PERF_BOOT_OBJECT_##symbol,
enum perf_boot_object_class {
	PERF_BOOT_OBJECT_CLASSES(PERF_BOOT_OBJECT_CLASS)
};

/* The members of an object's record that are neither text nor frames. */
struct perf_boot_object_numbers {
	s32			result;
	u32			bytes;
	u32			count;		/* of requests, interrupts or devices */
	u32			sequence;	/* of a kernel message, or a process id */
};

/* From @since to the record's time, the thread waited for or worked on a named object. */
struct perf_boot_object {
	struct perf_boot_record	record;
	u64			since;
	struct perf_boot_object_numbers numbers;
	u8			class;
	char			text[];		/* name, NUL, detail, NUL */
};

/* Counters at the boundary between two phases. */
struct perf_boot_phase_boundary {
	u64			dmesg;		/* ns */
	u64			blocked;	/* totals of process 1 */
	u64			runnable;
	u64			nested;		/* total time in its outermost spans */
};

struct perf_boot_phase {
	struct perf_boot_record	record;
	struct perf_boot_phase_boundary	boundary;
	u64			function;
	char			name[24];
};

/* A fork, a change of comm or an exit. */
struct perf_boot_task {
	struct perf_boot_record	record;
	s32			parent_pid;
	s32			parent_tid;
	char			comm[TASK_COMM_LEN];
	u64			exec;
};

struct perf_boot_mmap {
	struct perf_boot_record	record;
	u64			start;
	u64			length;
	u64			offset;
	u64			inode;
	u32			device;
	u32			generation;
	u32			prot;
	u32			flags;
	u32			build_id_size;
	u8			build_id[BUILD_ID_SIZE_MAX];
	char			path[];
};

/* A function of a module or a BPF program, or an address range that was unloaded. */
struct perf_boot_symbol {
	struct perf_boot_record	record;
	u64			address;
	u32			size;
	char			name[];
};

/* Both PERF_BOOT_RECORD_CALL and PERF_BOOT_RECORD_IRQCALL. */
struct perf_boot_call {
	struct perf_boot_record	record;
	u64			caller;		/* the return address */
	u64			callee;
};

struct perf_boot_trace {
	struct perf_boot_record	record;
	u64			probe;
	u32			index;		/* among the profile's tracepoints */
	u32			size;
	u8			entry[];	/* in ftrace's layout */
};

#endif /* _PERF_BOOT_RECORDS_H */
