// SPDX-License-Identifier: GPL-2.0
/* One of two modules that are laid out alike, so that each gets the other's addresses. */

#include <linux/module.h>

#include "../inject.h"

static int __init burn_first_init(void)
{
	inject_burn(30);
	return 0;
}
module_init(burn_first_init);

static void __exit burn_first_exit(void)
{
	inject_burn(10);
}
module_exit(burn_first_exit);

MODULE_DESCRIPTION("Burns CPU time in its init and its exit");
MODULE_LICENSE("GPL");
