// SPDX-License-Identifier: GPL-2.0

#include <linux/kernel.h>

#include "base/output.h"

/**
 * perf_boot_printf() - append formatted text, without a NUL
 * @out: the output buffer
 * @fmt: printf format
 * @...: the arguments of @fmt
 *
 * The buffer needs one byte after the text, so the text must not be the last output.
 *
 * Context: Any context.
 */
void perf_boot_printf(struct perf_boot_output *out, const char *fmt, ...)
{
	size_t available = out->size - min(out->used, out->size);
	va_list args;

	va_start(args, fmt);
	out->used += vsnprintf(available ? (char *)out->buffer + out->used : NULL,
			       min_t(size_t, available, INT_MAX), fmt, args);
	va_end(args);
}
