// SPDX-License-Identifier: GPL-2.0
/*
 * With oom.nofs=1, calls the OOM notifiers as a GFP_NOFS allocation does, and reports whether
 * an allocation within them could have entered a file system.
 */

#include <linux/init.h>
#include <linux/oom.h>
#include <linux/sched/mm.h>
#include <trace/events/kmem.h>

#include "inject.h"

INJECT_OPTION(nofs);

static unsigned int allocation_count, unsafe_count;

static void count_allocation(void *task, unsigned long call_site, const void *pointer,
			     size_t requested, size_t allocated, gfp_t flags, int node)
{
	if (current == task && in_task()) {
		allocation_count++;
		unsafe_count += !!(current_gfp_context(flags) & __GFP_FS);
	}
}

static int __init run_out_of_memory(void)
{
	struct oom_control control = { .gfp_mask = GFP_NOFS };

	if (!nofs || register_trace_kmalloc(count_allocation, current))
		return 0;

	mutex_lock(&oom_lock);
	out_of_memory(&control);
	mutex_unlock(&oom_lock);
	unregister_trace_kmalloc(count_allocation, current);
	pr_info("inject: %u of %u allocations could enter a file system\n", unsafe_count,
		allocation_count);
	return 0;
}
late_initcall(run_out_of_memory);
