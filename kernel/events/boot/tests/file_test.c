// SPDX-License-Identifier: GPL-2.0

#include <linux/poison.h>
#include <linux/vmalloc.h>

#include "log/weight.h"
#include "perfdata/file.h"
#include "perfdata/formats.h"
#include "tests/fixture.h"

#define MS		((u64)NSEC_PER_MSEC)
#define DATA_SECTION	5	/* in u64s from the start of the file */

struct file_sample {
	struct perf_event_header	header;
	u64				id, ip;
	u32				pid, tid;
	u64				time;
	u32				cpu, reserved;
	u64				period, nr, frames[];
};

/* The totals of a generated file. */
struct contents {
	u64		periods[PERF_BOOT_EVENTS];
	unsigned int	counts[PERF_BOOT_EVENTS];
	u64		unsampled;
	u64		lost;
	int		symbols;	/* registered and not unregistered */
	unsigned int	registered;
	struct raw_wait	last_wait;
};

static void read_sample(struct kunit *test, const struct perf_boot_profile *profile,
			const struct file_sample *sample, struct contents *contents)
{
	enum perf_boot_event event = sample->id - perf_boot_get_event_id(0);

	KUNIT_ASSERT_LT(test, event, PERF_BOOT_EVENTS);
	KUNIT_EXPECT_LE(test, sample->time, profile->metadata.end);
	contents->counts[event]++;
	contents->periods[event] += sample->period;
	if (sample->ip == profile->metadata.unsampled_marker)
		contents->unsampled += sample->period;
	if (event == PERF_BOOT_EVENT_WAIT)
		memcpy(&contents->last_wait, (u32 *)(sample->frames + sample->nr) + 1,
		       sizeof(contents->last_wait));
}

/* Reads the whole file, and checks that ranges read in random order have the same bytes. */
static void *generate_file(struct kunit *test, const struct perf_boot_profile *profile,
			   ssize_t *size)
{
	struct perf_boot_file *file = perf_boot_file_open(profile);
	struct rnd_state random;
	unsigned int i, offset;
	ssize_t length;
	u8 range[200];
	void *bytes;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, file);
	*size = perf_boot_file_get_size(file);
	bytes = vmalloc(*size + 1);
	KUNIT_ASSERT_NOT_NULL(test, bytes);
	KUNIT_ASSERT_EQ(test, perf_boot_file_read(file, bytes, *size + 1, 0), *size);

	prandom_seed_state(&random, *size);
	for (i = 0; i < 4; i++) {
		offset = get_seeded_below(&random, *size);
		length = min_t(ssize_t, sizeof(range), *size - offset);
		KUNIT_ASSERT_EQ(test, perf_boot_file_read(file, range, sizeof(range), offset),
				length);
		KUNIT_EXPECT_FALSE(test, memcmp(range, bytes + offset, length));
	}
	perf_boot_file_close(file);
	return bytes;
}

/* Generates and parses the file of @profile, and checks the invariants of every file. */
static struct contents read_file(struct kunit *test, const struct perf_boot_profile *profile)
{
	const u32 poison = POISON_INUSE * 0x01010101U;
	const struct perf_event_header *header;
	struct contents contents = { };
	const void *data, *end;
	ssize_t size, i;
	u64 time = 0;
	void *file;

	file = generate_file(test, profile, &size);
	for (i = 0; i < size / 4; i++)
		KUNIT_ASSERT_NE(test, ((u32 *)file)[i], poison);

	data = file + ((u64 *)file)[DATA_SECTION];
	end = data + ((u64 *)file)[DATA_SECTION + 1];
	for (; data < end; data += header->size) {
		header = data;
		KUNIT_ASSERT_TRUE(test, header->size && IS_ALIGNED(header->size, 8));
		if (header->type == PERF_RECORD_SAMPLE) {
			KUNIT_EXPECT_GE(test, ((struct file_sample *)data)->time, time);
			time = ((struct file_sample *)data)->time;
			read_sample(test, profile, data, &contents);
		} else if (header->type == PERF_RECORD_LOST_SAMPLES) {
			contents.lost += ((u64 *)data)[1];
		} else if (header->type == PERF_RECORD_KSYMBOL) {
			contents.symbols += ((u16 *)data)[11] ? -1 : 1;
			contents.registered += !((u16 *)data)[11];
		}
	}
	KUNIT_EXPECT_PTR_EQ(test, data, end);
	vfree(file);
	return contents;
}

static struct contents read_log(struct kunit *test, const struct perf_boot_log *log, u64 end)
{
	struct perf_boot_profile *profile = perf_boot_test_alloc_profile(test, 1, end);

	perf_boot_test_attach(profile, 0, log);
	return read_file(test, profile);
}

static void periods_sum_to_elapsed_time(struct kunit *test)
{
	struct perf_boot_profile *profile;
	unsigned int seed, cpu, i, depth;
	struct contents contents;
	struct perf_boot_log *log;
	struct rnd_state random;
	u64 time, total, gap;

	for (seed = 1; seed <= PERF_BOOT_TEST_SEEDS; seed++) {
		prandom_seed_state(&random, seed);
		profile = perf_boot_test_alloc_profile(test, 1 + seed % 4, 1000 * MS);
		profile->metadata.lost[PERF_BOOT_RECORD_SAMPLE] = seed;
		for (cpu = 0, total = 0; cpu < profile->metadata.nr_cpus; cpu++, total += time) {
			log = perf_boot_test_alloc_log(test, SZ_64K);
			for (i = 0, time = 0; i < 50; i++) {
				gap = 1 + get_seeded_below(&random, 5 * MS);
				time += gap;
				depth = 1 + get_seeded_below(&random, PERF_BOOT_MAX_DEPTH);
				perf_boot_test_add_sample(test, log, time, gap, depth);
			}
			perf_boot_test_attach(profile, cpu, log);
		}

		contents = read_file(test, profile);
		KUNIT_EXPECT_EQ_MSG(test, contents.periods[PERF_BOOT_EVENT_SAMPLES], total,
				    "seed %u", seed);
		KUNIT_EXPECT_EQ(test, contents.lost, seed);
	}
}

static void gap_is_attributed_to_marker(struct kunit *test)
{
	struct perf_boot_log *log = perf_boot_test_alloc_log(test, SZ_32K);
	struct perf_boot_sample *checkpoint;

	perf_boot_test_add_sample(test, log, 2 * MS, 2 * MS, 1);
	KUNIT_EXPECT_EQ(test, read_log(test, log, 100 * MS).unsampled, 0);
	perf_boot_test_add_sample(test, log, 52 * MS, 50 * MS, 1);
	KUNIT_EXPECT_EQ(test, read_log(test, log, 100 * MS).unsampled, 49 * MS);

	checkpoint = perf_boot_test_add_sample(test, log, 82 * MS, 30 * MS, 1);
	checkpoint->source = PERF_BOOT_CHECKPOINTS;
	checkpoint->timed = 20 * MS;
	KUNIT_EXPECT_EQ(test, read_log(test, log, 100 * MS).unsampled, (49 + 10) * MS);
}

static void cycles_weights_come_from_the_clock(struct kunit *test)
{
	struct perf_boot_profile *profile = perf_boot_test_alloc_profile(test, 1, 100 * MS);
	struct perf_boot_metadata *metadata = &profile->metadata;
	struct perf_boot_log *log = perf_boot_test_alloc_log(test, SZ_32K);
	struct perf_boot_sample *sample = perf_boot_test_add_sample(test, log, MS, MS, 1);
	struct perf_boot_weight weight;

	metadata->cycles_hz = 2 * NSEC_PER_SEC;
	KUNIT_EXPECT_EQ(test, perf_boot_compute_weight(metadata, sample).sampled, 2 * MS);

	sample = perf_boot_test_add_sample(test, log, 3 * MS, 2 * MS, 1);
	sample->source = PERF_BOOT_CYCLES;
	KUNIT_EXPECT_EQ(test, perf_boot_compute_weight(metadata, sample).sampled_ns, 2 * MS);

	sample->stalled = MS / 2;
	weight = perf_boot_compute_weight(metadata, sample);
	KUNIT_EXPECT_EQ(test, weight.sampled, 3 * MS);
	KUNIT_EXPECT_EQ(test, weight.unsampled_ns, MS / 2);
}

static void wait_is_truncated_at_profile_end(struct kunit *test)
{
	struct perf_boot_log *log = perf_boot_test_alloc_log(test, SZ_32K);
	struct perf_boot_wait *wait;
	struct contents contents;

	wait = perf_boot_test_add_record(test, log, PERF_BOOT_RECORD_WAIT, sizeof(*wait), 90 * MS);
	wait->off_at = 10 * MS;
	wait->ready_at = 80 * MS;
	wait->waker = 7;

	contents = read_log(test, log, 100 * MS);
	KUNIT_EXPECT_EQ(test, contents.periods[PERF_BOOT_EVENT_WAIT], 70 * MS);
	KUNIT_EXPECT_EQ(test, (u64)contents.last_wait.runnable, 10 * MS);
	KUNIT_EXPECT_EQ(test, (s32)contents.last_wait.waker, 7);

	contents = read_log(test, log, 50 * MS);
	KUNIT_EXPECT_EQ(test, contents.periods[PERF_BOOT_EVENT_WAIT], 40 * MS);
	KUNIT_EXPECT_EQ(test, (s32)contents.last_wait.waker, -1);
	KUNIT_EXPECT_TRUE(test, contents.last_wait.open);

	KUNIT_EXPECT_EQ(test, read_log(test, log, 5 * MS).counts[PERF_BOOT_EVENT_WAIT], 0);
}

static void add_symbol(struct kunit *test, struct perf_boot_log *log,
		       enum perf_boot_record_type type, u64 time, u64 address, u32 size)
{
	struct perf_boot_symbol *symbol;

	symbol = perf_boot_test_add_record(test, log, type, sizeof(*symbol) + 8, time);
	symbol->address = address;
	symbol->size = size;
	symbol->name[0] = 'f';
}

static void add_sample_at(struct kunit *test, struct perf_boot_log *log, u64 time, u64 address)
{
	*(u64 *)(perf_boot_test_add_sample(test, log, time, 1, 1) + 1) = address;
}

static void only_sampled_symbols_are_registered(struct kunit *test)
{
	struct perf_boot_log *log = perf_boot_test_alloc_log(test, SZ_32K);
	struct contents contents;

	add_symbol(test, log, PERF_BOOT_RECORD_SYMBOL, 1, 0x10000, 0x100);
	add_symbol(test, log, PERF_BOOT_RECORD_SYMBOL, 2, 0x10100, 0x100);
	add_symbol(test, log, PERF_BOOT_RECORD_SYMBOL, 3, 0x10200, 0x100);
	add_sample_at(test, log, 4, 0x10010);
	add_sample_at(test, log, 5, 0x10020);
	add_sample_at(test, log, 6, 0x10220);
	add_symbol(test, log, PERF_BOOT_RECORD_SYMBOL_UNLOAD, 7, 0x10000, 0x1000);
	add_sample_at(test, log, 8, 0x10110);

	contents = read_log(test, log, MS);
	KUNIT_EXPECT_EQ(test, contents.registered, 2);
	KUNIT_EXPECT_EQ(test, contents.symbols, 0);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(periods_sum_to_elapsed_time),
	KUNIT_CASE(gap_is_attributed_to_marker),
	KUNIT_CASE(cycles_weights_come_from_the_clock),
	KUNIT_CASE(wait_is_truncated_at_profile_end),
	KUNIT_CASE(only_sampled_symbols_are_registered),
	{ }
};

static struct kunit_suite suite = { .name = "perf_boot_file", .test_cases = cases };

kunit_test_suite(suite);
