/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_JSON_H
#define __PERF_BOOT_JSON_H

#include <stdbool.h>
#include <stdio.h>
#include "util/boot/model/profile.h"

/* Write a JSON string that is ASCII and safe within HTML. Invalid UTF-8 becomes U+FFFD. */
void boot_json__write_quoted(FILE *out, const char *string);

/* An indented document. In the functions, @key is NULL at the top level and in an array. */
struct boot_json {
	FILE *out;
	int depth;
	bool needs_comma;
};

/* Initialize @json, open the top-level object, and add @schema and its version. */
void boot_json__begin(struct boot_json *json, FILE *out, const char *schema);
void boot_json__open(struct boot_json *json, const char *key, char bracket);
void boot_json__close(struct boot_json *json, char bracket);

/* If @string is NULL, add null. */
void boot_json__add_string(struct boot_json *json, const char *key, const char *string);
void boot_json__add_number(struct boot_json *json, const char *key, s64 number);
void boot_json__add_bool(struct boot_json *json, const char *key, bool value);
void boot_json__add_strings(struct boot_json *json, const char *key,
			    const struct boot_strings *strings);

/* Add the three members that identify a span. */
void boot_json__add_span_identity(struct boot_json *json, enum boot_span_kind kind,
				  const char *name, const char *detail);

#endif /* __PERF_BOOT_JSON_H */
