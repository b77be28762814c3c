/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_SOURCE_LINES_H
#define __PERF_BOOT_SOURCE_LINES_H

#include "call-tree.h"

struct debuginfo;

/* The debug information of the profiled kernel. A zeroed one finds no lines. */
struct boot_source_lines {
	struct debuginfo *info;
	u64 offset;			/* from a run-time address to one in the vmlinux */
};

/* On failure, print the reason and return -EINVAL. Either way, @lines must be closed. */
int boot_source_lines__open(struct boot_source_lines *lines, const char *vmlinux,
			    const struct boot_profile *profile);
void boot_source_lines__close(struct boot_source_lines *lines);

/* Return "file.c:123" for the address where @node had the most time, or NULL. */
const char *boot_source_lines__find(const struct boot_source_lines *lines,
				    const struct boot_node *node);

#endif /* __PERF_BOOT_SOURCE_LINES_H */
