/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __ASM_PERF_BOOT_H
#define __ASM_PERF_BOOT_H

#include <linux/kallsyms.h>
#include <linux/stacktrace.h>
#include <asm/arch_timer.h>
#include <asm/exception.h>
#include <asm/insn.h>

/* The PMU's format "long". Under emulation, 32 bits would wake each idle CPU every 2 s. */
#define PERF_BOOT_CYCLES_CONFIG1	BIT(0)

/* Works from reset, and gains the workarounds for errata when its driver comes up. */
static __always_inline u64 perf_boot_arch_counter(void)
{
	return arch_timer_read_counter();
}

/* The device tree can correct what the firmware put in the register. */
static inline u64 perf_boot_arch_counter_hz(void)
{
	return arch_timer_get_rate() ?: arch_timer_get_cntfrq();
}

static inline bool perf_boot_arch_counter_stable(void)
{
	return true;
}

#define PERF_BOOT_SYSCALL_INSTRUCTION	0xd4000001	/* svc #0 */
#define PERF_BOOT_SYSCALL_ENTRY		do_el0_svc

/*
 * Whether @lr follows a call, from another function, of the function that contains @pc. After a
 * call of its own, a function has an address within itself there.
 */
static inline bool perf_boot_is_called_from(unsigned long pc, unsigned long lr)
{
	unsigned long call = lr - AARCH64_INSN_SIZE, callee, size, offset;
	u32 instruction;

	if (!IS_ALIGNED(call, AARCH64_INSN_SIZE) || !core_kernel_text(call) ||
	    !core_kernel_text(pc))
		return false;

	instruction = le32_to_cpu(*(__force const __le32 *)call);
	if (aarch64_insn_is_blr(instruction))
		return kallsyms_lookup_size_offset(pc, &size, &offset) &&
		       call - (pc - offset) >= size;
	if (!aarch64_insn_is_bl(instruction))
		return false;

	/* The first test spares most lookups. */
	callee = call + aarch64_get_branch_offset(instruction);
	return pc - callee < SZ_4K && kallsyms_lookup_size_offset(pc, &size, &offset) &&
	       pc - offset == callee && call - callee >= size;
}

/* The caller of a function that has no frame record at the moment is only in the link register. */
#define perf_boot_arch_unwind perf_boot_arch_unwind
static inline unsigned int perf_boot_arch_unwind(struct pt_regs *regs, unsigned long *ip,
						 unsigned int max_entries)
{
	unsigned int nr = stack_trace_save_regs(regs, ip, max_entries, 0);
	unsigned long lr = procedure_link_pointer(regs);

	if (nr < 2 || ip[1] == lr || !perf_boot_is_called_from(regs->pc, lr))
		return nr;

	nr = min(nr + 1, max_entries);
	memmove(ip + 2, ip + 1, (nr - 2) * sizeof(*ip));
	ip[1] = lr;
	return nr;
}

#endif /* __ASM_PERF_BOOT_H */
