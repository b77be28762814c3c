// SPDX-License-Identifier: GPL-2.0
/* A JSON writer. The helpers in data-convert-json.c are private to it. */
#include <inttypes.h>
#include "json.h"

#define SCHEMA_VERSION		1
#define REPLACEMENT_CHARACTER	0xfffd

/* Decode the non-ASCII character at @string, and advance by it, or by one byte if invalid. */
static u32 decode_utf8(const u8 **string)
{
	static const u32 min_codes[] = { 0, 0x80, 0x800, 0x10000 };
	const u8 *bytes = (*string)++;
	int tail_length = *bytes >= 0xf0 ? 3 : *bytes >= 0xe0 ? 2 : 1;
	u32 code = *bytes & (0x3f >> tail_length);

	if (*bytes < 0xc0 || *bytes > 0xf4)
		return REPLACEMENT_CHARACTER;
	for (int i = 1; i <= tail_length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return REPLACEMENT_CHARACTER;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	if (code < min_codes[tail_length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return REPLACEMENT_CHARACTER;
	*string += tail_length;
	return code;
}

void boot_json__write_quoted(FILE *out, const char *string)
{
	const u8 *pos = (const u8 *)string;

	putc_unlocked('"', out);
	while (*pos) {
		u32 code = *pos < 0x80 ? *pos++ : decode_utf8(&pos);

		if (code > 0xffff)
			fprintf(out, "\\u%04x\\u%04x", 0xd7c0 + (code >> 10),
				0xdc00 + (code & 0x3ff));
		else if (code == '"' || code == '\\')
			fprintf(out, "\\%c", code);
		else if (code < ' ' || code > '~' || code == '<')
			fprintf(out, "\\u%04x", code);
		else
			putc_unlocked(code, out);
	}
	putc_unlocked('"', out);
}

static void begin_line(struct boot_json *json)
{
	putc_unlocked('\n', json->out);
	for (int i = 0; i < 2 * json->depth; i++)
		putc_unlocked(' ', json->out);
}

static void begin_value(struct boot_json *json, const char *key)
{
	if (json->depth && json->needs_comma)
		putc_unlocked(',', json->out);
	if (json->depth)
		begin_line(json);
	if (key) {
		boot_json__write_quoted(json->out, key);
		fputs(": ", json->out);
	}
	json->needs_comma = true;
}

void boot_json__open(struct boot_json *json, const char *key, char bracket)
{
	begin_value(json, key);
	fputc(bracket, json->out);
	json->depth++;
	json->needs_comma = false;
}

void boot_json__close(struct boot_json *json, char bracket)
{
	json->depth--;
	if (json->needs_comma)
		begin_line(json);
	fputc(bracket, json->out);
	if (!json->depth)
		begin_line(json);
	json->needs_comma = true;
}

void boot_json__add_string(struct boot_json *json, const char *key, const char *string)
{
	begin_value(json, key);
	if (string)
		boot_json__write_quoted(json->out, string);
	else
		fputs("null", json->out);
}

void boot_json__add_number(struct boot_json *json, const char *key, s64 number)
{
	begin_value(json, key);
	fprintf(json->out, "%" PRId64, number);
}

void boot_json__add_bool(struct boot_json *json, const char *key, bool value)
{
	begin_value(json, key);
	fputs(value ? "true" : "false", json->out);
}

void boot_json__add_strings(struct boot_json *json, const char *key,
			    const struct boot_strings *strings)
{
	boot_json__open(json, key, '[');
	boot_array__for_each(string, strings)
		boot_json__add_string(json, NULL, *string);
	boot_json__close(json, ']');
}

void boot_json__add_span_identity(struct boot_json *json, enum boot_span_kind kind,
				  const char *name, const char *detail)
{
	boot_json__add_string(json, "kind", boot_span_kind__get_name(kind));
	boot_json__add_string(json, "name", name);
	boot_json__add_string(json, "detail", detail);
}

void boot_json__begin(struct boot_json *json, FILE *out, const char *schema)
{
	*json = (struct boot_json){ .out = out };
	boot_json__open(json, NULL, '{');
	boot_json__add_string(json, "schema", schema);
	boot_json__add_number(json, "version", SCHEMA_VERSION);
}
