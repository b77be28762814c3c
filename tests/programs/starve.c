// SPDX-License-Identifier: GPL-2.0
/*
 * starve read|mmap FILE [same]
 *
 * Reads FILE with its first allocation failing, then its second, and so on until
 * none is left. Each try must give ENOMEM or a profile, with "same" the very one
 * that no failure gives. Prints the number of tries and of errors.
 */

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static char got[8 << 20], wanted[sizeof(got)];

/* These return the size, or a negative error. */
static ssize_t load_by_read(int file, char *to)
{
	ssize_t size = 0, more;

	while ((more = read(file, to + size, sizeof(got) - size)) > 0)
		size += more;
	/* A live stream has no end. */
	return more && errno != EAGAIN ? -errno : size;
}

static ssize_t load_by_mmap(int file, char *to)
{
	struct stat status;
	void *bytes;

	if (fstat(file, &status))
		return -errno;
	bytes = mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0);
	if (bytes == MAP_FAILED)
		return -errno;
	memcpy(to, bytes, status.st_size);
	munmap(bytes, status.st_size);
	return status.st_size;
}

static ssize_t fetch_file(char **argv, char *to)
{
	int file = open(argv[2], O_RDONLY | O_NONBLOCK);
	ssize_t size;

	if (file < 0)
		return -errno;
	size = strcmp(argv[1], "mmap") ? load_by_read(file, to) : load_by_mmap(file, to);
	close(file);
	return size;
}

/* Returns how many allocations the last setting had still to go. */
static int fail_nth(int n)
{
	static int file;
	char left[16] = "", text[16];

	file = file ?: open("/proc/thread-self/fail-nth", O_RDWR);
	snprintf(text, sizeof(text), "%d", n);
	if (pread(file, left, sizeof(left) - 1, 0) < 0 || write(file, text, strlen(text)) < 0)
		err(1, "fail-nth");
	return atoi(left);
}

int main(int argc, char **argv)
{
	ssize_t size, whole;
	int n = 0, errors = 0;
	bool same = argc > 3, reached;

	/* So that no page fault of ours takes the failure. */
	memset(got, 1, sizeof(got));
	whole = fetch_file(argv, wanted);
	if (whole <= 0)
		errx(1, "%s: %s", argv[2], strerror(-whole));

	do {
		got[0] = 0;
		fail_nth(++n);
		size = fetch_file(argv, got);
		reached = !fail_nth(0);
		if (size < 0 && (size != -ENOMEM || !reached))
			errx(1, "try %d: %s", n, strerror(-size));
		if (size < 0)
			errors++;
		else if (memcmp(got, wanted, same ? whole : 8) || (same && size != whole))
			errx(1, "try %d: other bytes", n);
	} while (reached);

	printf("%d %d\n", n, errors);
	return 0;
}
