// SPDX-License-Identifier: GPL-2.0
/* With late.ms=, the kernel works for that long between SYSTEM_RUNNING and the exec of init. */

#include <linux/binfmts.h>
#include <linux/init.h>

#include "inject.h"

INJECT_OPTION(ms);

static int delay_first_exec(struct linux_binprm *program)
{
	if (ms)
		inject_burn(xchg(&ms, 0));
	return -ENOEXEC;
}

static int __init register_slow_format(void)
{
	static struct linux_binfmt format = { .load_binary = delay_first_exec };

	if (ms)
		insert_binfmt(&format);
	return 0;
}
late_initcall(register_slow_format);
