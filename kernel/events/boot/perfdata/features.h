/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_FEATURES_H
#define _PERF_BOOT_FEATURES_H

#include "base/output.h"
#include "log/profile.h"

/* "PERFILE2", which also indicates the byte order. */
#define PERF_BOOT_MAGIC		0x32454c4946524550ULL

/* perf's numbers for the sections of its header. */
enum perf_boot_feature {
	PERF_BOOT_TRACING_DATA	= 1,
	PERF_BOOT_BUILD_ID	= 2,
	PERF_BOOT_HOSTNAME	= 3,
	PERF_BOOT_OSRELEASE	= 4,
	PERF_BOOT_ARCH		= 6,
	PERF_BOOT_NRCPUS	= 7,
	PERF_BOOT_TOTAL_MEM	= 10,
	PERF_BOOT_CMDLINE	= 11,
	PERF_BOOT_EVENT_DESC	= 12,
	PERF_BOOT_SAMPLE_TIME	= 21,
};

/* The features that are known at the start and have no dedicated record type in a stream. */
#define PERF_BOOT_MACHINE_FEATURES						\
	(BIT(PERF_BOOT_HOSTNAME) | BIT(PERF_BOOT_OSRELEASE) | BIT(PERF_BOOT_ARCH) |	\
	 BIT(PERF_BOOT_NRCPUS) | BIT(PERF_BOOT_TOTAL_MEM))

void perf_boot_write_build_id(struct perf_boot_output *out, const struct perf_boot_profile *profile,
			      u32 record_type);
void perf_boot_write_feature(struct perf_boot_output *out, const struct perf_boot_profile *profile,
			     enum perf_boot_feature feature);

#endif /* _PERF_BOOT_FEATURES_H */
