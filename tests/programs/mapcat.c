// SPDX-License-Identifier: GPL-2.0
/* Copies standard input to standard output through mmap(). */

#include <err.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

int main(void)
{
	struct stat status;
	void *bytes;

	if (fstat(0, &status))
		err(1, "fstat");
	bytes = mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, 0, 0);
	if (bytes == MAP_FAILED)
		err(1, "mmap");
	return fwrite(bytes, status.st_size, 1, stdout) != 1;
}
