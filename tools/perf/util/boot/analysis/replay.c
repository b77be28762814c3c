// SPDX-License-Identifier: GPL-2.0
/*
 * A discrete-event simulation of a replay graph. A recorded wait for a CPU recurs for as long as
 * the thread that had that CPU is running, which keeps the decisions of the real scheduler.
 */
#include <math.h>
#include <linux/kernel.h>
#include "util/boot/model/units.h"
#include "cpu-pool.h"
#include "replay.h"

/* On average, a thread that collides at a lock has waited for half of the time that it is held. */
#define MAX_COLLISION_FACTOR	2.0

struct boot_replay_state {
	double start, end;
	double amount;
	u32 pending_count;		/* of its sources */
	u32 last_source;
	bool is_cut, has_ended, is_critical;
};

enum event_type {
	END_NODE,
	JOIN_QUEUE,			/* a node starts to wait, if its holder is running */
	RELEASE_QUEUE,			/* ends those waits, unless the node's thread runs again */
};

struct event {
	double time;			/* or progress */
	u32 node;
	enum event_type type;
};

/* A binary heap */
struct events {
	struct event *items;
	size_t nr;
};

struct thread_state {
	u32 run_count;
	DECLARE_BOOT_ARRAY(queue, u32);
};

struct simulator {
	const struct boot_replay_graph *graph;
	struct boot_replay_state *states;
	struct thread_state *threads;	/* by id */
	struct events timers, runs;
	struct boot_cpu_pool pool;
	double now, progress;
};

static void push_event(struct events *heap, struct event event)
{
	size_t index = heap->nr;

	boot_array__add(heap);
	for (; index && heap->items[(index - 1) / 2].time > event.time; index = (index - 1) / 2)
		heap->items[index] = heap->items[(index - 1) / 2];
	heap->items[index] = event;
}

static struct event pop_event(struct events *heap)
{
	struct event first = heap->items[0], last = heap->items[--heap->nr];
	size_t index = 0;

	for (size_t child; (child = 2 * index + 1) < heap->nr; index = child) {
		child += child + 1 < heap->nr &&
			 heap->items[child + 1].time < heap->items[child].time;
		if (last.time <= heap->items[child].time)
			break;
		heap->items[index] = heap->items[child];
	}
	heap->items[index] = last;
	return first;
}

static void set_timer(struct simulator *simulator, double delay, u32 node, enum event_type type)
{
	push_event(&simulator->timers, (struct event){ simulator->now + delay, node, type });
}

static bool is_in_effect(const struct simulator *simulator, const struct boot_replay_edge *edge)
{
	return edge->condition == BOOT_ALWAYS || edge->condition == BOOT_WITH_TIMEOUT ||
	       simulator->states[edge->target].is_cut == (edge->condition == BOOT_IF_CUT);
}

/* A CPU that the recorded machine did not have takes any thread. */
static bool has_added_idle_cpu(const struct simulator *simulator)
{
	return simulator->pool.cpu_count > simulator->graph->profile->metadata.cpus_online &&
	       simulator->pool.cpu_count > simulator->pool.run_count;
}

static void start_node(struct simulator *simulator, u32 index)
{
	const struct boot_replay_node *node = &simulator->graph->nodes.items[index];
	struct boot_replay_state *state = &simulator->states[index];

	state->start = simulator->now;
	if (node->kind == BOOT_ACTIVITY_RUN) {
		simulator->pool.run_count++;
		simulator->threads[node->step.thread->id].run_count++;
		push_event(&simulator->runs,
			   (struct event){ simulator->progress + state->amount, index, END_NODE });
		return;
	}
	if (node->kind == BOOT_ACTIVITY_QUEUE && has_added_idle_cpu(simulator))
		state->amount = 0;
	if (node->kind == BOOT_ACTIVITY_QUEUE && state->amount > BOOT_SCHEDULE_TOLERANCE)
		set_timer(simulator, BOOT_SCHEDULE_TOLERANCE, index, JOIN_QUEUE);
	set_timer(simulator, state->amount, index, END_NODE);
}

static void pass_edge(struct simulator *simulator, const struct boot_replay_edge *edge)
{
	const struct boot_step *step = &simulator->graph->nodes.items[edge->target].step;
	struct boot_replay_state *state = &simulator->states[edge->target];

	if (state->has_ended)
		return;

	state->last_source = edge->source;
	state->start = simulator->now;
	if (!--state->pending_count)
		start_node(simulator, edge->target);
	else if (edge->condition == BOOT_WITH_TIMEOUT && !state->is_cut)
		set_timer(simulator, MAX_COLLISION_FACTOR * (step->end - step->start), edge->target,
			  END_NODE);
}

static void end_node(struct simulator *simulator, u32 index)
{
	const struct boot_replay_graph *graph = simulator->graph;
	const struct boot_replay_node *node = &graph->nodes.items[index];
	struct thread_state *thread = &simulator->threads[node->step.thread->id];

	if (simulator->states[index].has_ended)
		return;

	simulator->states[index].has_ended = true;
	simulator->states[index].end = simulator->now;
	if (node->kind == BOOT_ACTIVITY_RUN) {
		simulator->pool.run_count--;
		if (!--thread->run_count && thread->queue.nr)
			set_timer(simulator, BOOT_SCHEDULE_TOLERANCE, index, RELEASE_QUEUE);
	}

	for (const struct boot_replay_edge *edge = graph->edges.items + node->first_edge;
	     edge < graph->edges.items + graph->edges.nr && edge->source == index; edge++) {
		if (is_in_effect(simulator, edge))
			pass_edge(simulator, edge);
	}
}

static void join_queue(struct simulator *simulator, u32 index)
{
	const struct boot_replay_node *node = &simulator->graph->nodes.items[index];
	struct thread_state *holder = &simulator->threads[node->holder->id];

	if (holder->run_count)
		*boot_array__add(&holder->queue) = index;
	else
		end_node(simulator, index);
}

static void release_queue(struct simulator *simulator, const struct boot_thread *thread)
{
	struct thread_state *holder = &simulator->threads[thread->id];

	if (holder->run_count)
		return;

	boot_array__for_each(index, &holder->queue)
		end_node(simulator, *index);
	holder->queue.nr = 0;
}

static void process_next_event(struct simulator *simulator)
{
	double timer_delay = simulator->timers.nr ? simulator->timers.items->time - simulator->now :
						    INFINITY;
	double run_rest = simulator->runs.nr ? simulator->runs.items->time - simulator->progress :
					       INFINITY;
	double run_delay = boot_cpu_pool__get_duration(&simulator->pool, run_rest);
	struct event event = pop_event(run_delay < timer_delay ? &simulator->runs :
								 &simulator->timers);
	double delay = fmax(0, fmin(run_delay, timer_delay));

	simulator->now += delay;
	simulator->progress += boot_cpu_pool__advance(&simulator->pool, delay);
	if (event.type == END_NODE)
		end_node(simulator, event.node);
	else if (event.type == JOIN_QUEUE)
		join_queue(simulator, event.node);
	else
		release_queue(simulator, simulator->graph->nodes.items[event.node].step.thread);
}

static struct boot_replay_state get_initial_state(const struct boot_replay_node *node,
						  struct boot_cut_cursor *cursor)
{
	double reduction = boot_cut_cursor__get_reduction(cursor, node->key, node->step.start,
							  node->step.end);
	double holder_reduction = boot_cuts__get_reduction(cursor->cuts, node->holder,
							   node->step.start, node->step.end);
	struct boot_replay_state state = { .amount = node->amount, .last_source = BOOT_NO_INDEX };
	double length = node->step.end - node->step.start;

	/* What a change removes from the holder no longer occupies the CPU. */
	if (holder_reduction > 0)
		reduction = fmax(reduction, holder_reduction);
	if (!reduction)
		return state;

	state.is_cut = node->kind == BOOT_ACTIVITY_WAKEUP;
	if (node->kind == BOOT_ACTIVITY_RUN)
		state.amount *= 1 - reduction / length;
	else
		state.amount = (state.is_cut ? length : node->amount) - reduction;
	state.amount = fmax(state.amount, 0);
	return state;
}

void boot_replay__run(struct boot_replay *replay, const struct boot_replay_graph *graph,
		      struct boot_cuts *cuts, u32 cpu_count)
{
	size_t thread_count = graph->profile->threads.nr;
	struct boot_replay_state *states =
		boot_new_array(struct boot_replay_state, graph->nodes.nr);
	struct simulator simulator = {
		graph, states, boot_new_array(struct thread_state, thread_count),
		.pool.cpu_count = max(cpu_count, 1U),
	};
	struct boot_cut_cursor cursor = { .cuts = cuts };

	for (u32 i = 0; i < graph->nodes.nr; i++)
		states[i] = get_initial_state(&graph->nodes.items[i], &cursor);
	boot_array__for_each(edge, &graph->edges)
		states[edge->target].pending_count += is_in_effect(&simulator, edge);
	for (u32 i = 0; i < graph->nodes.nr; i++) {
		if (!states[i].pending_count)
			start_node(&simulator, i);
	}

	while (!states[graph->finish].has_ended && (simulator.timers.nr || simulator.runs.nr))
		process_next_event(&simulator);

	*replay = (struct boot_replay){
		states[graph->finish].has_ended, llround(simulator.now), graph, cuts, states,
	};
	for (u32 i = graph->finish; replay->has_finished && i != BOOT_NO_INDEX;
	     i = states[i].last_source)
		states[i].is_critical = true;

	for (size_t i = 0; i < thread_count; i++)
		boot_array__exit(&simulator.threads[i].queue);
	boot_array__exit(&simulator.timers);
	boot_array__exit(&simulator.runs);
	free(simulator.threads);
}

void boot_replay__exit(struct boot_replay *replay)
{
	free(replay->states);
}

static void add_scaled_step(struct boot_path *path, struct boot_step step, u64 start, u64 end,
			    double duration)
{
	step.start = start;
	step.end = end;
	step.scale = duration / (end - start);
	step.unit = step.unit ?: boot_thread__find_unit(step.thread, start);
	if (start < end && duration >= 1)
		*boot_array__add(&path->steps) = step;
}

/* What the cuts have left of each part of the node gets its share of the node's @duration. */
static void add_node_steps(const struct boot_replay *replay, const struct boot_replay_node *node,
			   double duration, struct boot_path *path)
{
	u64 now = node->step.start, end = node->step.end;
	struct boot_cut_list cuts = boot_cuts__find(replay->cuts, node->key, now, end);
	double rest = end - now - boot_cuts__get_reduction(replay->cuts, node->key, now, end);
	double stretch = rest >= 1 ? duration / rest : 0;

	boot_array__for_each(cut, &cuts) {
		u64 cut_start = max(cut->start, now), cut_end = min(cut->end, end);

		add_scaled_step(path, node->step, now, cut_start, (cut_start - now) * stretch);
		add_scaled_step(path, node->step, cut_start, cut_end,
				(cut_end - cut_start - boot_cut__get_reduction(cut, now, end)) *
				stretch);
		now = cut_end;
	}
	add_scaled_step(path, node->step, now, end, (end - now) * stretch);
}

void boot_replay__find_path(const struct boot_replay *replay, const struct boot_replay *baseline,
			    struct boot_path *path)
{
	DECLARE_BOOT_ARRAY(indexes, u32) = {};

	for (u32 i = replay->graph->finish; i != BOOT_NO_INDEX; i = replay->states[i].last_source) {
		if (!baseline || !baseline->states[i].is_critical)
			*boot_array__add(&indexes) = i;
	}
	while (indexes.nr--) {
		const struct boot_replay_state *state = &replay->states[indexes.items[indexes.nr]];

		add_node_steps(replay, &replay->graph->nodes.items[indexes.items[indexes.nr]],
			       state->end - state->start, path);
	}
	boot_array__exit(&indexes);
}
