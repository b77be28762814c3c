// SPDX-License-Identifier: GPL-2.0
/* Reports ignored options and degraded recording, in the kernel log and in the profile. */

#include <linux/kernel.h>
#include <linux/spinlock.h>
#include <linux/string.h>

#include "base/warnings.h"

char perf_boot_warnings[PERF_BOOT_WARNINGS_SIZE];

/**
 * perf_boot_warn() - report an ignored option or a degraded recording
 * @fmt: printf format of one line, without a newline
 * @...: the arguments of @fmt
 *
 * Prints at error level, which a quiet console shows, and stores the line for the profile.
 *
 * Context: Any context except NMI.
 */
void perf_boot_warn(const char *fmt, ...)
{
	static DEFINE_RAW_SPINLOCK(lock);	/* protects perf_boot_warnings */
	struct va_format message = { .fmt = fmt };
	unsigned long flags;
	size_t used;
	va_list args;

	va_start(args, fmt);
	message.va = &args;
	pr_err("%pV\n", &message);

	raw_spin_lock_irqsave(&lock, flags);
	used = strlen(perf_boot_warnings);
	scnprintf(perf_boot_warnings + used, sizeof(perf_boot_warnings) - used, "%pV\n",
		  &message);
	raw_spin_unlock_irqrestore(&lock, flags);
	va_end(args);
}
