/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_CALL_TREE_H
#define __PERF_BOOT_CALL_TREE_H

#include "util/boot/model/profile.h"
#include "tally.h"

struct boot_entry_builder;

/* A function in a call tree. A root is a zeroed node, without a function. */
struct boot_node {
	const char *function;
	struct boot_node *caller, *first_callee, *next_sibling;
	u64 time, self_time;
	u32 entry_count;			/* how often its caller switched to it */
	bool is_step;				/* as in struct boot_frame */
	const struct boot_node *last_callee;
	struct boot_tally frames;		/* see boot_forest.tally_frames */
	struct boot_entry_builder *owner;	/* see breakdown.c */
};

/* Owns the nodes under any number of roots. A zeroed forest is empty. */
struct boot_forest {
	struct boot_map nodes;			/* by caller and function */
	struct boot_map leaves;			/* by root and frame */
	struct boot_map sums;			/* for tallies */
	bool tally_frames;			/* find each node's most frequent address */
};

/* Return the node of @frame under @root, or @root if @frame is NULL. */
struct boot_node *boot_forest__findnew_node(struct boot_forest *forest, struct boot_node *root,
					    const struct boot_frame *frame);

/* Add @time to each node of a chain. entry_count requires the calls to be in time order. */
void boot_forest__add_time(struct boot_forest *forest, struct boot_node *root,
			   const struct boot_frame *frame, u64 time);
void boot_forest__exit(struct boot_forest *forest);

/* Return the callee with the most time, or NULL. */
struct boot_node *boot_node__find_largest_callee(const struct boot_node *node);

#endif /* __PERF_BOOT_CALL_TREE_H */
