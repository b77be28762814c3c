/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_PROGRAMS_H
#define __PERF_BOOT_PROGRAMS_H

#include "util/boot/base/map.h"
#include "path.h"

/* The sum over all processes that ran one program, up to the finish. */
struct boot_program {
	const char *name;
	u64 start;
	u64 cpu_time, path_time;
	u32 exec_count;
};

/* A zeroed set is empty. */
struct boot_programs {
	DECLARE_BOOT_ARRAY(list, struct boot_program *);	/* largest path_time first */
	struct boot_map by_name;
};

void boot_programs__init(struct boot_programs *programs, const struct boot_profile *profile,
			 const struct boot_path *path);
void boot_programs__exit(struct boot_programs *programs);

#endif /* __PERF_BOOT_PROGRAMS_H */
