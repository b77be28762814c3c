// SPDX-License-Identifier: GPL-2.0
/* A module that brings a tracepoint and a function to trace, and uses both in its init. */

#include <linux/module.h>

#define CREATE_TRACE_POINTS
#include "with_tracepoint.h"

static noinline void traced_in_module(int number)
{
	trace_injected(number);
}

static int __init with_tracepoint_init(void)
{
	int number;

	for (number = 0; number < 3; number++)
		traced_in_module(number);
	return 0;
}
module_init(with_tracepoint_init);

static void __exit with_tracepoint_exit(void)
{
}
module_exit(with_tracepoint_exit);

MODULE_DESCRIPTION("Brings a tracepoint");
MODULE_LICENSE("GPL");
