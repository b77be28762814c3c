/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_CUTS_H
#define __PERF_BOOT_CUTS_H

#include <linux/types.h>
#include "util/boot/base/array.h"
#include "util/boot/base/map.h"

/* Of the recorded range, @amount takes @factor times as long. */
struct boot_cut {
	u64 start, end;
	u64 amount;
	double factor;
};

struct boot_cut_list {
	struct boot_cut *items;
	size_t nr;
	const void *key;
};

/*
 * A change to a boot. A key is the thread whose time changes, the wait or the job whose timer
 * does, or the unit whose job does. A zeroed set is empty.
 */
struct boot_cuts {
	struct boot_map by_key;
	DECLARE_BOOT_ARRAY(lists, struct boot_cut_list *);
	u64 amount;		/* of all cuts that were added, with their overlaps */
};

void boot_cuts__add(struct boot_cuts *cuts, const void *key, struct boot_cut cut);
void boot_cuts__add_all(struct boot_cuts *cuts, const struct boot_cuts *other);

/* Sort each list and remove its overlaps. The functions below require that. */
void boot_cuts__normalize(struct boot_cuts *cuts);
void boot_cuts__exit(struct boot_cuts *cuts);

/* Return the cuts of @key that overlap the range, as a part of their list. */
struct boot_cut_list boot_cuts__find(struct boot_cuts *cuts, const void *key, u64 start, u64 end);

/* Return by how many ns @cut shortens the range. That is negative for a factor above 1. */
double boot_cut__get_reduction(const struct boot_cut *cut, u64 start, u64 end);
double boot_cuts__get_reduction(struct boot_cuts *cuts, const void *key, u64 start, u64 end);

/* Spares the search among the cuts while the ranges of one key come in order. */
struct boot_cut_cursor {
	struct boot_cuts *cuts;
	struct boot_cut_list rest;	/* those that end after @time */
	u64 time;
};

double boot_cut_cursor__get_reduction(struct boot_cut_cursor *cursor, const void *key, u64 start,
				      u64 end);

#endif /* __PERF_BOOT_CUTS_H */
