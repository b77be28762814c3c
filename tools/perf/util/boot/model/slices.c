// SPDX-License-Identifier: GPL-2.0
/*
 * Divides a thread's time into slices that account for every nanosecond.
 *
 * Waits and span boundaries are exact, and delimit the thread's runs on a CPU. A gap
 * between samples takes the call chain of an adjacent sample in the same run. A sample
 * is never used for another run, which executed other code.
 *
 * Waits below the threshold of waits= lie somewhere within the runs, and only sums of them
 * are known. The sum for a span is subtracted first from the span's gaps, where such waits
 * most likely were, and any remainder from its samples. Elsewhere, each of a thread's
 * recorded sums is spread evenly over its range.
 */
#include <string.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include "slices.h"

/* Allows for a timer that fires only on a tick of 100 Hz, and misses one. */
#define GAP_MARGIN	(25 * NSEC_PER_MSEC)

struct range {
	u64 start, end;
};

struct slicer {
	const struct boot_profile *profile;
	struct boot_slice slice;		/* its end is the current position */
	boot_slice_fn visit;
	void *data;
	bool ignore_span_sums;
	struct range gap;			/* between the samples around the position */
};

/*
 * Return the span whose sums include @slice. Those of a phase are for process 1, but user
 * space is too long for one sum.
 */
static const struct boot_span *get_accounting_span(const struct boot_profile *profile,
						   const struct boot_slice *slice)
{
	if (slice->span || slice->thread != profile->init)
		return slice->span;
	if (profile->has_wait_causes && slice->phase->start == profile->metadata.running_time)
		return NULL;
	return slice->phase;
}

static void emit_slice(struct slicer *slicer, enum boot_state state, u64 duration)
{
	slicer->slice.state = state;
	slicer->slice.duration = duration;
	if (duration)
		slicer->visit(&slicer->slice, slicer->data);
}

/* Return the part of @length that was in short waits, and set @sums to give its division. */
static u64 get_short_wait_time(const struct slicer *slicer, u64 length,
			       struct boot_off_cpu_time *sums)
{
	const struct boot_slice *slice = &slicer->slice;
	const struct boot_span *span = get_accounting_span(slicer->profile, slice);
	const struct boot_short_waits *waits = slice->short_waits;
	u64 total;

	if (!span || span->open) {
		if (!waits)
			return 0;
		*sums = (struct boot_off_cpu_time){ waits->blocked, waits->runnable };
		return boot_scale_time(length, waits->blocked + waits->runnable, waits->run_time);
	}

	*sums = span->short_waits;
	total = slicer->ignore_span_sums ? 0 : sums->blocked + sums->runnable;
	if (total && !slice->sampled)
		return boot_scale_time(length, total, span->gap_time);
	if (total > span->gap_time)
		return boot_scale_time(length, total - span->gap_time, span->sampled_time);
	return 0;
}

static bool is_same_code(const struct boot_span *span, const struct boot_span *other)
{
	return span == other || (span && other && span->name == other->name);
}

/* A sum can cover several spans, but its chain is valid only for the span that it ends in. */
static const struct boot_frame *get_short_wait_frame(const struct boot_slice *slice)
{
	const struct boot_short_waits *waits = slice->short_waits;

	if (!waits)
		return NULL;
	if (!is_same_code(waits->span, slice->span) && waits > slice->thread->short_waits.items &&
	    slice->span && waits[-1].span == slice->span)
		waits--;
	return is_same_code(waits->span, slice->span) ? waits->frame : NULL;
}

/* A thread that ran for @on_cpu of each @length in the gap would have been sampled there. */
static bool are_records_missing(const struct slicer *slicer, u64 on_cpu, u64 length)
{
	const struct boot_metadata *metadata = &slicer->profile->metadata;
	const struct boot_short_waits *waits = slicer->slice.short_waits;
	u64 end = min(slicer->gap.end, slicer->slice.thread->end);

	if (metadata->full_time && end > metadata->full_time)
		return true;
	/* After its last record, a thread can be in an open wait whose record is lost. */
	if (slicer->gap.end >= metadata->end_time && !waits && !slicer->slice.thread->exit_time &&
	    (metadata->lost.nr || !strcmp(metadata->stop_reason, "reset")))
		return true;
	/* A long sum of short waits can have all of its time off the CPU in this gap. */
	if (waits && end <= slicer->gap.start + waits->blocked + waits->runnable)
		return false;
	return end > slicer->gap.start + GAP_MARGIN && metadata->freq &&
	       boot_scale_time(end - slicer->gap.start, on_cpu, length) >
	       GAP_MARGIN + 4ULL * NSEC_PER_SEC / metadata->freq;
}

/* Advance to @end with the chain of @sample, which can be NULL unless @sampled. */
static void emit_on_cpu(struct slicer *slicer, u64 end, const struct boot_sample *sample,
			bool sampled)
{
	struct boot_slice *slice = &slicer->slice;
	u64 length = end - slice->end, off_cpu;
	struct boot_off_cpu_time sums = {};
	bool is_lost;

	slice->start = slice->end;
	slice->end = end;
	slice->sampled = sampled;
	slice->sample = sample;
	slice->frame = sample ? sample->frame : NULL;
	slice->unsampled = sample && sample->unsampled;
	off_cpu = get_short_wait_time(slicer, length, &sums);

	is_lost = !sampled && are_records_missing(slicer, length - off_cpu, length);
	if (is_lost)
		off_cpu = 0;

	/* Without wait records, a gap cannot be told from a wait. */
	if (is_lost || (!sampled && slicer->profile->metadata.waits_off)) {
		slice->frame = NULL;
		slice->unsampled = true;
	}
	emit_slice(slicer, BOOT_ON_CPU, length - off_cpu);

	if (off_cpu) {
		u64 blocked = boot_scale_time(off_cpu, sums.blocked, sums.blocked + sums.runnable);

		slice->frame = get_short_wait_frame(slice);
		slice->unsampled = false;
		emit_slice(slicer, BOOT_BLOCKED, blocked);
		emit_slice(slicer, BOOT_RUNNABLE, off_cpu - blocked);
	}
}

static bool is_similar(u64 period, u64 other)
{
	return period > other - other / 8 && period < other + other / 8;
}

/* Return whether @next continues @sample with the same chain, so that one slice has both. */
static bool is_repetition(const struct boot_sample *sample, const struct boot_sample *next)
{
	return next->frame == sample->frame && next->start == sample->end && !sample->unsampled &&
	       !next->unsampled && next->cpu == sample->cpu &&
	       is_similar(next->period, sample->period);
}

/* Advance to @end, using only the samples that were taken within @run. */
static void emit_run(struct slicer *slicer, struct range run, u64 end)
{
	const struct boot_thread *thread = slicer->slice.thread;
	size_t i = boot_array__upper_bound(&thread->samples, end, slicer->slice.end);
	const struct boot_sample *previous = NULL;

	if (i && thread->samples.items[i - 1].end > run.start)
		previous = &thread->samples.items[i - 1];
	slicer->gap.start = previous ? previous->end : max(run.start, thread->start);

	for (; i < thread->samples.nr && slicer->slice.end < end; i++) {
		const struct boot_sample *sample = &thread->samples.items[i];
		u64 chain_time = sample->end;

		/* The chain of unsampled time was taken with the sample that follows it. */
		if (sample->unsampled && i + 1 < thread->samples.nr &&
		    sample[1].start == chain_time)
			chain_time = sample[1].end;
		if (sample->start >= run.end || (chain_time > run.end && sample->frame))
			break;

		slicer->gap.end = sample->start;
		if (sample->start > slicer->slice.end)
			emit_on_cpu(slicer, min(sample->start, end), previous ?: sample, false);
		while (i + 1 < thread->samples.nr && sample[1].end <= end &&
		       is_repetition(sample, sample + 1))
			sample = &thread->samples.items[++i];
		if (slicer->slice.end < end)
			emit_on_cpu(slicer, min(sample->end, end), sample, true);
		previous = sample;
		slicer->gap.start = sample->end;
	}
	slicer->gap.end = run.end;
	if (slicer->slice.end < end)
		emit_on_cpu(slicer, end, previous, false);
}

/* Advance through the blocked or the runnable part of @wait, but not past @end. */
static void emit_wait(struct slicer *slicer, const struct boot_wait *wait, u64 end)
{
	struct boot_slice *slice = &slicer->slice;
	bool blocked = slice->end < wait->woken;

	slice->start = slice->end;
	slice->end = min(end, blocked ? wait->woken : wait->end);
	slice->frame = wait->frame;
	slice->wait = wait;
	slice->sampled = false;
	slice->unsampled = false;
	emit_slice(slicer, blocked ? BOOT_BLOCKED : BOOT_RUNNABLE, slice->end - slice->start);
	slice->wait = NULL;
}

/* Return the span at @time, and narrow @range to the boundaries on either side of @time. */
static const struct boot_span *narrow_range(struct range *range, u64 time,
					    const struct boot_span_boundary *boundaries, size_t nr)
{
	DECLARE_BOOT_ARRAY(array, const struct boot_span_boundary) = { boundaries, nr };
	size_t next = boot_array__upper_bound(&array, start, time);

	if (next < nr)
		range->end = min(range->end, boundaries[next].start);
	if (!next)
		return NULL;
	range->start = max(range->start, boundaries[next - 1].start);
	return boundaries[next - 1].span;
}

/* Return the short waits that cover @time, or NULL. Lower @limit to their next change. */
static const struct boot_short_waits *find_short_waits(const struct boot_thread *thread, u64 time,
						       u64 *limit)
{
	size_t index = boot_array__upper_bound(&thread->short_waits, end, time);
	const struct boot_short_waits *waits;

	if (index == thread->short_waits.nr)
		return NULL;

	waits = &thread->short_waits.items[index];
	*limit = min(*limit, waits->start > time ? waits->start : waits->end);
	return waits->start > time ? NULL : waits;
}

/* Return the first time after @time at which the object of @thread changes. */
static u64 find_object_change(const struct boot_thread *thread, u64 time)
{
	size_t index = boot_array__upper_bound(&thread->objects, end, time);
	const struct boot_object_range *range;

	if (index == thread->objects.nr)
		return UINT64_MAX;

	range = &thread->objects.items[index];
	return range->start > time ? range->start : range->end;
}

static void emit_range(struct slicer *slicer, u64 end)
{
	const struct boot_profile *profile = slicer->profile;
	struct boot_slice *slice = &slicer->slice;
	const struct boot_thread *thread = slice->thread;
	const struct boot_wait *waits = thread->waits.items;

	while (slice->end < end) {
		u64 now = slice->end, limit;
		size_t next_wait = boot_array__upper_bound(&thread->waits, end, now);
		size_t next_exec = boot_array__upper_bound(&thread->execs, start, now);
		struct range run = { next_wait ? waits[next_wait - 1].end : 0, UINT64_MAX };
		struct range phase = { 0, UINT64_MAX };

		slice->span = narrow_range(&run, now, thread->boundaries.items,
					   thread->boundaries.nr);
		slice->phase = narrow_range(&phase, now, profile->phases.items, profile->phases.nr);
		/* A phase boundary separates code only in the two threads that run the phases. */
		if (!slice->span && (thread == profile->init || thread == profile->first_thread)) {
			run.start = max(run.start, phase.start);
			run.end = min(run.end, phase.end);
		}

		limit = min(phase.end, run.end);
		limit = min(limit, end);
		limit = min(limit, find_object_change(thread, now));
		if (next_exec < thread->execs.nr)
			limit = min(limit, thread->execs.items[next_exec].start);

		if (next_wait < thread->waits.nr && waits[next_wait].start <= now) {
			slice->short_waits = NULL;
			emit_wait(slicer, &waits[next_wait], limit);
			continue;
		}
		slice->short_waits = find_short_waits(thread, now, &limit);
		if (next_wait < thread->waits.nr)
			run.end = min(run.end, waits[next_wait].start);
		emit_run(slicer, run, min(run.end, limit));
	}
}

void boot_thread__walk_slices(const struct boot_profile *profile,
			      const struct boot_thread *thread, u64 start, u64 end,
			      boot_slice_fn visit, void *data)
{
	struct slicer slicer = {
		profile, { .thread = thread, .end = start }, visit, .data = data,
	};

	emit_range(&slicer, end);
}

u64 boot_sample__get_resolution(const struct boot_sample *sample, const struct boot_thread *thread,
				const struct boot_profile *profile)
{
	u64 period = sample->period;

	if (sample->unsampled || period > GAP_MARGIN)
		return 0;
	return is_similar(period * profile->metadata.freq, NSEC_PER_SEC) ||
	       (sample > thread->samples.items && is_similar(period, sample[-1].period)) ||
	       (sample < boot_array__last(&thread->samples) &&
		is_similar(period, sample[1].period)) ?
	       period : 0;
}

static void subtract_off_cpu(struct boot_off_cpu_time *time, u64 blocked, u64 runnable)
{
	time->blocked -= min(time->blocked, blocked);
	time->runnable -= min(time->runnable, runnable);
}

static void account_slice(const struct boot_slice *slice, void *data)
{
	struct boot_profile *profile = data;
	const struct boot_span *owner = get_accounting_span(profile, slice);
	u64 blocked = slice->state == BOOT_BLOCKED ? slice->duration : 0;
	u64 runnable = slice->duration - blocked;
	struct boot_span *span;

	/* The kernel does not count spinning on a lock as time off the CPU. */
	if (!owner || (slice->wait && slice->wait->kind == BOOT_WAIT_SPINNING))
		return;

	span = profile->spans.items[owner->id];
	if (slice->state == BOOT_ON_CPU) {
		*(slice->sampled ? &span->sampled_time : &span->gap_time) += slice->duration;
		return;
	}
	subtract_off_cpu(&span->short_waits, blocked, runnable);

	/* An open span has no end record, so its sums come from the recorded waits. */
	for (; owner; owner = owner->parent) {
		if (owner->open) {
			profile->spans.items[owner->id]->off_cpu.blocked += blocked;
			profile->spans.items[owner->id]->off_cpu.runnable += runnable;
		}
	}
}

static void locate_sums(struct boot_thread *thread)
{
	size_t first = 0;

	boot_array__for_each(sum, &thread->short_waits) {
		struct range range = { 0, UINT64_MAX };

		sum->span = narrow_range(&range, sum->end - 1, thread->boundaries.items,
					 thread->boundaries.nr);
		sum->run_time = sum->end - sum->start;
		while (first < thread->waits.nr && thread->waits.items[first].end <= sum->start)
			first++;

		for (size_t i = first; i < thread->waits.nr; i++) {
			const struct boot_wait *wait = &thread->waits.items[i];

			if (wait->start >= sum->end)
				break;
			sum->run_time -= min(wait->end, sum->end) - max(wait->start, sum->start);
		}
	}
}

/* Short waits are a span's time off the CPU, less that of its children and its recorded waits. */
void boot_profile__find_short_waits(struct boot_profile *profile)
{
	boot_array__for_each(span, &profile->spans)
		(*span)->short_waits = (*span)->off_cpu;

	boot_array__for_each(pos, &profile->spans) {
		const struct boot_span *span = *pos, *outer = span->parent;

		if (!outer && span->thread && span->thread == profile->init)
			outer = boot_profile__find_phase(profile, span->start);
		if (outer)
			subtract_off_cpu(&profile->spans.items[outer->id]->short_waits,
					 span->off_cpu.blocked, span->off_cpu.runnable);
	}

	boot_array__for_each(thread, &profile->threads) {
		struct slicer slicer = {
			profile, { .thread = *thread }, account_slice, profile,
			.ignore_span_sums = true,
		};

		locate_sums(*thread);
		if ((*thread)->spans.nr || *thread == profile->init)
			emit_range(&slicer, profile->metadata.end_time);
	}
}
