/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_UNITS_H
#define __PERF_BOOT_UNITS_H

#include <linux/types.h>

/* Return @ns in milliseconds, interned and without a unit: "12.3", or from 1000 on "1234". */
const char *boot_format_ms(s64 ns);

/* Return @bytes, interned, as "512 MiB" or "1.5 GiB". */
const char *boot_format_size(u64 bytes);

/* Parse "5%" or "5". Return 0 or -EINVAL. */
int boot_parse_percent(const char *text, double *percent);

/* Parse "300ms", "1.5 S" or "50us". The default unit is ms. Return 0 or -EINVAL. */
int boot_parse_time(const char *text, u64 *ns);

/*
 * Parse two times that are separated by ",", "-", ":" or "..". An omitted time leaves
 * @start or @end unchanged. Return 0 or -EINVAL.
 */
int boot_parse_time_range(const char *text, u64 *start, u64 *end);

/* Return @part as a percentage of @whole, or 0 if @whole is 0. */
static inline double boot_get_percent(u64 part, u64 whole)
{
	return whole ? 100.0 * part / whole : 0;
}

#endif /* __PERF_BOOT_UNITS_H */
