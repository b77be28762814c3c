// SPDX-License-Identifier: GPL-2.0

#include "tests/fixture.h"

static struct perf_boot_record *reserve_record(struct perf_boot_log *log,
					       enum perf_boot_record_type type, size_t size)
{
	return perf_boot_reserve(log, type, size, NULL);
}

static bool add_record(struct perf_boot_log *log, enum perf_boot_record_type type, size_t size)
{
	struct perf_boot_record *record = reserve_record(log, type, size);

	if (record)
		perf_boot_commit(log, record);
	return record;
}

static void nested_record_commits_with_outer(struct kunit *test)
{
	struct perf_boot_log *log = perf_boot_test_alloc_log(test, SZ_32K);
	struct perf_boot_record *outer = reserve_record(log, PERF_BOOT_RECORD_WAIT, 64);

	KUNIT_ASSERT_TRUE(test, add_record(log, PERF_BOOT_RECORD_SAMPLE, 48));
	KUNIT_EXPECT_EQ(test, log->committed, 0);
	perf_boot_commit(log, outer);
	KUNIT_EXPECT_EQ(test, log->committed, 64 + 48);
}

static void padding_is_written(struct kunit *test)
{
	struct perf_boot_log *log = perf_boot_test_alloc_log(test, SZ_32K);

	KUNIT_ASSERT_TRUE(test, add_record(log, PERF_BOOT_RECORD_SYMBOL, 41));
	KUNIT_EXPECT_EQ(test, log->committed, 48);
	KUNIT_EXPECT_NULL(test, memchr_inv(log->data + 41, 0, 7));
}

static void full_log_accepts_only_critical_records(struct kunit *test)
{
	struct perf_boot_log *log = perf_boot_test_alloc_log(test, SZ_32K);

	while (add_record(log, PERF_BOOT_RECORD_SAMPLE, 1000))
		;
	KUNIT_EXPECT_NE(test, log->full_at, 0);
	KUNIT_EXPECT_FALSE(test, add_record(log, PERF_BOOT_RECORD_SAMPLE, 32));
	KUNIT_EXPECT_EQ(test, local_read(&log->lost[PERF_BOOT_RECORD_SAMPLE]), 2);
	KUNIT_EXPECT_TRUE(test,
			  add_record(log, PERF_BOOT_RECORD_END, sizeof(struct perf_boot_end)));
}

static void low_priority_leaves_space_for_samples(struct kunit *test)
{
	struct perf_boot_log *log = perf_boot_test_alloc_log(test, SZ_64K);
	unsigned int samples = 0;

	while (add_record(log, PERF_BOOT_RECORD_CALL, 64))
		;
	KUNIT_EXPECT_EQ(test, log->full_at, 0);
	while (add_record(log, PERF_BOOT_RECORD_SAMPLE, 128))
		samples++;
	KUNIT_EXPECT_GE(test, samples * 128, SZ_64K / 5);
}

/* Writes a record with random nested writes. Returns the number of records attempted. */
static unsigned int write_nested(struct perf_boot_log *log, struct rnd_state *random, int depth)
{
	size_t size = sizeof(struct perf_boot_record) + 1 + get_seeded_below(random, 200);
	struct perf_boot_record *record;
	unsigned int attempted = 1;

	record = reserve_record(log, get_seeded_below(random, PERF_BOOT_RECORD_TYPES), size);
	while (depth && !get_seeded_below(random, 3))
		attempted += write_nested(log, random, depth - 1);
	if (record)
		perf_boot_commit(log, record);
	return attempted;
}

static void records_are_ordered_or_counted_as_lost(struct kunit *test)
{
	const struct perf_boot_record *record;
	unsigned int seed, i, attempted, found;
	struct perf_boot_log *log;
	struct rnd_state random;
	u64 time;

	for (seed = 1; seed <= PERF_BOOT_TEST_SEEDS; seed++) {
		prandom_seed_state(&random, seed);
		log = perf_boot_test_alloc_log(test, SZ_32K);
		preempt_disable();
		for (attempted = 0; attempted < 20 * seed;)
			attempted += write_nested(log, &random, 3);
		preempt_enable();

		found = 0;
		time = 0;
		perf_boot_for_each_record(record, log->data, log->committed) {
			KUNIT_ASSERT_GE(test, record->time, time);
			time = record->time;
			found++;
		}
		for (i = 0; i < PERF_BOOT_RECORD_TYPES; i++)
			found += local_read(&log->lost[i]);
		KUNIT_EXPECT_EQ_MSG(test, found, attempted, "seed %u", seed);
		KUNIT_EXPECT_PTR_EQ(test, (u8 *)record, log->data + log->committed);
		KUNIT_EXPECT_LE(test, log->committed, log->size);
	}
}

static void copy_to_smaller_log_counts_lost_records(struct kunit *test)
{
	struct perf_boot_log *from = perf_boot_test_alloc_log(test, SZ_64K);
	struct perf_boot_log *to = perf_boot_test_alloc_log(test, SZ_32K);
	unsigned int i;

	for (i = 1; i <= 400; i++)
		perf_boot_test_add_record(test, from, PERF_BOOT_RECORD_SAMPLE, 128, i);
	perf_boot_log_copy(to, from);

	KUNIT_EXPECT_EQ(test, memcmp(to->data, from->data, to->committed), 0);
	KUNIT_EXPECT_EQ(test, to->committed / 128 + local_read(&to->lost[PERF_BOOT_RECORD_SAMPLE]),
			400);
	KUNIT_EXPECT_EQ(test, to->full_at, to->committed / 128 + 1);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(nested_record_commits_with_outer),
	KUNIT_CASE(padding_is_written),
	KUNIT_CASE(full_log_accepts_only_critical_records),
	KUNIT_CASE(low_priority_leaves_space_for_samples),
	KUNIT_CASE(records_are_ordered_or_counted_as_lost),
	KUNIT_CASE(copy_to_smaller_log_counts_lost_records),
	{ }
};

static struct kunit_suite suite = { .name = "perf_boot_log", .test_cases = cases };

kunit_test_suite(suite);
