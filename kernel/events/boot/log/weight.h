/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_WEIGHT_H
#define _PERF_BOOT_WEIGHT_H

#include "log/profile.h"

/* How the time before a sample is split between its call chain and perf_boot_unsampled(). */
struct perf_boot_weight {
	u64	sampled_ns;
	u64	unsampled_ns;
	u64	sampled;	/* the same in the event's unit */
	u64	unsampled;
};

/* The weights of a whole profile. Times are in ns. */
struct perf_boot_coverage {
	struct {
		u64	samples;
		u64	time;
		u64	first;
		u64	last;
	} sources[PERF_BOOT_SOURCES];
	u64	unsampled;
};

extern const char * const perf_boot_source_names[PERF_BOOT_SOURCES];

struct perf_boot_weight perf_boot_compute_weight(const struct perf_boot_metadata *metadata,
						 const struct perf_boot_sample *sample);
void perf_boot_compute_coverage(const struct perf_boot_profile *profile,
				struct perf_boot_coverage *coverage);

#endif /* _PERF_BOOT_WEIGHT_H */
