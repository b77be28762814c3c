// SPDX-License-Identifier: GPL-2.0
/* Removes the parts of a symbol's name that differ between builds of the same source. */
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <symbol/kallsyms.h>
#include "util/boot/base/text.h"
#include "symbol-name.h"

/* __initstub__kmod_<module>__<counter>_<line>_<function><level>; see include/linux/init.h. */
#define STUB_PREFIX "__initstub__"

bool boot_symbol__is_initcall_stub(const char *symbol)
{
	return strstarts(symbol, STUB_PREFIX);
}

/* Return the text after "<digits>_" at the start of @text, or NULL if there is no such start. */
static char *skip_number(char *text)
{
	size_t digit_count = text ? strspn(text, "0123456789") : 0;

	return digit_count && text[digit_count] == '_' ? text + digit_count + 1 : NULL;
}

/* Truncate @name before its initcall level. No level is a suffix of another. */
static bool remove_level(char *name)
{
	static const char * const levels[] = {
		"0", "1", "1s", "2", "2s", "3", "3s", "4", "4s", "5", "5s", "6", "6s", "7", "7s",
		"early", "rootfs", "con",
	};
	size_t length = strlen(name);

	for (size_t i = 0; i < ARRAY_SIZE(levels); i++) {
		size_t level_length = strlen(levels[i]);

		if (length > level_length && !strcmp(name + length - level_length, levels[i])) {
			name[length - level_length] = '\0';
			return true;
		}
	}
	return false;
}

/* Return the function name within @stub, or all of @stub if it is malformed. */
static const char *unwrap_stub(char *stub)
{
	/* A module name can contain "__", so look for the first one that two numbers follow. */
	for (char *pos = stub + strlen(STUB_PREFIX); (pos = strstr(pos, "__")); pos++) {
		char *function = skip_number(skip_number(pos + 2));

		if (function && remove_level(function))
			return function;
	}
	return stub;
}

const char *boot_symbol__get_kernel_name(const char *symbol)
{
	char name[KSYM_NAME_LEN];

	scnprintf(name, sizeof(name), "%.*s", (int)strcspn(symbol, ". ") ?: KSYM_NAME_LEN - 1,
		  symbol);
	return boot_intern(boot_symbol__is_initcall_stub(name) ? unwrap_stub(name) : name);
}

/* Other periods stay, because they are part of the name in languages such as Go. */
const char *boot_symbol__get_user_name(const char *symbol)
{
	static const char * const suffixes[] = { ".llvm.", ".lto_priv.", ".__uniq." };
	char *copy = boot_check_alloc(strdup(symbol));
	const char *name;

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		char *suffix = strstr(copy, suffixes[i]);

		if (suffix && strspn(suffix + strlen(suffixes[i]), "0123456789"))
			*suffix = '\0';
	}
	name = boot_intern(copy);
	free(copy);
	return name;
}
