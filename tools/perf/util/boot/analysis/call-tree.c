// SPDX-License-Identifier: GPL-2.0
/* Call trees that sum time by function. */
#include "call-tree.h"

struct boot_node *boot_forest__findnew_node(struct boot_forest *forest, struct boot_node *root,
					    const struct boot_frame *frame)
{
	struct boot_node *node = frame ? *boot_map__get_slot(&forest->leaves, root, frame) : root;
	struct boot_node *caller;
	void **slot;

	if (node)
		return node;

	caller = boot_forest__findnew_node(forest, root, frame->caller);
	slot = boot_map__get_slot(&forest->nodes, caller, frame->function);
	if (!*slot) {
		node = boot_new(struct boot_node);
		node->function = frame->function;
		node->is_step = frame->is_step;
		node->caller = caller;
		node->next_sibling = caller->first_callee;
		caller->first_callee = node;
		*slot = node;
	}
	*boot_map__get_slot(&forest->leaves, root, frame) = *slot;
	return *slot;
}

void boot_forest__add_time(struct boot_forest *forest, struct boot_node *root,
			   const struct boot_frame *frame, u64 time)
{
	struct boot_node *node = boot_forest__findnew_node(forest, root, frame);

	node->self_time += time;
	node->last_callee = NULL;
	root->time += time;

	for (; frame; node = node->caller, frame = frame->caller) {
		node->time += time;
		node->entry_count += node->caller->last_callee != node;
		node->caller->last_callee = node;
		if (forest->tally_frames)
			boot_tally__add(&node->frames, &forest->sums, frame, time);
	}
}

void boot_forest__exit(struct boot_forest *forest)
{
	boot_map__exit(&forest->nodes, free);
	boot_map__exit(&forest->leaves, NULL);
	boot_map__exit(&forest->sums, free);
}

struct boot_node *boot_node__find_largest_callee(const struct boot_node *node)
{
	struct boot_node *largest = node->first_callee;

	for (struct boot_node *callee = largest; callee; callee = callee->next_sibling) {
		if (callee->time >= largest->time)
			largest = callee;
	}
	return largest;
}
