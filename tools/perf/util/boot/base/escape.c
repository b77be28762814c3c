// SPDX-License-Identifier: GPL-2.0
/* Escapes the names from a profile for display, and measures their width. */
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <linux/kernel.h>
#include "text.h"

/* Printable characters that look like a space or like nothing, or have no defined glyph */
static const struct {
	wchar_t first, last;
} ambiguous_ranges[] = {
	{ 0xa0, 0xa0 }, { 0xad, 0xad }, { 0x115f, 0x115f }, { 0x1680, 0x1680 },
	{ 0x2000, 0x200a }, { 0x2028, 0x202f }, { 0x205f, 0x205f }, { 0x2800, 0x2800 },
	{ 0x3000, 0x3000 }, { 0x3164, 0x3164 }, { 0xe000, 0xf8ff }, { 0xffa0, 0xffa0 },
	{ 0xfff9, 0xfffc }, { 0xe0000, 0x10ffff },
};

static bool environment_names_utf8(void)
{
	static const char * const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };

	for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
		const char *value = getenv(variables[i]);

		if (value && *value)
			return strcasestr(value, "UTF-8") || strcasestr(value, "UTF8");
	}
	return false;
}

/*
 * Return the user's locale, or NULL. It is not made the global one, because it would
 * change the parsing of options.
 */
static locale_t get_user_locale(void)
{
	static bool is_initialized;
	static locale_t locale;

	if (!is_initialized) {
		is_initialized = true;
		locale = newlocale(LC_CTYPE_MASK, "", NULL);
		/* ssh passes on the name of a locale that may not be installed. */
		if (!locale && environment_names_utf8())
			locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	}
	return locale;
}

/* Return the width of @character in the current locale, or -1 if it must be escaped. */
static int get_character_width(wchar_t character)
{
	int width = wcwidth(character);

	for (size_t i = 0; i < ARRAY_SIZE(ambiguous_ranges); i++) {
		if (character >= ambiguous_ranges[i].first && character <= ambiguous_ranges[i].last)
			return -1;
	}
	/*
	 * A character without width is invisible, or imitates a precomposed one. The scripts
	 * from Devanagari to Tibetan are exempt, because they write vowels with such marks.
	 */
	return width || (character >= 0x900 && character <= 0xfff) ? width : -1;
}

/* Return the size of the character at @text, and set its @width, or -1 if it must be escaped. */
static size_t decode_character(const char *text, int *width)
{
	mbstate_t state = {};
	locale_t previous;
	wchar_t character;
	size_t size;

	*width = *text >= ' ' && *text <= '~' ? 1 : -1;
	if (!(*text & 0x80) || !get_user_locale())
		return 1;

	previous = uselocale(get_user_locale());
	size = mbrtowc(&character, text, strnlen(text, MB_LEN_MAX), &state);
	if (size <= MB_LEN_MAX && !strcmp(nl_langinfo(CODESET), "UTF-8"))
		*width = get_character_width(character);
	uselocale(previous);
	return *width < 0 ? 1 : size;
}

const char *boot_escape(const char *string, const char *separators)
{
	char *copy = boot_new_array(char, strlen(string) * strlen("\\xff") + 1), *end = copy;
	const char *interned;

	while (*string) {
		int width;
		size_t size = decode_character(string, &width);

		if (width < 0 || strchr(separators, *string))
			end += sprintf(end, "\\x%02x", (unsigned char)*string);
		else if (*string == '\\')
			end = stpcpy(end, "\\\\");
		else
			end = mempcpy(end, string, size);
		string += size;
	}
	interned = boot_intern(copy);
	free(copy);
	return interned;
}

int boot_get_text_width(const char *string)
{
	int total = 0, width;

	for (string = boot_sanitize(string); *string; total += width)
		string += decode_character(string, &width);
	return total;
}

int boot_fit_text(const char *text, int width)
{
	const char *end = text;

	while (*end) {
		int character_width;
		size_t size = decode_character(end, &character_width);

		/* An escape sequence is not split. */
		if (*end == '\\') {
			size = strnlen(end, end[1] == 'x' ? 4 : 2);
			character_width = size;
		}
		width -= character_width;
		if (width < 0)
			break;
		end += size;
	}
	return end - text;
}
