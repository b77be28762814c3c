/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_TARGET_H
#define __PERF_BOOT_TARGET_H

#include <stdbool.h>

/* What a path on the command line denotes, after its symbolic links. */
struct boot_target {
	const char *path;	/* the file need not exist */
	int fd;			/* the inherited descriptor that the path names, or -1 */
	bool replaceable;	/* a regular file or none, in a directory that can hold files */
};

/*
 * Resolve @path. "-" denotes @dash_fd, and names such as /dev/stdout denote their
 * descriptor even if /dev or /proc lacks them. Return 0, or -1 with errno set.
 */
int boot_target__resolve(struct boot_target *target, const char *path, int dash_fd);

/*
 * Return a new descriptor for @target, or -1 with errno set. An inherited descriptor is
 * duplicated, so it keeps its offset and its flags. Otherwise @flags are those of open(),
 * but only a replaceable target is created or truncated.
 */
int boot_target__open(const struct boot_target *target, int flags);

/* Return whether both descriptors refer to the same file, pipe or device. */
bool boot_is_same_file(int fd1, int fd2);

#endif /* __PERF_BOOT_TARGET_H */
