// SPDX-License-Identifier: GPL-2.0
/* The name by which messages refer to the command. */
#include <errno.h>
#include <string.h>
#include "command-name.h"
#include "text.h"

const char *boot_get_command_name(void)
{
	return strcmp(program_invocation_short_name, "perf-boot") ? "perf boot" : "perf-boot";
}

const char *boot_format_usage(const char *arguments)
{
	return boot_format("%s %s", boot_get_command_name(), arguments);
}
