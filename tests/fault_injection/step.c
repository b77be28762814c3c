// SPDX-License-Identifier: GPL-2.0
/* Slow steps of the early boot, some of which precede the parsing of parameters. */

#include <linux/init.h>
#include <linux/string.h>

#include "inject.h"
#include "step.h"

/* Takes 200 ms if the command line has slow_steps= and, after that, @name. */
void __ref inject_slow_step(const char *name)
{
	static const char *names;

	names = names ?: *boot_command_line ? strstr(boot_command_line, "slow_steps=") ?: "" : NULL;
	if (names && strstr(names, name))
		inject_report(name, inject_spin(200));
}
