/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_FRAME_POINTERS_H
#define __PERF_BOOT_FRAME_POINTERS_H

#include <stdbool.h>
#include <linux/types.h>
#include "util/boot/base/map.h"

struct dso;

/* The unwind tables of programs and libraries. A zeroed set is empty. */
struct boot_unwind_tables {
	struct boot_map by_build_id;
};

/*
 * Return whether the code at the file offset @offset of @dso is known to have a frame record.
 * Only then is the next address of a call chain its caller. @function_offset is that of its
 * function's start, or else @offset.
 */
bool boot_unwind_tables__has_frame(struct boot_unwind_tables *tables, struct dso *dso, u64 offset,
				   u64 function_offset);
void boot_unwind_tables__exit(struct boot_unwind_tables *tables);

#endif /* __PERF_BOOT_FRAME_POINTERS_H */
