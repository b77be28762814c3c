// SPDX-License-Identifier: GPL-2.0
/* Fuzzes the parser of perf=, and the globs that it accepts. An input is the parameter's value. */

#include <linux/ctype.h>
#include <linux/slab.h>

#include "base/globs.h"
#include "base/warnings.h"
#include "fuzz.h"

/* A warning must fit one line of the kernel log, and leave space for others in the profile. */
#define MAX_WARNING_SIZE	256

struct result {
	struct perf_boot_options	options;
	bool				enabled;
	unsigned int			warnings;
};

static unsigned int warnings;

void perf_boot_warn(const char *fmt, ...)
{
	char text[MAX_WARNING_SIZE];
	va_list args;
	int length;

	va_start(args, fmt);
	length = vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	require(length > 0 && length < sizeof(text));
	/* The profile stores one warning per line. */
	while (length--)
		require(!iscntrl(text[length]));
	warnings++;
}

/* Parses a copy of the exact size, so that ASan detects a read past its end. */
static void parse_input(struct result *result, const char *prefix, const u8 *data, size_t size,
			bool swap_case)
{
	size_t i, start = strlen(prefix);
	char *parameter = kzalloc(start + size + 1, GFP_KERNEL);

	memcpy(parameter, prefix, start);
	for (i = 0; i < size; i++) {
		parameter[start + i] = data[i];
		if (swap_case && isascii(data[i]) && isalpha(data[i]))
			parameter[start + i] ^= 'a' ^ 'A';
	}

	memset(result, 0, sizeof(*result));
	result->options = (struct perf_boot_options)PERF_BOOT_DEFAULTS;
	warnings = 0;
	result->enabled = perf_boot_parse_options(&result->options, parameter,
						  perf_boot_warn);
	result->warnings = warnings;
	kfree(parameter);
}

static void check_globs(struct perf_boot_globs *globs, const char *system, const char *name)
{
	unsigned int i;

	require(globs->count <= PERF_BOOT_MAX_GLOBS);
	for (i = 0; i < globs->count; i++)
		require(*globs->globs[i] && memchr(globs->globs[i], 0, PERF_BOOT_GLOB_SIZE));

	require(perf_boot_globs_match(globs, system, name, true) == !!*globs->matched);
	warnings = 0;
	perf_boot_globs_report(globs, "option", "name");
	require(warnings + __builtin_popcountl(*globs->matched) == globs->count);
}

static void check_limits(struct perf_boot_options *options)
{
	require(options->freq >= PERF_BOOT_MIN_FREQ && options->freq <= PERF_BOOT_MAX_FREQ);
	require(!options->size ||
		(options->size >= PERF_BOOT_MIN_SIZE && options->size <= PERF_BOOT_MAX_SIZE));
	require(options->depth <= PERF_BOOT_MAX_DEPTH);
	require(options->waits == PERF_BOOT_WAITS_OFF || options->waits <= 60ULL * NSEC_PER_SEC);
	require(options->stop == PERF_BOOT_STOP_RUNNING || options->stop == PERF_BOOT_STOP_MANUAL ||
		(options->stop >= NSEC_PER_MSEC && options->stop <= 3600ULL * NSEC_PER_SEC));
	require(memchr(options->keep, 0, sizeof(options->keep)));
	check_globs(&options->trace, "sched", "sched_switch");
	check_globs(&options->calls, NULL, "pci_scan_slot");
}

/* Names, which follow all other options, keep their case. */
static bool is_same_result(const struct result *a, const struct result *b)
{
	return a->enabled == b->enabled && a->warnings == b->warnings &&
	       !memcmp(&a->options, &b->options, offsetof(struct perf_boot_options, keep)) &&
	       !strcasecmp(a->options.keep, b->options.keep) &&
	       a->options.trace.count == b->options.trace.count &&
	       a->options.calls.count == b->options.calls.count;
}

int fuzz_one(const u8 *data, size_t size)
{
	static struct result baseline, variant;

	parse_input(&baseline, "", data, size, false);
	parse_input(&variant, "", data, size, true);
	require(is_same_result(&baseline, &variant));
	parse_input(&variant, " \"", data, size, false);
	require(is_same_result(&baseline, &variant));

	/* A rejected mode changes no option and produces exactly one warning. */
	if (!baseline.enabled) {
		parse_input(&variant, "", NULL, 0, false);
		require(baseline.warnings == 1 && is_same_result(&baseline, &variant));
	}
	check_limits(&baseline.options);
	return 0;
}
