/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_SAVE_H
#define __PERF_BOOT_SAVE_H

#include <stdbool.h>
#include <subcmd/parse-options.h>
#include "util/debug.h"

struct boot_save_options {
	const char *output;	/* NULL for perf.data, "-" for standard output */
	bool previous;		/* save the profile of the previous boot */
	bool release;		/* free the kernel's copy afterwards */
};

#define BOOT_SAVE_OUTPUT_OPTIONS(options)						\
	OPT_STRING('o', "output", &(options)->output, "file",				\
		   "output file name (default: perf.data)"),				\
	OPT_BOOLEAN('q', "quiet", &quiet, "don't print any warnings or messages"),	\
	OPT_INCR('v', "verbose", &verbose, "be more verbose")

/* Stop the kernel's recording and save it. On failure, print why and return -errno. */
int boot_save_profile(const struct boot_save_options *options);

#endif /* __PERF_BOOT_SAVE_H */
