// SPDX-License-Identifier: GPL-2.0
/* perf record --boot: rejects the options of perf record that cannot apply. */
#include <errno.h>
#include <string.h>
#include "util/boot/base/alloc.h"
#include "record.h"
#include "save.h"

void boot_record__copy_arguments(struct boot_record *record, int argc, const char **argv)
{
	record->argc = argc;
	record->argv = boot_new_array(const char *, argc + 1);
	memcpy(record->argv, argv, argc * sizeof(*argv));
}

int boot_record__run(struct boot_record *record)
{
	static const char * const usage[] = { "perf record --boot [<options>]", NULL };
	struct boot_save_options save = { .previous = record->previous,
					  .release = record->release };
	const struct option options[] = {
		BOOT_RECORD_OPTIONS(record),
		BOOT_SAVE_OUTPUT_OPTIONS(&save),
		OPT_END()
	};

	if (!record->boot) {
		pr_err("--%s needs --boot.\n", record->release ? "release" : "previous");
		return -EINVAL;
	}
	if (parse_options(record->argc, record->argv, options, usage, PARSE_OPT_KEEP_UNKNOWN)) {
		pr_err("'%s' makes no sense with --boot, which only saves the kernel's profile.\n",
		       record->argv[0]);
		pr_err("Leave it out; the kernel's perf=boot flag takes the options.\n");
		return -EINVAL;
	}
	return boot_save_profile(&save);
}
