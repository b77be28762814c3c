/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_REDACT_H
#define __PERF_BOOT_REDACT_H

struct boot_metadata;

/* Return "perf=boot" with those of its options on the kernel command line that are known. */
const char *boot_redact_cmdline(const struct boot_metadata *metadata);

/* Return @warning, or a substitute if it quotes more of the command line than an option. */
const char *boot_redact_warning(const struct boot_metadata *metadata, const char *warning);

#endif /* __PERF_BOOT_REDACT_H */
