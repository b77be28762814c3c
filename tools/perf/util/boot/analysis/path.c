// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a critical path by following the graph backward from its end. All times come from
 * a struct boot_timing, so the search works for any set of durations.
 *
 * At a blocked segment, the path continues in the source thread of its edge, and the
 * blocked thread is pushed on a stack of waiters. The path returns to a waiter as follows:
 *
 * - After a wake-up or join edge, it follows the source's job back to where the job was
 *   queued. What the waiter did in the meantime is not on the path.
 * - After a lock or queue edge, it returns when it reaches the start of the wait. What
 *   the owner of the lock or the busy worker did before that delayed nobody.
 * - A server, such as RCU's grace-period thread, has no job to follow. The time that it
 *   sleeps counts as the waiter's sleep.
 * - If an interrupt woke a worker from idle, the rest of the wait is the waiter's sleep.
 * - If the job was ready but the waiter still had the CPU, it returns there.
 *
 * A timer or a delayed job is one step, back to where it was armed.
 *
 * systemd wakes up for all units alike. Where the path reaches it for one unit, it therefore
 * stays there only back to that unit's trigger, and continues at the trigger.
 */
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include "util/boot/model/functions.h"
#include "util/boot/model/jobs.h"
#include "util/boot/model/objects.h"
#include "path.h"

#define MAX_WAITERS	64
#define MAX_STALLS	(4 * MAX_WAITERS)
#define MIN_CPU_WAIT	NSEC_PER_MSEC

struct waiter {
	const struct boot_thread *thread;	/* NULL for a delayed job */
	const struct boot_wait *wait;		/* NULL if it queued a job and continued */
	const struct boot_segment *pending;	/* of a delayed job */
	u64 wait_start;
	bool for_resource;			/* the path returns no later than at @wait_start */
	bool has_job;
};

struct search {
	struct boot_path *path;
	const struct boot_timing *timing;
	const struct boot_profile *profile;
	const struct boot_thread *thread;
	u64 now;			/* moves backward; the segment of interest covers now - 1 */
	u64 entry_time;			/* at which the path came to @thread */
	u64 limit;			/* where the search stops */
	struct boot_trigger trigger;	/* to continue at; its time is 0 if there is none */
	int trigger_waiter_count;	/* that it is for */
	int waiter_count;
	struct waiter waiters[MAX_WAITERS];
};

static const struct boot_segment *find_segment(const struct search *search,
					       const struct boot_thread *thread)
{
	return boot_timing__find_segment(search->timing, thread, search->now - 1);
}

static u64 get_idle_start(const struct search *search, const struct boot_thread *thread)
{
	return boot_timing__convert_time(search->timing, thread, thread->idle_start);
}

/* Return whether @thread is working on a job of its own, and neither a server nor idle. */
static bool has_job(const struct search *search, const struct boot_thread *thread)
{
	const struct boot_segment *segment = find_segment(search, thread);

	if (segment->in_span || thread->user || thread->tid == 1)
		return true;
	return thread->tid ? !segment->is_server : search->now <= get_idle_start(search, thread);
}

/* Return the index of the first waiter that is @thread, or -1. */
static int find_waiter(const struct search *search, const struct boot_thread *thread)
{
	for (int i = 0; i < search->waiter_count; i++) {
		if (thread && search->waiters[i].thread == thread)
			return i;
	}
	return -1;
}

/* If the stack is full, its oldest entry that does not bound the path makes room. */
static bool push_waiter(struct search *search, struct waiter waiter)
{
	int i = 0;

	if (search->waiter_count == MAX_WAITERS) {
		while (i < MAX_WAITERS && search->waiters[i].for_resource)
			i++;
		if (i == MAX_WAITERS)
			return false;
		search->waiter_count--;
		memmove(&search->waiters[i], &search->waiters[i + 1],
			(search->waiter_count - i) * sizeof(waiter));
	}
	search->waiters[search->waiter_count++] = waiter;
	return true;
}

/* Return the index of the last waiter below @limit that blocked within a job, or -1. */
static int find_blocked_waiter(const struct search *search, int limit)
{
	while (limit-- && !(search->waiters[limit].wait && search->waiters[limit].has_job))
		;
	return limit;
}

/* Set the waiter of @step, and raise its start to that thread's. */
static void set_nearest_waiter(const struct search *search, struct boot_step *step)
{
	for (int i = search->waiter_count; (i = find_blocked_waiter(search, i)) >= 0;) {
		const struct waiter *waiter = &search->waiters[i];
		u64 birth = boot_timing__convert_time(search->timing, waiter->thread,
						      waiter->thread->start);

		if (waiter->thread != step->thread && birth < step->end) {
			step->waiter = waiter->thread;
			step->waiter_wait = waiter->wait;
			step->start = max(step->start, birth);
			return;
		}
	}
}

/* Return the object for which a waiter needed the other threads, or NULL. */
static const struct boot_object *find_delegated_object(const struct search *search)
{
	for (int i = search->waiter_count; i--;) {
		const struct waiter *waiter = &search->waiters[i];
		const struct boot_object *object;

		if (!waiter->wait)
			continue;
		object = boot_thread__find_object(waiter->thread, waiter->wait->start,
						  BOOT_BLOCKED);
		if (object && boot_object_class__has_flag(object->class, BOOT_DELEGATED))
			return object;
	}
	return NULL;
}

/* The first waiter is the job that the boot needed. */
static const struct boot_unit *find_step_unit(const struct search *search,
					      const struct boot_step *step)
{
	const struct boot_unit *unit = boot_thread__find_unit(step->thread, step->end - 1);

	for (int i = 0; !step->thread->user && !unit && i < search->waiter_count; i++) {
		const struct boot_thread *thread = search->waiters[i].thread;

		if (thread && thread != search->profile->init)
			unit = boot_thread__find_unit(thread, step->end - 1);
	}
	return unit;
}

/* Add @step back to its start, or only as far as the path may go without returning to a waiter. */
static void append_step(struct search *search, struct boot_step step)
{
	step.start = max(step.start, search->limit);
	step.start = max(step.start, search->trigger.time);
	for (int i = 0; i < search->waiter_count; i++) {
		if (search->waiters[i].for_resource)
			step.start = max(step.start, search->waiters[i].wait_start);
	}

	while (search->now > step.start) {
		struct boot_step *part = boot_array__add(&search->path->steps);

		*part = step;
		part->end = search->now;
		part->object = step.object ?: find_delegated_object(search);
		part->unit = step.unit ?: find_step_unit(search, part);
		set_nearest_waiter(search, part);
		search->now = part->start;
	}
}

static void add_step(struct search *search, enum boot_step_kind kind,
		     const struct boot_thread *thread, const struct boot_wait *wait, u64 start)
{
	append_step(search, (struct boot_step){ start, 0, kind, thread, .wait = wait });
}

struct boot_step boot_step__for_device(const struct boot_unit *device,
				       const struct boot_thread *init)
{
	size_t index = boot_array__upper_bound(&init->waits, woken, device->end - 1);

	return (struct boot_step){
		device->start, device->end, BOOT_STEP_DELAY, init,
		&init->waits.items[min(index, init->waits.nr - 1)], .object = device->object,
		.unit = device,
	};
}

/* The path is in process 1, which forks for the job of @unit or ends it. @unit can be NULL. */
static void enter_job(struct search *search, const struct boot_unit *unit)
{
	const struct boot_thread *init = search->profile->init;

	if (!unit || !boot_unit__has_job(unit) || search->trigger.time)
		return;

	*boot_array__add(&search->path->jobs) = unit;
	if (unit->object && init->waits.nr) {
		append_step(search, boot_step__for_device(unit, init));
		return;
	}
	search->trigger = boot_unit__find_trigger(unit, search->profile, search->now);
	search->trigger_waiter_count = search->waiter_count;
}

static void follow_trigger(struct search *search)
{
	struct boot_trigger trigger = search->trigger;

	search->trigger = (struct boot_trigger){};
	search->waiter_count = min(search->waiter_count, search->trigger_waiter_count);
	search->thread = trigger.thread ?: search->profile->init;
	enter_job(search, trigger.unit);
}

/* Continue in @thread, which was running then. */
static void move_to_thread(struct search *search, const struct boot_thread *thread)
{
	int index = find_waiter(search, thread);

	if (index >= 0)
		search->waiter_count = index;
	search->thread = thread;
	search->entry_time = search->now;
}

/*
 * Add the delay of @step, and continue in @armer. A periodic timer may have run long before
 * anything needed it, so unless an event loop waited, only the last wait is charged to it.
 */
static void add_delay(struct search *search, struct boot_step step, const struct boot_thread *armer,
		      bool periodic)
{
	int index = periodic ? find_blocked_waiter(search, search->waiter_count) : -1;
	const struct waiter *waiter = index < 0 ? NULL : &search->waiters[index];

	if (waiter && waiter->wait_start > step.start &&
	    !boot_frame__waits_for_events(waiter->wait->frame)) {
		step.start = waiter->wait_start;
		armer = waiter->thread;
	}
	step.kind = BOOT_STEP_DELAY;
	append_step(search, step);
	move_to_thread(search, armer);
}

/* The waiter @index is a delayed job, and the path has reached the expiry of its timer. */
static void follow_delayed_job(struct search *search, int index)
{
	const struct boot_profile *profile = search->profile;
	const struct boot_segment *pending = search->waiters[index].pending;
	const struct boot_span *job = boot_segment__get_job(pending, profile);

	search->waiter_count = index;
	add_delay(search, (struct boot_step){
		.start = boot_timing__get_source_time(search->timing, pending),
		.thread = profile->first_thread,
		.job = job,
	}, job->queuer, job->periodic);
}

static void return_to_waiter(struct search *search, int index)
{
	if (search->waiters[index].pending)
		follow_delayed_job(search, index);
	else
		move_to_thread(search, search->waiters[index].thread);
}

/*
 * No thread's work explains the time back to @start. Count it as a sleep of the current
 * thread in @wait if that thread has a job, and otherwise of the last waiter that has one.
 */
static void add_sleep(struct search *search, const struct boot_wait *wait, u64 start)
{
	int i = search->waiter_count - 1;
	const struct waiter *waiter;

	if (i < 0 || (wait && has_job(search, search->thread))) {
		add_step(search, wait ? BOOT_STEP_SLEEP : BOOT_STEP_RUN, search->thread, wait,
			 start);
		return;
	}

	while (i && !search->waiters[i].pending &&
	       !(search->waiters[i].wait && has_job(search, search->waiters[i].thread)))
		i--;
	waiter = &search->waiters[i];
	if (waiter->wait)
		add_step(search, BOOT_STEP_SLEEP, waiter->thread, waiter->wait,
			 max(start, waiter->wait_start));
	if (search->now <= waiter->wait_start || !waiter->wait)
		return_to_waiter(search, i);
}

static bool push_current_thread(struct search *search, const struct boot_segment *segment)
{
	return push_waiter(search, (struct waiter){
		.thread = search->thread,
		.wait = boot_segment__get_wait(segment, search->profile),
		.wait_start = boot_timing__get_start(search->timing, segment),
		.for_resource = segment->edge_kind == BOOT_EDGE_LOCK,
		.has_job = has_job(search, search->thread),
	});
}

/* Unlike a server's, a worker's earlier runs were for other requests. */
static bool is_idle_worker(const struct search *search, const struct boot_wait *wait)
{
	return search->waiter_count && wait->kind == BOOT_WAIT_IDLE &&
	       !has_job(search, search->thread) && strstarts(search->thread->comm, "kworker/");
}

static void follow_timer_edge(struct search *search, const struct boot_segment *segment)
{
	const struct boot_wait *wait = boot_segment__get_wait(segment, search->profile);
	const struct boot_thread *thread = search->thread;
	u64 armed = boot_timing__get_source_time(search->timing, segment);
	bool is_polling = wait->cause == BOOT_BY_PERIODIC || wait->armer == thread;

	if (is_idle_worker(search, wait)) {
		add_sleep(search, wait, 0);
		return;
	}
	if (!wait->armer || armed >= search->now ||
	    (search->waiter_count && search->waiters[search->waiter_count - 1].pending) ||
	    (is_polling && !has_job(search, thread)) || !push_current_thread(search, segment)) {
		add_sleep(search, wait, boot_timing__get_start(search->timing, segment));
		return;
	}

	/* The timer can be older than the thread that it woke. */
	add_delay(search, (struct boot_step){
		.start = armed,
		.thread = wait->armed < thread->start ? search->profile->first_thread : thread,
		.wait = wait,
	}, wait->armer, wait->cause == BOOT_BY_PERIODIC);
}

/* The signal with which systemd ends a job that has timed out is not what the job needed. */
static bool is_ended_by_timeout(const struct search *search, const struct boot_thread *waker)
{
	const struct boot_unit *unit = boot_thread__find_unit(search->thread, search->now);

	return waker == search->profile->init && unit && unit->result == BOOT_UNIT_TIMED_OUT;
}

static bool waits_for_systemd_jobs(const struct search *search, const struct boot_thread *waker)
{
	const char *program = boot_thread__find_program(search->thread, search->now);

	return waker == search->profile->init && program && !strcmp(program, "systemctl");
}

/* Follow the wake-up, join or lock edge of a blocked segment. */
static void follow_blocked(struct search *search, const struct boot_segment *segment)
{
	const struct boot_thread *waker = boot_segment__get_source_thread(segment, search->profile);
	const struct boot_wait *wait = boot_segment__get_wait(segment, search->profile);
	u64 start = boot_timing__get_start(search->timing, segment);
	bool is_for_job = waits_for_systemd_jobs(search, waker);
	int index = find_waiter(search, waker);

	if (index >= 0 &&
	    (!search->waiters[index].wait || search->now <= search->waiters[index].wait_start))
		return_to_waiter(search, index);
	else if (wait->cause == BOOT_BY_UNKNOWN)
		add_step(search, BOOT_STEP_UNKNOWN, search->thread, wait, start);
	else if (index < 0 && !is_ended_by_timeout(search, waker) &&
		 push_current_thread(search, segment))
		search->thread = waker;
	else
		add_sleep(search, wait, start);

	if (is_for_job && search->thread == waker) {
		const struct boot_unit *unit = boot_profile__find_last_job(search->profile,
									   search->now);

		enter_job(search, unit && unit->end > start ? unit : NULL);
	}
}

/* A CPU edge is not followed, because attribution.c names every thread that had the CPU. */
static void follow_runnable(struct search *search, const struct boot_segment *segment)
{
	const struct boot_wait *wait = boot_segment__get_wait(segment, search->profile);
	u64 start = boot_timing__get_start(search->timing, segment), end = UINT64_MAX;
	const struct boot_cpu *cpu = &search->profile->cpus.items[wait->queue_cpu];
	int index = find_waiter(search, boot_cpu__find_holder(cpu, wait->woken, &end));

	add_step(search, BOOT_STEP_QUEUED, search->thread, wait, start);

	/* An earlier wake-up would only have made the thread queue for longer. */
	if (index >= 0 && search->now == start && start <= search->waiters[index].wait_start &&
	    wait->woken > wait->start && wait->end - wait->woken >= MIN_CPU_WAIT &&
	    search->waiters[index].wait)
		return_to_waiter(search, index);
}

/* The path stays in the worker, whose earlier jobs delayed this one, until it was ready. */
static void follow_queue_edge(struct search *search, const struct boot_segment *pending)
{
	const struct boot_span *job = boot_segment__get_job(pending, search->profile);
	u64 job_end = boot_timing__convert_time(search->timing, job->thread, job->end);
	u64 delay = job->delay;

	/* Nothing waited for the timer of a job that only ran before the awaited one. */
	if (!search->thread->tid || (delay && job_end < search->entry_time))
		return;

	push_waiter(search, (struct waiter){
		.thread = delay ? NULL : boot_segment__get_source_thread(pending, search->profile),
		.pending = delay ? pending : NULL,
		.wait_start = boot_timing__get_source_time(search->timing, pending) + delay,
		.for_resource = true,
	});
}

static void follow_running(struct search *search, const struct boot_segment *segment)
{
	const struct boot_segment *previous = boot_segment__get_previous(segment, search->profile);
	u64 segment_start = boot_timing__get_start(search->timing, segment), start = segment_start;

	/* What a server did before the waiter blocked is not part of the wait. */
	if (search->waiter_count && !has_job(search, search->thread)) {
		u64 wait_start = search->waiters[search->waiter_count - 1].wait_start;

		if (search->now > wait_start)
			start = max(start, wait_start);
	}

	add_step(search, BOOT_STEP_RUN, search->thread, NULL, start);
	if (previous && previous->edge_kind == BOOT_EDGE_QUEUE && search->now == segment_start)
		follow_queue_edge(search, previous);
}

/* Follow the fork edge of an unborn segment. Return false if there is nowhere to go. */
static bool follow_fork_edge(struct search *search, const struct boot_segment *segment)
{
	const struct boot_thread *parent =
		boot_segment__get_source_thread(segment, search->profile);
	const struct boot_thread *child = search->thread;
	int index = find_waiter(search, parent);

	if (index >= 0 && search->now <= search->waiters[index].wait_start)
		return_to_waiter(search, index);
	else if (index < 0 && parent)
		search->thread = parent;
	else if (search->waiter_count)
		add_sleep(search, NULL, 0);
	else
		return false;

	if (parent && parent == search->profile->init && search->thread == parent)
		enter_job(search, boot_thread__find_unit(child, child->start));
	return true;
}

/* Return to the first waiter that the current thread cannot have delayed before now, if any. */
static bool try_return(struct search *search)
{
	int last = search->waiter_count - 1;

	for (int i = 0; i <= last; i++) {
		const struct waiter *waiter = &search->waiters[i];

		if (search->now > waiter->wait_start)
			continue;
		if (waiter->for_resource || (i == last && !has_job(search, search->thread))) {
			return_to_waiter(search, i);
			return true;
		}
	}
	return false;
}

/* A spin ends once the owner is off its CPU, though the spinning thread can notice that late. */
static bool try_skip_owner_wait(struct search *search, const struct boot_segment *segment)
{
	const struct waiter *waiter = &search->waiters[max(search->waiter_count - 1, 0)];

	if (!search->waiter_count || !waiter->for_resource || !waiter->wait ||
	    waiter->wait->kind != BOOT_WAIT_SPINNING || waiter->wait->waker != search->thread ||
	    (segment->kind != BOOT_SEGMENT_BLOCKED && segment->kind != BOOT_SEGMENT_RUNNABLE))
		return false;

	add_step(search, BOOT_STEP_SLEEP, waiter->thread, waiter->wait,
		 boot_timing__get_start(search->timing, segment));
	return true;
}

/* Add at most one step, or move to another thread. */
static void follow_segment(struct search *search)
{
	const struct boot_thread *thread = search->thread;
	const struct boot_segment *segment = find_segment(search, thread);

	if (search->now <= search->trigger.time) {
		follow_trigger(search);
		return;
	}
	if (try_return(search) || try_skip_owner_wait(search, segment) ||
	    (segment->kind == BOOT_SEGMENT_UNBORN && follow_fork_edge(search, segment)))
		return;

	if (segment->kind == BOOT_SEGMENT_RUNNABLE)
		follow_runnable(search, segment);
	else if (segment->edge_kind == BOOT_EDGE_TIMER)
		follow_timer_edge(search, segment);
	else if (segment->kind == BOOT_SEGMENT_BLOCKED)
		follow_blocked(search, segment);
	else if (!thread->tid && thread != search->profile->first_thread && !segment->in_span)
		add_sleep(search, NULL, 0);
	else if (!thread->tid && search->waiter_count && !has_job(search, thread))
		add_sleep(search, NULL, get_idle_start(search, thread));
	else
		follow_running(search, segment);
}

/* Inconsistent records can send the search in a circle. Add a step of @thread to leave it. */
static void break_cycle(struct search *search, const struct boot_thread *thread)
{
	const struct boot_segment *segment = find_segment(search, thread);
	const struct boot_segment *previous = boot_segment__get_previous(segment, search->profile);
	const struct boot_wait *wait = boot_segment__get_wait(segment, search->profile);

	search->thread = thread;
	search->waiter_count = 0;
	search->trigger = (struct boot_trigger){};
	if (!wait) {
		follow_running(search, segment);
		return;
	}
	if (previous && previous->wait_index == segment->wait_index)
		segment = previous;
	add_step(search, BOOT_STEP_SLEEP, thread, wait,
		 boot_timing__get_start(search->timing, segment));
}

/* If its fork is not recorded, process 1 is taken to start when the first thread idles. */
static u64 get_init_start(const struct search *search)
{
	const struct boot_profile *profile = search->profile;
	const struct boot_segment *segment =
		profile->init ? &profile->segments.items[profile->init->first_segment] : NULL;

	if (segment && segment->kind == BOOT_SEGMENT_UNBORN)
		return boot_timing__get_end(search->timing, segment);
	return get_idle_start(search, profile->first_thread);
}

static void reverse_steps(struct boot_step *steps, size_t first, size_t end)
{
	for (; first + 1 < end; first++) {
		struct boot_step step = steps[--end];

		steps[end] = steps[first];
		steps[first] = step;
	}
}

void boot_path__find_for_job(struct boot_path *path, const struct boot_timing *timing,
			     const struct boot_thread *thread, const struct boot_unit *unit,
			     u64 start, u64 end)
{
	const struct boot_profile *profile = timing->profile;
	struct search search = { path, timing, profile, thread, end, end, .limit = start };
	size_t first_step = path->steps.nr;
	int stall_count = 0;

	if (profile->metadata.full_time)
		add_step(&search, BOOT_STEP_LOST, thread, NULL,
			 boot_timing__convert_time(timing, thread, profile->metadata.full_time));

	search.limit = max(start, get_init_start(&search));
	enter_job(&search, search.now == end ? unit : NULL);
	while (search.now > search.limit) {
		const struct boot_thread *previous_thread = search.thread;
		u64 previous_time = search.now;

		follow_segment(&search);
		if (search.thread != previous_thread)
			search.entry_time = search.now;
		stall_count = search.now < previous_time ? 0 : stall_count + 1;
		if (stall_count > MAX_STALLS) {
			break_cycle(&search, thread);
			stall_count = 0;
		}
	}

	/* Before process 1 exists, there is only one thread. */
	search.limit = start;
	search.waiter_count = 0;
	search.trigger = (struct boot_trigger){};
	add_step(&search, BOOT_STEP_RUN, profile->first_thread, NULL, 0);

	reverse_steps(path->steps.items, first_step, path->steps.nr);
}

void boot_path__find(struct boot_path *path, const struct boot_timing *timing,
		     const struct boot_thread *thread, u64 start, u64 end)
{
	boot_path__find_for_job(path, timing, thread, NULL, start, end);
}

void boot_path__find_for_boot(struct boot_path *path, const struct boot_timing *timing,
			      const struct boot_thread *thread, u64 start, u64 end)
{
	const struct boot_finish *finish = &timing->profile->finish;
	const struct boot_thread *init = timing->profile->init;
	u64 running = init ? boot_timing__convert_time(timing, init,
						       timing->profile->metadata.running_time) : 0;

	if (start < running && running < end) {
		boot_path__find(path, timing, init, start, running);
		start = running;
	}
	boot_path__find_for_job(path, timing, thread, end == finish->time ? finish->unit : NULL,
				start, end);
}

void boot_path__add_thread(struct boot_path *path, const struct boot_thread *thread, u64 start,
			   u64 end)
{
	*boot_array__add(&path->steps) =
		(struct boot_step){ start, end, BOOT_STEP_THREAD, .thread = thread };
}

void boot_path__exit(struct boot_path *path)
{
	boot_array__exit(&path->steps);
	boot_array__exit(&path->jobs);
}
