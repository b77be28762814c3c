// SPDX-License-Identifier: GPL-2.0
/* Formatting and parsing of times, sizes and percentages. */
#include <errno.h>
#include <math.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "text.h"
#include "units.h"

#define NUMBER_CHARACTERS "0123456789. "

const char *boot_format_ms(s64 ns)
{
	double ms = ns / 1e6;

	return boot_format("%.*f", fabs(ms) < 999.95 ? 1 : 0, ms);
}

const char *boot_format_size(u64 bytes)
{
	double mib = bytes / 1048576.0;

	return mib < 1000 ? boot_format("%.0f MiB", mib) : boot_format("%.1f GiB", mib / 1024);
}

int boot_parse_percent(const char *text, double *percent)
{
	char *end;

	*percent = strtod(text, &end);
	if (end == text || !(*percent >= 0 && *percent < 1e6))
		return -EINVAL;
	end = skip_spaces(end);
	return *skip_spaces(end + (*end == '%')) ? -EINVAL : 0;
}

int boot_parse_time(const char *text, u64 *ns)
{
	static const struct {
		const char *name;
		double ns;
	} units[] = {
		{ "ns", 1 }, { "us", 1e3 }, { "usec", 1e3 }, { "\xc2\xb5s", 1e3 }, { "", 1e6 },
		{ "ms", 1e6 }, { "msec", 1e6 }, { "s", 1e9 }, { "sec", 1e9 }, { "min", 60e9 },
	};
	char *end, unit[8];
	double number = strtod(text, &end);

	if (end == text || !(number >= 0) || strlen(end) >= sizeof(unit))
		return -EINVAL;
	scnprintf(unit, sizeof(unit), "%s", end);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (!strcasecmp(strim(unit), units[i].name) && number * units[i].ns < 1e18) {
			*ns = number * units[i].ns + 0.5;
			return 0;
		}
	}
	return -EINVAL;
}

int boot_parse_time_range(const char *text, u64 *start, u64 *end)
{
	const char *dots = strstr(text, "..");
	int length = dots ? dots - text : (int)strcspn(text, ",-:");
	const char *first = boot_format("%.*s", length, text), *second;

	if (!text[length])
		return -EINVAL;
	second = skip_spaces(text + length + (dots ? 2 : 1));

	/* A first time without a unit takes that of the second, as in "1-2s". */
	if (*first && !first[strspn(first, NUMBER_CHARACTERS)])
		first = boot_format("%s%s", first, second + strspn(second, NUMBER_CHARACTERS));
	if (*first && boot_parse_time(first, start))
		return -EINVAL;
	return *second ? boot_parse_time(second, end) : 0;
}
