/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_CALLS_H
#define __PERF_BOOT_CALLS_H

#include "util/boot/base/map.h"
#include "util/boot/model/profile.h"

/* A node of a two-level tree: the root, then each called function, then each of its callers. */
struct boot_call_count {
	const char *function;
	u64 count;
	u64 irq_count;				/* the part of @count in interrupts */
	DECLARE_BOOT_ARRAY(children, struct boot_call_count *);	/* most frequent first */
};

/* A zeroed set is empty. */
struct boot_calls {
	struct boot_call_count root;
	struct boot_map nodes;			/* by parent and function */
};

void boot_calls__init(struct boot_calls *calls, const struct boot_profile *profile);
void boot_calls__exit(struct boot_calls *calls);

#endif /* __PERF_BOOT_CALLS_H */
