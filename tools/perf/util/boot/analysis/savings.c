// SPDX-License-Identifier: GPL-2.0
/* Predicts what removing a row saves, by a replay of the boot without it. */
#include <linux/kernel.h>
#include "changes.h"
#include "dependencies.h"
#include "replay.h"
#include "savings.h"

#define MAX_PLAN_LENGTH		3
#define MIN_PLAN_SHARE		0.01	/* of the boot, for a step of the plan to gain */

/* Of a row's time. If it saves less, something else becomes critical. */
#define MIN_FULL_SAVING		0.8

struct predictor {
	struct boot_breakdown *breakdown;
	struct boot_replay_graph graph;
	struct boot_replay baseline;
	DECLARE_BOOT_ARRAY(changes, struct boot_row_change);	/* by row */
};

static void run_replay(struct predictor *predictor, struct boot_replay *replay,
		       struct boot_cuts *cuts)
{
	boot_cuts__normalize(cuts);
	boot_replay__run(replay, &predictor->graph, cuts,
			 predictor->breakdown->profile->metadata.cpus_online);
}

/* Name the largest row among what has come onto the critical path. */
static void set_next_critical(struct boot_path_entry *entry, const struct predictor *predictor,
			      const struct boot_replay *replay)
{
	struct boot_breakdown breakdown;
	struct boot_path path = {};

	boot_replay__find_path(replay, &predictor->baseline, &path);
	boot_breakdown__init(&breakdown, predictor->breakdown->profile, &path,
			     /*tally_frames=*/false);
	boot_array__for_each(pos, &breakdown.entries) {
		const struct boot_path_entry *next = *pos;

		if (next->time < (entry->time - entry->savings) / 10)
			break;
		if (next->function != entry->function || next->unit != entry->unit) {
			entry->next_critical = next->function;
			entry->next_unit = next->is_in_unit ? next->unit : NULL;
			break;
		}
	}
	boot_breakdown__exit(&breakdown);
	boot_path__exit(&path);
}

static void predict_row(struct predictor *predictor, size_t index)
{
	struct boot_path_entry *entry = predictor->breakdown->entries.items[index];
	u64 boot_time = predictor->baseline.finish_time;
	struct boot_replay replay;

	run_replay(predictor, &replay, predictor->changes.items[index].cuts);
	entry->has_savings = replay.has_finished;
	entry->savings = boot_time - min(boot_time, replay.finish_time);
	if (entry->has_savings && entry->savings < entry->time * MIN_FULL_SAVING)
		set_next_critical(entry, predictor, &replay);
	boot_replay__exit(&replay);
}

/* Return the time of the boot without the rows of @plan and the row @index. */
static u64 predict_plan(struct predictor *predictor, const struct boot_plan *plan, size_t index)
{
	struct boot_cuts cuts = {};
	struct boot_replay replay;

	if (!plan->nr)
		return predictor->baseline.finish_time -
		       predictor->breakdown->entries.items[index]->savings;

	boot_array__for_each(step, plan) {
		if (step->row_index == index)
			return UINT64_MAX;
	}

	boot_cuts__add_all(&cuts, predictor->changes.items[index].cuts);
	boot_array__for_each(step, plan)
		boot_cuts__add_all(&cuts, predictor->changes.items[step->row_index].cuts);
	run_replay(predictor, &replay, &cuts);
	boot_replay__exit(&replay);
	boot_cuts__exit(&cuts);
	return replay.has_finished ? replay.finish_time : UINT64_MAX;
}

/* The choice is greedy, and skips the replay of a row that cuts too little to be the best. */
static void make_plan(struct predictor *predictor, struct boot_plan *plan)
{
	u64 boot_time = predictor->baseline.finish_time, min_gain = boot_time * MIN_PLAN_SHARE;

	while (plan->nr < MAX_PLAN_LENGTH) {
		struct boot_plan_step best = { 0, boot_time };

		for (size_t i = 0; i < predictor->changes.nr && i < BOOT_PLAN_ROW_COUNT; i++) {
			const struct boot_row_change *change = &predictor->changes.items[i];
			u64 time;

			if (!change->entry->has_savings ||
			    max(change->cuts->amount, change->entry->savings) <=
			    boot_time - best.boot_time)
				continue;

			time = predict_plan(predictor, plan, i);
			if (time < best.boot_time)
				best = (struct boot_plan_step){ i, time };
		}
		if (boot_time - best.boot_time <= min_gain)
			break;
		*boot_array__add(plan) = best;
		boot_time = best.boot_time;
	}
}

static void predict_rows(struct predictor *predictor, const struct boot_path *path,
			 size_t row_count)
{
	struct boot_breakdown *breakdown = predictor->breakdown;
	const struct boot_profile *profile = breakdown->profile;
	bool has_unknown_ordering = boot_profile__has_unknown_ordering(profile);

	for (size_t i = 0; i < min(row_count, breakdown->entries.nr); i++)
		*boot_array__add(&predictor->changes) = (struct boot_row_change){
			breakdown->entries.items[i], 0, boot_new(struct boot_cuts),
		};
	boot_add_row_cuts(predictor->changes.items, predictor->changes.nr, breakdown, path);

	for (size_t i = 0; i < predictor->changes.nr; i++) {
		const struct boot_path_entry *entry = breakdown->entries.items[i];

		if (entry->kind != BOOT_UNKNOWN &&
		    (!has_unknown_ordering || entry->start < profile->metadata.running_time))
			predict_row(predictor, i);
	}
}

void boot_breakdown__predict_savings(struct boot_breakdown *breakdown, const struct boot_path *path,
				     size_t row_count, struct boot_plan *plan)
{
	struct predictor predictor = { .breakdown = breakdown };
	struct boot_cuts no_cuts = {};

	if (!boot_replay_graph__init(&predictor.graph, breakdown->profile, NULL))
		run_replay(&predictor, &predictor.baseline, &no_cuts);
	if (predictor.baseline.has_finished) {
		predict_rows(&predictor, path, row_count);
		make_plan(&predictor, plan);
	}

	boot_array__for_each(change, &predictor.changes) {
		boot_cuts__exit(change->cuts);
		free(change->cuts);
	}
	boot_array__exit(&predictor.changes);
	boot_replay__exit(&predictor.baseline);
	boot_replay_graph__exit(&predictor.graph);
}
