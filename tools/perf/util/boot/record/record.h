/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_RECORD_H
#define __PERF_BOOT_RECORD_H

#include <stdbool.h>

/* The state of the options that perf=boot adds to perf record. */
struct boot_record {
	bool boot, previous, release;
	const char **argv;
	int argc;
};

#define BOOT_RECORD_OPTIONS(record)							\
	OPT_BOOLEAN(0, "boot", &(record)->boot,						\
		    "save the profile that the kernel took of its boot (perf=boot)"),	\
	OPT_BOOLEAN(0, "previous", &(record)->previous,					\
		    "with --boot, save the profile of the previous boot (keep=)"),	\
	OPT_BOOLEAN(0, "release", &(record)->release,					\
		    "with --boot, free the kernel's copy once the file is on disk")

/* Copy @argv. Call this before parse_options(), which removes the options from it. */
void boot_record__copy_arguments(struct boot_record *record, int argc, const char **argv);

/* Replaces the recording if any of BOOT_RECORD_OPTIONS was given. Return 0 or -errno. */
int boot_record__run(struct boot_record *record);

#endif /* __PERF_BOOT_RECORD_H */
