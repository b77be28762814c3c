// SPDX-License-Identifier: GPL-2.0
/* perf boot diff: compares two boots, or two sets of boots. */
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include "util/boot/base/command-name.h"
#include "util/boot/base/units.h"
#include "util/boot/output/output.h"
#include "commands.h"

/* Without --until, the old boots define the end point, so they must agree on it. */
static bool has_common_end_point(const struct boot_comparison *comparison,
				 const struct boot_finish *finish, const struct boot_input *input)
{
	if (input->end_point.glob || !comparison->finish ||
	    !strcmp(finish->title, comparison->finish))
		return true;

	pr_err("The old boots end at different points, '%s' and '%s': give --until.\n",
	       boot_sanitize(comparison->finish), boot_sanitize(finish->title));
	return false;
}

/* Only one profile is in memory at a time. */
static int add_file(struct boot_comparison *comparison, int side, struct boot_input *input,
		    const char *path)
{
	const struct boot_analysis_options request = { .parts = BOOT_COMPARISON_PARTS };
	const struct boot_analysis *analysis = NULL;
	const struct boot_profile *profile;
	int err;

	input->path = path;
	input->end_point.may_be_missing = side == BOOT_NEW;
	if (side == BOOT_NEW && !comparison->sides[BOOT_OLD].has_unfinished_boot)
		input->end_point.title = comparison->finish;

	profile = boot_profile__read(input);
	if (profile &&
	    (side == BOOT_NEW || has_common_end_point(comparison, &profile->finish, input)))
		analysis = boot_analysis__new(profile, &request);
	err = analysis ? 0 : -EINVAL;
	if (analysis)
		boot_comparison__add_boot(comparison, side, analysis);

	boot_analysis__delete(analysis);
	boot_profile__delete(profile);
	return err;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* Add the file @path, or each file in the directory @path. */
static int add_path(struct boot_comparison *comparison, int side, struct boot_input *input,
		    const char *path)
{
	struct dirent **entries;
	int count = scandir(path, &entries, is_visible, alphasort), err = 0;

	if (count < 0)
		return add_file(comparison, side, input, path);
	if (!count) {
		pr_err("%s: no profiles in this directory\n", path);
		err = -EINVAL;
	}

	for (int i = 0; i < count; i++) {
		err = err ?: add_file(comparison, side, input,
				      boot_format("%s/%s", path, entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
	return err;
}

static int add_arguments(struct boot_comparison *comparison, struct boot_input *input, int argc,
			 const char **argv)
{
	int separator = 0, err = 0;

	while (separator < argc && strcmp(argv[separator], "--"))
		separator++;
	if (separator == argc && argc == 2)
		return add_path(comparison, BOOT_OLD, input, argv[0]) ?:
		       add_path(comparison, BOOT_NEW, input, argv[1]);
	if (!separator || separator >= argc - 1) {
		pr_err("Give OLD NEW, or with several boots OLD... -- NEW...\n");
		return -EINVAL;
	}

	for (int i = 0; i < argc && !err; i++) {
		if (i != separator)
			err = add_path(comparison, i < separator ? BOOT_OLD : BOOT_NEW, input,
				       argv[i]);
	}
	return err;
}

static int parse_limit(const char *text, struct boot_limit *limit)
{
	int err = strchr(text, '%') ? boot_parse_percent(text, &limit->percent) :
				      boot_parse_time(text, &limit->time);

	if (err)
		pr_err("--fail-over takes a share or a time such as 5%% or 20ms, not '%s'.\n",
		       text);
	return err;
}

int cmd_boot_diff(int argc, const char **argv)
{
	const char * const usage[] = {
		boot_format_usage("diff [<options>] OLD NEW"),
		boot_format_usage("diff [<options>] OLD... -- NEW..."),
		NULL
	};
	int row_count = BOOT_DEFAULT_ROW_COUNT, status = BOOT_EXIT_ERROR;
	struct boot_comparison comparison = {};
	struct boot_input input = {};
	struct boot_limit limit = {};
	const char *limit_text = NULL;
	bool json = false;
	const struct option options[] = {
		BOOT_READ_OPTIONS(&input),
		OPT_STRING(0, "fail-over", &limit_text, "limit",
			   "exit with status 1 if the boot got slower by more, such as 5% or 20ms"),
		OPT_INTEGER('n', "rows", &row_count, "number of rows in each table (default: 8)"),
		OPT_BOOLEAN(0, "json", &json, "print JSON"),
		OPT_END()
	};

	argc = parse_options(argc, argv, options, usage, PARSE_OPT_KEEP_DASHDASH);
	if (limit_text && parse_limit(limit_text, &limit))
		return status;

	if (!add_arguments(&comparison, &input, argc, argv)) {
		boot_comparison__finish(&comparison, limit_text ? &limit : NULL);
		if (json)
			boot_write_diff_json(&comparison, stdout);
		else
			boot_write_diff_text(&comparison, row_count, stdout);
		status = comparison.failed ? BOOT_EXIT_OVER_LIMIT : 0;
	}
	boot_comparison__exit(&comparison);
	return status;
}
