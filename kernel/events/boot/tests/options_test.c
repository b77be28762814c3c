// SPDX-License-Identifier: GPL-2.0

#include <linux/ctype.h>

#include "tests/fixture.h"

static char message[256] __initdata;
static unsigned int message_count __initdata;

static __printf(1, 2) void __init record_rejection(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(message, sizeof(message), fmt, args);
	va_end(args);
	message_count++;
}

static bool __init parse_parameter(struct perf_boot_options *options, const char *parameter)
{
	static const struct perf_boot_options defaults __initconst = PERF_BOOT_DEFAULTS;
	char copy[256];

	memcpy(options, &defaults, sizeof(defaults));
	message_count = 0;
	strscpy(copy, parameter, sizeof(copy));
	return perf_boot_parse_options(options, copy, record_rejection);
}

#define EXPECT_OPTION(parameter, member, value)						\
do {											\
	KUNIT_EXPECT_TRUE(test, parse_parameter(&options, "boot," parameter));		\
	KUNIT_EXPECT_EQ_MSG(test, (u64)options.member, (u64)(value), "%s", parameter);	\
	KUNIT_EXPECT_EQ_MSG(test, message_count, 0, "%s", parameter);			\
} while (0)

static void __init all_spellings_are_accepted(struct kunit *test)
{
	static struct perf_boot_options options __initdata;

	EXPECT_OPTION("", freq, CONFIG_PERF_BOOT_FREQ);
	EXPECT_OPTION("freq=2000", freq, 2000);
	EXPECT_OPTION("freq=2000hz", freq, 2000);
	EXPECT_OPTION("freq=2k", freq, 2000);
	EXPECT_OPTION("FREQ=2kHz", freq, 2000);
	EXPECT_OPTION("freq=2.5khz", freq, 2500);
	EXPECT_OPTION(" freq = '2 kHz' ,", freq, 2000);
	EXPECT_OPTION("freq=0100", freq, 100);
	EXPECT_OPTION("size=16MB", size, SZ_16M);
	EXPECT_OPTION("size=16m", size, SZ_16M);
	EXPECT_OPTION("size=\"16MiB\"", size, SZ_16M);
	EXPECT_OPTION("size=512k", size, SZ_512K);
	EXPECT_OPTION("size=0.5G", size, SZ_512M);
	EXPECT_OPTION("size=65536", size, SZ_64K);
	EXPECT_OPTION("depth=0", depth, 0);
	EXPECT_OPTION("depth=127", depth, 127);
	EXPECT_OPTION("event=Cycles", event, PERF_BOOT_EVENT_CYCLES);
	EXPECT_OPTION("event=cpu-clock", event, PERF_BOOT_EVENT_CPU_CLOCK);
	EXPECT_OPTION("early=checkpoints", checkpoints, true);
	EXPECT_OPTION("early=checkpoints,early=auto", checkpoints, false);
	EXPECT_OPTION("summary", summary, true);
	EXPECT_OPTION("summary=off", summary, false);
	EXPECT_OPTION("stop=manual", stop, PERF_BOOT_STOP_MANUAL);
	EXPECT_OPTION("stop=init", stop, PERF_BOOT_STOP_INIT);
	EXPECT_OPTION("stop=30s", stop, 30ULL * NSEC_PER_SEC);
	EXPECT_OPTION("stop=500MS", stop, 500 * NSEC_PER_MSEC);
	EXPECT_OPTION("waits=50us", waits, 50 * NSEC_PER_USEC);
	EXPECT_OPTION("waits=0", waits, 0);
	EXPECT_OPTION("waits=OFF", waits, PERF_BOOT_WAITS_OFF);
	EXPECT_OPTION("branch=ANY_call", branch, PERF_SAMPLE_BRANCH_ANY_CALL);
	EXPECT_OPTION("IrqCalls", irqcalls, true);
	if (IS_ENABLED(CONFIG_EVENT_TRACING)) {
		EXPECT_OPTION("trace=sched:*,Trace='kmem:kfree'", trace.count, 2);
		KUNIT_EXPECT_STREQ(test, &options.trace.globs[1][0], "kmem:kfree");
		EXPECT_OPTION("trace=sched:*,irq,9p:*,summary,depth=3", trace.count, 3);
	}
}

static void __init invalid_option_is_ignored(struct kunit *test)
{
	static const char * const invalid[] __initconst = {
		"freq=9", "freq=21khz", "freq=1mhz", "freq=", "freq", "freq=-5", "freq=1..0k",
		"freq=.", "size=1T", "size=16", "size=99999999999999999999999",
		"size=17179869185G", "trace=", "calls=", "branch=all",
		"depth=128", "event=instructions", "early=nmi", "stop=30", "stop=0s", "waits=100",
		"keep=", "keep=a_name_that_is_too_long", "frequency=1k",
		"freq=10,000", "size=64,5M", "stop=1,5s", "freq=1,000,000hz",
	};
	static struct perf_boot_options expected __initdata, options __initdata;
	char parameter[64], key[16];
	size_t i;

	parse_parameter(&expected, "boot,summary");
	for (i = 0; i < ARRAY_SIZE(invalid); i++) {
		snprintf(parameter, sizeof(parameter), "boot,%s,summary", invalid[i]);
		KUNIT_EXPECT_TRUE(test, parse_parameter(&options, parameter));
		KUNIT_EXPECT_EQ_MSG(test, message_count, 1, "%s", parameter);
		KUNIT_EXPECT_FALSE_MSG(test, memcmp(&options, &expected, sizeof(options)), "%s",
				       parameter);

		strscpy(key, invalid[i], strcspn(invalid[i], "=") + 1);
		KUNIT_EXPECT_NOT_NULL_MSG(test, strstr(message, key), "%s", message);
	}
}

static void __init only_boot_mode_enables_profiling(struct kunit *test)
{
	static struct perf_boot_options options __initdata;

	KUNIT_EXPECT_TRUE(test, parse_parameter(&options, "BOOT"));
	KUNIT_EXPECT_TRUE(test, parse_parameter(&options, "'boot,freq=2k'"));
	KUNIT_EXPECT_EQ(test, options.freq, 2000);
	KUNIT_EXPECT_FALSE(test, parse_parameter(&options, "boots"));
	KUNIT_EXPECT_FALSE(test, parse_parameter(&options, "freq=1k,boot"));
	KUNIT_EXPECT_EQ(test, message_count, 1);
	KUNIT_EXPECT_FALSE(test, perf_boot_parse_options(&options, NULL, record_rejection));
}

static void __init generate_parameter(struct rnd_state *random, char *parameter, size_t size)
{
	static const char * const words[] __initconst = {
		",freq=", ",size=", ",depth=", ",stop=", ",waits=", ",summary", ",", "=", "\"",
		" ", ".", "0", "1", "16", "500", "18446744073709551616",
		"k", "m", "hz", "b", "s", "off",
	};
	unsigned int i;

	strscpy(parameter, "boot,", size);
	for (i = get_seeded_below(random, 10); i; i--)
		strlcat(parameter, words[get_seeded_below(random, ARRAY_SIZE(words))], size);
}

static void __init random_options_are_bounded_and_case_insensitive(struct kunit *test)
{
	static struct perf_boot_options lower __initdata, upper __initdata;
	struct rnd_state random;
	char parameter[256], *c;
	unsigned int i;

	prandom_seed_state(&random, 1);
	for (i = 0; i < 2000; i++) {
		generate_parameter(&random, parameter, sizeof(parameter));
		KUNIT_ASSERT_TRUE(test, parse_parameter(&lower, parameter));
		KUNIT_EXPECT_TRUE_MSG(test, lower.freq >= PERF_BOOT_MIN_FREQ &&
				      lower.freq <= PERF_BOOT_MAX_FREQ &&
				      lower.depth <= PERF_BOOT_MAX_DEPTH &&
				      lower.size <= PERF_BOOT_MAX_SIZE &&
				      (!lower.size || lower.size >= PERF_BOOT_MIN_SIZE),
				      "%s", parameter);

		for (c = parameter; *c; c++)
			*c = toupper(*c);
		parse_parameter(&upper, parameter);
		KUNIT_EXPECT_FALSE_MSG(test, memcmp(&lower, &upper, sizeof(lower)), "%s",
				       parameter);
	}
}

static struct kunit_case cases[] __refdata = {
	KUNIT_CASE(all_spellings_are_accepted),
	KUNIT_CASE(invalid_option_is_ignored),
	KUNIT_CASE(only_boot_mode_enables_profiling),
	KUNIT_CASE(random_options_are_bounded_and_case_insensitive),
	{ }
};

static struct kunit_suite options_suite = { .name = "perf_boot_options", .test_cases = cases };

kunit_test_init_section_suites(&options_suite);
