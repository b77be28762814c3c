/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _ASM_X86_PERF_BOOT_H
#define _ASM_X86_PERF_BOOT_H

#include <asm/orc_types.h>
#include <asm/perf_boot_decompressor.h>
#include <asm/proto.h>
#include <asm/setup.h>
#include <asm/tsc.h>

/* Every 64-bit CPU has a TSC. */
static __always_inline u64 perf_boot_arch_counter(void)
{
	return rdtsc();
}

/* 0 until it is calibrated. */
static inline u64 perf_boot_arch_counter_hz(void)
{
	return tsc_khz * 1000ULL;
}

/* The kernel also marks TSCs unstable that differ between CPUs, which perf_boot_skew corrects. */
static inline bool perf_boot_arch_counter_stable(void)
{
	return !check_tsc_unstable() || boot_cpu_has(X86_FEATURE_NONSTOP_TSC) ||
	       boot_cpu_has(X86_FEATURE_HYPERVISOR);
}

/* A periodic local APIC timer restarts with the count that set_next_event() gives it. */
#define perf_boot_arch_can_reload(device)	(!strcmp((device)->name, "lapic"))

/*
 * A system call leaves its return address in rcx. An interrupt at that very address was
 * pending in the exit code, which runs with interrupts disabled.
 */
#define perf_boot_arch_find_exit_code(regs) \
	((regs)->cx == (regs)->ip && !in_nmi() ? (unsigned long)entry_SYSCALL_64 : 0)

/* The id of kexec among boot loaders */
#define perf_boot_arch_is_kexec()	(boot_params.hdr.type_of_loader >> 4 == 0xd)

#define perf_boot_arch_decompression_ticks(entry)					\
	(PERF_BOOT_HOOKED_THE_X86_DECOMPRESSOR && boot_params.scratch ?			\
	 (u64)((u32)((entry) >> PERF_BOOT_STAMP_SHIFT) - boot_params.scratch) <<	\
	 PERF_BOOT_STAMP_SHIFT : 0)

#ifdef CONFIG_UNWINDER_ORC
struct pt_regs;

extern int __start_orc_unwind_ip[], __stop_orc_unwind_ip[];
extern struct orc_entry __start_orc_unwind[];

#define perf_boot_arch_unwind perf_boot_arch_unwind
unsigned int perf_boot_arch_unwind(struct pt_regs *regs, unsigned long *ip,
				   unsigned int max_entries);

#define perf_boot_arch_unwind_current perf_boot_arch_unwind_current
unsigned int perf_boot_arch_unwind_current(unsigned long *ip, unsigned int max_entries);
#endif

#endif /* _ASM_X86_PERF_BOOT_H */
