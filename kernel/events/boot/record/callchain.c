// SPDX-License-Identifier: GPL-2.0
/*
 * Unwinds call chains. perf's callchain buffers come from the slab allocator, which is
 * not available early enough. With depth=0 a chain still has one frame, the sample's
 * address. Callers disable interrupts for exclusive use of the buffer.
 */

#include <linux/perf_event.h>
#include <linux/sched/debug.h>
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

#include "log/records.h"
#include "record/callchain.h"

#ifndef perf_boot_arch_unwind
#define perf_boot_arch_unwind(regs, ip, max_entries) stack_trace_save_regs(regs, ip, max_entries, 0)
#endif

#ifndef perf_boot_arch_unwind_task
#define perf_boot_arch_unwind_task(task, ip, max_entries) \
	stack_trace_save_tsk(task, ip, max_entries, 0)
#endif

#ifndef perf_boot_arch_find_exit_code
/* An interrupt right after a system call was pending in its exit code, which masks interrupts. */
static inline unsigned long perf_boot_arch_find_exit_code(struct pt_regs *regs)
{
#ifdef PERF_BOOT_SYSCALL_INSTRUCTION
	const __le32 __user *next = (void __user *)instruction_pointer(regs);
	__le32 code;

	if (!copy_from_user_nofault(&code, next - 1, sizeof(code)) &&
	    le32_to_cpu(code) == PERF_BOOT_SYSCALL_INSTRUCTION)
		return (unsigned long)PERF_BOOT_SYSCALL_ENTRY;
#endif
	return 0;
}
#endif

#ifndef perf_boot_arch_has_user_frames
static inline bool perf_boot_arch_has_user_frames(const struct pt_regs *regs)
{
	return true;
}
#endif

static unsigned int get_max_depth(void)
{
	return perf_boot_options.depth ?: 1;
}

/* The unwinders write an array of unsigned long. */
static unsigned long *get_long_array(struct perf_boot_callchain *chain)
{
	return (unsigned long *)chain->ip;
}

static void convert_to_u64(struct perf_boot_callchain *chain, unsigned int nr)
{
	chain->first = 0;
	chain->nr = nr;
	while (!IS_ENABLED(CONFIG_64BIT) && nr--)
		chain->ip[nr] = get_long_array(chain)[nr];
}

static void add_user_frames(struct perf_boot_callchain *chain, struct pt_regs *regs)
{
	struct perf_callchain_entry_ctx ctx = {
		.entry		= (struct perf_callchain_entry *)&chain->nr,
		.max_stack	= get_max_depth() - (chain->nr - chain->first),
	};

	chain->ip[chain->nr++] = PERF_CONTEXT_USER;
	if (perf_boot_arch_has_user_frames(regs))
		perf_callchain_user(&ctx, regs);
	if (ctx.nr)
		return;
	/* The user stack is also inaccessible in an NMI during an address space switch. */
	chain->ip[chain->nr++] = instruction_pointer(regs);
}

/* Truncates the kernel frames to depth=, or else appends the user frames. */
static void finish_chain(struct perf_boot_callchain *chain)
{
	if (chain->nr - chain->first >= get_max_depth())
		chain->nr = chain->first + get_max_depth();
	else if (current->mm && !(current->flags & (PF_KTHREAD | PF_IO_WORKER)) &&
		 user_mode(task_pt_regs(current)))
		add_user_frames(chain, task_pt_regs(current));
}

/**
 * perf_boot_unwind_regs() - unwind the interrupted code
 * @chain: receives the call chain
 * @regs: the interrupted registers
 *
 * Context: Interrupts disabled.
 */
void perf_boot_unwind_regs(struct perf_boot_callchain *chain, struct pt_regs *regs)
{
	unsigned int nr;

	if (user_mode(regs)) {
		*get_long_array(chain) = perf_boot_arch_find_exit_code(regs);
		convert_to_u64(chain, *get_long_array(chain) && get_max_depth() > 1);
		add_user_frames(chain, regs);
		return;
	}

	nr = perf_boot_arch_unwind(regs, get_long_array(chain), get_max_depth());
	convert_to_u64(chain, nr ?: 1);
	chain->ip[0] = instruction_pointer(regs);
	finish_chain(chain);
}

/**
 * perf_boot_unwind_caller() - unwind the current stack, starting at a hook's caller
 * @chain: receives the call chain
 * @caller: the return address at which the chain starts
 * @callee: if not NULL, a function to add as the innermost frame
 *
 * Context: Interrupts disabled.
 */
void perf_boot_unwind_caller(struct perf_boot_callchain *chain, unsigned long caller,
			     const void *callee)
{
	unsigned int nr = 0, max_entries = get_max_depth() + PERF_BOOT_EXTRA_FRAMES;

	if (perf_boot_options.depth)
		nr = perf_boot_arch_unwind_current(get_long_array(chain), max_entries);
	convert_to_u64(chain, nr);

	/* The profiler's own frames come first, so index 0 is free for @callee. */
	for (chain->first = 1; chain->first < chain->nr; chain->first++) {
		if (chain->ip[chain->first] == caller)
			break;
	}
	if (chain->first >= chain->nr || chain->first > PERF_BOOT_EXTRA_FRAMES) {
		chain->first = 1;
		chain->ip[1] = caller;
		chain->nr = 2;
	}

	/* The first frame must be an address inside the function, not a return address. */
	if (callee)
		chain->ip[--chain->first] = (unsigned long)callee;
	else
		chain->ip[chain->first] = perf_boot_get_call_address(caller);
	finish_chain(chain);
}

/**
 * perf_boot_set_call() - make a chain of one call, without unwinding
 * @chain: receives the call chain
 * @caller: a return address in the calling function, or 0 for @callee alone
 * @callee: the called function, or 0 for @caller alone
 *
 * Context: Interrupts disabled.
 */
void perf_boot_set_call(struct perf_boot_callchain *chain, unsigned long caller,
			unsigned long callee)
{
	get_long_array(chain)[0] = callee ?: perf_boot_get_call_address(caller);
	get_long_array(chain)[1] = caller;
	convert_to_u64(chain, caller && callee && get_max_depth() > 1 ? 2 : 1);
}

/**
 * perf_boot_unwind_wait() - unwind the current task as it returns from a wait
 * @chain: receives the call chain
 *
 * Removes the scheduler's frames, except for the outermost one, which is that primitive.
 *
 * Context: Interrupts disabled.
 * Return: true if the chain starts with a sleeping primitive, such as mutex_lock().
 */
bool perf_boot_unwind_wait(struct perf_boot_callchain *chain)
{
	unsigned int i, last, max_entries = get_max_depth() + PERF_BOOT_EXTRA_FRAMES;
	bool primitive;

	convert_to_u64(chain, perf_boot_arch_unwind_current(get_long_array(chain), max_entries));
	last = min_t(u64, chain->nr, PERF_BOOT_EXTRA_FRAMES);

	for (i = 0; i < last && !in_sched_functions(chain->ip[i]); i++)
		;
	while (i < last && in_sched_functions(chain->ip[i]))
		i++;

	primitive = i && i < chain->nr && get_max_depth() > 1;
	chain->first = i - primitive;
	if (chain->first < chain->nr)
		chain->ip[chain->first] = perf_boot_get_call_address(chain->ip[chain->first]);
	finish_chain(chain);
	return primitive;
}

/**
 * perf_boot_unwind_task() - unwind the kernel stack of another task
 * @chain: receives the call chain
 * @task: a task that is off the CPU
 *
 * Context: Any context.
 */
void perf_boot_unwind_task(struct perf_boot_callchain *chain, struct task_struct *task)
{
	convert_to_u64(chain,
		       perf_boot_arch_unwind_task(task, get_long_array(chain), get_max_depth()));
	if (chain->nr)
		chain->ip[0] = perf_boot_get_call_address(chain->ip[0]);
}
