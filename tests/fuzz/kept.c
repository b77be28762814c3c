// SPDX-License-Identifier: GPL-2.0
/*
 * Fuzzes the recovery of a profile from the persistent region, and the generation of its
 * file.
 *
 * An input is a series of records, from which one half of the region is built. Checksums
 * are recomputed, so the checksum member of an input record holds the flags below.
 */

#include <linux/cpuhotplug.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <linux/xarray.h>
#include <asm/sections.h>

#include "log/recover.h"
#include "perfdata/file.h"
#include "perfdata/names.h"
#include "fuzz.h"

#define LOGS		2
#define LOG_SIZE	PERF_BOOT_MIN_SIZE
#define HALF_SIZE	(2 * PERF_BOOT_HEADER_SIZE + (2 + LOGS) * LOG_SIZE)
#define SIZE_OFFSET	offsetof(struct perf_boot_record, size)
#define TEXT		0xffffffff81000000
#define MODULE_TEXT	0xffffffffa0000000
#define FUNCTION_SIZE	64

/* The flags in the checksum member of an input record. */
#define TARGET_MASK	3	/* a CPU's log, or one of: */
#define OPEN_WAITS	LOGS
#define HEADER		3
#define BAD_CHECKSUM	4	/* leave the checksum wrong */
#define PAIRED		8	/* an end: point it at the last begin */
#define SECOND		8	/* a change: only to the second header */

/* A record with the target HEADER. A nonzero type is the number of the allocation that fails. */
struct change {
	struct perf_boot_record	record;		/* its time is the offset */
	u64			value;
};

/* The kernel that reads the region. */

asm(".globl _text, _stext, _etext, _sinittext, _einittext");
asm(".data; _text: _stext: .skip 4096; _etext: _sinittext: .skip 1024; _einittext: .text");

const char *kallsyms_lookup(unsigned long address, unsigned long *size, unsigned long *offset,
			    char **module, char *name)
{
	*size = FUNCTION_SIZE;
	*offset = (address - (unsigned long)_stext) % FUNCTION_SIZE;
	return lookup_symbol_name(address, name) ? NULL : name;
}

/* With the longest name that there can be. */
int lookup_symbol_name(unsigned long address, char *name)
{
	if (address - (unsigned long)_stext >= SZ_8K)
		return -ERANGE;
	memset(name, 'f', KSYM_NAME_LEN - 1);
	name[KSYM_NAME_LEN - 1] = '\0';
	return 0;
}

void perf_boot_collect_kernel_metadata(struct perf_boot_metadata *metadata)
{
	metadata->text = (unsigned long)_stext;
	metadata->build_id[0] = 1;
}

struct perf_boot_profile *perf_boot_profile_alloc(unsigned int nr_cpus)
{
	struct perf_boot_profile *profile;

	profile = kvzalloc(struct_size(profile, slices, nr_cpus + 1), GFP_KERNEL);
	if (profile)
		profile->metadata.nr_cpus = nr_cpus;
	return profile;
}

void perf_boot_profile_free(struct perf_boot_profile *profile)
{
	kvfree(profile->memory);
	kvfree(profile);
}

int __cpuhp_setup_state(enum cpuhp_state state, const char *name, bool invoke,
			int (*startup)(unsigned int cpu), int (*teardown)(unsigned int cpu),
			bool multi_instance)
{
	return 0;
}

/* The region. */

static const struct perf_boot_persistent_header initial_header = {
	.magic		= PERF_BOOT_REGION_MAGIC,
	.version	= PERF_BOOT_REGION_VERSION,
	.half_size	= HALF_SIZE,
	.waits_size	= LOG_SIZE,
	/* Leaves little space, so that records reach the end of the region. */
	.log_header	= LOG_SIZE - SZ_4K,
	.key		= 1,
	.nr_logs	= LOGS,
	.cpus		= { 0, 1 },
	.metadata	= {
		.freq = 1000, .depth = 64, .size = LOG_SIZE, .end = 5000, .nr_cpus = LOGS,
		.counter_hz = 24000000, .stop_reason = PERF_BOOT_REASON_RESET, .build_id = { 1 },
		.text = TEXT, .text_end = TEXT + SZ_8K, .unsampled_marker = TEXT, .reference = TEXT,
		.has_symbols = true, .has_calls = true, .warnings = "one\ntwo\n",
	},
};

static void change_header(void *half, const struct change *change)
{
	size_t offset = change->record.time % (sizeof(initial_header) - sizeof(change->value));

	memcpy(half + PERF_BOOT_HEADER_SIZE + offset, &change->value, sizeof(change->value));
	if (!(change->record.checksum & SECOND))
		memcpy(half + offset, &change->value, sizeof(change->value));
	fuzz_failing_allocation = change->record.type;
}

static void build_half(void *half, const u8 *data, size_t remaining)
{
	struct perf_boot_persistent_header *first = half, *second = half + PERF_BOOT_HEADER_SIZE;
	size_t size, used[LOGS + 1] = { };
	u64 last_begin = 0;

	*first = initial_header;
	*second = initial_header;
	for (; (size = fuzz_record_size(data, remaining, SIZE_OFFSET));
	     data += size, remaining -= size) {
		const struct perf_boot_record *from = (const void *)data;
		unsigned int target = from->checksum & TARGET_MASK;
		struct perf_boot_record *record;
		u32 key = initial_header.key;
		void *log;

		if (target == HEADER && size >= sizeof(struct change))
			change_header(half, (const void *)data);
		if (target == HEADER || used[target] + size > LOG_SIZE - initial_header.log_header)
			continue;

		log = half + perf_boot_get_log_offset(&initial_header, target);
		if (target == OPEN_WAITS) {
			log = half + perf_boot_get_waits_offset(&initial_header, 0);
			key = perf_boot_get_scan_key(&initial_header, 0);
		}
		record = memcpy(log + initial_header.log_header + used[target], from, size);
		if (from->type == PERF_BOOT_RECORD_BEGIN)
			last_begin = perf_boot_make_span_id(target, used[target]);
		if (from->type == PERF_BOOT_RECORD_END && from->checksum & PAIRED &&
		    size >= sizeof(struct perf_boot_end))
			((struct perf_boot_end *)record)->id = last_begin;
		record->checksum = perf_boot_compute_checksum(record, key, used[target]) ^
				   (from->checksum & BAD_CHECKSUM);
		used[target] += size;
	}
	first->checksum = perf_boot_checksum_header(first);
	second->checksum = perf_boot_checksum_header(second);
}

/* The first input: a record of each type. */

static void *add_record(u8 **end, u8 type, u32 checksum, size_t size, unsigned int nr_frames)
{
	struct perf_boot_record *record = (void *)*end;
	static const u64 frames[] = { TEXT + 100, MODULE_TEXT + 8, PERF_CONTEXT_USER, SZ_4M };

	size = ALIGN(size, 8) + nr_frames * sizeof(u64);
	memset(record, 0, size);
	*record = (struct perf_boot_record) {
		.type = type, .nr_frames = nr_frames, .size = size, .checksum = checksum,
		.time = 1000 + 100 * type, .pid = type, .tid = type,
	};
	memcpy((void *)perf_boot_get_frames(record), frames, nr_frames * sizeof(u64));
	*end += size;
	return record;
}

#define ADD(type, name, checksum, text, nr_frames)				\
	((struct perf_boot_##name *)add_record(&end, PERF_BOOT_RECORD_##type, checksum,	\
					       sizeof(struct perf_boot_##name) + (text), nr_frames))

static size_t write_example(u8 *data)
{
	struct perf_boot_symbol *symbol;
	struct change *change;
	u8 *end = data;
	size_t offset;

	symbol = ADD(SYMBOL, symbol, 0, 8, 0);
	symbol->address = MODULE_TEXT;
	symbol->size = FUNCTION_SIZE;
	ADD(PHASE, phase, 0, 0, 0);
	ADD(SAMPLE, sample, 0, 0, 4)->elapsed = 500;
	ADD(SAMPLE, sample, 0, sizeof(struct perf_branch_entry), 1)->nr_branches = 1;
	ADD(BEGIN, begin, 0, 8, 0)->function = TEXT + 200;
	ADD(END, end, 1 | PAIRED, 0, 0);
	ADD(WAIT, wait, 1, 0, 2);
	ADD(RUNNABLE, wait, 1, 0, 0);
	ADD(WAKEUP, wakeup, 1, 0, 1);
	ADD(FORK, task, 1, 0, 0);
	ADD(COMM, task, 1, 0, 0);
	ADD(EXIT, task, 1, 0, 0);
	ADD(MMAP, mmap, 1, 8, 0);
	ADD(CALL, call, 1, 0, 0)->callee = TEXT;
	ADD(IRQCALL, call, 1, 0, 0)->callee = TEXT;
	ADD(TRACE, trace, 1, 8, 0);
	ADD(SHORT_WAITS, short_waits, 1, 0, 2)->since = 2000;
	ADD(OBJECT, object, 1, 8, 2)->since = 2000;
	ADD(PHASE, phase, 0, 0, 0)->record.time = 3000;
	memcpy(&ADD(SYMBOL_UNLOAD, symbol, 0, 8, 0)->address, &symbol->address, 12);
	ADD(WAIT, wait, OPEN_WAITS, 0, 1)->record.tid = 99;
	/* Recovery must truncate the logs at these invalid records. */
	ADD(END, end, 0 | PAIRED, 0, 0)->blocked = U64_MAX;
	ADD(SAMPLE, sample, 1, SZ_2K, 0)->nr_branches = PERF_BOOT_MAX_BRANCHES + 1;

	/* For each numeric word of the header, a change to its current value, to be mutated. */
	for (offset = 0; offset < offsetof(struct perf_boot_persistent_header, metadata.hostname);
	     offset += sizeof(u64)) {
		if (offset > offsetof(struct perf_boot_persistent_header, cpus) &&
		    offset < offsetof(struct perf_boot_persistent_header, metadata))
			continue;
		change = add_record(&end, 0, HEADER, sizeof(*change), 0);
		change->record.time = offset;
		change->value = *(u64 *)((void *)&initial_header + offset);
	}
	return end - data;
}

size_t fuzz_mutate(u8 *data, size_t size, size_t capacity, unsigned int seed)
{
	if (!fuzz_record_size(data, size, SIZE_OFFSET) && capacity >= SZ_8K)
		return write_example(data);
	return fuzz_mutate_records(data, size, capacity, seed, SIZE_OFFSET);
}

/* The records must fill the data section. */
static void check_file(const void *file, size_t size)
{
	const u64 *header = file, start = header[5], end = start + header[6];
	const struct perf_event_header *record;
	size_t offset;

	require(end <= size);
	for (offset = start; offset < end; offset += record->size) {
		record = file + offset;
		require(record->type < PERF_RECORD_MAX && record->size && record->size % 8 == 0);
	}
	require(offset == end);
}

static void check_records(const struct perf_boot_profile *profile)
{
	const struct perf_boot_slice *slice = profile->slices;
	const struct perf_boot_record *record;
	const struct perf_boot_sample *sample;

	for (; slice < profile->slices + perf_boot_count_slices(profile); slice++) {
		perf_boot_for_each_record(record, slice->data, slice->size) {
			sample = (const void *)record;
			/* With enough of them, the size of perf's record would wrap. */
			require(record->type != PERF_BOOT_RECORD_SAMPLE ||
				sample->nr_branches <= PERF_BOOT_MAX_BRANCHES);
		}
	}
}

static void *half;

int fuzz_initialize(int *argc, char ***argv)
{
	half = __builtin_malloc(HALF_SIZE);
	radix_tree_init();
	maple_tree_init();
	return 0;
}

/* Returns the size of the file, which is read in parts that end anywhere in a record. */
static ssize_t read_file(const struct perf_boot_profile *profile, void **contents)
{
	struct perf_boot_file *file = perf_boot_file_open(profile);
	ssize_t size, offset, count = 0;

	if (IS_ERR(file))
		return PTR_ERR(file);

	size = perf_boot_file_get_size(file);
	*contents = __vmalloc(size, GFP_KERNEL);
	for (offset = 0; *contents && offset < size && count >= 0; offset += count) {
		count = perf_boot_file_read(file, *contents + offset, min(size - offset, 4093L),
					    offset);
		require(count);
	}
	perf_boot_file_close(file);
	if (*contents && count > 0)
		return size;
	vfree(*contents);
	return -ENOMEM;
}

int fuzz_one(const u8 *data, size_t size)
{
	struct perf_boot_profile *profile;
	ssize_t result;
	bool injects_failure;
	void *file;

	fuzz_failing_allocation = 0;
	build_half(memset(half, 0, HALF_SIZE), data, size);
	injects_failure = fuzz_failing_allocation;

	profile = perf_boot_recover_profile(half, HALF_SIZE);
	result = PTR_ERR_OR_ZERO(profile);
	if (!result) {
		check_records(profile);
		result = read_file(profile, &file);
		perf_boot_profile_free(profile);
	}
	if (result > 0) {
		check_file(file, result);
		vfree(file);
	}
	require(result > 0 || result == -ENODATA || (injects_failure && result == -ENOMEM));
	require(!fuzz_settle());
	return 0;
}
