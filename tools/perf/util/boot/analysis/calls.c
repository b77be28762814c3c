// SPDX-License-Identifier: GPL-2.0
/* Counts the calls that calls= recorded, by function and by caller. */
#include <string.h>
#include "calls.h"

static void add_site(struct boot_call_count *node, const struct boot_trace_site *site)
{
	node->count += site->count;
	if (site->kind == BOOT_SITE_IRQCALL)
		node->irq_count += site->count;
}

static struct boot_call_count *findnew_child(struct boot_calls *calls,
					     struct boot_call_count *parent, const char *function)
{
	struct boot_call_count **child =
		(void *)boot_map__get_slot(&calls->nodes, parent, function);

	if (!*child) {
		*child = boot_new(struct boot_call_count);
		(*child)->function = function;
		*boot_array__add(&parent->children) = *child;
	}
	return *child;
}

static int compare_counts(const void *a, const void *b)
{
	const struct boot_call_count *x = *(struct boot_call_count * const *)a;
	const struct boot_call_count *y = *(struct boot_call_count * const *)b;

	return boot_compare(y->count, x->count) ?: strcmp(x->function, y->function);
}

void boot_calls__init(struct boot_calls *calls, const struct boot_profile *profile)
{
	*calls = (struct boot_calls){};
	boot_array__for_each(pos, &profile->sites) {
		const struct boot_trace_site *site = *pos;
		struct boot_call_count *callee;

		if (site->kind == BOOT_SITE_TRACEPOINT)
			continue;
		callee = findnew_child(calls, &calls->root, site->name);
		add_site(&calls->root, site);
		add_site(callee, site);
		add_site(findnew_child(calls, callee, site->caller), site);
	}

	boot_array__sort(&calls->root.children, compare_counts);
	boot_array__for_each(callee, &calls->root.children)
		boot_array__sort(&(*callee)->children, compare_counts);
}

void boot_calls__exit(struct boot_calls *calls)
{
	boot_array__for_each(callee, &calls->root.children)
		boot_array__exit(&(*callee)->children);
	boot_array__exit(&calls->root.children);
	boot_map__exit(&calls->nodes, free);
}
