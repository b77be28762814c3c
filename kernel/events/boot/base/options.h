/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_OPTIONS_H
#define _PERF_BOOT_OPTIONS_H

#include <linux/bitops.h>
#include <linux/init.h>
#include <linux/sizes.h>
#include <linux/time64.h>
#include <linux/types.h>
#include <uapi/linux/perf_event.h>

#include "tree.h"

#define PERF_BOOT_MIN_FREQ	10
#define PERF_BOOT_MAX_FREQ	20000
#define PERF_BOOT_MIN_SIZE	SZ_32K
#define PERF_BOOT_MAX_SIZE	SZ_1G
#define PERF_BOOT_DEFAULT_SIZE	SZ_16M
#define PERF_BOOT_MAX_DEPTH	PERF_MAX_STACK_DEPTH

#define PERF_BOOT_WAITS_OFF	U64_MAX
#define PERF_BOOT_STOP_RUNNING	0
#define PERF_BOOT_STOP_INIT	(U64_MAX - 1)
#define PERF_BOOT_STOP_MANUAL	U64_MAX

enum perf_boot_event_choice {
	PERF_BOOT_EVENT_AUTO,
	PERF_BOOT_EVENT_CYCLES,
	PERF_BOOT_EVENT_CPU_CLOCK,
};

#define PERF_BOOT_MAX_GLOBS	64
#define PERF_BOOT_GLOB_SIZE	64

struct perf_boot_globs {
	unsigned int	count;
	DECLARE_BITMAP(matched, PERF_BOOT_MAX_GLOBS);
	char		globs[PERF_BOOT_MAX_GLOBS][PERF_BOOT_GLOB_SIZE];
};

struct perf_boot_options {
	u64	freq;		/* Hz */
	u64	size;		/* bytes for each CPU; 0 for the default */
	u64	depth;
	u64	waits;		/* ns, or PERF_BOOT_WAITS_OFF */
	u64	stop;		/* ns, or PERF_BOOT_STOP_* */
	u64	branch;		/* a PERF_SAMPLE_BRANCH_*, or 0 */
	u8	event;		/* enum perf_boot_event_choice */
	bool	checkpoints;	/* early=checkpoints */
	bool	summary;
	bool	irqcalls;
	char	keep[16];	/* as long as reserve_mem= allows */
	struct perf_boot_globs trace;
	struct perf_boot_globs calls;
};

#define PERF_BOOT_DEFAULTS {						\
	.freq	= CONFIG_PERF_BOOT_FREQ,				\
	.depth	= 64,							\
	.waits	= PERF_BOOT_HOOKED_WAITS ? 100 * NSEC_PER_USEC :	\
					   PERF_BOOT_WAITS_OFF,		\
}

typedef void (*perf_boot_reject_fn)(const char *fmt, ...) __printf(1, 2);

extern struct perf_boot_options perf_boot_options;

bool __init perf_boot_parse_options(struct perf_boot_options *options, char *parameter,
				    perf_boot_reject_fn reject);

#endif /* _PERF_BOOT_OPTIONS_H */
