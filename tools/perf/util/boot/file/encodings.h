/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_ENCODINGS_H
#define __PERF_BOOT_ENCODINGS_H

#include <stddef.h>

/* A compression format or a text encoding, and the filter that reverses it. */
struct boot_encoding;

/* Return the encoding of the @size bytes at @data, or NULL if none is recognized. */
const struct boot_encoding *boot_encoding__detect(const char *data, size_t size);

/* Decode the @size bytes at @data to @out_fd. Return why that fails, or NULL. */
const char *boot_encoding__decode(const struct boot_encoding *encoding, const char *data,
				  size_t size, int out_fd);

#endif /* __PERF_BOOT_ENCODINGS_H */
