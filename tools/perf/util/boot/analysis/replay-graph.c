// SPDX-License-Identifier: GPL-2.0
/* Builds the graph in which the replay of an unchanged boot has the recorded times. */
#include <string.h>
#include <linux/kernel.h>
#include "util/boot/model/functions.h"
#include "util/boot/model/jobs.h"
#include "cpu-pool.h"
#include "dependencies.h"
#include "replay-graph.h"

#define MIN_SPAN_SHARE 0.0005	/* of the boot */

struct point {
	u64 time;
};

struct thread_state {
	DECLARE_BOOT_ARRAY(points, struct point);	/* at which a run must be split */
	size_t next_point;
	u32 first_node, end_node;
};

/* An edge from a position in a thread, whose nodes may not exist yet */
struct link {
	const struct boot_thread *source;
	u64 time;
	u32 target;
	enum boot_edge_condition condition;
};

/* A wake-up that follows a timer, which becomes a node of its own */
struct timer_link {
	struct boot_dependency dependency;
	u32 target;
};

struct builder {
	struct boot_replay_graph *graph;
	const struct boot_profile *profile;
	struct thread_state *threads;			/* by id */
	u32 *job_ends;					/* by the id of a unit */
	DECLARE_BOOT_ARRAY(links, struct link);
	DECLARE_BOOT_ARRAY(timers, struct timer_link);
};

static struct boot_replay_node *get_node(const struct builder *builder, u32 index)
{
	return &builder->graph->nodes.items[index];
}

static u32 add_node(struct builder *builder, enum boot_activity_kind kind, const void *key,
		    struct boot_step step)
{
	*boot_array__add(&builder->graph->nodes) =
		(struct boot_replay_node){ step, kind, .key = key };
	return builder->graph->nodes.nr - 1;
}

/* An edge that the recorded boot violates is from inconsistent records, and is left out. */
static void add_edge(struct builder *builder, u32 source, u32 target,
		     enum boot_edge_condition condition)
{
	const struct boot_replay_node *node;

	if (source == BOOT_NO_INDEX || target == BOOT_NO_INDEX || source == target)
		return;

	node = get_node(builder, target);
	if (get_node(builder, source)->step.end <=
	    (node->kind == BOOT_ACTIVITY_WAKEUP ? node->step.end : node->step.start))
		*boot_array__add(&builder->graph->edges) =
			(struct boot_replay_edge){ source, target, condition };
}

static void add_link(struct builder *builder, const struct boot_thread *source, u64 time,
		     u32 target, enum boot_edge_condition condition)
{
	*boot_array__add(&builder->links) = (struct link){ source, time, target, condition };
}

/* Return the index of the first node of @thread that ends after @time, or its end_node. */
static u32 find_bound(const struct builder *builder, const struct boot_thread *thread, u64 time)
{
	const struct thread_state *state = &builder->threads[thread->id];
	DECLARE_BOOT_ARRAY(nodes, const struct boot_replay_node) = {
		builder->graph->nodes.items + state->first_node,
		state->end_node - state->first_node,
	};

	return state->first_node + boot_array__upper_bound(&nodes, step.end, time);
}

static u32 find_node_before(const struct builder *builder, const struct boot_thread *thread,
			    u64 time)
{
	u32 bound = find_bound(builder, thread, time);

	return bound > builder->threads[thread->id].first_node ? bound - 1 : BOOT_NO_INDEX;
}

static u32 find_node_after(const struct builder *builder, const struct boot_thread *thread,
			   u64 time)
{
	u32 bound = find_bound(builder, thread, time);

	return bound < builder->threads[thread->id].end_node ? bound : BOOT_NO_INDEX;
}

/* @thread can be NULL. */
static void add_point(struct builder *builder, const struct boot_thread *thread, u64 time)
{
	if (thread)
		boot_array__add(&builder->threads[thread->id].points)->time = time;
}

/* Return the unit for whose job systemd has forked @thread, or NULL. */
static const struct boot_unit *find_job(const struct builder *builder,
					const struct boot_thread *thread)
{
	const struct boot_unit *unit = boot_thread__find_unit(thread, thread->start);

	return thread->parent && thread->parent == builder->profile->init && unit &&
	       boot_unit__has_job(unit) ? unit : NULL;
}

static bool ends_in_time(const struct builder *builder, const struct boot_unit *unit)
{
	return boot_unit__has_job(unit) && unit->end && unit->end <= builder->profile->finish.time;
}

static void add_trigger_points(struct builder *builder, const struct boot_unit *unit, u64 time)
{
	struct boot_trigger trigger = boot_unit__find_trigger(unit, builder->profile, time);

	add_point(builder, trigger.thread, trigger.time);
	add_point(builder, builder->profile->init, time);
}

/* A run that has many short spans stays one node, which a cut shortens in proportion. */
static void add_span_points(struct builder *builder, const struct boot_span *span)
{
	const struct boot_profile *profile = builder->profile;

	add_point(builder, span->queuer, span->queue_time);
	if (span->thread && !span->queuer &&
	    boot_span__get_duration(span) < profile->finish.time * MIN_SPAN_SHARE)
		return;
	add_point(builder, span->thread ?: profile->init, span->start);
	add_point(builder, span->thread, span->end);
}

static int compare_points(const void *a, const void *b)
{
	return boot_compare(((const struct point *)a)->time, ((const struct point *)b)->time);
}

static void add_points(struct builder *builder)
{
	const struct boot_profile *profile = builder->profile;

	boot_array__for_each(pos, &profile->threads) {
		const struct boot_thread *thread = *pos;

		boot_array__for_each(wait, &thread->waits) {
			add_point(builder, wait->waker, wait->woken);
			add_point(builder, wait->armer, wait->armed);
		}
		boot_array__for_each(join, &thread->joins) {
			add_point(builder, thread, join->time);
			add_point(builder, join->producer, join->produced);
		}
		if (find_job(builder, thread))
			add_trigger_points(builder, find_job(builder, thread), thread->start);
	}
	boot_array__for_each(span, &profile->spans)
		add_span_points(builder, *span);
	boot_array__for_each(unit, &profile->units) {
		if (ends_in_time(builder, *unit))
			add_trigger_points(builder, *unit, (*unit)->end);
		if ((*unit)->object)
			add_point(builder, profile->init, (*unit)->start);
	}
	add_point(builder, profile->init, profile->systemd.jobs_start);

	boot_array__for_each(thread, &profile->threads)
		boot_array__sort(&builder->threads[(*thread)->id].points, compare_points);
}

/* Add a node that follows the previous one of its thread on @condition. */
static u32 append_node(struct builder *builder, enum boot_activity_kind kind, struct boot_step step,
		       enum boot_edge_condition condition)
{
	u32 index = add_node(builder, kind, step.thread, step);

	if (index > builder->threads[step.thread->id].first_node)
		add_edge(builder, index - 1, index, condition);
	return index;
}

/* A job collides with those that its worker has run before it, and does not depend on them. */
static void append_job_start(struct builder *builder, const struct boot_thread *thread, u64 time)
{
	const struct boot_span *job = boot_thread__find_span(thread, time);
	struct boot_step step = { 0, time, BOOT_STEP_THREAD, .thread = thread };
	u32 index;

	if (!job || job->start != time || job->kind != BOOT_SPAN_WORK || !job->queuer ||
	    job->delay || job->queue_time >= time)
		return;

	step.start = job->queue_time;
	index = append_node(builder, BOOT_ACTIVITY_WAKEUP, step, BOOT_ALWAYS);
	get_node(builder, index)->key = NULL;
	add_link(builder, job->queuer, job->queue_time, index, BOOT_WITH_TIMEOUT);
}

static void append_runs(struct builder *builder, const struct boot_thread *thread, u64 now, u64 end)
{
	struct thread_state *state = &builder->threads[thread->id];

	while (now < end) {
		struct boot_step step = { now, end, BOOT_STEP_RUN, .thread = thread };

		while (state->next_point < state->points.nr &&
		       state->points.items[state->next_point].time <= now)
			state->next_point++;
		if (state->next_point < state->points.nr)
			step.end = min(end, state->points.items[state->next_point].time);
		append_job_start(builder, thread, now);
		append_node(builder, BOOT_ACTIVITY_RUN, step, BOOT_ALWAYS);
		now = step.end;
	}
}

static void append_blocked(struct builder *builder, struct boot_step step)
{
	enum boot_edge_condition condition = BOOT_ALWAYS;
	struct boot_dependency dependency = {};
	u32 index;

	if (step.end == step.wait->woken && !step.wait->open)
		dependency = boot_wait__find_dependency(step.wait, step.thread, builder->profile);
	if (dependency.is_independent)
		condition = BOOT_IF_CUT;
	else if (dependency.is_collision)
		condition = BOOT_WITH_TIMEOUT;

	index = append_node(builder, dependency.source ? BOOT_ACTIVITY_WAKEUP : BOOT_ACTIVITY_DELAY,
			    step, condition);
	if (dependency.timer_key)
		*boot_array__add(&builder->timers) = (struct timer_link){ dependency, index };
	else if (dependency.source)
		add_link(builder, dependency.source, dependency.time, index, BOOT_UNLESS_CUT);
}

static u64 get_last_time(const struct boot_thread *thread)
{
	return min(thread->end, thread->idle_start);
}

/* Return whether @thread has a run at @time, and lower @end to when that changes. */
static bool is_running(const struct boot_thread *thread, u64 time, u64 *end)
{
	size_t index = boot_array__upper_bound(&thread->waits, end, time);
	const struct boot_wait *wait =
		index < thread->waits.nr ? &thread->waits.items[index] : NULL;

	if (time < thread->start || time >= get_last_time(thread))
		return false;

	*end = min(*end, get_last_time(thread));
	if (wait)
		*end = min(*end, wait->start > time ? wait->start : wait->end);
	return !wait || wait->start > time;
}

static void append_queued(struct builder *builder, struct boot_step step)
{
	for (u64 end = step.end; step.start < end; step.start = step.end) {
		const struct boot_thread *holder;
		u32 cpu, index;

		step.end = end;
		holder = boot_wait__find_holder(step.wait, builder->profile, step.start, &step.end,
						&cpu);
		if (holder && !is_running(holder, step.start, &step.end))
			holder = NULL;
		index = append_node(builder, holder ? BOOT_ACTIVITY_QUEUE : BOOT_ACTIVITY_DELAY,
				    step,
				    BOOT_ALWAYS);
		get_node(builder, index)->holder = holder;
	}
}

/* Return the thread that created @thread or started its CPU, or NULL. */
static const struct boot_thread *find_creator(const struct boot_thread *thread, u64 *time)
{
	const struct boot_span *span = thread->spans.nr ? thread->spans.items[0] : NULL;

	if (thread->waits.nr && thread->waits.items[0].kind == BOOT_WAIT_NEW) {
		*time = thread->waits.items[0].start;
		return thread->waits.items[0].waker;
	}
	*time = span ? span->queue_time : 0;
	return span && span->kind == BOOT_SPAN_CPU_START ? span->queuer : NULL;
}

/* The first node of each thread is its creation, which has no length. */
static void add_thread(struct builder *builder, const struct boot_thread *thread)
{
	u64 finish = builder->profile->finish.time, now = thread->start, time;
	u64 end = min(thread == builder->profile->finish.thread ? finish : get_last_time(thread),
		      finish);
	const struct boot_thread *creator = find_creator(thread, &time);
	struct thread_state *state = &builder->threads[thread->id];

	state->first_node = builder->graph->nodes.nr;
	if (now < end) {
		append_node(builder, BOOT_ACTIVITY_WAKEUP,
			    (struct boot_step){ now, now, BOOT_STEP_THREAD, .thread = thread },
			    BOOT_ALWAYS);
		if (creator && !find_job(builder, thread))
			add_link(builder, creator, time, state->first_node, BOOT_ALWAYS);
	}

	boot_array__for_each(wait, &thread->waits) {
		u64 start = clamp(wait->start, now, max(now, end));
		u64 woken = clamp(wait->woken, start, max(now, end));

		append_runs(builder, thread, now, start);
		if (start < woken)
			append_blocked(builder, (struct boot_step){
				start, woken, BOOT_STEP_SLEEP, thread, .wait = wait,
			});
		now = clamp(wait->end, woken, max(now, end));
		append_queued(builder, (struct boot_step){
			woken, now, BOOT_STEP_QUEUED, thread, .wait = wait,
		});
	}
	append_runs(builder, thread, now, end);
	state->end_node = builder->graph->nodes.nr;
}

static void add_timer(struct builder *builder, const struct timer_link *link)
{
	const struct boot_dependency *dependency = &link->dependency;
	struct boot_step step = get_node(builder, link->target)->step;
	u32 index;

	step.kind = BOOT_STEP_DELAY;
	step.start = min(dependency->time, step.end);
	step.job = dependency->job;
	if (step.job)
		step.wait = NULL;
	if (step.job || step.start < step.thread->start)
		step.thread = builder->profile->first_thread;
	if (dependency->device)
		step = boot_step__for_device(dependency->device, builder->profile->init);

	index = add_node(builder, BOOT_ACTIVITY_DELAY, dependency->timer_key, step);
	add_link(builder, dependency->source, step.start, index, BOOT_ALWAYS);
	add_edge(builder, index, link->target, BOOT_UNLESS_CUT);
}

/* Let @target, which is a step of the job of @unit, follow its trigger and all earlier jobs. */
static void link_job(struct builder *builder, const struct boot_unit *unit, u32 target)
{
	const struct boot_thread *init = builder->profile->init;
	u64 time = get_node(builder, target)->step.end;
	struct boot_trigger trigger = boot_unit__find_trigger(unit, builder->profile, time);
	struct boot_step step = { trigger.time, time, BOOT_STEP_THREAD, .thread = init };
	u32 latency;

	if (unit->object && init->waits.nr) {
		trigger = (struct boot_trigger){ unit->start, .thread = init };
		step = boot_step__for_device(unit, init);
	} else if (!trigger.time) {
		trigger = (struct boot_trigger){ time, .thread = init };
		step.start = time;
	}

	latency = add_node(builder, BOOT_ACTIVITY_DELAY, unit->object ? (const void *)unit : init,
			   step);
	if (trigger.thread)
		add_link(builder, trigger.thread, trigger.time, latency, BOOT_ALWAYS);
	else
		add_edge(builder, builder->job_ends[trigger.unit->id], latency, BOOT_ALWAYS);
	add_edge(builder, latency, target, BOOT_UNLESS_CUT);
	add_link(builder, init, builder->profile->systemd.jobs_start, target, BOOT_IF_CUT);

	boot_array__for_each(other, &unit->after) {
		if ((*other)->end <= unit->start)
			add_edge(builder, builder->job_ends[(*other)->id], target, BOOT_UNLESS_CUT);
	}
}

static void add_jobs(struct builder *builder)
{
	const struct boot_profile *profile = builder->profile;

	/* The end of a job has a length of 1 ns, so that a cut can apply to it. */
	boot_array__for_each(unit, &profile->units) {
		builder->job_ends[(*unit)->id] = !ends_in_time(builder, *unit) ? BOOT_NO_INDEX :
			add_node(builder, BOOT_ACTIVITY_WAKEUP, *unit, (struct boot_step){
				(*unit)->end - 1, (*unit)->end, BOOT_STEP_THREAD,
				.thread = profile->init,
			});
	}
	boot_array__for_each(unit, &profile->units) {
		if (ends_in_time(builder, *unit))
			link_job(builder, *unit, builder->job_ends[(*unit)->id]);
	}
	boot_array__for_each(thread, &profile->threads) {
		const struct thread_state *state = &builder->threads[(*thread)->id];

		if (find_job(builder, *thread) && state->first_node < state->end_node)
			link_job(builder, find_job(builder, *thread), state->first_node);
	}
}

static void add_rendezvous(struct builder *builder, const struct boot_thread *thread)
{
	boot_array__for_each(wait, &thread->waits) {
		if (boot_wait__has_waker(wait) && boot_frame__waits_for_partner(wait->frame))
			add_link(builder, thread, wait->start,
				 find_node_after(builder, wait->waker, wait->woken), BOOT_ALWAYS);
	}
}

static void add_joins(struct builder *builder)
{
	boot_array__for_each(thread, &builder->profile->threads) {
		add_rendezvous(builder, *thread);
		boot_array__for_each(join, &(*thread)->joins) {
			if (boot_join__is_dependency(join, builder->profile))
				add_link(builder, join->producer, join->produced,
					 find_node_after(builder, *thread, join->time),
					 BOOT_ALWAYS);
		}
	}
	boot_array__for_each(span, &builder->profile->spans) {
		if ((*span)->queuer && (*span)->thread && (*span)->kind != BOOT_SPAN_CPU_START)
			add_link(builder, (*span)->queuer, (*span)->queue_time,
				 find_node_after(builder, (*span)->thread, (*span)->start),
				 BOOT_ALWAYS);
	}
}

/* A wait takes what remained of it when the last of its sources had ended. */
static void set_wait_amounts(struct boot_replay_graph *graph)
{
	boot_array__for_each(node, &graph->nodes)
		node->amount = node->kind == BOOT_ACTIVITY_RUN ? 0 : node->step.end;

	boot_array__for_each(edge, &graph->edges) {
		struct boot_replay_node *node = &graph->nodes.items[edge->target];
		double rest = node->step.end - graph->nodes.items[edge->source].step.end;

		if (edge->condition != BOOT_IF_CUT)
			node->amount = min(node->amount, rest);
	}
}

struct run_event {
	u64 time;
	u32 node;
	int change;		/* of the number of runs */
};

static int compare_run_events(const void *a, const void *b)
{
	return boot_compare(((const struct run_event *)a)->time,
			    ((const struct run_event *)b)->time);
}

/* Short waits let more runs overlap than there are CPUs. Each then got only its share. */
static void set_run_amounts(struct boot_replay_graph *graph)
{
	DECLARE_BOOT_ARRAY(events, struct run_event) = {};
	struct boot_cpu_pool pool = { .cpu_count = max(graph->profile->metadata.cpus_online, 1U) };
	double progress = 0;
	u64 now = 0;

	for (u32 i = 0; i < graph->nodes.nr; i++) {
		const struct boot_replay_node *node = &graph->nodes.items[i];

		if (node->kind == BOOT_ACTIVITY_RUN) {
			*boot_array__add(&events) = (struct run_event){ node->step.start, i, 1 };
			*boot_array__add(&events) = (struct run_event){ node->step.end, i, -1 };
		}
	}
	boot_array__sort(&events, compare_run_events);

	boot_array__for_each(event, &events) {
		progress += boot_cpu_pool__advance(&pool, event->time - now);
		now = event->time;
		pool.run_count += event->change;
		graph->nodes.items[event->node].amount -= event->change * progress;
	}
	boot_array__exit(&events);
}

/* The kernel waits for all async calls before it frees its init memory. */
static u32 find_async_join(const struct builder *builder)
{
	boot_array__for_each(phase, &builder->profile->phases) {
		if (!strcmp(phase->span->name, "free-init") && builder->profile->init)
			return find_node_after(builder, builder->profile->init, phase->start);
	}
	return BOOT_NO_INDEX;
}

/* Copy what @async cuts from each thread to a chain of nodes that starts at the same point. */
static void add_async_copies(struct builder *builder, struct boot_cuts *async)
{
	u32 count = builder->graph->nodes.nr, join = find_async_join(builder);
	u32 previous = BOOT_NO_INDEX;

	for (u32 i = 1; i < count; i++) {
		struct boot_replay_node node = *get_node(builder, i);
		u64 length = node.step.end - node.step.start;
		double reduction = boot_cuts__get_reduction(async, node.key, node.step.start,
							    node.step.end);
		u32 copy;

		if (!reduction || node.key != node.step.thread ||
		    i >= builder->threads[node.step.thread->id].end_node) {
			previous = BOOT_NO_INDEX;
			continue;
		}

		if (node.kind == BOOT_ACTIVITY_RUN) {
			copy = add_node(builder, BOOT_ACTIVITY_RUN, NULL, node.step);
			get_node(builder, copy)->amount = node.amount * reduction / length;
		} else {
			copy = add_node(builder, BOOT_ACTIVITY_DELAY, NULL, node.step);
			get_node(builder, copy)->amount =
				node.step.kind == BOOT_STEP_QUEUED ? 0 : reduction;
		}
		add_edge(builder, previous == BOOT_NO_INDEX ? i - 1 : previous, copy, BOOT_ALWAYS);
		add_edge(builder, copy, join, BOOT_ALWAYS);
		previous = copy;
	}
}

static int compare_edges(const void *a, const void *b)
{
	const struct boot_replay_edge *x = a, *y = b;

	return boot_compare(x->source, y->source) ?: boot_compare(x->target, y->target);
}

static void index_edges(struct boot_replay_graph *graph)
{
	u32 next = 0;

	boot_array__sort(&graph->edges, compare_edges);
	for (u32 i = 0; i < graph->nodes.nr; i++) {
		graph->nodes.items[i].first_edge = next;
		while (next < graph->edges.nr && graph->edges.items[next].source == i)
			next++;
	}
}

static void build_graph(struct builder *builder, struct boot_cuts *async)
{
	const struct boot_profile *profile = builder->profile;
	const struct boot_finish *finish = &profile->finish;
	struct boot_replay_graph *graph = builder->graph;

	add_points(builder);
	boot_array__for_each(thread, &profile->threads)
		add_thread(builder, *thread);
	boot_array__for_each(link, &builder->timers)
		add_timer(builder, link);
	add_jobs(builder);
	add_joins(builder);
	boot_array__for_each(link, &builder->links)
		add_edge(builder, find_node_before(builder, link->source, link->time), link->target,
			 link->condition);

	set_wait_amounts(graph);
	set_run_amounts(graph);
	if (async)
		add_async_copies(builder, async);
	index_edges(graph);

	graph->finish = finish->unit && finish->unit->end == finish->time ?
			builder->job_ends[finish->unit->id] :
			find_node_before(builder, finish->thread, finish->time);
}

const char *boot_replay_graph__init(struct boot_replay_graph *graph,
				    const struct boot_profile *profile, struct boot_cuts *async)
{
	const struct boot_metadata *metadata = &profile->metadata;
	struct builder builder = { .graph = graph, .profile = profile };

	*graph = (struct boot_replay_graph){ .profile = profile };
	if (!profile->finish.reached)
		return "the boot did not finish";
	if (metadata->waits_off)
		return "it has no waits";
	if (metadata->full_time && metadata->full_time < profile->finish.time)
		return "a buffer ran full";

	builder.threads = boot_new_array(struct thread_state, profile->threads.nr);
	builder.job_ends = boot_new_array(u32, profile->units.nr);
	build_graph(&builder, async);

	for (size_t i = 0; i < profile->threads.nr; i++)
		boot_array__exit(&builder.threads[i].points);
	boot_array__exit(&builder.links);
	boot_array__exit(&builder.timers);
	free(builder.job_ends);
	free(builder.threads);
	return graph->finish == BOOT_NO_INDEX ? "no thread leads to its finish" : NULL;
}

void boot_replay_graph__exit(struct boot_replay_graph *graph)
{
	boot_array__exit(&graph->nodes);
	boot_array__exit(&graph->edges);
}
