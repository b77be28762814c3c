/* SPDX-License-Identifier: GPL-2.0 */
/* Faults of known length. They time themselves by the raw counter, never by the profiler. */
#ifndef INJECT_H
#define INJECT_H

#include <linux/hrtimer.h>
#include <linux/math64.h>
#include <linux/moduleparam.h>
#include <linux/printk.h>
#include <linux/timex.h>

#include "tree.h"

#ifdef CONFIG_ARM64
#define INJECT_COUNTER_KHZ	((u32)read_sysreg(cntfrq_el0) / 1000)
#elif defined(CONFIG_ARM)
#define INJECT_COUNTER_KHZ	(arch_timer_get_cntfrq() / 1000)
#elif defined(CONFIG_RISCV)
#define INJECT_COUNTER_KHZ	10000		/* QEMU's virt machine */
#else
#define INJECT_COUNTER_KHZ	1000000		/* a TSC in QEMU's icount mode */
#endif

/* On ARM, get_cycles() has 32 bits and does not count before time_init(). */
#ifdef CONFIG_ARM
#include <asm/arch_timer.h>
#define inject_read_counter()	__arch_counter_get_cntvct()
#elif defined(CONFIG_X86)
/* In Linux 7.3, get_cycles() returns 0 until the CPU's features are known. */
#define inject_read_counter()	rdtsc()
#else
#define inject_read_counter()	get_cycles()
#endif

/* The option FILE.NAME=VALUE turns a fault on. */
#define INJECT_OPTION(name)		\
	static unsigned int name;	\
	module_param(name, uint, 0)

static __always_inline u64 inject_now(void)
{
	return mul_u64_u32_div(inject_read_counter(), NSEC_PER_MSEC, INJECT_COUNTER_KHZ);
}

static inline void inject_report(const char *name, u64 ns)
{
	pr_info("inject: %s took %llu\n", name, ns);
}

/* Spends @ns in the caller's own frame. Reading the counter is slow in QEMU, so seldom. */
static __always_inline u64 inject_spin_ns(u64 ns)
{
	u64 start, elapsed;
	unsigned int i;

	preempt_disable();
	start = inject_now();
	do {
		for (i = 0; i < 2000; i++)
			OPTIMIZER_HIDE_VAR(i);
		elapsed = inject_now() - start;
	} while (elapsed < ns);
	preempt_enable();
	return elapsed;
}

#define inject_spin(ms)	inject_spin_ns((u64)(ms) * NSEC_PER_MSEC)
#define inject_burn(ms)	inject_report(__func__, inject_spin(ms))

/* Unlike .rept, this lets the compiler compute the length of a branch. */
#define NOPS_22	"nop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\n"	\
		"nop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\n"

/* About @ms of work where an instruction takes 1 ns, in the caller's own frame. */
static __always_inline void inject_work(unsigned int ms)
{
	unsigned long iterations = ms * 5000UL + 1;

	/* The loop's own two instructions, which depend on the compiler, are 1% of it. */
	do {
		asm volatile(NOPS_22 NOPS_22 NOPS_22 NOPS_22 NOPS_22
			     NOPS_22 NOPS_22 NOPS_22 NOPS_22);
	} while (--iterations);
}

/* The ns for @statement, none of which go to a task that preempts it. */
#define inject_time(statement)			\
({						\
	u64 __ns;				\
						\
	preempt_disable();			\
	__ns = inject_now();			\
	statement;				\
	__ns = inject_now() - __ns;		\
	preempt_enable();			\
	__ns;					\
})

static inline void inject_hrtimer_setup(struct hrtimer *timer,
					enum hrtimer_restart (*function)(struct hrtimer *timer),
					enum hrtimer_mode mode)
{
#if PERF_BOOT_HAS_HRTIMER_SETUP
	hrtimer_setup(timer, function, CLOCK_MONOTONIC, mode);
#else
	hrtimer_init(timer, CLOCK_MONOTONIC, mode);
	timer->function = function;
#endif
}

#endif /* INJECT_H */
