// SPDX-License-Identifier: GPL-2.0

#include <linux/poison.h>

#include "tests/fixture.h"

/* The log is filled with poison, because real logs are not zeroed either. */
struct perf_boot_log *perf_boot_test_alloc_log(struct kunit *test, size_t bytes)
{
	void *memory = kunit_kmalloc(test, bytes, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, memory);
	return perf_boot_log_init(memset(memory, POISON_INUSE, bytes), bytes);
}

static void *add_record(struct kunit *test, struct perf_boot_log *log,
			enum perf_boot_record_type type, size_t size, u64 time,
			const struct perf_boot_callchain *chain)
{
	struct perf_boot_record *record = perf_boot_reserve(log, type, size, chain);

	KUNIT_ASSERT_NOT_NULL(test, record);
	memset(record + 1, 0, size - sizeof(*record));
	record->time = time;
	perf_boot_commit(log, record);
	return record;
}

/* Returns a committed record with a zeroed body. */
void *perf_boot_test_add_record(struct kunit *test, struct perf_boot_log *log,
				enum perf_boot_record_type type, size_t size, u64 time)
{
	return add_record(test, log, type, size, time, NULL);
}

/* A cpu-clock sample with an interval of 1 ms, whose frames all lie in schedule(). */
struct perf_boot_sample *perf_boot_test_add_sample(struct kunit *test, struct perf_boot_log *log,
						   u64 time, u64 elapsed, unsigned int nr_frames)
{
	struct perf_boot_callchain *chain = &perf_boot_get_scratch(log)->sample_chain;
	struct perf_boot_sample *sample;

	for (chain->first = 0, chain->nr = 0; chain->nr < nr_frames; chain->nr++)
		chain->ip[chain->nr] = (unsigned long)schedule + 4;

	sample = add_record(test, log, PERF_BOOT_RECORD_SAMPLE, sizeof(*sample), time, chain);
	sample->elapsed = elapsed;
	sample->interval = NSEC_PER_MSEC;
	sample->source = PERF_BOOT_CPU_CLOCK;
	perf_boot_persist_record(log, &sample->record);
	return sample;
}

struct perf_boot_profile *perf_boot_test_alloc_profile(struct kunit *test, unsigned int nr_cpus,
						       u64 end)
{
	struct perf_boot_profile *profile;

	profile = kunit_kzalloc(test, struct_size(profile, slices, nr_cpus + 1), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, profile);
	perf_boot_collect_kernel_metadata(&profile->metadata);
	profile->metadata.nr_cpus = nr_cpus;
	profile->metadata.counter_hz = NSEC_PER_SEC;
	profile->metadata.depth = PERF_BOOT_MAX_DEPTH;
	profile->metadata.end = end;
	return profile;
}

void perf_boot_test_attach(struct perf_boot_profile *profile, unsigned int slice,
			   const struct perf_boot_log *log)
{
	profile->slices[slice] = (struct perf_boot_slice) { log->data, log->committed };
}
