/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_TERMINAL_H
#define __PERF_BOOT_TERMINAL_H

#include <stdio.h>

#define BOOT_COLUMNS 80

/* Print @prefix, then @text from @column on, sanitized and wrapped at BOOT_COLUMNS. */
void boot_print_wrapped(FILE *out, const char *prefix, int column, const char *text);

/* Print @left, then @right from @column on. @right gets its own line if both do not fit. */
void boot_print_pair(FILE *out, const char *left, int column, const char *right);

#endif /* __PERF_BOOT_TERMINAL_H */
