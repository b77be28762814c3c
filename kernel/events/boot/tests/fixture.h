/* SPDX-License-Identifier: GPL-2.0 */
/* Synthetic logs and profiles. Their counter runs at 1 GHz, and KUnit frees their memory. */
#ifndef _PERF_BOOT_FIXTURE_H
#define _PERF_BOOT_FIXTURE_H

#include <kunit/test.h>
#include <linux/prandom.h>

#include "log/log.h"
#include "log/profile.h"

/* Each property is tried with the seeds from 1 to this. */
#define PERF_BOOT_TEST_SEEDS	20

static inline u32 get_seeded_below(struct rnd_state *random, u32 limit)
{
	return prandom_u32_state(random) % limit;
}

struct perf_boot_log *perf_boot_test_alloc_log(struct kunit *test, size_t bytes);
void *perf_boot_test_add_record(struct kunit *test, struct perf_boot_log *log,
				enum perf_boot_record_type type, size_t size, u64 time);
struct perf_boot_sample *perf_boot_test_add_sample(struct kunit *test, struct perf_boot_log *log,
						   u64 time, u64 elapsed, unsigned int nr_frames);
struct perf_boot_profile *perf_boot_test_alloc_profile(struct kunit *test, unsigned int nr_cpus,
						       u64 end);
void perf_boot_test_attach(struct perf_boot_profile *profile, unsigned int slice,
			   const struct perf_boot_log *log);

#endif /* _PERF_BOOT_FIXTURE_H */
