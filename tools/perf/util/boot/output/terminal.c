// SPDX-License-Identifier: GPL-2.0
/* Line layout for the text outputs. */
#include <string.h>
#include <linux/kernel.h>
#include "util/boot/base/text.h"
#include "terminal.h"

/* That of an escaped byte */
#define MAX_CHARACTER_WIDTH 4

void boot_print_wrapped(FILE *out, const char *prefix, int column, const char *text)
{
	int width = max(BOOT_COLUMNS - column, 0);

	for (text = boot_sanitize(text); *text; prefix = "") {
		int length = boot_fit_text(text, width) ?: boot_fit_text(text, MAX_CHARACTER_WIDTH);
		const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;

		if (space && space > text)
			length = space - text;
		fprintf(out, "%s%*s%.*s\n", boot_sanitize(prefix),
			max(column - boot_get_text_width(prefix), 0), "", length, text);
		text += length + strspn(text + length, " ");
	}
}

void boot_print_pair(FILE *out, const char *left, int column, const char *right)
{
	int start = max(column, boot_get_text_width(left) + 2);

	if (start + boot_get_text_width(right) <= BOOT_COLUMNS) {
		boot_print_wrapped(out, left, start, right);
		return;
	}
	boot_print_wrapped(out, "", 0, left);
	boot_print_wrapped(out, "", max(column, 0), right);
}
