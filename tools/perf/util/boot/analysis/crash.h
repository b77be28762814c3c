/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_CRASH_H
#define __PERF_BOOT_CRASH_H

#include "util/boot/model/profile.h"

/* The last known state of a CPU or of a blocked thread. */
struct boot_last_state {
	const struct boot_thread *thread;	/* NULL for an idle CPU */
	const struct boot_span *span;		/* the innermost open one, or NULL */
	const struct boot_frame *frame;		/* or NULL */
	const struct boot_wait *wait;		/* NULL for a CPU */
	u64 time;				/* of the last sample, or when it blocked */
	u32 cpu;
};

/* The state of a boot when a panic or a reset ended it. A zeroed state is empty. */
struct boot_crash {
	/* These two have the most likely cause first. */
	DECLARE_BOOT_ARRAY(open_spans, const struct boot_span *);	/* without phases */
	DECLARE_BOOT_ARRAY(blocked, struct boot_last_state);
	DECLARE_BOOT_ARRAY(cpus, struct boot_last_state);
};

void boot_crash__init(struct boot_crash *crash, const struct boot_profile *profile);
void boot_crash__exit(struct boot_crash *crash);

#endif /* __PERF_BOOT_CRASH_H */
