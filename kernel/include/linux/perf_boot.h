/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hooks that the rest of the kernel calls for the boot profiler.
 * See Documentation/admin-guide/perf-boot/design.rst.
 */
#ifndef _LINUX_PERF_BOOT_H
#define _LINUX_PERF_BOOT_H

#include <linux/compiler.h>
#include <linux/init.h>
#include <linux/instruction_pointer.h>
#include <linux/jump_label.h>
#include <linux/limits.h>
#include <linux/types.h>
#include <uapi/linux/perf_boot.h>

struct async_domain;
struct cgroup;
struct cgroup_subsys_state;
struct clock_event_device;
struct file;
struct gendisk;
struct hrtimer;
struct irq_desc;
struct linux_binprm;
struct pt_regs;
struct sk_buff;
struct sock;
struct task_struct;
struct timer_list;
struct trace_event_buffer;
struct trace_event_file;
struct vm_area_struct;
struct work_struct;

#define PERF_BOOT_SPAN_KIND(symbol, ...) PERF_BOOT_##symbol,
enum perf_boot_span_kind {
	PERF_BOOT_SPAN_KINDS(PERF_BOOT_SPAN_KIND)
};

/* Early 6.1 releases have no __cleanup(). */
#define __perf_boot_cleanup(function) __attribute__((__cleanup__(function)))

/* An open span: a named interval of one task. It is on the stack of the code that it covers. */
struct perf_boot_span {
#ifdef CONFIG_PERF_BOOT
	struct perf_boot_begin	*begin;		/* NULL if not recorded */
	struct perf_boot_span	*parent;
	u64			id;
	u64			blocked;	/* the task's totals at the begin */
	u64			runnable;
	u64			nested;		/* time in the spans inside it */
	u32			request_count;	/* of the task, at the begin */
#endif
};

#ifdef CONFIG_PERF_BOOT

extern bool perf_boot_hooks_enabled;
DECLARE_STATIC_KEY_FALSE(perf_boot_key);
DECLARE_STATIC_KEY_FALSE(perf_wait_key);

/* The steps of start_kernel() and kernel_init(), in order. */
void __init perf_boot_entry(void);
void __init perf_boot_memblock_ready(void);
void __init perf_boot_arch_done(void);
void __init perf_boot_alloc_logs(void);
void __init perf_boot_tracing_ready(void);
void __init perf_boot_timers_init(void);
void perf_boot_running(void);
int perf_boot_init_executed(int result);

void perf_boot_clock_stepped(s64 step);
void perf_boot_suspend(void);
void perf_boot_resume(void);

#define perf_boot_is_recording()	unlikely(READ_ONCE(perf_boot_hooks_enabled))
#define perf_boot_is_recording_hot() static_branch_unlikely(&perf_boot_key)
#define perf_wait_is_enabled()	static_branch_unlikely(&perf_wait_key)
#define perf_wait_is_pending()	unlikely(current->perf_wait.off_at)
#define perf_boot_span_is_open(span) unlikely((span)->begin)
#define perf_boot_span_clear(span) ((span)->begin = NULL)

#else

static inline void perf_boot_entry(void) { }
static inline void perf_boot_memblock_ready(void) { }
static inline void perf_boot_arch_done(void) { }
static inline void perf_boot_alloc_logs(void) { }
static inline void perf_boot_tracing_ready(void) { }
static inline void perf_boot_timers_init(void) { }
static inline void perf_boot_running(void) { }
static inline int perf_boot_init_executed(int result) { return result; }
static inline void perf_boot_clock_stepped(s64 step) { }
static inline void perf_boot_suspend(void) { }
static inline void perf_boot_resume(void) { }

/* These make the hooks below compile to nothing. */
#define perf_boot_is_recording()	false
#define perf_boot_is_recording_hot() false
#define perf_wait_is_enabled()	false
#define perf_wait_is_pending()	false
#define perf_boot_span_is_open(span) ((void)(span), false)
#define perf_boot_span_clear(span) ((void)(span))

#endif /* CONFIG_PERF_BOOT */

u64 __perf_boot_timed_begin(void);
void __perf_boot_timed_end(const void *function, u64 start_time);
void __perf_boot_checkpoint(void);
void __perf_boot_phase(const char *name, const char *level);
void __perf_boot_span_begin(struct perf_boot_span *span, enum perf_boot_span_kind kind,
			    const void *function, const char *name, const char *detail);
void __perf_boot_span_end(struct perf_boot_span *span, int result);
void __perf_boot_work_queued(struct work_struct *work, unsigned long caller);
void __perf_boot_work_begin(struct perf_boot_span *span, struct work_struct *work);
void __perf_boot_work_end(struct perf_boot_span *span, const struct work_struct *work);
void __perf_boot_module_begin(struct perf_boot_span *span, const char *name);
void __perf_boot_module_named(const char *name);
void __perf_boot_timer_armed(const struct timer_list *timer);
void __perf_boot_timer_expired(const struct timer_list *timer);
void __perf_boot_hrtimer_armed(const struct hrtimer *timer);
void __perf_boot_hrtimer_expired(const struct hrtimer *timer);
void __perf_boot_timer_done(void);
bool __perf_boot_handle_tick(struct clock_event_device *device);
bool __perf_boot_owns_overflow(void);
void __perf_boot_cpu_up(struct perf_boot_span *span, unsigned int cpu);
void __perf_boot_cpu_starting(void);
void __perf_boot_cpu_started(void);
void __perf_boot_idle(void);
void __perf_boot_awake(void);
void __perf_boot_pmu_added(void);
void __perf_boot_initcall_done(void);
void __perf_boot_fork(struct task_struct *task);
void __perf_boot_comm(struct task_struct *task, bool exec);
void __perf_boot_exec(const char *path);
void __perf_boot_exit(struct task_struct *task);
void __perf_boot_mmap(struct vm_area_struct *vma);
void __perf_boot_symbol(unsigned long address, u32 size, const char *name, bool unloaded);
void __perf_wait_new(struct task_struct *task);
void __perf_wait_waking(struct task_struct *task);
void __perf_wait_migrate(struct task_struct *task);
void __perf_wait_switch(struct task_struct *prev, struct task_struct *next, unsigned int state);
void __perf_wait_switched(void);

/* The barrier prevents a tail call, which would remove the hooked function from the stack. */
#define __perf_boot_hook(enabled, call)					\
do {									\
	if (enabled) {							\
		call;							\
		barrier();						\
	}								\
} while (0)

/*
 * Sorting and patching one static branch costs as much boot time as testing a variable a
 * thousand times, so only the hooks in hot paths use static keys.
 */
#define perf_boot_hook(call)		__perf_boot_hook(perf_boot_is_recording(), call)
#define perf_boot_hot_hook(call)	__perf_boot_hook(perf_boot_is_recording_hot(), call)
#define perf_wait_hook(call)		__perf_boot_hook(perf_wait_is_enabled(), call)

/*
 * A checkpoint, for code that a timer may be unable to interrupt: samples the caller if
 * this CPU has had no sample for a period. Any context, even before static keys work.
 */
#define perf_boot_checkpoint()	perf_boot_hook(__perf_boot_checkpoint())

struct perf_boot_timed {
	const void	*function;
	u64		start_time;
};

static __always_inline struct perf_boot_timed perf_boot_timed_begin(const void *function)
{
	return (struct perf_boot_timed) {
		.function = function,
		.start_time = perf_boot_is_recording() ? __perf_boot_timed_begin() : U64_MAX,
	};
}

static __always_inline void perf_boot_timed_end(struct perf_boot_timed *timed)
{
	__perf_boot_hook(unlikely(timed->start_time != U64_MAX),
			 __perf_boot_timed_end(timed->function, timed->start_time));
}

#define __perf_boot_timed(callee)					\
	struct perf_boot_timed __timed __maybe_unused			\
		__perf_boot_cleanup(perf_boot_timed_end) = perf_boot_timed_begin(callee)

/*
 * A timed checkpoint: its sample is taken at the end of the scope and accounts for the
 * whole scope. For code that has no loop to hook or that is sensitive to timing.
 */
#define perf_boot_timed()	__perf_boot_timed(NULL)

/* A timed checkpoint around one indirect call, whose time is attributed to @callee. */
#define perf_boot_timed_call(callee, ...)				\
({									\
	__perf_boot_timed(callee);					\
									\
	(callee)(__VA_ARGS__);						\
})

/* A step is one statement of a CPU's early boot. It gets the time that nothing else samples. */
struct perf_boot_step {
	const char	*name;
	unsigned long	function;	/* 0 until an address is needed for @name */
	unsigned long	caller;		/* a return address; 0 if no step is open */
};

#ifdef CONFIG_PERF_BOOT_STEPS
/* The current step ends, and the next one begins. It has either a @name or a @function. */
void perf_boot_begin_step(const char *name, const void *function);
struct perf_boot_step perf_boot_save_step(void);
void perf_boot_restore_step(const struct perf_boot_step *step);

/* At the end of the scope, the caller's step continues. */
#define perf_boot_steps()								\
	struct perf_boot_step __outer_step __maybe_unused				\
		__perf_boot_cleanup(perf_boot_restore_step) = perf_boot_save_step()
#else
static inline void perf_boot_begin_step(const char *name, const void *function) { }
#define perf_boot_steps()	struct perf_boot_step __outer_step __maybe_unused
#endif

#define perf_boot_step(name)		__perf_boot_hook(true, perf_boot_begin_step(name, NULL))
#define perf_boot_step_call(callee)	__perf_boot_hook(true, perf_boot_begin_step(NULL, callee))

/* The type of an object's subject. record/object_names.c has the class and the name for each. */
enum perf_boot_subject {
	PERF_BOOT_SUBJECT_ACPI_PATH,		/* a string */
	PERF_BOOT_SUBJECT_FIRMWARE_NAME,	/* a string */
	PERF_BOOT_SUBJECT_MODULE_ALIAS,		/* a string */
	PERF_BOOT_SUBJECT_DEFERRAL_REASON,	/* a string */
	PERF_BOOT_SUBJECT_LOCKED_FILE,		/* struct file */
	PERF_BOOT_SUBJECT_PIPE_FILE,		/* struct file */
	PERF_BOOT_SUBJECT_SOCKET,		/* struct socket */
	PERF_BOOT_SUBJECT_POLL_TABLE,		/* struct poll_wqueues */
	PERF_BOOT_SUBJECT_THROTTLED_CSS,	/* struct cgroup_subsys_state */
	PERF_BOOT_SUBJECT_TASK_OVER_HIGH,	/* struct task_struct */
	PERF_BOOT_SUBJECT_PCI_BUS,		/* struct pci_bus */
	PERF_BOOT_SUBJECT_SCSI_HOST,		/* struct Scsi_Host */
	PERF_BOOT_SUBJECT_MDIO_BUS,		/* struct mii_bus */
	PERF_BOOT_SUBJECT_CONSOLE,		/* struct console */
	PERF_BOOT_SUBJECT_NEW_DEVICE,		/* struct device */
};

struct perf_boot_object_scope {
	const void		*subject;	/* NULL if nothing is to be recorded */
	u64			start_time;
	enum perf_boot_subject	type;
	int			result;
	unsigned int		bytes;
	unsigned int		sequence;	/* of a kernel message */
};

u64 __perf_boot_object_begin(void);
void __perf_boot_object_end(const struct perf_boot_object_scope *scope);
void __perf_boot_instant(enum perf_boot_subject type, const void *subject);
void __perf_boot_message(u64 sequence);
void __perf_boot_script(const struct linux_binprm *binprm);
void __perf_boot_cgroup_joined(const struct task_struct *task, struct cgroup *cgroup);
void __perf_boot_netlink_broadcast(const struct sock *sk, const struct sk_buff *skb);
void __perf_boot_unthrottled(const struct cgroup_subsys_state *css, int cpu);
void __perf_boot_irq_begin(const struct irq_desc *desc);
void __perf_boot_irq_end(bool is_handled);
void __perf_boot_page_cached(bool is_refault);
void __perf_boot_set_read_file(const struct file *file);

static __always_inline void perf_boot_object_end(struct perf_boot_object_scope *scope)
{
	__perf_boot_hook(scope->subject && perf_boot_is_recording(), __perf_boot_object_end(scope));
}

#define __perf_boot_object(enabled, _type, _subject, ...)				\
	struct perf_boot_object_scope __object __maybe_unused				\
		__perf_boot_cleanup(perf_boot_object_end) = ({				\
		struct perf_boot_object_scope __scope = { };				\
											\
		if (enabled)								\
			__scope = (struct perf_boot_object_scope) {			\
				.subject	= (_subject),				\
				.start_time	= __perf_boot_object_begin(),		\
				.type		= PERF_BOOT_SUBJECT_##_type,		\
				__VA_ARGS__						\
			};								\
		__scope;								\
	})

/*
 * The time to the end of the scope belongs to @subject, which must stay valid until then.
 * Further arguments initialize other members of struct perf_boot_object_scope.
 */
#define perf_boot_object(type, subject, ...)						\
	__perf_boot_object(perf_boot_is_recording(), type, subject, __VA_ARGS__)
#define perf_boot_hot_object(type, subject)						\
	__perf_boot_object(perf_boot_is_recording_hot(), type, subject)

/* Sets and yields the result of the scope's object, which is 0 for success. */
#define perf_boot_object_result(value)	(__object.result = (value))

/* An object that has no duration. */
#define perf_boot_instant(type, subject)						\
	perf_boot_hook(__perf_boot_instant(PERF_BOOT_SUBJECT_##type, subject))

/* Calls @callee to write the message with the number @_sequence, of @length bytes, to @console. */
#define perf_boot_console_call(callee, console, _sequence, length, ...)			\
({											\
	perf_boot_object(CONSOLE, console, .bytes = (length), .sequence = (_sequence));	\
											\
	perf_boot_timed_call(callee, console, __VA_ARGS__);				\
})

#define perf_boot_message(sequence, is_shown)						\
	__perf_boot_hook(perf_boot_is_recording() && (is_shown), __perf_boot_message(sequence))

struct perf_boot_completion {
	const struct gendisk			*disk;	/* NULL if nothing is to be recorded */
	const struct perf_boot_completion	*outer;
	unsigned int				bytes;
	unsigned int				context;
};

void __perf_boot_completion_begin(struct perf_boot_completion *completion,
				  const struct gendisk *disk, unsigned int bytes);
void __perf_boot_completion_end(const struct perf_boot_completion *completion);

static __always_inline void perf_boot_completion_end(struct perf_boot_completion *completion)
{
	__perf_boot_hook(completion->disk && perf_boot_is_recording(),
			 __perf_boot_completion_end(completion));
}

static __always_inline bool perf_boot_completion_begin(struct perf_boot_completion *completion,
						       const struct gendisk *disk,
						       unsigned int bytes)
{
	perf_boot_hot_hook(__perf_boot_completion_begin(completion, disk, bytes));
	return true;
}

/* A task that is woken before the end of the scope has waited for a request to @disk. */
#define perf_boot_completing(disk, bytes)						\
	struct perf_boot_completion __completion					\
		__perf_boot_cleanup(perf_boot_completion_end) = { };			\
	bool __is_completing __maybe_unused =						\
		perf_boot_completion_begin(&__completion, disk, bytes)

static __always_inline bool perf_boot_set_read_file(const struct file *file)
{
	if (!perf_boot_is_recording_hot())
		return false;
	__perf_boot_set_read_file(file);
	return true;
}

static __always_inline void perf_boot_clear_read_file(bool *is_set)
{
	if (*is_set)
		__perf_boot_set_read_file(NULL);
}

/* Until the end of the scope, a wait for a disk is for @file, which must outlive such a wait. */
#define perf_boot_reading(file)								\
	bool __is_reading __maybe_unused __perf_boot_cleanup(perf_boot_clear_read_file) = \
		perf_boot_set_read_file(file)

#define perf_boot_page_cached(is_refault) perf_boot_hot_hook(__perf_boot_page_cached(is_refault))
#define perf_boot_irq_begin(desc)	perf_boot_hot_hook(__perf_boot_irq_begin(desc))
#define perf_boot_irq_end(is_handled)	perf_boot_hot_hook(__perf_boot_irq_end(is_handled))
#define perf_boot_script(binprm)	perf_boot_hook(__perf_boot_script(binprm))
#define perf_boot_unthrottled(css, cpu)	perf_boot_hook(__perf_boot_unthrottled(css, cpu))
#define perf_boot_netlink_broadcast(sk, skb) perf_boot_hook(__perf_boot_netlink_broadcast(sk, skb))
#define perf_boot_cgroup_attached(task, cgroup, error)					\
	__perf_boot_hook(perf_boot_is_recording() && !(error),				\
			 __perf_boot_cgroup_joined(task, cgroup))

void __perf_boot_produce(const void *channel);
void __perf_boot_consume(const void *channel, const char *kind);
void __perf_boot_async_done(const struct async_domain *domain, u64 cookie);
void __perf_boot_async_joined(const struct async_domain *domain, u64 cookie);

/* A task that consumes from or joins @channel depends on the last one that produced for it. */
#define perf_boot_produce(channel)	perf_boot_hot_hook(__perf_boot_produce(channel))
#define perf_boot_consume(channel, kind) perf_boot_hot_hook(__perf_boot_consume(channel, kind))
#define perf_boot_join(channel, kind)	perf_boot_hook(__perf_boot_consume(channel, kind))
/* A join needs a completion that is done. One that has a waiter leaves a wait instead. */
#define perf_boot_complete(x)								\
	__perf_boot_hook(perf_boot_is_recording_hot() && !swait_active(&(x)->wait),	\
			 __perf_boot_produce(x))
#define perf_boot_join_completion(x)							\
	__perf_boot_hook(READ_ONCE((x)->done) && perf_boot_is_recording(),		\
			 __perf_boot_consume(x, "completion"))
#define perf_boot_async_done(domain, cookie) perf_boot_hook(__perf_boot_async_done(domain, cookie))
#define perf_boot_async_joined(domain, cookie)						\
	perf_boot_hook(__perf_boot_async_joined(domain, cookie))

#define perf_boot_phase(name)		perf_boot_hook(__perf_boot_phase(name, ""))
#define perf_boot_initcall_level(level)	perf_boot_hook(__perf_boot_phase("initcall-", level))

/* If @name is NULL, the span is named after @function. */
static __always_inline void
perf_boot_span_begin(struct perf_boot_span *span, enum perf_boot_span_kind kind,
		     const void *function, const char *name, const char *detail)
{
	perf_boot_span_clear(span);
	perf_boot_hook(__perf_boot_span_begin(span, kind, function, name, detail));
}

static __always_inline void perf_boot_work_begin(struct perf_boot_span *span,
						 struct work_struct *work)
{
	perf_boot_span_clear(span);
	perf_boot_hot_hook(__perf_boot_work_begin(span, work));
}

static __always_inline void perf_boot_work_end(struct perf_boot_span *span,
					       const struct work_struct *work)
{
	if (perf_boot_span_is_open(span))
		__perf_boot_work_end(span, work);
}

/* @name stands for the module until perf_boot_module_named(). Only the outermost call counts. */
static __always_inline void perf_boot_module_begin(struct perf_boot_span *span, const char *name)
{
	perf_boot_span_clear(span);
	perf_boot_hook(__perf_boot_module_begin(span, name));
}

static __always_inline void perf_boot_cpu_up(struct perf_boot_span *span, unsigned int cpu)
{
	perf_boot_span_clear(span);
	perf_boot_hook(__perf_boot_cpu_up(span, cpu));
}

/* Does not test whether recording is on: a span that outlives it must still be unlinked. */
static __always_inline int perf_boot_span_end(struct perf_boot_span *span, int result)
{
	if (perf_boot_span_is_open(span))
		__perf_boot_span_end(span, result);
	return result;
}

#define perf_boot_work_queued(work)	perf_boot_hot_hook(__perf_boot_work_queued(work, _RET_IP_))
#define perf_boot_module_named(name)	perf_boot_hook(__perf_boot_module_named(name))
#define perf_boot_timer_armed(timer)	perf_boot_hot_hook(__perf_boot_timer_armed(timer))
#define perf_boot_timer_expired(timer)	perf_boot_hot_hook(__perf_boot_timer_expired(timer))
#define perf_boot_hrtimer_armed(timer)	perf_boot_hot_hook(__perf_boot_hrtimer_armed(timer))
#define perf_boot_hrtimer_expired(timer) perf_boot_hot_hook(__perf_boot_hrtimer_expired(timer))
#define perf_boot_timer_done()		perf_boot_hot_hook(__perf_boot_timer_done())
#define perf_boot_handle_tick(device) (perf_boot_is_recording() && __perf_boot_handle_tick(device))
#define perf_boot_owns_overflow()	(perf_boot_is_recording() && __perf_boot_owns_overflow())
#define perf_boot_cpu_starting()	perf_boot_hook(__perf_boot_cpu_starting())
#define perf_boot_cpu_started()		perf_boot_hook(__perf_boot_cpu_started())
#define perf_boot_idle()		perf_boot_hot_hook(__perf_boot_idle())
#define perf_boot_awake()		perf_boot_hot_hook(__perf_boot_awake())
#define perf_boot_pmu_added()		perf_boot_hook(__perf_boot_pmu_added())
#define perf_boot_initcall_done()	perf_boot_hook(__perf_boot_initcall_done())
#define perf_boot_fork(task)		perf_boot_hook(__perf_boot_fork(task))
#define perf_boot_comm(task, exec)	perf_boot_hook(__perf_boot_comm(task, exec))
#define perf_boot_exec(path)		perf_boot_hook(__perf_boot_exec(path))
#define perf_boot_exit(task)		perf_boot_hook(__perf_boot_exit(task))
#define perf_boot_mmap(vma)		perf_boot_hook(__perf_boot_mmap(vma))
#define perf_boot_symbol(address, size, name, unloaded)			\
	perf_boot_hook(__perf_boot_symbol(address, size, name, unloaded))

#define perf_wait_new(task)		perf_wait_hook(__perf_wait_new(task))
#define perf_wait_waking(task)		perf_wait_hook(__perf_wait_waking(task))
#define perf_wait_migrate(task)		perf_wait_hook(__perf_wait_migrate(task))
#define perf_wait_switched()						\
	__perf_boot_hook(perf_wait_is_enabled() && perf_wait_is_pending(), __perf_wait_switched())
#define perf_wait_switch(prev, next, preempt, state)			\
	perf_wait_hook(__perf_wait_switch(prev, next, (preempt) ? TASK_RUNNING : (state)))

struct perf_wait_spin {
	u64		start_time;	/* 0 if not recorded */
	pid_t		owner;
	unsigned int	owner_cpu;
};

void __perf_wait_spin_begin(struct perf_wait_spin *spin, const struct task_struct *owner);
void __perf_wait_spin_end(const struct perf_wait_spin *spin);

static __always_inline void perf_wait_spin_end(struct perf_wait_spin *spin)
{
	__perf_boot_hook(IS_ENABLED(CONFIG_PERF_BOOT) && unlikely(spin->start_time),
			 __perf_wait_spin_end(spin));
}

#define DEFINE_PERF_WAIT_SPIN(name)					\
	struct perf_wait_spin name __maybe_unused __perf_boot_cleanup(perf_wait_spin_end) = { }

/* From here to the end of the scope of @spin, the task spins for a lock that @owner holds. */
#define perf_wait_spin_on(spin, owner)	perf_boot_hot_hook(__perf_wait_spin_begin(spin, owner))

bool __perf_wait_futex_begin(u32 value);
void __perf_wait_futex_end(void);

static __always_inline void perf_wait_futex_end(bool *is_lock)
{
	__perf_boot_hook(unlikely(*is_lock), __perf_wait_futex_end());
}

/* From here to the end of the scope, the task waits on a futex whose word has @value. */
#define perf_wait_futex(value)								\
	bool __is_lock __maybe_unused __perf_boot_cleanup(perf_wait_futex_end) =	\
		perf_boot_is_recording() && __perf_wait_futex_begin(value)

/* The probes of trace= have a trace_event_file that belongs to no trace_array. */
#define perf_boot_traces(file)		(IS_ENABLED(CONFIG_PERF_BOOT) && unlikely(!(file)->tr))

void *perf_boot_trace_reserve(struct trace_event_buffer *buffer, struct trace_event_file *file,
			      unsigned long size);
void perf_boot_trace_commit(struct trace_event_buffer *buffer);

/* For an architecture's early NMI. */
u32 __init perf_boot_nmi_period(void);
void __init perf_boot_nmi_unavailable(const char *reason);
u32 __init perf_boot_timer_nmi(struct pt_regs *regs, u32 interval);

#ifdef CONFIG_PERF_BOOT_NMI
void __init perf_boot_early_nmi(struct pt_regs *regs);
void __init perf_boot_nmi_start(void);
void __init perf_boot_nmi_stop(void);

extern bool perf_boot_nmi_unmasked;
void perf_boot_nmi_mask(bool mask);

/* Returns true if this call masked the NMI, so that calls can nest. */
static inline bool perf_boot_nmi_pause(void)
{
	if (likely(!perf_boot_nmi_unmasked))
		return false;
	perf_boot_nmi_mask(true);
	return true;
}

static inline void perf_boot_nmi_resume(bool *paused)
{
	if (*paused)
		perf_boot_nmi_mask(false);
}
#else
static inline void perf_boot_early_nmi(struct pt_regs *regs) { }
static inline void perf_boot_nmi_start(void) { }
static inline void perf_boot_nmi_stop(void) { }
static inline bool perf_boot_nmi_pause(void) { return false; }
static inline void perf_boot_nmi_resume(bool *paused) { }
#endif

/* No early timer NMI arrives from here to the end of the scope. */
#define perf_boot_no_nmi()						\
	bool __paused __maybe_unused __perf_boot_cleanup(perf_boot_nmi_resume) = \
		perf_boot_nmi_pause()

#endif /* _LINUX_PERF_BOOT_H */
