// SPDX-License-Identifier: GPL-2.0

#include "log/recover.h"
#include "perfdata/file.h"
#include "tests/fixture.h"

#define HALF_SIZE	SZ_128K
#define SAMPLES		100

/* A half with one log of SAMPLES samples, a millisecond apart. */
static struct perf_boot_log *init_half(struct kunit *test, void *half)
{
	struct perf_boot_persistent_header *header = memset(half, 0, HALF_SIZE);
	struct perf_boot_log *log;
	unsigned int i;

	header->magic = PERF_BOOT_REGION_MAGIC;
	header->version = PERF_BOOT_REGION_VERSION;
	header->half_size = HALF_SIZE;
	header->waits_size = PERF_BOOT_MIN_SIZE;
	header->log_header = offsetof(struct perf_boot_log, data);
	header->key = 1;
	header->nr_logs = 1;
	header->metadata = perf_boot_test_alloc_profile(test, 1, NSEC_PER_MSEC)->metadata;
	header->metadata.size = PERF_BOOT_MIN_SIZE;
	header->metadata.stop_reason = PERF_BOOT_REASON_RESET;
	header->checksum = perf_boot_checksum_header(header);

	log = perf_boot_log_init(half + perf_boot_get_log_offset(header, 0), header->metadata.size);
	log->checksum_key = header->key;
	for (i = 1; i <= SAMPLES; i++)
		perf_boot_test_add_sample(test, log, i * NSEC_PER_MSEC, NSEC_PER_MSEC, 2);
	return log;
}

static void *alloc_half(struct kunit *test)
{
	void *half = kunit_kzalloc(test, HALF_SIZE, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, half);
	return half;
}

static void log_is_truncated_at_corruption(struct kunit *test)
{
	void *half = alloc_half(test);
	struct perf_boot_profile *profile;
	struct perf_boot_log *log;
	struct rnd_state random;
	size_t offset, size;
	unsigned int seed;

	for (seed = 1; seed <= PERF_BOOT_TEST_SEEDS; seed++) {
		prandom_seed_state(&random, seed);
		log = init_half(test, half);
		size = log->committed / SAMPLES;
		offset = size + get_seeded_below(&random, log->committed - size);
		log->data[offset] ^= 1 << get_seeded_below(&random, 8);

		profile = perf_boot_recover_profile(half, HALF_SIZE);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, profile);
		KUNIT_EXPECT_EQ(test, profile->slices[0].size, offset / size * size);
		KUNIT_EXPECT_EQ(test, profile->metadata.end, offset / size * NSEC_PER_MSEC);
		KUNIT_EXPECT_FALSE(test, profile->symbols_missing);
		perf_boot_profile_free(profile);
	}
}

static void invalid_header_is_rejected(struct kunit *test)
{
	struct perf_boot_persistent_header *header = alloc_half(test);

	KUNIT_EXPECT_NULL(test, perf_boot_find_header(header, HALF_SIZE));
	init_half(test, header);
	KUNIT_EXPECT_NOT_NULL(test, perf_boot_find_header(header, HALF_SIZE));
	KUNIT_EXPECT_NULL(test, perf_boot_find_header(header, HALF_SIZE - PAGE_SIZE));
	header->version++;
	KUNIT_EXPECT_NULL(test, perf_boot_find_header(header, HALF_SIZE));
	header->version--;
	header->metadata.cmdline[9] ^= 1;
	KUNIT_EXPECT_NULL(test, perf_boot_find_header(header, HALF_SIZE));
}

static void other_build_has_no_symbols(struct kunit *test)
{
	struct perf_boot_persistent_header *header = alloc_half(test);
	struct perf_boot_profile *profile;

	init_half(test, header);
	header->metadata.build_id[0] ^= 1;
	header->checksum = perf_boot_checksum_header(header);

	profile = perf_boot_recover_profile(header, HALF_SIZE);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, profile);
	KUNIT_EXPECT_TRUE(test, profile->symbols_missing);
	perf_boot_profile_free(profile);
}

/* Corruption with valid checksums, as from a kernel bug, must not crash the writer. */
static void malformed_records_yield_a_file(struct kunit *test)
{
	void *half = alloc_half(test);
	struct perf_boot_profile *profile;
	struct perf_boot_record *record;
	struct perf_boot_file *file;
	struct perf_boot_log *log;
	struct rnd_state random;
	unsigned int seed;

	for (seed = 1; seed <= 5 * PERF_BOOT_TEST_SEEDS; seed++) {
		prandom_seed_state(&random, seed);
		log = init_half(test, half);
		perf_boot_for_each_record(record, log->data, log->committed) {
			record->type = get_seeded_below(&random, PERF_BOOT_RECORD_TYPES);
			record->nr_frames = 0;
			((u8 *)&record->time)[get_seeded_below(&random, record->size - 8)] =
				prandom_u32_state(&random);
			perf_boot_persist_record(log, record);
		}

		profile = perf_boot_recover_profile(half, HALF_SIZE);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, profile);
		file = perf_boot_file_open(profile);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, file);
		perf_boot_file_close(file);
		perf_boot_profile_free(profile);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(log_is_truncated_at_corruption),
	KUNIT_CASE(invalid_header_is_rejected),
	KUNIT_CASE(other_build_has_no_symbols),
	KUNIT_CASE(malformed_records_yield_a_file),
	{ }
};

static struct kunit_suite suite = { .name = "perf_boot_previous", .test_cases = cases };

kunit_test_suite(suite);
