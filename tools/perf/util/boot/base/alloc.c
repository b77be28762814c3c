// SPDX-License-Identifier: GPL-2.0
/* Allocation that cannot fail. */
#include <stdio.h>
#include "alloc.h"

void *boot_check_alloc(void *allocation)
{
	if (!allocation) {
		/* Not pr_err(), which is muted while a profile is open. */
		fputs("perf boot: out of memory\n", stderr);
		exit(2);
	}
	return allocation;
}
