// SPDX-License-Identifier: GPL-2.0

#include "log/merge.h"
#include "tests/fixture.h"

/* Consumes the records up to @until, checks their order, and returns their number. */
static unsigned int drain_records(struct kunit *test, struct perf_boot_merge *merge, u64 until,
				  u64 *time)
{
	const struct perf_boot_record *record;
	unsigned int slice, count = 0;

	while ((record = perf_boot_merge_peek(merge, &slice)) && record->time <= until) {
		KUNIT_EXPECT_GE(test, record->time, *time);
		KUNIT_EXPECT_EQ(test, record->tid, slice);
		*time = record->time;
		perf_boot_merge_advance(merge);
		count++;
	}
	return count;
}

/* As for the stream: the logs grow between the rounds, and some stay empty. */
static void merge_rounds(struct kunit *test, struct rnd_state *random)
{
	unsigned int nr_cpus = 1 + get_seeded_below(random, 16), round, cpu, size;
	unsigned int written = 0, merged = 0;
	struct perf_boot_profile *profile = perf_boot_test_alloc_profile(test, nr_cpus, U64_MAX);
	struct perf_boot_record *record;
	struct perf_boot_log *logs[16];
	struct perf_boot_merge merge;
	u64 time, last = 0;

	KUNIT_ASSERT_EQ(test, perf_boot_merge_init(&merge, profile), 0);
	for (cpu = 0; cpu < nr_cpus; cpu++)
		logs[cpu] = perf_boot_test_alloc_log(test, SZ_32K);

	for (round = 0; round < 4; round++) {
		for (cpu = 0; cpu < nr_cpus; cpu++) {
			time = round * 100 + get_seeded_below(random, 200);
			for (; time < (round + 1) * 100; time += get_seeded_below(random, 8)) {
				written++;
				size = 32 + 8 * get_seeded_below(random, 8);
				record = perf_boot_test_add_record(test, logs[cpu],
								   PERF_BOOT_RECORD_CALL, size,
								   time);
				record->tid = cpu;
			}
			perf_boot_test_attach(profile, cpu, logs[cpu]);
		}
		perf_boot_merge_refill(&merge);
		merged += drain_records(test, &merge, round * 100 + 50, &last);
	}
	merged += drain_records(test, &merge, U64_MAX, &last);

	KUNIT_EXPECT_EQ(test, merged, written);
	perf_boot_merge_exit(&merge);
}

static void merge_returns_records_in_time_order(struct kunit *test)
{
	struct rnd_state random;
	unsigned int seed;

	for (seed = 1; seed <= PERF_BOOT_TEST_SEEDS; seed++) {
		prandom_seed_state(&random, seed);
		merge_rounds(test, &random);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(merge_returns_records_in_time_order),
	{ }
};

static struct kunit_suite suite = { .name = "perf_boot_merge", .test_cases = cases };

kunit_test_suite(suite);
