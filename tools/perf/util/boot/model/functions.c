// SPDX-License-Identifier: GPL-2.0
/*
 * Classifies kernel functions by name. The rules cover only general facilities for
 * waiting, locking, copying and allocating; none of them identifies a slow function.
 */
#include <fnmatch.h>
#include <string.h>
#include <linux/bits.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "util/boot/base/map.h"
#include "functions.h"

enum trait {
	HELPER		= BIT(0),
	LOCK		= BIT(1),
	DELAY		= BIT(2),
	CALIBRATION	= BIT(3),
	CONSOLE		= BIT(4),	/* the console core, which calls a console's driver */
	INTERRUPT	= BIT(5),	/* its callees are unrelated to its callers */
	DISPATCHER	= BIT(6),
	JOIN		= BIT(7),
	FILE_LOCK	= BIT(8),
	EVENT_LOOP	= BIT(9),	/* waits for any of several events */
	TIMER		= BIT(10),	/* runs the callbacks of timers */
	SYSCALL		= BIT(11),	/* the handler of one system call */
	SYSCALL_ENTRY	= BIT(12),
	SOFTIRQ		= BIT(13),	/* calls a softirq's action, or the handlers of one */
	RECLAIM		= BIT(14),
	MESSAGE		= BIT(15),	/* formats a kernel message for its caller */
	WALKER		= BIT(16),	/* neither it nor its callbacks say why it was called */
	SLAB		= BIT(17),
	TRACER		= BIT(18),
	SELF_TEST	= BIT(19),
	EPOLL		= BIT(20),
	GRACE_PERIOD	= BIT(21),
	RENDEZVOUS	= BIT(22),
	CACHED		= BIT(23),	/* keeps a cache entry from being NULL */

	PRIMITIVE	= HELPER | LOCK | DELAY | CONSOLE | INTERRUPT | DISPATCHER | WALKER,
	FACILITY	= SLAB | TRACER | SELF_TEST,
	SPINNING	= DELAY | CALIBRATION | CONSOLE,
};

/* The globs are matched against a function's name without its leading underscores. */
static const struct {
	unsigned int traits;
	const char *globs;
} rules[] = {
	{ LOCK, "mutex_lock* rt_mutex_* ww_mutex_* rwsem_* down down_* percpu_down_*" },
	{ LOCK, "percpu_rwsem_* rt_spin_lock* folio_lock* lock_page* lock_buffer lock_sock*" },
	{ FILE_LOCK, "*_lock_inode_wait do_lock_file_wait fcntl_setlk* *sys_flock *sys_fcntl*" },
	{ FILE_LOCK, "locks_wake_up_blocks break_lease" },
	{ EVENT_LOOP, "do_sys_poll do_poll do_select core_sys_select ep_poll do_epoll_wait" },
	{ EVENT_LOOP, "*sys_poll *sys_ppoll *sys_*select* *sys_epoll_*wait* io_cqring_wait*" },
	{ RENDEZVOUS, "wait_for_partner fifo_open" },
	{ EPOLL, "ep_poll do_epoll_wait *sys_epoll_*wait*" },
	{ SYSCALL, "x64_sys_* ia32_sys_* arm64_sys_* riscv_sys_* se_sys_*" },
	{ SYSCALL_ENTRY, "entry_SYSCALL* do_syscall_64 el0t_64_sync el0_svc do_trap_ecall_u" },
	{ SYSCALL_ENTRY, "vector_swi local_restart ret_fast_syscall sys_trace_return" },
	{ SYSCALL_ENTRY, "entry_text_start do_el0_svc" },
	{ TIMER, "hrtimer_run_queues call_timer_fn run_timers" },
	{ SOFTIRQ, "handle_softirqs do_softirq tasklet_*action* napi_poll rcu_do_batch" },
	{ RECLAIM, "try_to_free_pages try_to_free_mem_cgroup_pages" },
	{ MESSAGE, "*printk* *printf* *dev_info *dev_notice *dev_warn *dev_err *dev_crit" },
	{ MESSAGE, "dev_*probe* acpi_info acpi_*warning acpi_*error acpi_*exception perf_boot_*" },
	{ WALKER, "walk_p??_range* walk_page_range* ptdump_walk_pgd ptdump_walk_pgd*_core" },
	{ SLAB, "k[mzc]alloc* krealloc* kfree kmem_cache_alloc* kmem_cache_free*" },
	{ SLAB, "slab_alloc* slab_free free_to_partial_list" },
	{ SELF_TEST, "cryptomgr_test alg_test" },
	{ TRACER, "ftrace_trampoline ftrace_*caller return_to_handler" },
	{ TRACER, "ftrace_init ftrace_startup* ftrace_replace_code" },
	{ JOIN, "async_synchronize_* flush_work* flush_delayed_work kthread_stop do_wait" },
	{ DELAY, "delay [mnu]delay const_udelay delay_loop delay_tsc delay_halt* *timer_delay" },
	{ DELAY, "*_spin_on_owner osq_lock" },
	{ CALIBRATION, "*calibrat*" },
	{ CONSOLE, "console_unlock console_flush_* console_emit_* nbcon_emit_*" },
	{ INTERRUPT, "asm_sysvec_* asm_common_interrupt el1h_64_irq el0t_64_irq do_irq irq_svc" },
	{ DISPATCHER, "ret_from_fork* common_startup_64 kthread worker_thread process_one_work" },
	{ DISPATCHER, "secondary_startup_64*" },
	{ DISPATCHER, "process_scheduled_works async_run_entry_fn do_one_initcall" },
	{ DISPATCHER, "really_probe call_driver_probe" },
	/* Scheduling, waiting and waking */
	{ HELPER, "schedule schedule_timeout* schedule_hrtimeout* schedule_preempt_*" },
	{ HELPER, "io_schedule* preempt_schedule* cond_resched* finish_task_switch switch_to*" },
	{ HELPER,
	  "msleep* ssleep usleep_range* *nanosleep *wait_for_common* wait_for_completion*" },
	{ HELPER,
	  "wait_woken *wait_on_bit* bit_wait* folio_wait_* flush_work* flush_delayed_work" },
	{ HELPER | GRACE_PERIOD, "synchronize_rcu* synchronize_srcu* wait_rcu_gp rcu_barrier" },
	{ HELPER, "*wake_up* *wake_function* complete complete_all ttwu_*" },
	/* Spinlocks, memory, messages, and reading a clock or a device */
	{ HELPER, "raw_spin_* raw_read_* raw_write_* *queued_spin_lock* mutex_unlock*" },
	{ HELPER, "memset* memcpy* memmove* memcmp clear_page* copy_page* rep_* str*cmp strlen" },
	{ HELPER, "k[mzc]alloc* kvmalloc* kmem_cache_* v[mz]alloc* alloc_pages* memblock_alloc*" },
	{ HELPER, "get_page_from_freelist prep_new_page post_alloc_hook" },
	{ HELPER, "printk* vprintk* dev_printk* dev_vprintk* panic vpanic *notifier_call_chain" },
	{ HELPER, "ktime_get* read_tsc *sched_clock* arch_counter_* ioread* iowrite*" },
	{ HELPER, "perf_boot_* [[]unknown]" },
};

bool boot_function__matches(const char *globs, const char *function)
{
	while (*globs) {
		size_t length = strchrnul(globs, ' ') - globs;
		char glob[32];

		/* The first character rules out most globs without a call to fnmatch(). */
		if ((!isalpha(*globs) || *globs == *function) && length < sizeof(glob)) {
			*(char *)mempcpy(glob, globs, length) = '\0';
			if (!fnmatch(glob, function, 0))
				return true;
		}
		globs += length + !!globs[length];
	}
	return false;
}

static unsigned long get_traits(const char *function)
{
	static struct boot_map cache;
	void **slot = boot_map__get_slot(&cache, function, 0);
	unsigned long traits = CACHED;
	size_t underscores;

	if (*slot)
		return (unsigned long)*slot;

	underscores = strspn(function, "_");
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		if (boot_function__matches(rules[i].globs, function + underscores))
			traits |= rules[i].traits;
	}
	/* x64_sys_call() is the switch between the handlers. */
	if (underscores < 2)
		traits &= ~SYSCALL;
	/* By kernel convention, __foo() is an implementation detail of its caller. */
	if (underscores >= 2)
		traits |= HELPER;

	*slot = (void *)traits;
	return traits;
}

void boot_frame__classify(struct boot_frame *frame)
{
	frame->traits = get_traits(frame->function) & ~CACHED;
	frame->is_step = !frame->user &&
			 (frame->address >= 0ULL - PERF_BOOT_STEP_SYMBOL_RANGE ||
			  BIT_ULL(32) - frame->address <= PERF_BOOT_STEP_SYMBOL_RANGE);
	frame->spinning = frame->traits & SPINNING || (frame->caller && frame->caller->spinning);
}

bool boot_function__is_primitive(const char *function)
{
	return get_traits(function) & PRIMITIVE;
}

bool boot_frame__is_primitive(const struct boot_frame *frame)
{
	return frame->traits & PRIMITIVE;
}

bool boot_function__is_dispatcher(const char *function)
{
	return get_traits(function) & DISPATCHER;
}

bool boot_function__is_walker(const char *function)
{
	return get_traits(function) & WALKER;
}

bool boot_frame__is_dispatcher(const struct boot_frame *frame)
{
	return frame->traits & DISPATCHER;
}

const struct boot_frame *boot_frame__skip_primitives(const struct boot_frame *frame)
{
	while (frame && frame->traits & PRIMITIVE)
		frame = frame->traits & DISPATCHER ? NULL : frame->caller;
	return frame;
}

const struct boot_frame *boot_frame__find_spinner(const struct boot_frame *frame)
{
	const struct boot_frame *spinner = NULL, *callee = NULL;

	/* The outermost match wins: udelay() in a console's driver is console output. */
	for (; frame && frame->spinning; frame = frame->caller) {
		if (frame->traits & DELAY)
			spinner = boot_frame__skip_primitives(frame) ?: frame;
		else if (frame->traits & CALIBRATION)
			spinner = frame;
		else if (frame->traits & CONSOLE)
			spinner = callee ?: spinner ?: frame;
		else if (frame->traits & INTERRUPT && spinner)
			break;

		if (!(frame->traits & PRIMITIVE))
			callee = frame;
	}
	return spinner;
}

/* Return the traits of the innermost primitives and of the function that called them. */
static unsigned int get_wait_traits(const struct boot_frame *frame)
{
	unsigned int traits = 0;

	for (; frame; frame = frame->caller) {
		traits |= frame->traits;
		if (!(frame->traits & PRIMITIVE))
			break;
	}
	return traits;
}

bool boot_frame__waits_for_lock(const struct boot_frame *frame)
{
	return get_wait_traits(frame) & (LOCK | FILE_LOCK);
}

bool boot_frame__waits_for_kernel_lock(const struct boot_frame *frame)
{
	return get_wait_traits(frame) & LOCK;
}

bool boot_frame__waits_for_partner(const struct boot_frame *frame)
{
	return get_wait_traits(frame) & RENDEZVOUS;
}

bool boot_frame__waits_for_grace_period(const struct boot_frame *frame)
{
	return get_wait_traits(frame) & GRACE_PERIOD;
}

static unsigned int get_kernel_traits(const struct boot_frame *frame)
{
	unsigned int traits = 0;

	for (; frame && !frame->user; frame = frame->caller) {
		traits |= frame->traits;
		if (frame->traits & INTERRUPT)
			break;
	}
	return traits;
}

bool boot_frame__waits_for_events(const struct boot_frame *frame)
{
	return get_kernel_traits(frame) & EVENT_LOOP;
}

bool boot_frame__waits_in_epoll(const struct boot_frame *frame)
{
	return get_kernel_traits(frame) & EPOLL;
}

bool boot_frame__runs_timer(const struct boot_frame *frame)
{
	return get_kernel_traits(frame) & TIMER;
}

const struct boot_frame *boot_frame__find_job(const struct boot_frame *frame)
{
	while (frame && frame->caller && !(frame->caller->traits & DISPATCHER))
		frame = frame->caller;
	return frame && frame->caller && !(frame->traits & DISPATCHER) ? frame : NULL;
}

bool boot_frame__waits_for_jobs(const struct boot_frame *frame)
{
	return get_wait_traits(frame) & JOIN;
}

const char *boot_frame__find_syscall(const struct boot_frame *frame, bool *is_in_syscall)
{
	const struct boot_frame *handler = NULL;

	*is_in_syscall = false;
	for (; frame && !frame->user && !(frame->traits & INTERRUPT); frame = frame->caller) {
		/* ARM calls the handlers by their plain names. */
		if (frame->traits & SYSCALL ||
		    (frame->caller && frame->caller->traits & SYSCALL_ENTRY &&
		     strstarts(frame->function, "sys_")))
			handler = frame;
		*is_in_syscall |= !!(frame->traits & (SYSCALL | SYSCALL_ENTRY));
	}
	return handler ? handler->function : NULL;
}

bool boot_frame__is_boundary(const struct boot_frame *frame)
{
	return frame->user || frame->traits & (DISPATCHER | INTERRUPT | SYSCALL_ENTRY);
}

enum boot_frame_role boot_frame__get_role(const struct boot_frame *frame)
{
	unsigned int caller_traits = frame->caller ? frame->caller->traits : 0;

	if (frame->traits & INTERRUPT)
		return BOOT_ROLE_INTERRUPT_ENTRY;
	if (frame->traits & RECLAIM)
		return BOOT_ROLE_RECLAIM;
	if (frame->traits & SOFTIRQ)
		return BOOT_ROLE_SOFTIRQ_LOOP;
	if (frame->traits & (PRIMITIVE | TIMER))
		return BOOT_ROLE_NONE;
	if (caller_traits & TIMER)
		return BOOT_ROLE_TIMER_CALLBACK;
	return caller_traits & SOFTIRQ ? BOOT_ROLE_SOFTIRQ : BOOT_ROLE_NONE;
}

const struct boot_frame *boot_frame__find_printer(const struct boot_frame *frame)
{
	while (frame && frame->traits & MESSAGE)
		frame = frame->caller;
	return frame;
}

const struct boot_frame *boot_frame__skip_console(const struct boot_frame *frame)
{
	const struct boot_frame *outside = frame;

	for (; frame && frame->spinning; frame = frame->caller) {
		if (frame->traits & CONSOLE)
			outside = frame->caller;
	}
	return outside;
}

const char *boot_frame__get_facility(const struct boot_frame *frame)
{
	if (frame->user || !(frame->traits & FACILITY))
		return NULL;
	if (frame->traits & SELF_TEST)
		return "crypto self-tests";
	return frame->traits & SLAB ? "slab allocator" : "function tracer";
}
