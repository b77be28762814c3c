// SPDX-License-Identifier: GPL-2.0
/* Merges the slices of a profile by time: linear in records, logarithmic in CPUs. */

#include <linux/slab.h>

#include "log/merge.h"

static void enqueue_cursor(struct perf_boot_merge *merge, struct perf_boot_cursor *cursor)
{
	const struct perf_boot_slice *slice = &merge->profile->slices[cursor - merge->cursors];
	const struct perf_boot_record *record = slice->data + cursor->offset;

	if (cursor->offset < slice->size) {
		cursor->node.expires = record->time;
		timerqueue_add(&merge->queue, &cursor->node);
	}
}

/**
 * perf_boot_merge_refill() - requeue the exhausted slices that have grown
 * @merge: the merge
 *
 * Context: Any context.
 */
void perf_boot_merge_refill(struct perf_boot_merge *merge)
{
	unsigned int i;

	for (i = 0; i < perf_boot_count_slices(merge->profile); i++) {
		if (RB_EMPTY_NODE(&merge->cursors[i].node.node))
			enqueue_cursor(merge, &merge->cursors[i]);
	}
}

/**
 * perf_boot_merge_init() - start merging a profile's slices
 * @merge: the merge
 * @profile: the profile
 *
 * Context: Process context. May sleep.
 * Return: 0, or -ENOMEM.
 */
int perf_boot_merge_init(struct perf_boot_merge *merge, const struct perf_boot_profile *profile)
{
	unsigned int i;

	merge->profile = profile;
	merge->cursors = kvcalloc(perf_boot_count_slices(profile), sizeof(*merge->cursors),
				  GFP_KERNEL);
	if (!merge->cursors)
		return -ENOMEM;

	timerqueue_init_head(&merge->queue);
	for (i = 0; i < perf_boot_count_slices(profile); i++)
		timerqueue_init(&merge->cursors[i].node);
	perf_boot_merge_refill(merge);
	return 0;
}

/**
 * perf_boot_merge_exit() - free the cursors of a merge
 * @merge: the merge
 *
 * Context: Process context. May sleep.
 */
void perf_boot_merge_exit(struct perf_boot_merge *merge)
{
	kvfree(merge->cursors);
}

static struct perf_boot_cursor *get_earliest_cursor(struct perf_boot_merge *merge)
{
	struct timerqueue_node *node = timerqueue_getnext(&merge->queue);

	return node ? container_of(node, struct perf_boot_cursor, node) : NULL;
}

/**
 * perf_boot_merge_peek() - get the earliest remaining record
 * @merge: the merge
 * @slice: receives the index of the record's slice
 *
 * Context: Any context.
 * Return: the record, or NULL if all slices are exhausted.
 */
const struct perf_boot_record *perf_boot_merge_peek(struct perf_boot_merge *merge,
						    unsigned int *slice)
{
	struct perf_boot_cursor *cursor = get_earliest_cursor(merge);

	if (!cursor)
		return NULL;
	*slice = cursor - merge->cursors;
	return merge->profile->slices[*slice].data + cursor->offset;
}

/**
 * perf_boot_merge_advance() - consume the record that perf_boot_merge_peek() returned
 * @merge: the merge
 *
 * Context: Any context.
 */
void perf_boot_merge_advance(struct perf_boot_merge *merge)
{
	struct perf_boot_cursor *cursor = get_earliest_cursor(merge);
	unsigned int slice;

	cursor->offset += perf_boot_merge_peek(merge, &slice)->size;
	timerqueue_del(&merge->queue, &cursor->node);
	enqueue_cursor(merge, cursor);
}
