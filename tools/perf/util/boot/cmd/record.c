// SPDX-License-Identifier: GPL-2.0
/* perf boot record: saves the running kernel's boot profile. */
#include "util/boot/base/command-name.h"
#include "util/boot/record/save.h"
#include "commands.h"

int cmd_boot_record(int argc, const char **argv)
{
	const char * const usage[] = { boot_format_usage("record [<options>]"), NULL };
	struct boot_save_options save = {};
	bool ignored;
	const struct option options[] = {
		BOOT_SAVE_OUTPUT_OPTIONS(&save),
		OPT_BOOLEAN(0, "previous", &save.previous,
			    "save the profile of the previous boot (keep=)"),
		OPT_BOOLEAN(0, "release", &save.release,
			    "free the kernel's copy once the file is on disk"),
		OPT_BOOLEAN(0, "boot", &ignored, "implied; accepted as in perf record"),
		OPT_END()
	};

	if (parse_options(argc, argv, options, usage, 0)) {
		pr_err("Unexpected argument '%s': name the output file with -o.\n", argv[0]);
		return BOOT_EXIT_ERROR;
	}
	return boot_save_profile(&save) ? BOOT_EXIT_ERROR : 0;
}
