// SPDX-License-Identifier: GPL-2.0
/* Finds what was in progress when a panic or a reset ended a boot. */
#include "crash.h"

static const struct boot_wait *find_open_wait(const struct boot_thread *thread)
{
	const struct boot_wait *wait = boot_array__last(&thread->waits);

	return wait && wait->open ? wait : NULL;
}

static const struct boot_span *find_open_span(const struct boot_profile *profile,
					      const struct boot_thread *thread)
{
	const struct boot_span *span =
		boot_thread__find_span(thread, profile->metadata.end_time - 1);

	while (span && !span->open)
		span = span->parent;
	return span;
}

static struct boot_last_state get_cpu_state(const struct boot_profile *profile,
					    const struct boot_cpu *cpu)
{
	const struct boot_cpu_interval *interval = boot_array__last(&cpu->intervals);
	const struct boot_thread *thread = interval->thread;
	const struct boot_sample *sample = boot_array__last(&thread->samples);
	struct boot_last_state state = { .time = interval->end, .cpu = cpu - profile->cpus.items };

	if (interval->end < profile->metadata.end_time || thread->idle_start < interval->end)
		return state;

	state.thread = thread;
	state.span = find_open_span(profile, thread);
	/* Use the sample only if it is from the open span, or else from this CPU interval. */
	if (sample &&
	    (state.span ? sample->end > state.span->start : sample->end >= interval->start)) {
		state.frame = sample->frame;
		state.time = sample->end;
	}
	return state;
}

static bool is_blocked(const struct boot_wait *wait)
{
	return wait->woken == wait->end &&
	       (wait->kind == BOOT_WAIT_SLEEP || wait->kind == BOOT_WAIT_UNINTERRUPTIBLE ||
		wait->kind == BOOT_WAIT_IO);
}

/* Most threads sleep because they have no work, and those get the lowest rank. */
static int get_rank(const struct boot_last_state *state)
{
	return 4 * !!state->span + 2 * (state->wait->kind != BOOT_WAIT_SLEEP) +
	       (state->thread->user || state->thread->tid == 1);
}

static int compare_blocked(const void *a, const void *b)
{
	const struct boot_last_state *x = a, *y = b;

	return boot_compare(get_rank(y), get_rank(x)) ?: boot_compare(x->time, y->time);
}

/* Spans whose thread had a CPU come first, then those of process 1, then the newest. */
static int compare_spans(const void *a, const void *b)
{
	const struct boot_span *x = *(const struct boot_span * const *)a;
	const struct boot_span *y = *(const struct boot_span * const *)b;

	return boot_compare(!find_open_wait(y->thread), !find_open_wait(x->thread)) ?:
	       boot_compare(y->thread->tid == 1, x->thread->tid == 1) ?:
	       boot_compare(y->id, x->id);
}

void boot_crash__init(struct boot_crash *crash, const struct boot_profile *profile)
{
	*crash = (struct boot_crash){};
	boot_array__for_each(span, &profile->spans) {
		if ((*span)->open && (*span)->thread)
			*boot_array__add(&crash->open_spans) = *span;
	}
	boot_array__for_each(cpu, &profile->cpus) {
		if (cpu->intervals.nr)
			*boot_array__add(&crash->cpus) = get_cpu_state(profile, cpu);
	}
	boot_array__for_each(thread, &profile->threads) {
		const struct boot_wait *wait = find_open_wait(*thread);

		if (wait && is_blocked(wait))
			*boot_array__add(&crash->blocked) = (struct boot_last_state){
				*thread, find_open_span(profile, *thread), wait->frame, wait,
				.time = wait->start,
			};
	}
	boot_array__sort(&crash->open_spans, compare_spans);
	boot_array__sort(&crash->blocked, compare_blocked);
}

void boot_crash__exit(struct boot_crash *crash)
{
	boot_array__exit(&crash->open_spans);
	boot_array__exit(&crash->cpus);
	boot_array__exit(&crash->blocked);
}
