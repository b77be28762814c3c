/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __ASM_PERF_BOOT_H
#define __ASM_PERF_BOOT_H

#include <clocksource/arm_arch_timer.h>
#include <linux/uaccess.h>
#include <asm/barrier.h>
#include <asm/opcodes.h>
#include <asm/perf_boot_counter.h>
#include <asm/ptrace.h>

/* A counter of 1 MHz advances within this many reads on any CPU. */
#define PERF_BOOT_COUNTER_PROBE_READS	5000

static __always_inline u64 perf_boot_arch_counter(void)
{
	isb();
	return perf_boot_read_cntvct();
}

static inline u32 perf_boot_read_cntfrq(void)
{
	u32 hz;

	asm volatile("mrc p15, 0, %0, c14, c0, 0" : "=r" (hz));
	return hz;
}

/* The Cortex-A8 and A9 have no generic timer, and a boot loader need not start one. */
#define perf_boot_arch_has_counter perf_boot_arch_has_counter
static inline bool perf_boot_arch_has_counter(void)
{
	unsigned int i;
	u64 first;

	if (!perf_boot_has_generic_timer() || !perf_boot_read_cntfrq())
		return false;

	first = perf_boot_arch_counter();
	for (i = 0; i < PERF_BOOT_COUNTER_PROBE_READS; i++) {
		if (perf_boot_arch_counter() != first)
			return true;
	}
	return false;
}

/* The device tree can correct what the firmware put in the register. */
static inline u64 perf_boot_arch_counter_hz(void)
{
	return arch_timer_get_rate() ?: perf_boot_read_cntfrq();
}

static inline bool perf_boot_arch_counter_stable(void)
{
	return true;
}

#define perf_boot_arch_decompression_ticks(entry) ({			\
	u64 __stamp = perf_boot_read_decompressor_stamp();		\
									\
	__stamp && __stamp < (entry) ? (entry) - __stamp : 0;		\
})

/* Thumb code has no frame records that can be followed. */
#define perf_boot_arch_has_user_frames(regs)	(!thumb_mode(regs))

void vector_swi(void);

/* An interrupt right after an SVC was pending in the exit code, which has interrupts disabled. */
#define perf_boot_arch_find_exit_code perf_boot_arch_find_exit_code
static inline unsigned long perf_boot_arch_find_exit_code(const struct pt_regs *regs)
{
	union {
		u32	arm;
		u16	thumb[2];
	} code;
	bool is_svc;

	if (copy_from_user_nofault(&code, (void __user *)regs->ARM_pc - 4, sizeof(code)))
		return 0;
	is_svc = thumb_mode(regs) ? __mem_to_opcode_thumb16(code.thumb[1]) == 0xdf00 :
				    __mem_to_opcode_arm(code.arm) == 0xef000000;
	return is_svc ? (unsigned long)vector_swi : 0;
}

#ifdef CONFIG_UNWINDER_ARM
struct task_struct;

#define perf_boot_arch_unwind perf_boot_arch_unwind
unsigned int perf_boot_arch_unwind(struct pt_regs *regs, unsigned long *ip,
				   unsigned int max_entries);

#define perf_boot_arch_unwind_current perf_boot_arch_unwind_current
unsigned int perf_boot_arch_unwind_current(unsigned long *ip, unsigned int max_entries);

#define perf_boot_arch_unwind_task perf_boot_arch_unwind_task
unsigned int perf_boot_arch_unwind_task(struct task_struct *task, unsigned long *ip,
					unsigned int max_entries);
#endif

#endif /* __ASM_PERF_BOOT_H */
