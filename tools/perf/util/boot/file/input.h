/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_INPUT_H
#define __PERF_BOOT_INPUT_H

struct boot_file;

/*
 * Read @fd, which this closes, and set @file->data.path to a regular file with its decoded
 * contents. Return a descriptor that must stay open while that path is in use, or store an
 * error in @file and return -EINVAL.
 */
int boot_file__decode_input(struct boot_file *file, int fd);

/* Likewise for @file->name, which is "-" for standard input. */
int boot_file__open_input(struct boot_file *file);

#endif /* __PERF_BOOT_INPUT_H */
