// SPDX-License-Identifier: GPL-2.0

#include "perfdata/names.h"
#include "tests/fixture.h"

#define NAMES_PER_SEED	50

/* Includes the parts that resemble an initcall level or the separators of a stub's name. */
static void generate_identifier(struct rnd_state *random, char *name, size_t size)
{
	static const char * const parts[] = {
		"init", "_", "s", "6", "7s", "con", "early", "rootfs", "llvm", "i8042",
	};
	unsigned int i;

	strscpy(name, "f", size);
	for (i = get_seeded_below(random, 5); i; i--)
		strlcat(name, parts[get_seeded_below(random, ARRAY_SIZE(parts))], size);
}

static void expect_normalized(struct kunit *test, const char *symbol, const char *expected)
{
	char copy[128];

	strscpy(copy, symbol, sizeof(copy));
	KUNIT_EXPECT_STREQ_MSG(test, perf_boot_normalize_name(copy), expected, "%s", symbol);
}

static void check_random_name(struct kunit *test, struct rnd_state *random)
{
	static const char * const levels[] = {
		"early", "0", "1", "1s", "2", "2s", "3", "3s", "4", "4s", "5", "5s", "rootfs",
		"6", "6s", "7", "7s", "con",
	};
	char function[32], module[32], hash[24], symbol[128];

	generate_identifier(random, function, sizeof(function));
	generate_identifier(random, module, sizeof(module));
	snprintf(hash, sizeof(hash), ".llvm.%u", prandom_u32_state(random));

	expect_normalized(test, function, function);
	snprintf(symbol, sizeof(symbol), "%s%s", function, hash);
	expect_normalized(test, symbol, function);

	snprintf(symbol, sizeof(symbol), "__initstub__kmod_%s__%u_%u_%s%s", module,
		 get_seeded_below(random, 1000), 1 + get_seeded_below(random, 9999), function,
		 levels[get_seeded_below(random, ARRAY_SIZE(levels))]);
	expect_normalized(test, symbol, function);
	strlcat(symbol, hash, sizeof(symbol));
	expect_normalized(test, symbol, function);
}

static void lto_symbols_normalize_to_source_names(struct kunit *test)
{
	struct rnd_state random;
	unsigned int seed, i;

	for (seed = 1; seed <= PERF_BOOT_TEST_SEEDS; seed++) {
		prandom_seed_state(&random, seed);
		for (i = 0; i < NAMES_PER_SEED; i++)
			check_random_name(test, &random);
	}
}

static void other_symbols_are_unchanged(struct kunit *test)
{
	static const char * const symbols[] = {
		"", "0xffffffff81000000", "probe.cold", "probe.constprop.0", "init__12_34_net6",
		"__initstub__", "__initstub__kmod_net", "__initstub__kmod_net__12",
		"__initstub__kmod_net__12_34", "__initstub__kmod_net__12_34_",
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(symbols); i++)
		expect_normalized(test, symbols[i], symbols[i]);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(lto_symbols_normalize_to_source_names),
	KUNIT_CASE(other_symbols_are_unchanged),
	{ }
};

static struct kunit_suite suite = { .name = "perf_boot_names", .test_cases = cases };

kunit_test_suite(suite);
