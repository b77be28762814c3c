// SPDX-License-Identifier: GPL-2.0
/*
 * Fuzzes perf boot report, simulate, timeline and diff, from the file to the output.
 *
 * An input is a series of perf's records and of the pseudo-records below. It is put into
 * the container of the profile $FUZZ_PROFILE, since Linux's parsers of that are
 * not under test. Files are left in the working directory.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/bitops.h>
#include "util/boot/analysis/analysis.h"
#include "util/boot/cmd/commands.h"
#include "util/build-id.h"
#include "util/header.h"
#include "util/namespaces.h"
#include "util/symbol_conf.h"
#include "fuzz.h"

#define SIZE_OFFSET	offsetof(struct perf_event_header, size)
#define INPUT		"fuzz.data"
#define BASE		"base.data"

/* Each holds text. fuzz_seeds.py has the same numbers. */
enum pseudo_record {
	METADATA = 128,	/* ends in as many u64s as its misc says, to be added in decimal */
	NAMES,
	COMMAND,	/* its misc chooses from commands[]; the text stands for each "" */
	CPUS,		/* no text: misc is their number */
	APPENDIX,	/* one block of it */
};

static char original[1 << 23] __aligned(8);

static const char *commands[][6] = {
	{ "report", INPUT },
	{ "report", INPUT, "--json" },
	{ "report", INPUT, "--row", "1" },
	{ "report", INPUT, "--row", "3", "--json" },
	{ "report", INPUT, "--span", "" },
	{ "report", INPUT, "--span", "", "--json" },
	{ "report", INPUT, "--time", "" },
	{ "report", INPUT, "--until", "" },
	{ "report", INPUT, "--budget", "" },
	{ "timeline", INPUT, "-o-", "--format=html" },
	{ "timeline", INPUT, "-o-", "--format=trace" },
	{ "timeline", INPUT, "-o-", "--stacks=both" },
	{ "diff", INPUT, BASE },
	{ "diff", BASE, INPUT, "--json" },
	{ "diff", BASE, "--fail-over=5%", "--", INPUT, INPUT },
	{ "report", INPUT, "--unit", "" },
	{ "report", INPUT, "--unit", "", "--json" },
	{ "report", INPUT, "--from-reset", "--before=1s" },
	{ "simulate", INPUT, "--without", "" },
	{ "simulate", INPUT, "--scale=*init*=50%", "--json" },
	{ "simulate", INPUT, "--async", "", "--cpus=3" },
	{ "sums" },
};

/* The header is never damaged, so skip the child process that parses it first. */
pid_t __wrap_fork(void)
{
	return -1;
}

/* perf would look the profile's process ids up in this machine's /proc. */
struct nsinfo *nsinfo__new(pid_t pid)
{
	return NULL;
}

/* Linux's handlers leak memory for some invalid records. */
const char *__lsan_default_suppressions(void)
{
	return "leak:^machine__process_";
}

#define for_each_record(pos, start, bytes)						\
	for (__auto_type pos = (const struct perf_event_header *)(start);		\
	     fuzz_record_size((u8 *)(pos), (start) + (bytes) - (u8 *)(pos), SIZE_OFFSET);	\
	     pos = (void *)(pos) + (pos)->size)

static int get_text_length(const struct perf_event_header *record)
{
	return strnlen((const char *)(record + 1), record->size - sizeof(*record));
}

static bool is_cpu_sample_or_wait(const struct perf_event_header *record)
{
	return record->type == PERF_RECORD_SAMPLE && record->size > sizeof(*record) &&
	       *(const u64 *)(record + 1) <= 2;
}

static void write_u32(FILE *out, u32 value)
{
	fwrite(&value, sizeof(value), 1, out);
}

static void write_metadata_word(FILE *out, const struct perf_event_header *record)
{
	size_t nr = record->misc % (record->size / sizeof(u64));
	const u64 *numbers = (const void *)record + record->size - nr * sizeof(u64);
	char *text;
	size_t size;
	FILE *word = open_memstream(&text, &size);

	fwrite(record + 1, 1, get_text_length(record), word);
	for (size_t i = 0; i < nr; i++)
		fprintf(word, "%s%llu", i ? "," : "", (unsigned long long)numbers[i]);
	fclose(word);

	write_u32(out, size + 1);
	fwrite(text, 1, size + 1, out);
	free(text);
}

static void write_metadata(FILE *out, const u8 *data, size_t size)
{
	u32 count = 0;

	for_each_record(record, data, size)
		count += record->type == METADATA;
	write_u32(out, count);
	for_each_record(record, data, size) {
		if (record->type == METADATA)
			write_metadata_word(out, record);
	}
}

static void write_appendix(FILE *out, const u8 *data, size_t size)
{
	size_t length = 0;

	for_each_record(record, data, size)
		length += record->type == APPENDIX ? get_text_length(record) : 0;
	if (length)
		fprintf(out, "# perf=boot appendix %zu\n", length);
	for_each_record(record, data, size) {
		if (record->type == APPENDIX)
			fwrite(record + 1, 1, get_text_length(record), out);
	}
}

/* With @drop_samples, omit every other sample and wait, so that diff finds changes. */
static void write_profile(const char *path, const u8 *data, size_t size, bool drop_samples)
{
	struct perf_file_header header = *(const struct perf_file_header *)original;
	const void *old = original + header.data.offset + header.data.size;
	struct perf_file_section table[HEADER_FEAT_BITS];
	size_t nr = bitmap_weight(header.adds_features, HEADER_FEAT_BITS), i = 0, feature;
	u32 cpus = 1, count = 0;
	FILE *out;

	/* Some file systems flush a file that is written over. */
	unlink(path);
	out = fopen(path, "w");
	fwrite(original, 1, header.attrs.offset + header.attrs.size, out);
	for_each_record(record, data, size) {
		if (record->type == NAMES)
			fwrite(record + 1, 1, get_text_length(record), out);
		if (record->type == CPUS)
			cpus = record->misc;
	}

	header.data.offset = roundup(ftell(out), 8);
	fseek(out, header.data.offset, SEEK_SET);
	for_each_record(record, data, size) {
		if (record->type < METADATA &&
		    !(drop_samples && is_cpu_sample_or_wait(record) && ++count % 2))
			fwrite(record, 1, record->size, out);
	}
	header.data.size = ftell(out) - header.data.offset;

	memcpy(table, old, nr * sizeof(*table));
	fwrite(table, sizeof(*table), nr, out);
	for_each_set_bit(feature, header.adds_features, HEADER_FEAT_BITS) {
		u64 start = ftell(out);

		if (feature == HEADER_CMDLINE)
			write_metadata(out, data, size);
		else if (feature == HEADER_NRCPUS)
			fwrite((u32[]){ cpus, cpus }, sizeof(u32), 2, out);
		else
			fwrite(original + table[i].offset, 1, table[i].size, out);
		table[i++] = (struct perf_file_section){ start, ftell(out) - start };
	}
	write_appendix(out, data, size);

	fseek(out, header.data.offset + header.data.size, SEEK_SET);
	fwrite(table, sizeof(*table), nr, out);
	rewind(out);
	fwrite(&header, sizeof(header), 1, out);
	require(!fclose(out));
}

/* Scale the recorded durations by @eighths / 8. The path must still cover the boot exactly. */
static void check_scaled_path(const struct boot_profile *profile, unsigned int eighths)
{
	u64 *durations = boot_profile__get_durations(profile), finish, end = 0;
	struct boot_path path = {};
	struct boot_timing timing;

	for (size_t i = 0; i < profile->segments.nr; i++)
		durations[i] = durations[i] * eighths / 8;
	boot_timing__init(&timing, profile, durations);

	boot_array__for_each(segment, &profile->segments) {
		u64 segment_end = boot_timing__get_end(&timing, segment);

		require(segment_end >= boot_timing__get_source_time(&timing, segment));
		require(eighths != 8 || segment_end == segment->recorded_end);
	}

	finish = boot_timing__convert_time(&timing, profile->finish.thread, profile->finish.time);
	boot_path__find(&path, &timing, profile->finish.thread, 0, finish);
	boot_array__for_each(step, &path.steps) {
		require(step->start == end);
		end = step->end;
	}
	require(end == finish);

	boot_path__exit(&path);
	boot_timing__exit(&timing);
	free(durations);
}

/* For any records, each nanosecond up to the finish is in exactly one entry of the path. */
static int check_sums(void)
{
	const struct boot_analysis_options options = { .parts = BOOT_PART_BREAKDOWN };
	const struct boot_profile *profile = boot_profile__read(&(struct boot_input){ INPUT });
	const struct boot_analysis *analysis;
	u64 sum = 0;

	if (!profile)
		return BOOT_EXIT_ERROR;

	analysis = boot_analysis__new(profile, &options);
	boot_array__for_each(entry, &analysis->breakdown.entries) {
		require((*entry)->time <= profile->finish.time);
		sum += (*entry)->time;
	}
	require(sum == profile->finish.time);

	check_scaled_path(profile, 8);
	check_scaled_path(profile, 3);
	check_scaled_path(profile, 13);

	boot_analysis__delete(analysis);
	boot_profile__delete(profile);
	return 0;
}

static const char **get_command_words(const struct perf_event_header *command)
{
	return commands[command->misc % ARRAY_SIZE(commands)];
}

/* Returns the exit status. */
static int run_command_words(const struct perf_event_header *command, char **output, size_t *size)
{
	const char **words = get_command_words(command);
	char *text = strndup((const char *)(command + 1), get_text_length(command));
	const char *argv[ARRAY_SIZE(*commands) + 1] = {};
	FILE *real_stdout = stdout;
	size_t argc;
	int status;

	for (argc = 0; argc < ARRAY_SIZE(*commands) && words[argc]; argc++)
		argv[argc] = *words[argc] ? words[argc] : text;

	stdout = open_memstream(output, size);
	if (!strcmp(argv[0], "report"))
		status = cmd_boot_report(argc, argv);
	else if (!strcmp(argv[0], "timeline"))
		status = cmd_boot_timeline(argc, argv);
	else if (!strcmp(argv[0], "simulate"))
		status = cmd_boot_simulate(argc, argv);
	else if (!strcmp(argv[0], "diff"))
		status = cmd_boot_diff(argc, argv);
	else
		status = check_sums();
	fclose(stdout);
	stdout = real_stdout;
	free(text);
	return status;
}

static void check_command(const struct perf_event_header *command)
{
	char *output;
	size_t size;
	int status = run_command_words(command, &output, &size);

	require(status >= 0 && status <= BOOT_EXIT_ERROR);
	require(status != BOOT_EXIT_ERROR || !size);
	/* The output must have no control characters. */
	for (size_t i = 0; i < size; i++)
		require((u8)output[i] >= ' ' || output[i] == '\n' || output[i] == '\t');
	free(output);
}

int fuzz_initialize(int *argc, char ***argv)
{
	FILE *in = fopen(getenv("FUZZ_PROFILE") ?: "", "r");

	require(in && fread(original, 1, sizeof(original), in) && feof(in));
	fclose(in);
	page_size = sysconf(_SC_PAGE_SIZE);
	/* The paths in a profile must not lead to this machine's files. */
	symbol_conf.symfs = ".";
	set_buildid_dir(".");
	return 0;
}

size_t fuzz_mutate(u8 *data, size_t size, size_t max_size, unsigned int seed)
{
	return fuzz_mutate_records(data, size, max_size, seed, SIZE_OFFSET);
}

int fuzz_one(const u8 *data, size_t size)
{
	for_each_record(record, data, size) {
		if (record->type != COMMAND)
			continue;
		write_profile(INPUT, data, size, false);
		if (!strcmp(get_command_words(record)[0], "diff"))
			write_profile(BASE, data, size, true);
		check_command(record);
		break;
	}
	return 0;
}
