// SPDX-License-Identifier: GPL-2.0
/*
 * Divides a path into entries that each have one cause, and names them.
 *
 * The time is first grouped by kind and by object, span, program, phase or thread, with a
 * call tree for each group. Sleeping and spinning are attributed to the function that
 * requested them. The work of an object, a span or a program stays in one entry, because
 * that is the unit that a user can change.
 *
 * Any other tree is split where a function calls others in sequence, but not within a
 * loop, which enters its callees repeatedly. An entry is named after its object or
 * program, or else after the deepest function that has nearly all of its time and is not
 * a primitive. Entries with the same kind and name are merged, except for a program's in
 * different units.
 *
 * The parts before and after SYSTEM_RUNNING are divided separately, so that the kernel's
 * entries do not depend on where the path ends in user space.
 */
#include <linux/kernel.h>
#include "util/boot/model/functions.h"
#include "util/boot/model/units.h"
#include "breakdown.h"

#define SPINE_SHARE	0.95	/* of a subtree, for a function to give it its name */
#define MIN_SPLIT_SHARE	0.005	/* of its part of the path, for a subtree to become an entry */
#define MAX_ENTRY_COUNT	2	/* a function that is entered more often is in a loop */

enum scope {
	SCOPE_THREAD,		/* or a phase; the only scope whose tree is split */
	SCOPE_SPAN,		/* or a label */
	SCOPE_PROGRAM,
	SCOPE_OBJECT,
	NR_SCOPES
};

struct boot_group {
	struct boot_node root;
	enum boot_time_kind kind;
	enum scope scope;
	bool is_late;		/* after SYSTEM_RUNNING */
	const char *name;
	const struct boot_unit *unit;	/* of a program, or NULL */
};

static unsigned long make_key(const struct boot_group *group, enum scope scope)
{
	unsigned long unit = group->unit ? group->unit->id + 1 : 0;

	return ((unit * BOOT_NR_TIME_KINDS + group->kind) * NR_SCOPES + scope) * 2 + group->is_late;
}

static struct boot_entry_builder **get_builder_slot(struct boot_breakdown *breakdown,
						    const struct boot_group *group,
						    const char *name)
{
	unsigned long key = make_key(group, group->scope == SCOPE_PROGRAM ? SCOPE_PROGRAM : 0);

	return (void *)boot_map__get_slot(&breakdown->builders, name, key);
}

/* Return a group without a call tree. */
static struct boot_group describe_group(const struct boot_profile *profile,
					const struct boot_attribution *attribution)
{
	const struct boot_slice *slice = attribution->slice;
	const struct boot_thread *thread = slice->thread;
	const char *name = attribution->label ?: slice->span ? slice->span->name : NULL;
	u64 running_time = profile->metadata.running_time;
	bool is_late = running_time && slice->start >= running_time;
	const struct boot_unit *unit = NULL;
	enum scope scope = SCOPE_SPAN;

	if (attribution->object) {
		name = attribution->object->title;
		scope = SCOPE_OBJECT;
	} else if (!name) {
		u64 time = attribution->is_delay ? slice->wait->start : slice->start;

		name = boot_thread__find_program(thread, time);
		scope = name ? SCOPE_PROGRAM : SCOPE_THREAD;
		unit = name ? attribution->unit : NULL;
	}
	if (!name)
		name = thread == profile->init || thread == profile->first_thread ?
		       slice->phase->name : boot_thread__get_name_at(thread, slice->start);
	return (struct boot_group){ {}, attribution->kind, scope, is_late, name, unit };
}

static struct boot_group *findnew_group(struct boot_breakdown *breakdown,
					const struct boot_attribution *attribution)
{
	struct boot_group fields = describe_group(breakdown->profile, attribution), **group;

	group = (void *)boot_map__get_slot(&breakdown->groups_by_name, fields.name,
					   make_key(&fields, fields.scope));
	if (!*group) {
		*group = boot_new(struct boot_group);
		**group = fields;
		*boot_array__add(&breakdown->groups) = *group;
	}
	return *group;
}

static void add_to_tree(const struct boot_attribution *attribution, void *data)
{
	struct boot_breakdown *breakdown = data;
	struct boot_group *group = findnew_group(breakdown, attribution);
	u64 duration = attribution->slice->duration;

	boot_forest__add_time(&breakdown->forest, &group->root,
			      boot_attribution__get_frame(attribution), duration);
	breakdown->total_time += duration;
	breakdown->part_times[group->is_late] += duration;
	breakdown->time_by_kind[attribution->kind] += duration;
	if (attribution->slice->unsampled || attribution->kind == BOOT_UNKNOWN)
		breakdown->unsampled_time += duration;
}

/*
 * Assign the subtree of @top, except for parts that have an owner of their own, to the
 * entry that is named after @name_node, or after @group if that is NULL.
 */
static struct boot_entry_builder *assign_subtree(struct boot_breakdown *breakdown,
						 const struct boot_group *group,
						 struct boot_node *top,
						 const struct boot_node *name_node)
{
	bool is_program = group->scope == SCOPE_PROGRAM;
	bool is_named = is_program || group->scope == SCOPE_OBJECT;
	const char *name = name_node && !is_named ? name_node->function : boot_intern(group->name);
	struct boot_entry_builder **builder;
	struct boot_path_entry *entry;

	builder = get_builder_slot(breakdown, group, name);
	if (!*builder) {
		*builder = boot_new(struct boot_entry_builder);
		(*builder)->entry.kind = group->kind;
		(*builder)->entry.function = name;
		(*builder)->entry.is_program = is_program;
		*boot_array__add(&breakdown->entries) = &(*builder)->entry;
	}
	entry = &(*builder)->entry;
	if (name_node && (!entry->node || name_node->time > entry->node->time))
		entry->node = name_node;
	top->owner = *builder;
	return *builder;
}

/*
 * The spine of a subtree is the chain of callees that each have SPINE_SHARE of its time.
 * Return its last node, and set @name_node to the last one that can be a name, or NULL.
 */
static struct boot_node *follow_spine(struct boot_node *top, const struct boot_node **name_node)
{
	/* The self time of a root has no call chain, so it counts against no function. */
	u64 min_time = (top->time - (top->caller ? 0 : top->self_time)) * SPINE_SHARE;
	struct boot_node *node = top, *callee;

	for (*name_node = NULL; ; node = callee) {
		if (node->function && boot_function__is_dispatcher(node->function))
			*name_node = NULL;
		else if (node->is_step ||
			 (node->function && !boot_function__is_primitive(node->function)))
			*name_node = node;

		callee = boot_node__find_largest_callee(node);
		if (!callee || callee->time < min_time ||
		    boot_function__is_walker(callee->function))
			return node;
	}
}

static bool should_split_off(const struct boot_breakdown *breakdown, const struct boot_group *group,
			     struct boot_node *node)
{
	const struct boot_node *name_node;

	if (node->is_step)
		return true;
	if (node->time < breakdown->part_times[group->is_late] * MIN_SPLIT_SHARE)
		return false;
	if (!node->caller->caller)
		return true;
	if (boot_function__is_walker(node->function))
		return false;

	follow_spine(node, &name_node);
	return name_node && node->entry_count <= MAX_ENTRY_COUNT;
}

/*
 * Frame pointers skip the caller of a leaf function, so the spine can end above the span's
 * own function. Return that function's node if it is below @node. Otherwise return
 * @name_node, or NULL if a dispatcher shows that @name_node is outside of the span.
 */
static const struct boot_node *find_span_node(const struct boot_group *group,
					      const struct boot_node *node,
					      const struct boot_node *name_node)
{
	while ((node = boot_node__find_largest_callee(node))) {
		if (node->function == group->name)
			return node;
		if (boot_function__is_dispatcher(node->function))
			name_node = NULL;
	}
	return name_node;
}

static void split_tree(struct boot_breakdown *breakdown, const struct boot_group *group,
		       struct boot_node *top);

/* Make entries of the eligible callees of @node other than @except. Return whether any was. */
static bool split_callees(struct boot_breakdown *breakdown, const struct boot_group *group,
			  const struct boot_node *node, const struct boot_node *except)
{
	bool was_split = false;

	for (struct boot_node *callee = node->first_callee; callee; callee = callee->next_sibling) {
		if (callee != except && should_split_off(breakdown, group, callee)) {
			split_tree(breakdown, group, callee);
			was_split = true;
		}
	}
	return was_split;
}

static void split_tree(struct boot_breakdown *breakdown, const struct boot_group *group,
		       struct boot_node *top)
{
	const struct boot_node *name_node;
	struct boot_node *branch = follow_spine(top, &name_node);
	struct boot_node *largest = boot_node__find_largest_callee(branch);
	struct boot_entry_builder *builder;

	if (group->scope == SCOPE_SPAN)
		name_node = find_span_node(group, branch, name_node);

	/* A job that holds a CPU can only be moved as a whole, so name it after its span. */
	if (group->scope == SCOPE_SPAN && group->kind == BOOT_QUEUED) {
		while (name_node && name_node->function != group->name)
			name_node = name_node->caller;
	}
	builder = assign_subtree(breakdown, group, top, name_node ?: top->caller ? top : NULL);

	if (group->scope != SCOPE_THREAD)
		return;

	/* The other callees of the named function's callers are not part of its time. */
	for (const struct boot_node *node = name_node; node && node != top; node = node->caller)
		split_callees(breakdown, group, node->caller, node);

	/* Do not split a function whose time is mostly its own, or mostly in one unsplit callee. */
	if (!largest || (branch->caller && branch->self_time > branch->time / 2) ||
	    (largest->time > branch->time / 2 && !should_split_off(breakdown, group, largest)))
		return;

	if (split_callees(breakdown, group, branch, NULL))
		builder->entry.is_remainder = true;
}

static bool is_delay(const struct boot_group *group)
{
	return group->kind == BOOT_SPIN || group->kind == BOOT_SLEEP;
}

static struct boot_entry_builder *findnew_builder(struct boot_breakdown *breakdown,
						  const struct boot_attribution *attribution)
{
	struct boot_forest *forest = &breakdown->forest;
	struct boot_group *group = findnew_group(breakdown, attribution);
	const struct boot_frame *frame = boot_attribution__get_frame(attribution);
	struct boot_node *leaf = boot_forest__findnew_node(forest, &group->root, frame);
	struct boot_node *node = leaf;

	if (!leaf->owner && is_delay(group)) {
		frame = group->kind == BOOT_SPIN ? boot_frame__find_spinner(frame) :
						   boot_frame__skip_primitives(frame);
		node = frame ? boot_forest__findnew_node(forest, &group->root, frame) : NULL;
		return assign_subtree(breakdown, group, leaf, node);
	}

	while (!node->owner)
		node = node->caller;
	leaf->owner = node->owner;
	return leaf->owner;
}

const struct boot_path_entry *boot_breakdown__find_entry(struct boot_breakdown *breakdown,
							 const struct boot_attribution *attribution)
{
	return &findnew_builder(breakdown, attribution)->entry;
}

const struct boot_path_entry *
boot_breakdown__find_named_entry(struct boot_breakdown *breakdown,
				 const struct boot_attribution *attribution)
{
	struct boot_group group = describe_group(breakdown->profile, attribution);
	const struct boot_entry_builder *builder = NULL;

	if (group.scope == SCOPE_PROGRAM || group.scope == SCOPE_OBJECT)
		builder = *get_builder_slot(breakdown, &group, group.name);
	return builder ? &builder->entry : NULL;
}

static void add_to_entry(const struct boot_attribution *attribution, void *data)
{
	struct boot_breakdown *breakdown = data;

	boot_entry_builder__add(findnew_builder(breakdown, attribution), &breakdown->forest.sums,
				breakdown->profile, attribution);
}

static int compare_entries(const void *a, const void *b)
{
	const struct boot_path_entry *x = *(struct boot_path_entry * const *)a;
	const struct boot_path_entry *y = *(struct boot_path_entry * const *)b;

	return boot_compare(y->time, x->time) ?: boot_compare(x->start, y->start);
}

void boot_breakdown__init(struct boot_breakdown *breakdown, const struct boot_profile *profile,
			  const struct boot_path *path, bool tally_frames)
{
	*breakdown = (struct boot_breakdown){
		.profile = profile,
		.forest.tally_frames = tally_frames,
	};

	boot_path__walk_attributions(path, profile, add_to_tree, breakdown);
	boot_array__for_each(group, &breakdown->groups) {
		if (!is_delay(*group))
			split_tree(breakdown, *group, &(*group)->root);
	}
	boot_path__walk_attributions(path, profile, add_to_entry, breakdown);

	/* An entry has no time if all of its callees were split off. */
	boot_array__sort(&breakdown->entries, compare_entries);
	while (breakdown->entries.nr && !(*boot_array__last(&breakdown->entries))->time)
		breakdown->entries.nr--;
	boot_array__for_each(entry, &breakdown->entries)
		boot_entry_builder__finish(container_of(*entry, struct boot_entry_builder, entry));
}

void boot_breakdown__exit(struct boot_breakdown *breakdown)
{
	boot_map__exit(&breakdown->groups_by_name, free);
	boot_map__exit(&breakdown->builders, boot_entry_builder__delete);
	boot_array__exit(&breakdown->groups);
	boot_array__exit(&breakdown->entries);
	boot_forest__exit(&breakdown->forest);
}
