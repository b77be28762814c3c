// SPDX-License-Identifier: GPL-2.0
/*
 * Resolves the paths of inputs and outputs. Opening /dev/stdout would give a descriptor
 * with its own offset and flags, and renaming a file to a link would replace the link.
 */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <sys/stat.h>
#include <linux/kernel.h>
#include "util/boot/base/text.h"
#include "target.h"

#define MAX_LINK_COUNT 40

/* Return the directory of @path with a trailing slash, in canonical form if it exists. */
static const char *resolve_directory(const char *path)
{
	const char *directory = boot_format("%.*s", (int)(basename(path) - path), path);
	char canonical[PATH_MAX];

	if (!realpath(*directory ? directory : ".", canonical))
		return directory;
	return boot_format("%s/", strcmp(canonical, "/") ? canonical : "");
}

/* Return the descriptor that @name in @directory denotes, or -1. */
static int parse_descriptor(const char *directory, const char *name)
{
	static const char * const standard_names[] = { "stdin", "stdout", "stderr" };
	int fd, length;

	for (fd = 0; fd < (int)ARRAY_SIZE(standard_names); fd++) {
		if (!strcmp(directory, "/dev/") && !strcmp(name, standard_names[fd]))
			return fd;
	}
	if (sscanf(name, "%9d%n", &fd, &length) != 1 || fd < 0 || name[length])
		return -1;
	return !strcmp(directory, "/dev/fd/") || !strcmp(directory, "/proc/self/fd/") ||
	       !strcmp(directory, resolve_directory("/proc/self/fd/")) ? fd : -1;
}

int boot_target__resolve(struct boot_target *target, const char *path, int dash_fd)
{
	struct stat st;
	/* This also applies the kernel's restrictions on following links. */
	int error = stat(path, &st) ? errno : 0;

	*target = (struct boot_target){ .path = path, .fd = dash_fd };
	if (!strcmp(path, "-"))
		return 0;

	for (int link_count = 0; link_count <= MAX_LINK_COUNT; link_count++) {
		const char *directory = resolve_directory(path), *name = basename(path);
		char link[PATH_MAX];
		ssize_t length;

		target->path = boot_format("%s%s", directory, name);
		target->fd = parse_descriptor(directory, name);
		/* Only the kernel can follow the link for a descriptor of another process. */
		if (target->fd >= 0 || !fnmatch("/proc/*/fd/", directory, 0))
			return 0;

		length = readlink(target->path, link, sizeof(link));
		if (length < 0) {
			/* A missing file in /dev is a missing device. */
			target->replaceable = error ? strcmp(directory, "/dev/") :
						      S_ISREG(st.st_mode);
			errno = error;
			return error && error != ENOENT ? -1 : 0;
		}
		path = boot_format("%s%.*s", *link == '/' ? "" : directory, (int)length, link);
	}
	errno = ELOOP;
	return -1;
}

int boot_target__open(const struct boot_target *target, int flags)
{
	struct stat st;

	if (target->fd >= 0)
		return fcntl(target->fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	if (!target->replaceable) {
		flags &= ~(O_CREAT | O_TRUNC);
		if (!stat(target->path, &st) && S_ISREG(st.st_mode))
			flags |= O_APPEND;
	}
	return open(target->path, flags | O_CLOEXEC | O_NOCTTY, 0666);
}

bool boot_is_same_file(int fd1, int fd2)
{
	struct stat st1, st2;

	return !fstat(fd1, &st1) && !fstat(fd2, &st2) && st1.st_dev == st2.st_dev &&
	       st1.st_ino == st2.st_ino;
}
