// SPDX-License-Identifier: GPL-2.0
/* load FILE: has the kernel decompress and load a module, and prints how many ns that took. */

#include <linux/module.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "program.h"

int main(int argc, char **argv)
{
	long long start = get_time_ns();

	if (argc != 2 ||
	    syscall(SYS_finit_module, open(argv[1], O_RDONLY), "", MODULE_INIT_COMPRESSED_FILE))
		err(1, "finit_module");
	printf("%lld\n", get_time_ns() - start);
	return 0;
}
