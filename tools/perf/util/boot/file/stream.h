/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_STREAM_H
#define __PERF_BOOT_STREAM_H

#include <stdbool.h>
#include <stdio.h>

/* Return whether the @size bytes at @data are in perf's pipe format, in either byte order. */
bool boot_stream__has_header(const void *data, size_t size);

/* Write the stream at @data to @out as a perf.data file. Return why that fails, or NULL. */
const char *boot_stream__convert(const void *data, size_t size, FILE *out);

#endif /* __PERF_BOOT_STREAM_H */
