/* SPDX-License-Identifier: GPL-2.0 */
/* Return "perf-boot" if perf was started under that name, and otherwise "perf boot". */
#ifndef __PERF_BOOT_COMMAND_NAME_H
#define __PERF_BOOT_COMMAND_NAME_H

const char *boot_get_command_name(void);

/* Return a usage line: the command name, followed by @arguments. */
const char *boot_format_usage(const char *arguments);

#endif /* __PERF_BOOT_COMMAND_NAME_H */
