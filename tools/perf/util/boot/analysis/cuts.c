// SPDX-License-Identifier: GPL-2.0
/* Sets of recorded time ranges that a hypothetical change shortens. */
#include <linux/kernel.h>
#include "cuts.h"

static bool is_whole(const struct boot_cut *cut)
{
	return cut->amount == cut->end - cut->start;
}

void boot_cuts__add(struct boot_cuts *cuts, const void *key, struct boot_cut cut)
{
	struct boot_cut_list **list;
	struct boot_cut *last;

	if (cut.start >= cut.end || !cut.amount)
		return;

	list = (void *)boot_map__get_slot(&cuts->by_key, key, 0);
	if (!*list) {
		*list = *boot_array__add(&cuts->lists) = boot_new(struct boot_cut_list);
		(*list)->key = key;
	}

	cut.amount = min(cut.amount, cut.end - cut.start);
	cuts->amount += cut.amount;
	last = boot_array__last(*list);
	if (last && last->end == cut.start && last->factor == cut.factor && is_whole(last) &&
	    is_whole(&cut)) {
		last->end = cut.end;
		last->amount += cut.amount;
	} else {
		*boot_array__add(*list) = cut;
	}
}

void boot_cuts__add_all(struct boot_cuts *cuts, const struct boot_cuts *other)
{
	boot_array__for_each(list, &other->lists) {
		boot_array__for_each(cut, *list)
			boot_cuts__add(cuts, (*list)->key, *cut);
	}
}

static int compare_cuts(const void *a, const void *b)
{
	const struct boot_cut *x = a, *y = b;

	return boot_compare(x->start, y->start) ?: boot_compare(y->end, x->end) ?:
	       (x->factor > y->factor) - (x->factor < y->factor);
}

/* Cuts of one range add up, since short waits share a sample's. Otherwise the first wins. */
static void normalize_list(struct boot_cut_list *list)
{
	struct boot_cut *last = NULL;

	boot_array__sort(list, compare_cuts);
	boot_array__for_each(pos, list) {
		struct boot_cut cut = *pos;

		if (last && cut.start == last->start && cut.end == last->end &&
		    cut.factor == last->factor)
			last->amount = min(last->amount + cut.amount, cut.end - cut.start);
		if (last && cut.end <= last->end)
			continue;
		if (last && cut.start < last->end) {
			cut.amount = (double)cut.amount * (cut.end - last->end) /
				     (cut.end - cut.start);
			cut.start = last->end;
		}
		last = last ? last + 1 : list->items;
		*last = cut;
	}
	list->nr = last ? last - list->items + 1 : 0;
}

void boot_cuts__normalize(struct boot_cuts *cuts)
{
	boot_array__for_each(list, &cuts->lists)
		normalize_list(*list);
}

void boot_cuts__exit(struct boot_cuts *cuts)
{
	boot_array__for_each(list, &cuts->lists)
		boot_array__exit(*list);
	boot_array__exit(&cuts->lists);
	boot_map__exit(&cuts->by_key, free);
	*cuts = (struct boot_cuts){};
}

struct boot_cut_list boot_cuts__find(struct boot_cuts *cuts, const void *key, u64 start, u64 end)
{
	const struct boot_cut_list *list = cuts->lists.nr && key && start < end ?
					   *boot_map__get_slot(&cuts->by_key, key, 0) : NULL;
	size_t first, next;

	if (!list)
		return (struct boot_cut_list){};

	first = boot_array__upper_bound(list, end, start);
	next = boot_array__upper_bound(list, start, end - 1);
	return (struct boot_cut_list){ list->items + first, next - first, key };
}

double boot_cut__get_reduction(const struct boot_cut *cut, u64 start, u64 end)
{
	u64 overlap = min(end, cut->end) - max(start, cut->start);

	return (1 - cut->factor) * cut->amount / (cut->end - cut->start) * overlap;
}

double boot_cut_cursor__get_reduction(struct boot_cut_cursor *cursor, const void *key, u64 start,
				      u64 end)
{
	struct boot_cut_list *rest = &cursor->rest;
	double reduction = 0;

	if (!key || start >= end)
		return 0;
	if (key != rest->key || start < cursor->time) {
		*rest = boot_cuts__find(cursor->cuts, key, start, UINT64_MAX);
		rest->key = key;
	}
	cursor->time = start;

	for (; rest->nr && rest->items->end <= start; rest->nr--)
		rest->items++;
	for (size_t i = 0; i < rest->nr && rest->items[i].start < end; i++)
		reduction += boot_cut__get_reduction(&rest->items[i], start, end);
	return reduction;
}

double boot_cuts__get_reduction(struct boot_cuts *cuts, const void *key, u64 start, u64 end)
{
	struct boot_cut_cursor cursor = { .cuts = cuts };

	return boot_cut_cursor__get_reduction(&cursor, key, start, end);
}
