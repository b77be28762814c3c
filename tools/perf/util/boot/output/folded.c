// SPDX-License-Identifier: GPL-2.0
/* Folded stacks for flame graph tools: one "thread;caller;callee nanoseconds" per line. */
#include <inttypes.h>
#include <string.h>
#include "output.h"

struct stack {
	const char *comm;
	const struct boot_frame *frame;
	u64 times[BOOT_NR_ACTIVITIES];
};

struct stack_table {
	DECLARE_BOOT_ARRAY(stacks, struct stack *);
	struct boot_map by_frame;		/* and by comm */
	struct boot_map sanitized_names;
	FILE *out;
};

/* A semicolon would end the name. */
static void write_name(struct stack_table *table, const char *name)
{
	char **sanitized = (void *)boot_map__get_slot(&table->sanitized_names, name, 0);

	if (!*sanitized)
		*sanitized = boot_check_alloc(strdup(*name ? boot_escape(name, ";") : "?"));
	fputs(*sanitized, table->out);
}

static void write_chain(struct stack_table *table, const struct boot_frame *frame)
{
	if (!frame)
		return;
	write_chain(table, frame->caller);
	fputc(';', table->out);
	write_name(table, frame->function);
}

static void write_stack(struct stack_table *table, const struct stack *stack)
{
	for (int activity = 0; activity < BOOT_NR_ACTIVITIES; activity++) {
		if (!stack->times[activity])
			continue;
		write_name(table, stack->comm);
		write_chain(table, stack->frame);
		if (activity == BOOT_UNSAMPLED || activity >= BOOT_FIRST_WAIT)
			fprintf(table->out, ";[%s]", boot_activity__get_name(activity));
		fprintf(table->out, " %" PRIu64 "\n", stack->times[activity]);
	}
}

static void add_interval(struct stack_table *table, const char *comm,
			 const struct boot_thread_interval *interval)
{
	struct stack **stack = (void *)boot_map__get_slot(&table->by_frame, comm, interval->frame);

	if (!*stack) {
		*stack = boot_new(struct stack);
		**stack = (struct stack){ .comm = comm, .frame = interval->frame };
		*boot_array__add(&table->stacks) = *stack;
	}
	(*stack)->times[interval->activity] += interval->end - interval->start;
}

static bool is_selected(enum boot_activity activity, unsigned int stacks)
{
	if (activity < BOOT_FIRST_WAIT)
		return stacks & BOOT_STACKS_CPU;
	return stacks & BOOT_STACKS_WAITS && activity != BOOT_WAITING_FOR_WORK;
}

void boot_write_folded(const struct boot_analysis *analysis, unsigned int stacks, FILE *out)
{
	struct boot_thread_intervals intervals = {};
	struct stack_table table = { .out = out };

	boot_array__for_each(thread, &analysis->profile->threads) {
		boot_timeline__get_intervals(&analysis->timeline, *thread, &intervals);
		boot_array__for_each(interval, &intervals) {
			if (is_selected(interval->activity, stacks))
				add_interval(&table, interval->name, interval);
		}
	}
	boot_array__for_each(stack, &table.stacks)
		write_stack(&table, *stack);

	boot_array__exit(&intervals);
	boot_array__exit(&table.stacks);
	boot_map__exit(&table.by_frame, free);
	boot_map__exit(&table.sanitized_names, free);
}
