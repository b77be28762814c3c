// SPDX-License-Identifier: GPL-2.0
/*
 * Caches the layout of the frame at each return address. unwind_frame() takes about 500
 * instructions to find and interpret it. The kernel has no arrays of variable length, so only
 * those of exceptions and of interrupted code vary.
 */

#include <linux/bitfield.h>
#include <linux/kallsyms.h>
#include <linux/sched/debug.h>
#include <linux/sched/task_stack.h>
#include <asm/opcodes.h>
#include <asm/perf_boot.h>
#include <asm/sections.h>
#include <asm/stacktrace.h>

#define CACHE_BITS	11
#define ADDRESS_SHIFT	(IS_ENABLED(CONFIG_THUMB2_KERNEL) ? 1 : 2)

/* A layout is one word, so that all CPUs and contexts can share the cache without a lock. */
#define LAYOUT_TAG	GENMASK(31, 15)	/* what the index omits of the offset in the kernel */
#define LAYOUT_SIZE	GENMASK(14, 6)	/* of the frame, in words */
#define LAYOUT_FP	GENMASK(5, 3)	/* words from the saved fp to the saved lr, or 0 */
#define LAYOUT_LR	GENMASK(2, 0)	/* words from the saved lr to the frame's end; not 0 */

static u32 layouts[1 << CACHE_BITS];

static u32 *get_slot(unsigned long pc)
{
	return &layouts[(pc >> ADDRESS_SHIFT) % ARRAY_SIZE(layouts)];
}

static unsigned long get_tag(unsigned long pc)
{
	return (pc >> (ADDRESS_SHIFT + CACHE_BITS)) -
	       ((unsigned long)_text >> (ADDRESS_SHIFT + CACHE_BITS));
}

/* Returns how far below its lr the frame at @sp has saved the fp of @caller, or 0 if in doubt. */
static unsigned int find_saved_fp(const unsigned long *sp, const struct stackframe *caller)
{
	/* Registers are saved in order, so only r12, or r8 to r12, can be in between. */
	unsigned int i, found = 0, count = IS_ENABLED(CONFIG_THUMB2_KERNEL) ? 6 : 2;

	for (i = 1; i <= count && caller->lr_addr - i >= sp; i++) {
		if (READ_ONCE_NOCHECK(*(caller->lr_addr - i)) != caller->fp)
			continue;
		if (found)
			return 0;
		found = i;
	}
	return found;
}

/* Like unwind_frame(), for a frame whose pc is a return address. Caches its layout. */
static noinline int unwind_uncached(struct stackframe *frame)
{
	/* With this fp, a frame that needs it fails, and one that restores it shows that. */
	const unsigned long invalid_fp = (unsigned long)layouts;
	unsigned long pc = frame->pc, *sp = (unsigned long *)frame->sp, size, lr, fp;
	struct stackframe caller;
	bool saves_fp;

	/* After a call that never returns, the return address is in the next function. */
	frame->pc -= 2;
	caller = *frame;
	caller.fp = invalid_fp;
	if (unwind_frame(&caller) || caller.sp - frame->sp > THREAD_SIZE) {
		caller = *frame;
		if (unwind_frame(&caller))
			return -EINVAL;
	}
	saves_fp = caller.fp != invalid_fp;
	if (!saves_fp)
		caller.fp = frame->fp;
	*frame = caller;

	size = (unsigned long *)caller.sp - sp;
	lr = (unsigned long *)caller.sp - caller.lr_addr;
	/* The addresses of modules are reused. */
	if (!(is_kernel_text(pc) || is_kernel_inittext(pc)) || size > FIELD_MAX(LAYOUT_SIZE) ||
	    lr - 1 >= min(size, FIELD_MAX(LAYOUT_LR)) ||
	    READ_ONCE_NOCHECK(*caller.lr_addr) != caller.pc)
		return 0;

	fp = saves_fp ? find_saved_fp(sp, &caller) : 0;
	if (fp || !saves_fp)
		WRITE_ONCE(*get_slot(pc), FIELD_PREP(LAYOUT_TAG, get_tag(pc)) |
			   FIELD_PREP(LAYOUT_SIZE, size) | FIELD_PREP(LAYOUT_FP, fp) |
			   FIELD_PREP(LAYOUT_LR, lr));
	return 0;
}

static int unwind_cached(struct stackframe *frame)
{
	u32 layout = READ_ONCE(*get_slot(frame->pc));
	unsigned long *sp = (unsigned long *)frame->sp + FIELD_GET(LAYOUT_SIZE, layout);
	unsigned long *lr = sp - FIELD_GET(LAYOUT_LR, layout);

	if (unlikely(FIELD_GET(LAYOUT_TAG, layout) != get_tag(frame->pc) || !layout))
		return unwind_uncached(frame);
	/* A chain that has gone astray must not leave the stack. */
	if (((frame->sp - 1) ^ (unsigned long)lr) >= THREAD_SIZE)
		return -EINVAL;

	if (layout & LAYOUT_FP)
		frame->fp = READ_ONCE_NOCHECK(*(lr - FIELD_GET(LAYOUT_FP, layout)));
	frame->sp = (unsigned long)sp;
	frame->lr = READ_ONCE_NOCHECK(*lr);
	frame->pc = frame->lr;
	return 0;
}

static __always_inline bool is_text(unsigned long pc)
{
	return __is_kernel_text(pc) || (!in_gate_area_no_mm(pc) && kernel_text_address(pc));
}

/* Stores the addresses of the callers of @frame, and returns their number. */
static unsigned int unwind_callers(struct task_struct *task, struct stackframe *frame,
				   bool is_interrupted, unsigned long *ip, unsigned int max_entries)
{
	/* A system call has two words of arguments below its registers. */
	unsigned long bottom = (unsigned long)task_pt_regs(task) - 2 * sizeof(long);
	bool is_entry = false;
	unsigned int nr = 0;

	while (nr < max_entries &&
	       !(is_interrupted || is_entry ? unwind_frame(frame) : unwind_cached(frame))) {
		if (!is_text(frame->pc))
			break;
		ip[nr++] = frame->pc;
		is_interrupted = is_entry;
		is_entry = in_entry_text(frame->pc);
		if (is_entry && frame->sp - bottom <= 2 * sizeof(long))
			break;
	}
	return nr;
}

/* Returns the instruction at @pc. In Thumb code, the upper half is the first halfword. */
static u32 read_opcode(unsigned long pc)
{
	const u16 *halves = (const u16 *)(pc & ~1);

	if (IS_ENABLED(CONFIG_THUMB2_KERNEL))
		return __opcode_thumb32_compose(__mem_to_opcode_thumb16(halves[0]),
						__mem_to_opcode_thumb16(halves[1]));
	return __mem_to_opcode_arm(*(u32 *)(pc & ~3));
}

/* A disabled call of ftrace is an ADD that undoes a PUSH, which the tables do not describe. */
static bool is_at_ftrace_site(unsigned long pc)
{
	if (!IS_ENABLED(CONFIG_FUNCTION_TRACER) || !is_text(pc - 4))
		return false;
	if (IS_ENABLED(CONFIG_THUMB2_KERNEL))
		return read_opcode(pc - 2) == 0xb500f10d;
	return read_opcode(pc - 4) == 0xe52de004 && read_opcode(pc) == 0xe28dd004;
}

static bool is_at_pop(unsigned long pc)
{
	if (IS_ENABLED(CONFIG_THUMB2_KERNEL))
		return (read_opcode(pc - 2) & 0xfe00) == 0xbc00 ||
		       (read_opcode(pc - 2) & 0xffff) == 0xe8bd;
	return (read_opcode(pc) & 0x0fff0000) == 0x08bd0000;
}

/* Whether @pc follows a BL or a BLX, or is in entry code, which sets lr by itself. */
static bool is_return_address(unsigned long pc)
{
	u32 opcode;

	if (!is_text(pc - 4))
		return false;
	if (in_entry_text(pc))
		return true;

	opcode = read_opcode(pc - 4);
	if (IS_ENABLED(CONFIG_THUMB2_KERNEL))
		return (opcode & 0xf800d000) == 0xf000d000 || (opcode & 0xff87) == 0x4780;
	return (opcode & 0x0f000000) == 0x0b000000 || (opcode & 0x0ffffff0) == 0x012fff30;
}

/*
 * The tables do not describe a function before its PUSH, and lead to any word on the stack.
 * Its caller is then still in lr. At a POP they are also wrong, but lr may be stale.
 */
static noinline unsigned int unwind_without_frame(struct pt_regs *regs, unsigned long *ip,
						  unsigned int max_entries)
{
	struct stackframe frame;
	unsigned int nr;

	arm_get_current_stackframe(regs, &frame);
	if (!is_text(frame.pc - 2) || is_at_pop(frame.pc) || !is_return_address(frame.lr) ||
	    in_entry_text(frame.lr))
		return 0;

	ip[0] = frame.lr;
	frame.pc = frame.lr;
	nr = unwind_callers(current, &frame, false, ip + 1, max_entries - 1);
	return nr && is_return_address(ip[1]) ? 1 + nr : 0;
}

/**
 * perf_boot_arch_unwind() - implement stack_trace_save_regs() with the cache
 * @regs: the interrupted registers
 * @ip: receives the addresses
 * @max_entries: the capacity of @ip, which is not 0
 *
 * Context: Any context.
 * Return: the number of addresses stored.
 */
unsigned int perf_boot_arch_unwind(struct pt_regs *regs, unsigned long *ip,
				   unsigned int max_entries)
{
	struct stackframe frame;
	unsigned int nr;

	arm_get_current_stackframe(regs, &frame);
	ip[0] = frame.pc;
	if (is_at_ftrace_site(frame.pc))
		frame.sp += sizeof(long);
	nr = unwind_callers(current, &frame, true, ip + 1, max_entries - 1);
	if (max_entries > 1 && (!nr || !is_return_address(ip[1])))
		nr = unwind_without_frame(regs, ip + 1, max_entries - 1);
	return 1 + nr;
}

/**
 * perf_boot_arch_unwind_current() - implement stack_trace_save() with the cache
 * @ip: receives the addresses
 * @max_entries: the capacity of @ip
 *
 * Context: Any context.
 * Return: the number of addresses stored.
 */
noinline unsigned int perf_boot_arch_unwind_current(unsigned long *ip, unsigned int max_entries)
{
	struct stackframe frame = {
		.fp = (unsigned long)__builtin_frame_address(0),
		.sp = current_stack_pointer,
		.lr = _RET_IP_,
	};

	/* Unlike the address of a label, this is certain to follow the prologue. */
	asm volatile("mov %0, pc" : "=r" (frame.pc) : "m" (frame));
	return unwind_callers(current, &frame, false, ip, max_entries);
}

/**
 * perf_boot_arch_unwind_task() - implement stack_trace_save_tsk(), which gives nothing with SMP
 * @task: a task that is off the CPU; if it runs meanwhile, the result is wrong but harmless
 * @ip: receives the addresses, without the scheduler's
 * @max_entries: the capacity of @ip
 *
 * Context: Any context.
 * Return: the number of addresses stored.
 */
unsigned int perf_boot_arch_unwind_task(struct task_struct *task, unsigned long *ip,
					unsigned int max_entries)
{
	struct stackframe frame = {
		.fp = thread_saved_fp(task),
		.sp = thread_saved_sp(task),
		.pc = thread_saved_pc(task),
	};
	unsigned int nr = 0;

	if (!try_get_task_stack(task))
		return 0;

	while (in_sched_functions(frame.pc) && !unwind_cached(&frame))
		;
	if (kernel_text_address(frame.pc)) {
		ip[0] = frame.pc;
		nr = 1 + unwind_callers(task, &frame, false, ip + 1, max_entries - 1);
	}
	put_task_stack(task);
	return nr;
}
