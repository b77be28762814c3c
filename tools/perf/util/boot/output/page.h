/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_PAGE_H
#define __PERF_BOOT_PAGE_H

#include <stdio.h>

/* The contents of the files in page/ */
extern const char boot_page_markup[], boot_page_style[], boot_page_script[];

/* Write the parts of the page before and after its JSON data. */
void boot_page__write_prologue(FILE *out);
void boot_page__write_epilogue(FILE *out);

#endif /* __PERF_BOOT_PAGE_H */
