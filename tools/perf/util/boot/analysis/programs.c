// SPDX-License-Identifier: GPL-2.0
/* Sums the time of each user-space program. */
#include <linux/kernel.h>
#include "attribution.h"
#include "programs.h"

/* Return the program that @thread ran at @time, or NULL. */
static struct boot_program *findnew_program(struct boot_programs *programs,
					    const struct boot_thread *thread, u64 time)
{
	const char *name = boot_thread__find_program(thread, time);
	struct boot_program **program;

	if (!name)
		return NULL;

	program = (void *)boot_map__get_slot(&programs->by_name, name, 0);
	if (!*program) {
		*program = boot_new(struct boot_program);
		**program = (struct boot_program){ .name = name, .start = time };
		*boot_array__add(&programs->list) = *program;
	}
	(*program)->start = min((*program)->start, time);
	return *program;
}

static void add_cpu_time(const struct boot_slice *slice, void *programs)
{
	struct boot_program *program = findnew_program(programs, slice->thread, slice->start);

	if (program && slice->state == BOOT_ON_CPU && (slice->sampled || !slice->unsampled))
		program->cpu_time += slice->duration;
}

static void add_thread(struct boot_programs *programs, const struct boot_profile *profile,
		       const struct boot_thread *thread)
{
	u64 end = profile->finish.time;
	struct boot_program *program;

	boot_array__for_each(exec, &thread->execs) {
		program = exec->start < end ? findnew_program(programs, thread, exec->start) : NULL;
		if (program && exec->executed)
			program->exec_count++;
	}
	boot_thread__walk_slices(profile, thread, thread->execs.items[0].start,
				 min(thread->end, end), add_cpu_time, programs);
}

static void add_path_time(const struct boot_attribution *attribution, void *programs)
{
	const struct boot_slice *slice = attribution->slice;
	struct boot_program *program = findnew_program(programs, slice->thread, slice->start);

	if (program)
		program->path_time += slice->duration;
}

static int compare_programs(const void *a, const void *b)
{
	const struct boot_program *x = *(struct boot_program * const *)a;
	const struct boot_program *y = *(struct boot_program * const *)b;

	return boot_compare(y->path_time, x->path_time) ?: boot_compare(y->cpu_time, x->cpu_time) ?:
	       boot_compare(x->start, y->start);
}

void boot_programs__init(struct boot_programs *programs, const struct boot_profile *profile,
			 const struct boot_path *path)
{
	*programs = (struct boot_programs){};
	boot_array__for_each(thread, &profile->threads) {
		if ((*thread)->user)
			add_thread(programs, profile, *thread);
	}
	if (programs->list.nr)
		boot_path__walk_attributions(path, profile, add_path_time, programs);
	boot_array__sort(&programs->list, compare_programs);
}

void boot_programs__exit(struct boot_programs *programs)
{
	boot_map__exit(&programs->by_name, free);
	boot_array__exit(&programs->list);
}
