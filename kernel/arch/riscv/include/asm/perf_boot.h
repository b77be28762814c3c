/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_RISCV_PERF_BOOT_H
#define _ASM_RISCV_PERF_BOOT_H

#include <linux/delay.h>
#include <linux/of_fdt.h>
#include <asm/timex.h>

struct pt_regs;

asmlinkage void do_trap_ecall_u(struct pt_regs *regs);

#define PERF_BOOT_SYSCALL_INSTRUCTION	0x00000073	/* ecall */
#define PERF_BOOT_SYSCALL_ENTRY		do_trap_ecall_u

static __always_inline u64 perf_boot_arch_counter(void)
{
	return get_cycles64();
}

/* 0 until time_init(). */
static inline u64 perf_boot_arch_counter_hz(void)
{
	return riscv_timebase;
}

#define perf_boot_arch_early_hz perf_boot_arch_early_hz
static inline u64 __init perf_boot_arch_early_hz(void)
{
	int node = of_get_flat_dt_subnode_by_name(of_get_flat_dt_root(), "cpus");
	const __be32 *hz = node < 0 ? NULL : of_get_flat_dt_prop(node, "timebase-frequency", NULL);

	return hz ? be32_to_cpup(hz) : 0;
}

static inline bool perf_boot_arch_counter_stable(void)
{
	return true;
}

#endif /* _ASM_RISCV_PERF_BOOT_H */
