// SPDX-License-Identifier: GPL-2.0
/* Selects the point at which a boot counts as complete. */
#include <errno.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "util/debug.h"
#include "util/levenshtein.h"
#include "finish.h"
#include "jobs.h"

#define MAX_SUGGESTIONS	5

/* The mark of perf-boot-save */
#define LAST_JOB_MARK	"boot-complete"

struct candidate {
	const char *name;
	const char *detail;			/* a probe's device, an interpreter, or "" */
	const char *title;
	const struct boot_thread *thread;
	u64 time;
	const struct boot_unit *unit;
	bool is_exec;
	bool open;				/* the profile ended before it */
	int edit_distance;			/* from a name that matched nothing */
};

/* In order of precedence. */
struct candidates {
	struct candidate *items;
	size_t nr;
};

static const struct boot_thread *get_main_thread(const struct boot_profile *profile)
{
	return profile->init ?: profile->first_thread;
}

/* In user space this is the process that ran last, such as one that stopped the recording. */
static const struct boot_thread *find_last_thread(const struct boot_profile *profile)
{
	const struct boot_thread *last = get_main_thread(profile);

	boot_array__for_each(thread, &profile->threads) {
		if (profile->metadata.running_time && (*thread)->user && !(*thread)->exit_time &&
		    boot_thread__get_last_run_time(*thread) > boot_thread__get_last_run_time(last))
			last = *thread;
	}
	return last;
}

static struct candidate get_profile_end(const struct boot_profile *profile)
{
	return (struct candidate){
		"end", "", "the profile's end", find_last_thread(profile),
		.time = profile->metadata.end_time,
	};
}

static struct candidate get_kernel_end(const struct boot_profile *profile)
{
	return (struct candidate){
		"kernel", "", "SYSTEM_RUNNING", get_main_thread(profile),
		profile->metadata.running_time, .open = !profile->metadata.running_time,
	};
}

static struct candidate get_init_exec(const struct boot_profile *profile)
{
	u64 time = profile->metadata.init_time;

	return (struct candidate){
		"init", "", "the exec of init", get_main_thread(profile), time,
		.open = !time || time > profile->metadata.end_time,
	};
}

static bool was_stopped_by(const struct boot_profile *profile, const char *reason)
{
	return !strcmp(profile->metadata.stop_reason, reason);
}

static bool ends_in_kernel(const struct boot_profile *profile)
{
	return was_stopped_by(profile, "running") || was_stopped_by(profile, "init");
}

/* A timer, a full buffer or a crash says nothing about the progress of the boot. */
static bool is_reached(const struct boot_profile *profile, const struct candidate *candidate)
{
	return candidate->time < profile->metadata.end_time || ends_in_kernel(profile) ||
	       (profile->metadata.running_time &&
		(was_stopped_by(profile, "manual") || was_stopped_by(profile, "snapshot")));
}

static struct candidate get_span_end(const struct boot_profile *profile,
				     const struct boot_span *span)
{
	const struct boot_thread *thread = span->thread ?: get_main_thread(profile);

	if (!span->thread && span->end == profile->metadata.end_time)
		thread = find_last_thread(profile);
	return (struct candidate){
		span->name, span->detail, boot_span__get_title(span), thread, span->end,
		.open = span->open,
	};
}

static struct candidate get_unit_end(const struct boot_profile *profile,
				     const struct boot_unit *unit)
{
	return (struct candidate){
		unit->name, boot_sanitize(unit->name), unit->name, profile->init, unit->end, unit,
		.open = boot_unit__is_pending(unit),
	};
}

static void add_units(struct candidates *list, const struct boot_profile *profile)
{
	u64 last_job_end = profile->systemd.last_job_end;

	boot_array__for_each(unit, &profile->units) {
		if (boot_unit__has_job(*unit))
			*boot_array__add(list) = get_unit_end(profile, *unit);
	}
	if (profile->systemd.start)
		*boot_array__add(list) = (struct candidate){
			"last-job", "", "the last job", profile->init, last_job_end,
			boot_profile__find_last_job(profile, last_job_end), .open = !last_job_end,
		};
}

/* Add the marks, or else all other spans. */
static void add_spans(struct candidates *list, const struct boot_profile *profile, bool marks)
{
	boot_array__for_each(span, &profile->spans) {
		if (((*span)->kind == BOOT_SPAN_MARK) == marks)
			*boot_array__add(list) = get_span_end(profile, *span);
	}
}

static int compare_times(const void *a, const void *b)
{
	const struct candidate *x = a, *y = b;

	return boot_compare(x->time, y->time);
}

static void add_execs(struct candidates *list, const struct boot_profile *profile)
{
	size_t first = list->nr;

	boot_array__for_each(thread, &profile->threads) {
		boot_array__for_each(exec, &(*thread)->execs) {
			if (!exec->executed)
				continue;
			*boot_array__add(list) = (struct candidate){
				exec->program, exec->interpreter ?: "",
				boot_format("exec %s", exec->program), *thread, exec->start,
				.is_exec = true,
			};
		}
	}
	if (list->nr > first)
		qsort(list->items + first, list->nr - first, sizeof(*list->items), compare_times);
}

static bool matches_candidate(const char *glob, const struct candidate *candidate)
{
	const char *slash = strrchr(glob, '/');
	const char *file_name = slash ? slash + 1 : glob;

	/* If the profile lacks a program's full name, it has the first characters. */
	if (candidate->is_exec &&
	    (boot_matches_glob(file_name, candidate->name) ||
	     boot_matches_glob(file_name, candidate->detail) ||
	     (strlen(candidate->name) == BOOT_MAX_COMM_LENGTH &&
	      !strncasecmp(file_name, candidate->name, BOOT_MAX_COMM_LENGTH))))
		return true;
	return boot_matches_glob(glob, candidate->name) ||
	       boot_matches_glob(glob, candidate->detail) ||
	       boot_matches_glob(glob, candidate->title);
}

static int compare_edit_distances(const void *a, const void *b)
{
	const struct candidate *x = a, *y = b;

	return boot_compare(x->edit_distance, y->edit_distance) ?: strcmp(x->name, y->name);
}

static void report_no_match(const struct boot_profile *profile, struct candidates *list,
			    const char *until)
{
	struct boot_strings suggestions = {};

	boot_array__for_each(candidate, list) {
		candidate->edit_distance = strcasestr(candidate->name, until) ? 0 :
					   levenshtein(until, candidate->name, 1, 2, 1, 2);
	}
	boot_array__sort(list, compare_edit_distances);
	boot_array__for_each(candidate, list) {
		if (suggestions.nr < MAX_SUGGESTIONS &&
		    (!suggestions.nr || candidate[-1].name != candidate->name))
			boot_strings__addf(&suggestions, "'%s'", boot_sanitize(candidate->name));
	}

	pr_err("%s: no mark, program, span or unit matches --until '%s'.\n", profile->path,
	       boot_sanitize(until));
	if (ends_in_kernel(profile))
		pr_err("The profile ends before user space: record with stop=manual.\n");
	else if (boot_profile__lacks_ordering(profile))
		pr_err("Only a profile that 'perf-boot record' has saved can end at a unit.\n");
	pr_err("The nearest names are %s.\n", boot_strings__join(&suggestions, ", "));
}

static void add_all(struct candidates *list, const struct boot_profile *profile)
{
	add_spans(list, profile, /*marks=*/true);
	add_execs(list, profile);
	add_spans(list, profile, /*marks=*/false);
	*boot_array__add(list) = get_kernel_end(profile);
	*boot_array__add(list) = get_init_exec(profile);
	*boot_array__add(list) = get_profile_end(profile);
	add_units(list, profile);
}

/* Return the first candidate that matches. Otherwise print why, and return NULL. */
static const struct candidate *find_by_glob(const struct boot_profile *profile,
					    struct candidates *list, const char *glob)
{
	const struct candidate *open = NULL;

	add_all(list, profile);
	boot_array__for_each(candidate, list) {
		if (!matches_candidate(glob, candidate))
			continue;
		if (!candidate->open && candidate->time)
			return candidate;
		open = candidate;
	}
	if (open)
		pr_err("%s: the profile ends before '%s' does; try --until end, or a later stop=.\n",
		       profile->path, boot_sanitize(open->name));
	else
		report_no_match(profile, list, glob);
	return NULL;
}

/* Return the last candidate with @title, as the default does, or NULL. */
static const struct candidate *find_by_title(const struct boot_profile *profile,
					     struct candidates *list, const char *title)
{
	add_all(list, profile);
	for (size_t i = list->nr; i--;) {
		if (!strcmp(list->items[i].title, title) && !list->items[i].open)
			return &list->items[i];
	}
	return NULL;
}

/* Unless the user's own mark is the last, the default target is what the boot is for. */
static bool ends_at_target(const struct boot_profile *profile, const struct candidate *last_mark)
{
	return profile->systemd.default_target &&
	       (!last_mark || !strcmp(last_mark->name, LAST_JOB_MARK));
}

static const struct candidate *find_default(const struct boot_profile *profile,
					    struct candidates *list)
{
	if (was_stopped_by(profile, "running"))
		*boot_array__add(list) = get_kernel_end(profile);
	else if (was_stopped_by(profile, "init"))
		*boot_array__add(list) = get_init_exec(profile);
	/* If the recording ran out of space, later marks can be missing. */
	else if (profile->metadata.running_time && !was_stopped_by(profile, "full") &&
		 !was_stopped_by(profile, "memory"))
		add_spans(list, profile, /*marks=*/true);

	if (ends_at_target(profile, boot_array__last(list)))
		*boot_array__add(list) = get_unit_end(profile, profile->systemd.default_target);
	else if (!list->nr || boot_array__last(list)->open)
		*boot_array__add(list) = get_profile_end(profile);
	return boot_array__last(list);
}

/* The thread that stops the recording leaves no record of that. */
static void extend_to_finish(struct boot_profile *profile)
{
	struct boot_thread *thread = profile->threads.items[profile->finish.thread->id];

	if (!thread->exit_time)
		thread->end = max(thread->end, profile->finish.time);
}

int boot_profile__select_finish(struct boot_profile *profile,
				const struct boot_end_point *end_point)
{
	char *buffer = boot_check_alloc(strdup(end_point->glob ?: end_point->title ?: ""));
	struct candidate end = get_profile_end(profile);
	const char *name = boot_intern(strim(buffer));
	const struct candidate *result;
	struct candidates list = {};
	bool reached;

	if (end_point->glob)
		result = find_by_glob(profile, &list, name);
	else if (end_point->title)
		result = find_by_title(profile, &list, end_point->title);
	else
		result = find_default(profile, &list);

	reached = result && !result->open && is_reached(profile, result);
	profile->finish = (struct boot_finish){
		.thread = (result ?: &end)->thread,
		.unit = (result ?: &end)->unit,
		.time = (result ?: &end)->time,
		.title = (result && !result->open ? result : &end)->title,
		.missing = !result || (!reached && end_point->title) ? name :
			   result->open ? result->name : NULL,
		.reached = reached,
		.assumed = !end_point->glob && !ends_in_kernel(profile),
	};
	extend_to_finish(profile);
	boot_array__exit(&list);
	free(buffer);
	return result || end_point->may_be_missing ? 0 : -EINVAL;
}
