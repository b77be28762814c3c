// SPDX-License-Identifier: GPL-2.0
/* Decides which items of a comparison got slower or faster, which moved, and which are noise. */
#include <math.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include "util/boot/base/units.h"
#include "comparison.h"

#define MIN_CHANGE		(2 * NSEC_PER_MSEC)	/* above the jitter of a timer tick */
#define MIN_CHANGE_SHARE	0.02			/* of the item's old time */
#define MIN_MOVE_SHARE		0.05			/* of the old boot */
#define ITEM_SIGNIFICANCE	0.001			/* hundreds of items are tested */

const char *boot_verdict__get_name(enum boot_verdict verdict)
{
	static const char * const names[] = { "same", "slower", "faster", "moved" };

	return names[verdict];
}

static u64 get_sample_interval(const struct boot_comparison *comparison)
{
	return max(comparison->sides[BOOT_OLD].sample_interval,
		   comparison->sides[BOOT_NEW].sample_interval);
}

static bool is_same_build(const struct boot_comparison *comparison)
{
	return comparison->sides[BOOT_OLD].configuration.build_id ==
	       comparison->sides[BOOT_NEW].configuration.build_id;
}

/* Return whether @change in the @metric of @item exceeds every threshold of noise. */
static bool is_significant(const struct boot_comparison *comparison, const struct boot_item *item,
			   const struct boot_metric *metric, s64 change)
{
	size_t boot_count = comparison->sides[BOOT_OLD].files.nr +
			    comparison->sides[BOOT_NEW].files.nr;
	u64 total_spread = boot_metric__get_spread(&comparison->total.time);
	u64 old_time = boot_metric__get_median(metric, BOOT_OLD);
	u64 interval = get_sample_interval(comparison);
	double threshold = max_t(u64, MIN_CHANGE, 2 * interval);

	/* Spans are timed exactly, but each entry into a function can be off by one sample. */
	if (item->level == BOOT_FUNCTIONS)
		threshold += 2 * interval * sqrt((double)item->entry_count / boot_count);
	if (item != &comparison->total)
		threshold = fmax(threshold, MIN_CHANGE_SHARE * old_time);
	/* Among hundreds of small items, some have a small spread by chance. */
	threshold = fmax(threshold, MIN_CHANGE_SHARE * total_spread);
	if (llabs(change) <= threshold)
		return false;

	/* Either direction counts here. The spread decides for too few boots to test. */
	return llabs(change) > (s64)boot_metric__get_spread(metric) ||
	       boot_rank_test__get_p_value(&comparison->rank_test, metric) <=
			(item == &comparison->total ? BOOT_SIGNIFICANCE / 2 : ITEM_SIGNIFICANCE);
}

static enum boot_verdict get_direction(const struct boot_comparison *comparison,
				       const struct boot_item *item,
				       const struct boot_metric *metric)
{
	s64 change = boot_metric__get_change(metric);

	if (!is_significant(comparison, item, metric, change))
		return BOOT_SAME;
	return change > 0 ? BOOT_SLOWER : BOOT_FASTER;
}

/*
 * Samples can alias with a loop, and hit a different part of it in each boot. Accept the
 * change of a function if its span, which is timed, agrees; if the function only joined
 * or left the critical path; or if the change exceeds four standard deviations.
 */
static bool is_confirmed(const struct boot_comparison *comparison, const struct boot_item *function)
{
	double change = boot_metric__get_change(&function->time);
	const struct boot_item *span = function->parent[change > 0 ? BOOT_NEW : BOOT_OLD];
	double sum = boot_metric__get_median(&function->time, BOOT_OLD) +
		     boot_metric__get_median(&function->time, BOOT_NEW);

	return boot_metric__get_change(&span->own_time) / change > 0.5 ||
	       boot_metric__get_change(&function->own_time) / change < 0.5 ||
	       fabs(change) > 4 * sqrt(sum * get_sample_interval(comparison));
}

static void mark_as_moved(struct boot_item *item, const char *note)
{
	item->verdict = BOOT_MOVED;
	item->note = note;
}

/* If only one build inlines the callee, the caller's self time changes the opposite way. */
static void discount_inlining(const struct boot_comparison *comparison,
			      const struct boot_call_item *call)
{
	struct boot_item *callee = call->callee, *caller = call->caller;
	s64 change, unexplained;

	if (!callee->verdict || is_same_build(comparison) ||
	    (boot_metric__get_max(&callee->own_time, BOOT_OLD) &&
	     boot_metric__get_max(&callee->own_time, BOOT_NEW)))
		return;

	change = boot_metric__get_change(&callee->time);
	unexplained = boot_metric__get_change(&caller->time) - caller->explained_change;
	if ((double)unexplained / change < -0.8) {
		callee->verdict = BOOT_SAME;
		caller->explained_change -= change;
	}
}

/* A function is reported only for the part of its change that no reported callee explains. */
static void refine_function_verdict(const struct boot_comparison *comparison,
				    struct boot_item *item)
{
	s64 change = boot_metric__get_change(&item->time);
	s64 own_change = boot_metric__get_change(&item->own_time);
	s64 unexplained = change - item->explained_change;
	const struct boot_item *span = item->parent[change > 0 ? BOOT_NEW : BOOT_OLD];

	if ((double)unexplained / change < 0 ||
	    !is_significant(comparison, item, &item->time, unexplained))
		item->verdict = BOOT_SAME;
	else if ((double)own_change / change <
		 (get_direction(comparison, item, &item->own_time) ? 0.5 : 0.8))
		mark_as_moved(item,
			      change > 0 ? "onto the critical path" : "off the critical path");
	else if (2 * boot_metric__get_change(&item->unsampled_time) / change >= 1)
		item->note = "unsampled: interrupts off, or its CPU stalled";
	else if (span->name != item->name)
		item->note = boot_format("in %s", span->name);
}

static void refine_span_verdict(const struct boot_comparison *comparison, struct boot_item *item)
{
	const struct boot_item *old = item->parent[BOOT_OLD], *new = item->parent[BOOT_NEW];

	if (!item->verdict) {
		/* The phase of an initcall is chosen in the source; that of a job is not. */
		item->changed_level = item->kind == BOOT_SPAN_INITCALL && old && new && old != new;
		if (item->changed_level &&
		    boot_metric__get_min(&item->time, BOOT_NEW) > MIN_CHANGE)
			mark_as_moved(item, boot_format("from %s to %s", old->name, new->name));
	} else if (item->background && !get_direction(comparison, item, &item->own_time)) {
		/* Only its waits for other threads changed. */
		item->verdict = BOOT_SAME;
	} else if (!item->waited_for[BOOT_OLD] && !item->waited_for[BOOT_NEW]) {
		item->note = "not on the critical path";
	} else if (!old || !new) {
		item->note = old ? "gone" : "new";
	}
}

static void annotate_unit(struct boot_item *item)
{
	if (!item->waited_for[BOOT_OLD] && !item->waited_for[BOOT_NEW])
		item->note = "not on the critical path";
	else if (!boot_metric__get_max(&item->time, BOOT_OLD))
		item->note = "new";
	else if (!boot_metric__get_max(&item->time, BOOT_NEW))
		item->note = "gone";
}

/* Return the magnitude of the change in own_time if it supports the verdict, and else 0. */
static s64 get_own_change(const struct boot_comparison *comparison, const struct boot_item *item)
{
	if (item->verdict == BOOT_MOVED ||
	    get_direction(comparison, item, &item->own_time) != item->verdict)
		return 0;
	return llabs(boot_metric__get_change(&item->own_time));
}

/* Estimate the change in the direction of @verdict in threads other than process 1. */
static s64 get_background_change(const struct boot_comparison *comparison,
				 enum boot_verdict verdict)
{
	s64 sums[BOOT_NR_LEVELS] = {}, change = 0;

	if (comparison->total.verdict == verdict)
		change = llabs(boot_metric__get_change(&comparison->total.time));

	boot_array__for_each(pos, &comparison->items) {
		const struct boot_item *item = *pos;

		if (item->verdict == verdict && (item->level != BOOT_SPANS || item->background))
			sums[item->level] += get_own_change(comparison, item);
	}
	change = max(change, sums[BOOT_FUNCTIONS]) - sums[BOOT_PHASES];
	return max(change, sums[BOOT_SPANS]);
}

/* The scheduler decides which span waits for a background job, and that varies between boots. */
static bool is_move_within_noise(const struct boot_comparison *comparison,
				 const struct boot_item *item)
{
	if (is_same_build(comparison) && !comparison->total.verdict &&
	    comparison->sides[BOOT_OLD].configuration.cmdline ==
	    comparison->sides[BOOT_NEW].configuration.cmdline)
		return true;
	return item->magnitude < MIN_MOVE_SHARE *
				 boot_metric__get_median(&comparison->total.time, BOOT_OLD);
}

/* If only the wait of a phase or span for other threads grew, and none got slower, it moved. */
static void find_moved_waits(struct boot_comparison *comparison)
{
	s64 slower = get_background_change(comparison, BOOT_SLOWER);
	s64 faster = get_background_change(comparison, BOOT_FASTER);

	boot_array__for_each(pos, &comparison->items) {
		struct boot_item *item = *pos;
		s64 background = item->verdict == BOOT_SLOWER ? slower : faster;
		s64 own_change = get_own_change(comparison, item);

		if ((item->level == BOOT_PHASES || item->level == BOOT_SPANS) &&
		    item->verdict != BOOT_MOVED &&
		    own_change + background < (s64)item->magnitude / 2) {
			if (own_change)
				item->note = "mostly in waits for other threads";
			else
				mark_as_moved(item, "waiting for other threads");
		}

		if (item->verdict == BOOT_MOVED && !item->changed_level &&
		    is_move_within_noise(comparison, item))
			item->verdict = BOOT_SAME;
	}
}

static void remove_unchanged_items(struct boot_comparison *comparison)
{
	size_t count = 0;

	boot_array__for_each(item, &comparison->items) {
		if ((*item)->verdict)
			comparison->items.items[count++] = *item;
	}
	comparison->items.nr = count;
}

static int compare_items(const void *a, const void *b)
{
	const struct boot_item *x = *(struct boot_item * const *)a;
	const struct boot_item *y = *(struct boot_item * const *)b;

	return boot_compare(y->magnitude, x->magnitude) ?: strcmp(x->name, y->name);
}

static void set_verdicts(struct boot_comparison *comparison)
{
	struct boot_item *total = &comparison->total;

	if (boot_comparison__has_finished(comparison))
		total->verdict = get_direction(comparison, total, &total->time);
	boot_array__for_each(pos, &comparison->items) {
		struct boot_item *item = *pos;

		item->magnitude = llabs(boot_metric__get_change(&item->time));
		item->verdict = get_direction(comparison, item, &item->time);
		if (item->verdict && item->level == BOOT_FUNCTIONS &&
		    !is_confirmed(comparison, item))
			item->verdict = BOOT_SAME;
	}

	boot_array__for_each(call, &comparison->calls) {
		if ((*call)->callee->verdict)
			(*call)->caller->explained_change +=
				boot_metric__get_change(&(*call)->time);
	}
	boot_array__for_each(call, &comparison->calls)
		discount_inlining(comparison, *call);

	boot_array__for_each(item, &comparison->items) {
		if ((*item)->level == BOOT_FUNCTIONS && (*item)->verdict)
			refine_function_verdict(comparison, *item);
		else if ((*item)->level == BOOT_SPANS)
			refine_span_verdict(comparison, *item);
		else if ((*item)->level == BOOT_UNITS)
			annotate_unit(*item);
	}

	remove_unchanged_items(comparison);
	find_moved_waits(comparison);
	remove_unchanged_items(comparison);
	boot_array__sort(&comparison->items, compare_items);
}

/* Return the words of @cmdline that @other lacks. */
static const char *subtract_words(const char *cmdline, const char *other)
{
	struct boot_strings words = {};

	other = boot_format(" %s ", other);
	while (*(cmdline = skip_spaces(cmdline))) {
		int length = strcspn(cmdline, " ");

		if (!strstr(other, boot_format(" %.*s ", length, cmdline)))
			boot_strings__addf(&words, "%.*s", length, cmdline);
		cmdline += length;
	}
	return boot_strings__join(&words, " ");
}

static void find_differences(struct boot_comparison *comparison)
{
	const struct boot_configuration *old = &comparison->sides[BOOT_OLD].configuration;
	const struct boot_configuration *new = &comparison->sides[BOOT_NEW].configuration;
	const struct boot_difference values[] = {
		{ "cmdline", subtract_words(old->cmdline, new->cmdline),
		  subtract_words(new->cmdline, old->cmdline) },
		{ "release", old->release, new->release },
		{ "config", old->config, new->config },
		{ "build", boot_format("%.12s", old->build_id),
		  boot_format("%.12s", new->build_id) },
		{ "arch", old->arch, new->arch },
		{ "cpus", boot_format("%u", old->cpu_count), boot_format("%u", new->cpu_count) },
		{ "memory", boot_format_size(old->memory_bytes),
		  boot_format_size(new->memory_bytes) },
		{ "event", old->event, new->event },
		{ "missing_hooks", old->missing_hooks, new->missing_hooks },
	};

	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		if (values[i].old != values[i].new)
			*boot_array__add(&comparison->differences) = values[i];
	}
	if (old->missing_hooks != new->missing_hooks)
		boot_strings__add(&comparison->warnings,
				  "The sides lack different hooks, which can look like a change.");
}

/* A change above the limit fails even if the boots cannot confirm it. */
static void judge_total(struct boot_comparison *comparison, const struct boot_limit *limit)
{
	struct boot_item *total = &comparison->total;
	s64 change = boot_metric__get_change(&total->time);
	bool is_confirmed_change;

	comparison->p_value = boot_rank_test__get_p_value(&comparison->rank_test, &total->time);
	is_confirmed_change = comparison->p_value <= BOOT_SIGNIFICANCE;
	comparison->has_limit = limit;
	if (limit)
		comparison->limit = limit->time + limit->percent / 100 *
				    boot_metric__get_median(&total->time, BOOT_OLD);

	/* A boot that did not finish would appear faster. */
	if (!boot_comparison__has_finished(comparison)) {
		comparison->failed = limit || !comparison->sides[BOOT_OLD].has_unfinished_boot;
		return;
	}

	comparison->over_limit = limit && change > (s64)comparison->limit;
	comparison->failed = comparison->over_limit;
	if (comparison->over_limit && is_confirmed_change)
		total->verdict = BOOT_SLOWER;

	comparison->inconclusive = comparison->over_limit ? !is_confirmed_change :
				   !total->verdict && llabs(change) > MIN_CHANGE &&
				   llabs(change) > (s64)boot_metric__get_spread(&total->time) / 2;
	if (comparison->inconclusive)
		comparison->required_boot_count =
			boot_rank_test__estimate_boot_count(&comparison->rank_test, &total->time);
}

void boot_comparison__finish(struct boot_comparison *comparison, const struct boot_limit *limit)
{
	boot_comparison__complete_metrics(comparison);
	boot_rank_test__init(&comparison->rank_test, comparison->sides[BOOT_OLD].files.nr,
			     comparison->sides[BOOT_NEW].files.nr);
	set_verdicts(comparison);
	find_differences(comparison);
	judge_total(comparison, limit);
}
